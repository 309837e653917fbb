/* Which lines make one run, and what is measured over it. */
#include "support.h"

#define PAUSE(stamp, id, ms) \
	"[" stamp "] GC(" #id ") Pause Young (Normal) (G1 Evacuation Pause) 50M->10M(256M) " #ms "ms" \
	"\n"

static void assert_near(double value, double wanted)
{
	if (!(fabs(value - wanted) <= fabs(wanted) * 1e-6)) {
		fail_msg("%f is not %f", value, wanted);
	}
}

static void the_span_starts_at_zero_only_with_the_banner(void **state)
{
	(void)state;
	struct parsed *whole =
	    parse_text("[0.004s] Using G1\n" PAUSE("5.000s", 0, 100.000) PAUSE("10.000s", 1, 100.000));
	struct parsed *midway = parse_text(PAUSE("5.000s", 7, 100.000) PAUSE("10.000s", 8, 100.000));
	assert_near(whole->figures.value[METRIC_THROUGHPUT], 98);
	assert_near(whole->figures.value[METRIC_ALLOCATED], 90 * MIB);
	assert_near(midway->figures.value[METRIC_DURATION], 5.1e9);
	assert_near(midway->figures.value[METRIC_ALLOCATION_RATE], 8 * MIB);
	parsed_free(whole);
	parsed_free(midway);
}

static void one_pause_alone_gives_no_throughput(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(PAUSE("5.000s", 7, 100.000));
	assert_true(isnan(parsed->figures.value[METRIC_THROUGHPUT]));
	parsed_free(parsed);
}

static void pauses_back_to_back_are_one_stop(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(PAUSE("5.100s", 0, 100.000) PAUSE("5.500s", 1, 399.900)
	                                       PAUSE("5.902s", 2, 400.000));
	assert_near(parsed->figures.value[METRIC_LONGEST_STOP], 499.9e6);
	parsed_free(parsed);
}

static void uptime_going_back_is_a_restart(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(
	    "1.000: [GC 9K->1K(30K), 0.0020000 secs]\n9.000: [GC 9K->1K(30K), 0.0020000 secs]\n"
	    "1.100: [GC 9K->1K(30K), 0.0020000 secs]\n3.100: [GC 9K->1K(30K), 0.0020000 secs]\n");
	assert_int_equal(parsed->runs.count, 2);
	assert_near(parsed->figures.value[METRIC_DURATION], 10.004e9);
	parsed_free(parsed);
}

static void a_wall_clock_that_steps_back_is_no_restart(void **state)
{
	(void)state;
	struct parsed *with_uptime =
	    parse_text(PAUSE("2026-05-01T10:00:00.000+0000][1.000s", 0, 1.000)
	                   PAUSE("2026-05-01T09:00:10.000+0000][11.000s", 1, 1.000));
	struct parsed *without = parse_text(PAUSE("2026-05-01T10:00:00.000+0000", 0, 1.000) PAUSE(
	    "2026-05-01T10:00:10.000+0000", 1, 1.000) PAUSE("2026-05-01T09:00:00.000+0000", 2, 1.000)
	                                        PAUSE("2026-05-01T09:00:10.000+0000", 3, 1.000));
	assert_int_equal(with_uptime->runs.count, 1);
	assert_near(with_uptime->figures.value[METRIC_DURATION], 10.001e9);
	assert_int_equal(without->runs.count, 1);
	assert_near(without->figures.value[METRIC_DURATION], 20.001e9);
	parsed_free(with_uptime);
	parsed_free(without);
}

static void stretches_join_in_any_order_and_leave_out_gaps(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(
	    PAUSE("21.000s", 14, 1.000) PAUSE("22.000s", 15, 1.000) PAUSE("23.000s", 16, 1.000)
	        PAUSE("19.000s", 12, 1.000) PAUSE("20.000s", 13, 1.000) PAUSE("50.000s", 40, 1.000)
	            PAUSE("51.000s", 41, 1.000));
	assert_int_equal(parsed->runs.count, 1);
	assert_int_equal(parsed->total->totals.missing_ids, 23);
	assert_near(parsed->figures.value[METRIC_DURATION], 5.002e9);
	assert_false(run_is_complete(parsed->total));
	parsed_free(parsed);
}

static void a_long_cycle_is_not_a_skip_of_ids(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text("[9.000s] GC(40) Concurrent Mark 50.000ms\n" PAUSE(
	    "9.100s", 47,
	    1.000) "[9.200s] GC(40) Pause Remark 9M->9M(256M) 1.000ms\n" PAUSE("9.300s", 48, 1.000));
	assert_int_equal(parsed->count, 3);
	assert_true(run_is_complete(parsed->total));
	parsed_free(parsed);
}

static void dropped_messages_make_a_run_incomplete(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(
	    PAUSE("1.000s][info][gc", 0,
	          1.000) "[2.000s][warning][  ]     76 messages dropped due to async logging\n");
	assert_false(run_is_complete(parsed->total));
	parsed_free(parsed);
}

static void a_pid_tells_jvms_apart_and_a_tid_does_not(void **state)
{
	(void)state;
	struct parsed *pids = parse_text("[0.004s][71] Using G1\n[0.005s][72] Using G1\n" PAUSE(
	    "9.000s][71", 0, 1.000) PAUSE("1.000s][72", 0, 2.000) PAUSE("9.500s][71", 1, 1.000));
	struct parsed *tids = parse_text("[0.004s][71] Using G1\n" PAUSE(
	    "1.000s][75", 0,
	    1.000) "[1.100s][78] GC(1) Concurrent Mark Cycle 5.000ms\n" PAUSE("2.000s][75", 2, 1.000));
	assert_int_equal(pids->runs.count, 2);
	assert_int_equal(totals_pause_count(&pids->runs.runs[0]->totals), 2);
	assert_int_equal(tids->runs.count, 1);
	parsed_free(pids);
	parsed_free(tids);
}

static void zgc_without_phases_has_unknown_pauses(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(
	    "[0.029s] Using The Z Garbage Collector\n[0.272s] Allocation Stall (main) 21.818ms\n"
	    "[0.273s] Relocation Stall (main) 1.000ms\n[0.274s] GC(0) Garbage Collection (Warmup) "
	    "48M(100%)->16M(33%)\n");
	assert_true(isnan(parsed->figures.value[METRIC_PAUSES_COUNT]));
	assert_true(isnan(parsed->figures.value[METRIC_THROUGHPUT]));
	assert_near(parsed->figures.value[METRIC_STALLS_COUNT], 1);
	assert_int_equal(parsed->other_events[EVENT_STALL], 2);
	parsed_free(parsed);
}

static void a_safepoint_is_split_without_counting_its_pause_again(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text(PAUSE(
	    "1.010s", 0,
	    10.000) "[1.010s] Safepoint \"G1CollectForAllocation\", Time since last: 9 ns, "
	            "Reaching safepoint: 400000 ns, At safepoint: 10100000 ns, Total: 10500000 ns\n");
	assert_near(parsed->figures.value[METRIC_PAUSES_TOTAL], 10e6);
	assert_near(parsed->figures.value[METRIC_REACH_TOTAL], 0.4e6);
	assert_near(parsed->figures.value[METRIC_BEYOND_TOTAL], 0.5e6);
	parsed_free(parsed);
}

static void openj9_blocks_are_pauses_whatever_they_hold(void **state)
{
	(void)state;
	struct buffer log = load_fixture("openj9-gencon.xml");
	struct parsed *parsed = parse_span(buffer_span(&log), 0);
	assert_int_equal(parsed->count, 3);
	assert_int_equal(parsed->other_events[EVENT_SAFEPOINT], 4);
	assert_int_equal(parsed->events[0].value[F_HEAP_BEFORE], 12 * MIB);
	assert_int_equal(parsed->events[0].value[F_YOUNG_AFTER], MIB);
	assert_int_equal(parsed->events[1].meaning.kind, KIND_FULL);
	assert_int_equal(parsed->events[1].value[F_USER], 70 * MILLISECOND);
	assert_int_equal(parsed->events[2].meaning.kind, KIND_CYCLE);
	parsed_free(parsed);
	free(log.text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_span_starts_at_zero_only_with_the_banner),
		cmocka_unit_test(one_pause_alone_gives_no_throughput),
		cmocka_unit_test(pauses_back_to_back_are_one_stop),
		cmocka_unit_test(uptime_going_back_is_a_restart),
		cmocka_unit_test(a_wall_clock_that_steps_back_is_no_restart),
		cmocka_unit_test(stretches_join_in_any_order_and_leave_out_gaps),
		cmocka_unit_test(a_long_cycle_is_not_a_skip_of_ids),
		cmocka_unit_test(dropped_messages_make_a_run_incomplete),
		cmocka_unit_test(a_pid_tells_jvms_apart_and_a_tid_does_not),
		cmocka_unit_test(zgc_without_phases_has_unknown_pauses),
		cmocka_unit_test(a_safepoint_is_split_without_counting_its_pause_again),
		cmocka_unit_test(openj9_blocks_are_pauses_whatever_they_hold),
	};
	return cmocka_run_group_tests(tests, load_grammar, free_grammar);
}
