/* Answers "was it the JVM?" for the window around an incident. */
#include <inttypes.h>
#include <stdlib.h>

#include "diagnose/summary.h"
#include "track/window.h"

const char *const blame_names[BLAME_COUNT] = { NULL, "yes", "no", "cannot-tell" };

static char *describe_usual(const struct run *run)
{
	const struct histogram *outside = &run->totals.histograms[D_OUTSIDE_WINDOW];
	if (!outside->count) {
		return NULL;
	}
	struct ranking ranking = histogram_rank(outside);
	char *text = text_format(
	    "outside the window: %" PRId64 " pauses, median %s, p99 %s, longest %s", outside->count,
	    format_time(ranking_at(&ranking, nearest_rank(outside->count, 500))).text,
	    format_time(ranking_at(&ranking, nearest_rank(outside->count, 990))).text,
	    format_time(outside->max_ns).text);
	free(ranking.buckets);
	return text;
}

/* The longest thing that held the application up, and what it was. */
static int64_t longest_stop(const struct run *run, const char **what)
{
	static const char *const names[WORST_LIST_COUNT] = {
		"a GC pause",
		"a wait for threads to reach a safepoint",
		"a safepoint, outside any GC pause",
		"a thread's stall",
	};
	int64_t longest = UNKNOWN;
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		int64_t duration = run->totals.worst[i].count
		                       ? run->totals.worst[i].snapshots[0].value[SNAP_DURATION]
		                       : UNKNOWN;
		if (duration > longest) {
			longest = duration;
			*what = names[i];
		}
	}
	if (run->totals.pause_windows.longest_chain > longest) {
		*what = "GC pauses back to back";
	}
	return value_max(longest, run->totals.pause_windows.longest_chain);
}

/* Why the run cannot clear the JVM; NULL if it can. */
static const char *doubt_about(const struct run *run, const json_t *window)
{
	double width = json_number_value(json_object_get(window, "width_s")) * SECOND;
	if (!run_shows_pauses(run) && !run_has(run, TRAIT_SAFEPOINTS)) {
		return "this log does not record pauses. Add -Xlog:gc*,safepoint";
	}
	if (run->totals.marked[MARK_UNFINISHED]) {
		return "the log ends inside a pause, whose length is unknown";
	}
	if (run->totals.lost_in_window > 0 ||
	    (run->totals.gaps > 0 && (double)run->totals.span < width * 0.99)) {
		return "part of the log is missing or unreadable there. Give all the rotated files, and "
		       "keep more of them";
	}
	return NULL;
}

static bool covers_centre(const struct summary *summary)
{
	struct bound centre;
	if (!bound_parse(json_string_value(json_object_get(summary->window, "around")), 0, &centre)) {
		return false;
	}
	for (size_t i = 0; i < summary->count; i++) {
		if (bound_is_covered(&centre, summary->runs[i].run)) {
			return true;
		}
	}
	return false;
}

/* Why the longest of the stops took as long as it did. */
static void explain(const struct run *run, struct buffer *text)
{
	const struct event_snapshot *longest = NULL;
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		const struct event_snapshot *first = run->totals.worst[i].snapshots;
		if (run->totals.worst[i].count &&
		    (!longest || first->value[SNAP_DURATION] > longest->value[SNAP_DURATION])) {
			longest = first;
		}
	}
	if (longest && longest->reason == REASON_UNKNOWN) {
		const char *flag = flag_for_phases(run);
		buffer_format(text, " The log does not say why it was long%s%s.", flag ? "; add " : "",
		              flag ? flag : "");
	} else if (longest && longest->reason) {
		buffer_format(text, " Why: %s went to %s.", format_time(longest->reason_ns).text,
		              reason_words[longest->reason]);
	}
}

static enum blame judge(const struct summary *summary, struct buffer *text)
{
	const struct run *total = summary->total.run;
	const char *what = "";
	int64_t longest = longest_stop(total, &what);
	double worst_second = 100 - summary->total.figures.value[METRIC_WORST_1S];
	if (longest >= NOTICEABLE_STOP_NS) {
		buffer_format(text, "Yes: the longest stop in the window was %s (%s).",
		              format_time(longest).text, what);
		explain(total, text);
		return BLAME_YES;
	}
	if (worst_second >= 50) {
		buffer_format(text, "Yes: no stop was over %s, but pauses took %s of the worst second.",
		              format_time(longest).text, unit_format(UNIT_PCT, worst_second).text);
		return BLAME_YES;
	}
	const char *doubt =
	    covers_centre(summary) ? NULL : "the log covers part of the window, but not that moment";
	for (size_t i = 0; i < summary->count && !doubt; i++) {
		doubt = doubt_about(summary->runs[i].run, summary->window);
	}
	if (doubt) {
		buffer_format(text, "Cannot tell: %s.", doubt);
		return BLAME_CANNOT_TELL;
	}
	if (known(longest)) {
		buffer_format(text, "No: the longest stop in the window was %s (%s).",
		              format_time(longest).text, what);
	} else {
		buffer_format(text, "No: the log shows no stop in the window.");
	}
	if (!run_has(total, TRAIT_SAFEPOINTS) && flag_for_safepoints(total)) {
		buffer_format(text, " That covers GC only; to see the JVM's other stops, add %s.",
		              flag_for_safepoints(total));
	}
	return BLAME_NO;
}

struct incident_view incident_view_of(const struct summary *summary)
{
	struct buffer text = { 0 };
	enum blame blame = judge(summary, &text);
	return (struct incident_view){ blame, text.text, describe_usual(summary->total.run) };
}
