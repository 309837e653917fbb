#include "diagnose/caveats.h"

#include <inttypes.h>

#include "base/memory.h"
#include "model/figures/live_set.h"

static const char *by_dialect(const struct run *run, const char *legacy, const char *unified)
{
	if (!run_collector(run)->is_hotspot) {
		return NULL;
	}
	return run_has(run, TRAIT_LEGACY) && !run_has(run, TRAIT_UNIFIED) ? legacy : unified;
}

const char *flag_for_details(const struct run *run)
{
	return by_dialect(run, "-XX:+PrintGCDetails", "-Xlog:gc*");
}

const char *flag_for_phases(const struct run *run)
{
	const struct account_row *rows = run->totals.account.rows;
	if (run_collector(run)->has_regions) {
		return rows[REASON_OBJECT_COPY].total
		           ? NULL
		           : by_dialect(run, "-XX:+PrintGCDetails", "-Xlog:gc*,gc+phases=debug");
	}
	/* The others time only reference processing apart. */
	if (run_collector(run)->is_concurrent || rows[REASON_REFERENCES].total > 0) {
		return NULL;
	}
	return by_dialect(run,
	                  known(run->totals.young_capacity)
	                      ? "-XX:+PrintReferenceGC"
	                      : "-XX:+PrintGCDetails -XX:+PrintReferenceGC",
	                  "-Xlog:gc*,gc+phases=debug");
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

/* Returns `text`, ready for the next item of the list that begins at `start`. */
static struct buffer *next_item(struct buffer *text, size_t start)
{
	if (text->length > start) {
		buffer_format(text, ", ");
	}
	return text;
}

static void add_count(struct buffer *text, size_t start, int64_t count, const char *one,
                      const char *many)
{
	if (count > 0) {
		buffer_format(next_item(text, start), "%" PRId64 " %s", count, count == 1 ? one : many);
	}
}

static const char *remedy_for_interleaving(const struct run *run)
{
	if (run_has(run, TRAIT_UNIFIED)) {
		return "add the pid decorator: -Xlog:gc*::time,uptime,pid,tid,level,tags";
	}
	return known(run->continuity.first_zone) && !run_has(run, TRAIT_WRAPPER_TIME)
	           ? "give each its own file: -Xloggc:gc-%p.log"
	           : "add -XX:+PrintGCDateStamps, or give each its own file: -Xloggc:gc-%p.log";
}

void describe_losses(const struct run *run, struct buffer *text)
{
	size_t start = text->length;
	add_count(text, start, run->totals.gaps, "gap in the log", "gaps in the log");
	if (run->totals.gap_time > 0) {
		buffer_format(text, " (%s, left out of the span)", format_time(run->totals.gap_time).text);
	}
	add_count(text, start, run->totals.missing_ids, "GC id missing", "GC ids missing");
	add_count(text, start, run->totals.lost, "record unreadable or dropped",
	          "records unreadable or dropped");
	if (run_lacks_young_pauses(run)) {
		buffer_format(
		    next_item(text, start),
		    "its pauses imply young collections, but the log has none (give all its lines)");
	}
	if (run_has(run, TRAIT_PARTIAL)) {
		buffer_format(next_item(text, start),
		              "the export says that more records match (give every page)");
	}
	if (run_has(run, TRAIT_OUTPUT_LEFT_OUT)) {
		buffer_format(next_item(text, start),
		              "another output of the same JVM has pauses that the followed one lacks (a "
		              "plain report merges them)");
	}
	if (run_has(run, TRAIT_INTERLEAVED)) {
		buffer_format(next_item(text, start),
		              "several JVMs' lines are interleaved, so they have no span, throughput or "
		              "rates (%s)",
		              remedy_for_interleaving(run));
	}
	if (run_has(run, TRAIT_PAUSES_HIDDEN)) {
		buffer_format(next_item(text, start), "some runs log no pauses (add -Xlog:gc*)");
	}
}

static void lacks(struct caveats *caveats, bool lacking, const char *what, const char *flag)
{
	if (lacking) {
		APPEND(caveats->unknowns, caveats->unknown_count, (struct unknown){ what, flag });
	}
}

static void find_unknowns(struct caveats *caveats, const struct run *run)
{
	bool has_clock = known(run->continuity.end);
	bool paused = totals_pause_count(&run->totals) > 0;
	bool generational = totals_pauses(&run->totals, KIND_YOUNG)->count > 0;
	lacks(caveats, !has_clock && !run_has(run, TRAIT_INTERLEAVED), "throughput and rates",
	      flag_for_uptime(run));
	lacks(caveats, has_clock && !known(run->totals.begin_time), "dates", flag_for_dates(run));
	lacks(caveats, !run_shows_pauses(run), "pauses and throughput", flag_for_details(run));
	lacks(caveats, generational && !known(run->totals.promoted), "promotion",
	      flag_for_details(run));
	lacks(caveats, paused && !known(run->totals.user) && !run_collector(run)->is_concurrent,
	      "CPU time", flag_for_details(run));
	lacks(caveats, run->totals.allocation_quality == QUALITY_LOWER_BOUND, "all of the allocation",
	      flag_for_details(run));
	lacks(caveats,
	      flag_for_phases(run) &&
	          run->totals.account.rows[REASON_UNKNOWN].total > totals_pause_time(&run->totals) / 4,
	      run_collector(run)->has_regions ? "the phases of pauses" : "reference processing",
	      flag_for_phases(run));
	lacks(caveats, !run_has(run, TRAIT_SAFEPOINTS), "safepoints", flag_for_safepoints(run));
	lacks(caveats,
	      run_has_collected(run) && !run_has(run, TRAIT_INTERLEAVED) &&
	          !known(run->totals.live_last),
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
	add_note(&caveats, run_lacks_zone(total) || run_has(total, TRAIT_SOME_LACK_ZONE),
	         "The log's dates have no time zone, and are given without one; --zone supplies it.");
	add_note(&caveats, known(total->totals.span) && total->totals.unmeasured_pauses > 0,
	         "Runs without a clock are left out of the duration and the throughput.");
	add_note(&caveats,
	         run_collector(total)->has_tables &&
	             total->totals.allocation_quality == QUALITY_LOWER_BOUND &&
	             known(total->totals.live_last),
	         "Without ZGC's tables, the live set includes what was allocated during a cycle.");
	add_note(&caveats, live_set_is_startup_only(total),
	         "No collection has reached the old generation since start-up, so the live set may "
	         "have grown far beyond what is shown.");
	add_note(&caveats, known(total->settings.inferred_region_size),
	         "G1's region size is not in the log, and is inferred.");
	return caveats;
}

void caveats_free(struct caveats *caveats)
{
	for (size_t i = 0; i < caveats->note_count; i++) {
		free(caveats->notes[i]);
	}
	free(caveats->notes);
	free(caveats->unknowns);
}
