#include "diagnose/caveats.h"

#include <inttypes.h>

#include "base/memory.h"

static const char *by_dialect(const struct run *run, const char *legacy, const char *unified)
{
	int64_t collector = run->value[R_COLLECTOR];
	if (collector == COLLECTOR_OPENJ9 || collector == COLLECTOR_GRAAL) {
		return NULL;
	}
	return run_has(run, TRAIT_LEGACY) && !run_has(run, TRAIT_UNIFIED) ? legacy : unified;
}

const char *flag_for_details(const struct run *run)
{
	return by_dialect(run, "-XX:+PrintGCDetails", "-Xlog:gc*");
}

const char *flag_for_safepoints(const struct run *run)
{
	return by_dialect(run, "-XX:+PrintGCApplicationStoppedTime", "-Xlog:gc*,safepoint");
}

const char *flag_for_uptime(const struct run *run)
{
	return by_dialect(run, "-XX:+PrintGCTimeStamps", "-Xlog:gc*::time,uptime");
}

const char *flag_for_dates(const struct run *run)
{
	return by_dialect(run, "-XX:+PrintGCDateStamps", "-Xlog:gc*::time,uptime");
}

static void add_count(struct buffer *text, const char **separator, int64_t count, const char *one,
                      const char *many)
{
	if (count > 0) {
		buffer_format(text, "%s%" PRId64 " %s", *separator, count, count == 1 ? one : many);
		*separator = ", ";
	}
}

void describe_losses(const struct run *run, struct buffer *text)
{
	const int64_t *value = run->value;
	const char *separator = "";
	add_count(text, &separator, value[R_GAPS], "gap in the log", "gaps in the log");
	if (value[R_GAP_TIME] > 0) {
		buffer_format(text, " (%s, left out of the span)", format_time(value[R_GAP_TIME]).text);
	}
	add_count(text, &separator, value[R_MISSING_IDS], "GC id missing", "GC ids missing");
	add_count(text, &separator, value[R_LOST], "record unreadable or dropped",
	          "records unreadable or dropped");
	if (run_has(run, TRAIT_PAUSES_HIDDEN)) {
		buffer_format(text, "%ssome runs log no pauses (add -Xlog:gc*)", separator);
	}
}

static void lacks(struct caveats *caveats, bool lacking, const char *what, const char *flag)
{
	if (lacking) {
		caveats->unknowns[caveats->unknown_count++] = (struct unknown){ what, flag };
	}
}

static void find_unknowns(struct caveats *caveats, const struct run *run)
{
	const int64_t *value = run->value;
	bool has_clock = known(value[R_LOG_END]);
	bool paused = run_pause_count(run) > 0;
	bool generational = run->histograms[KIND_YOUNG].count > 0;
	lacks(caveats, !has_clock, "throughput and rates", flag_for_uptime(run));
	lacks(caveats, has_clock && !known(value[R_BEGIN_TIME]), "dates", flag_for_dates(run));
	lacks(caveats, !run_shows_pauses(run), "pauses and throughput", flag_for_details(run));
	lacks(caveats, generational && !known(value[R_PROMOTED]), "promotion", flag_for_details(run));
	lacks(caveats, paused && !known(value[R_USER]) && !collector_is_concurrent(value[R_COLLECTOR]),
	      "CPU time", flag_for_details(run));
	lacks(caveats, value[R_ALLOCATION_QUALITY] == QUALITY_LOWER_BOUND, "all of the allocation",
	      flag_for_details(run));
	lacks(caveats, !run_has(run, TRAIT_SAFEPOINTS), "safepoints", flag_for_safepoints(run));
	lacks(caveats, run_has(run, TRAIT_COLLECTED) && !known(value[R_LIVE_LAST]),
	      "the live set (no old collection)", NULL);
}

static void add_note(struct caveats *caveats, bool applies, const char *text)
{
	if (applies) {
		APPEND(caveats->notes, caveats->note_count, text_copy(span_of(text)));
	}
}

struct caveats caveats_of(const struct run *total)
{
	const int64_t *value = total->value;
	struct caveats caveats = { 0 };
	find_unknowns(&caveats, total);
	if (!run_is_complete(total)) {
		struct buffer text = { 0 };
		buffer_format(&text, "Pauses may be missing: ");
		describe_losses(total, &text);
		buffer_format(&text, ".");
		APPEND(caveats.notes, caveats.note_count, text.text);
	}
	add_note(&caveats, run_has(total, TRAIT_WRAPPER_TIME),
	         "The JVM logged no dates; these are the wrapper's (container runtime, syslog or CI).");
	add_note(&caveats, known(value[R_BEGIN_TIME]) && !known(value[R_FIRST_ZONE]),
	         "The log's dates have no time zone, and are read as UTC.");
	add_note(&caveats, known(value[R_SPAN]) && value[R_UNMEASURED_PAUSES] > 0,
	         "Runs without a clock are left out of the duration and the throughput.");
	add_note(&caveats,
	         value[R_COLLECTOR] == COLLECTOR_ZGC &&
	             value[R_ALLOCATION_QUALITY] == QUALITY_LOWER_BOUND && known(value[R_LIVE_LAST]),
	         "Without ZGC's tables, the live set includes what was allocated during a cycle.");
	add_note(&caveats, run_has(total, TRAIT_REGION_INFERRED),
	         "G1's region size is not in the log, and is inferred.");
	return caveats;
}

void caveats_free(struct caveats *caveats)
{
	for (size_t i = 0; i < caveats->note_count; i++) {
		free(caveats->notes[i]);
	}
	free(caveats->notes);
}
