/* One trap of the log formats in each case, with values worked out from its lines. */
#include "support.h"

#define DEFNEW "[DefNew: 900K->100K(960K), 0.0010000 secs]"
#define YOUNG "Pause Young (Normal) (G1 Evacuation Pause)"

/* `pauses` gives each pause's kind and milliseconds. The first one is checked for `field`. */
static const struct trap {
	const char *name, *pauses;
	int64_t unread;
	enum field field;
	int64_t value;
	const char *log;
} traps[] = {
	{ "a young collection that escalates is one full pause", "full 12.1", 0, F_YOUNG_AFTER, 0,
	  "5.100: [GC 5.100: [DefNew: 900K->900K(960K), 0.0000110 secs]5.100: [Tenured: "
	  "1800K->1200K(2048K), 0.0120000 secs] 2700K->1200K(3008K), 0.0121000 secs]\n" },
	{ "a spliced concurrent phase keeps its own times", "full 900.1", 0, F_USER, 850 * MILLISECOND,
	  "7.100: [GC 7.100: [ParNew: 9K->9K(96K), 0.0000200 secs]7.100: [CMS7.150: "
	  "[CMS-concurrent-mark: 0.300/0.400 secs] [Times: user=0.50 sys=0.00, real=0.40 secs]\n"
	  " (concurrent mode failure): 190K->150K(204K), 0.9000000 secs] 199K->150K(300K), 0.9001000 "
	  "secs] [Times: user=0.85 sys=0.00, real=0.90 secs]\n" },
	{ "a spliced duration is not the pause's", "young 10", 0, F_HEAP_AFTER, 2 * MIB,
	  "9.200: [GC pause (G1 Evacuation Pause) (young)9.202: [GC concurrent-mark-end, 0.0500000 "
	  "secs]\n, 0.0100000 secs]\n"
	  "   [Eden: 4096.0K(4096.0K)->0.0B(3072.0K) Survivors: 0.0B->1024.0K Heap: "
	  "5120.0K(64.0M)->2048.0K(64.0M)]\n" },
	{ "stamps that run together are split", "young 2", 0, F_UPTIME, 6100 * MILLISECOND,
	  "2026-05-01T10:00:06.100+01002026-05-01T10:00:06.100+0100: : 6.1006.100: : [GC " DEFNEW
	  " 900K->100K(3008K), 0.0020000 secs]\n" },
	{ "a scavenge inside a remark is counted once", "cycle 30, young 2", 0, F_PROMOTED, 100 * KIB,
	  "3.000: [GC[YG occupancy: 900 K (960 K)]3.000: [GC3.000: [ParNew: 900K->100K(960K), "
	  "0.0090000 secs] 1900K->1200K(3008K), 0.0100000 secs] [Times: user=0.01 sys=0.00, real=0.01 "
	  "secs]\n"
	  "3.010: [Rescan (parallel) , 0.0150000 secs] [1 CMS-remark: 1100K(2048K)] 1200K(3008K), "
	  "0.0300000 secs]\n4.000: [GC 9K->1K(30K), 0.0020000 secs]\n" },
	{ "class names in a histogram open no brackets", "full 500", 0, F_HEAP_AFTER, 7 * MIB,
	  "1.000: [Full GC 1.000: [Class Histogram:\n   1:  20  400  [C\n   2:  10  200  "
	  "[Ljava.lang.Object;\n, 0.1000000 secs]\n 8M->7M(31M), 0.5000000 secs]\n"
	  "1.500: [Class Histogram (after full gc):\n   1:  20  400  [C\n, 0.1000000 secs]\n" },
	{ "a timed phase ahead of the pause is not a lost one", "young 2, full 5", 0, F_UPTIME, SECOND,
	  "1.000: [GC 9K->1K(30K), 0.0020000 secs]\n2.000: [pre compact{Heap before GC invocations=2 "
	  "(full 1):\n, 0.0000267 secs]\n2.000: [Full GC 9K->1K(30K), 0.0050000 secs]\n" },
	{ "half a line that is then repeated is no loss", "young 2", 0, F_UPTIME, SECOND,
	  "1.000: [GC\n1.000: [GC 9K->1K(30K), 0.0020000 secs]\n" },
	{ "application output inside a record changes nothing", "young 2", 0, F_HEAP_BEFORE, 900 * KIB,
	  "1.000: [GC 1.000: [DefNew\n[main] INFO resized 5K->6K(7K), 0.5 secs [a[0]]\n: "
	  "900K->100K(960K), 0.0010000 secs] 900K->100K(3008K), 0.0020000 secs]\n" },
	{ "a record without its end costs only itself", "young 3", 1, F_UPTIME, 2 * SECOND,
	  "1.000: [GC 1.000: [DefNew: 900K->1\n2.000: [GC 2.000: " DEFNEW
	  " 900K->100K(3008K), 0.0030000 secs]\n" },
	{ "a damaged duration is not read in part", "young 3", 1, F_UPTIME, 2 * SECOND,
	  "1.000: [GC 9K->1K(30K), 0.0#1.5 secs]\n2.000: [GC 9K->1K(30K), 0.0030000 secs]\n" },
	{ "decimal commas", "young 27.895", 0, F_SYS, 50 * MILLISECOND,
	  "0,445: [GC [PSYoungGen: 9K->1K(30K)] 9K->1K(90K), 0,0278950 secs] [Times: user=0,14 "
	  "sys=0,05, real=0,03 secs]\n" },
	{ "a retyped line", "full 15", 0, F_HEAP_CAPACITY, 19456 * KIB,
	  "1.667:\u00a0[Full GC [Tenured: 0k->210k(10240k), 0.0149secs] 4603K \u2192 210K(19456)\uff0c "
	  "[Perm: 29K -> 29K(212K)]\uff0c0.0150000 secs]\n" },
	{ "reserved metaspace is no capacity", "full 5", 0, F_METASPACE_CAPACITY, UNKNOWN,
	  "[Full GC 9K->1K(30K), [Metaspace: 300K->300K(1056768K)], 0.0050000 secs]\n" },
	{ "JDK 8's Shenandoah, upgraded to full", "cycle 0.4, full 90", 0, F_UPTIME, SECOND,
	  "1.000: [Pause Init Mark, start]\n1.000: [Pause Init Mark, 0.400 ms]\n1.001: [Concurrent "
	  "marking\n    Cancelling GC: Allocation Failure\n, 27.003 ms]\n"
	  "1.030: [Pause Degenerated GC (Mark)\n    Cannot finish degeneration, upgrading to Full GC\n "
	  "60M->20M(64M), 90.000 ms]\n" },
	{ "native-image stamps the end", "young 4", 0, F_UPTIME, 1496 * MILLISECOND,
	  "[1500 msec: Incremental GC (CollectOnAllocation) 9000K->1200K, 0.0040000 secs]\n" },
	{ "a nested full pause is counted once", "full 50", 0, F_UPTIME, 2 * SECOND,
	  "[0.004s] Using Serial\n[2.050s] GC(1) Pause Full (Allocation Failure) 58M->30M(61M) "
	  "49.700ms\n[2.050s] GC(0) Pause Young (Allocation Failure) 58M->30M(61M) 50.000ms\n" },
	{ "a young and then a full pause are two", "young 0.05, full 9", 0, F_GC_ID, 0,
	  "[1.000s] GC(0) Pause Young (Allocation Failure) 56M->56M(61M) 0.050ms\n[1.009s] GC(1) Pause "
	  "Full (Allocation Failure) 56M->30M(61M) 9.000ms\n" },
	{ "a unified scavenge inside a remark", "cycle 9, young 2", 0, F_GC_ID, 0,
	  "[1.005s] GC(1) Pause Young (CMS Final Remark) 56M->36M(61M) 5.000ms\n[1.009s] GC(0) Pause "
	  "Remark 56M->36M(61M) 9.000ms\n[2.000s] GC(2) " YOUNG " 5M->1M(9M) 2.000ms\n" },
	{ "kibibytes refine the summary's mebibytes", "young 2", 0, F_HEAP_BEFORE, 3000 * KIB,
	  "GC(0) DefNew: 1000K->0K(2000K)\nGC(0) Tenured: 2000K->2100K(4000K)\nGC(0) Pause Young "
	  "(Allocation Failure) 2M->2M(5M) 2.000ms\n" },
	{ "the region size is inferred", "young 2", 0, F_PROMOTED, 8 * MIB,
	  "GC(9) Eden regions: 10->0(10)\nGC(9) Survivor regions: 1->1(2)\nGC(9) Old regions: "
	  "20->22\nGC(9) Humongous regions: 0->0\nGC(9) " YOUNG " 120M->90M(256M) 2.000ms\n" },
	{ "System.nanoTime is not uptime", "young 2", 0, F_UPTIME, UNKNOWN,
	  "[98765432100000ns] GC(0) " YOUNG " 5M->1M(9M) 2.000ms\n" },
	{ "epoch milliseconds are a date", "young 2", 0, F_TIME, INT64_C(1777629600998) * MILLISECOND,
	  "[1777629601000ms] GC(0) " YOUNG " 5M->1M(9M) 2.000ms\n" },
	{ "an unfinished line does not swallow the next", "young 3", 1, F_GC_ID, 1,
	  "[1.000s][info][gc] GC(0) " YOUNG " 5M->1[2.000s][info][gc] GC(1) " YOUNG
	  " 5M->1M(9M) 3.000ms\n" },
	{ "a line given twice counts once", "young 2", 0, F_GC_ID, 0,
	  "[1.000s] GC(0) " YOUNG " 5M->1M(9M) 2.000ms\n[1.000s] GC(0) " YOUNG
	  " 5M->1M(9M) 2.000ms\n" },
	{ "statistics and sub-phases are not pauses", "cycle 0.02", 0, F_GC_ID, 0,
	  "[1.000s][info][gc,phases] GC(0) y: Pause Mark Start 0.020ms\n[1.000s][debug][gc,phases] "
	  "GC(0) Pause Something Small 0.001ms\n[1.001s][info][gc,stats] Pause Init Mark (G)  531 "
	  "us\n" },
	{ "a duration too long to believe is unread", "young 2", 1, F_GC_ID, 1,
	  "GC(0) " YOUNG " 5M->1M(9M) 99999999999999999999.000ms\nGC(1) " YOUNG
	  " 5M->1M(9M) 2.000ms\n" },
};

static void reads_as_worked_out(void **state)
{
	const struct trap *trap = *state;
	struct parsed *parsed = parse_text(trap->log);
	struct buffer pauses = { 0 };
	buffer_add(&pauses, span_of(""));
	for (size_t i = 0; i < parsed->count; i++) {
		const struct event *pause = &parsed->events[i];
		buffer_format(&pauses, "%s%s %g", i ? ", " : "", kinds[pause->meaning.kind].name,
		              (double)pause->value[F_DURATION] / 1e6);
	}
	assert_string_equal(pauses.text, trap->pauses);
	assert_int_equal(parsed->counts.unread_lines, trap->unread);
	assert_int_equal(run_is_complete(parsed->total), !trap->unread);
	assert_int_equal(parsed->events[0].value[trap->field], trap->value);
	assert_int_equal(parsed->runs.count, 1);
	free(pauses.text);
	parsed_free(parsed);
}

int main(void)
{
	struct CMUnitTest tests[COUNT_OF(traps)];
	void *grammar = NULL;
	for (size_t i = 0; i < COUNT_OF(traps); i++) {
		tests[i] = (struct CMUnitTest){ traps[i].name, reads_as_worked_out,
			                            .initial_state = (void *)&traps[i] };
	}
	return load_grammar(&grammar) || cmocka_run_group_tests(tests, NULL, NULL) ||
	       free_grammar(&grammar);
}
