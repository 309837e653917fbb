/* Findings about a heap that had too little room. */
#include <inttypes.h>

#include "diagnose/rules/sizing.h"

/* What the heap held may have been garbage or a leak, so this is never the only advice. */
static void advise_room(struct evidence *evidence)
{
	if (!advise_larger_heap(evidence)) {
		advise(evidence,
		       "The log does not show the heap at its limit, so a larger one may not help.");
	}
}

enum severity judge_heap_exhaustion(struct evidence *evidence)
{
	const struct occurrences *seen = evidence->totals->marked[MARK_EXHAUSTED];
	if (seen &&
	    !heap_could_grow(seen->worst.value[SNAP_HEAP_CAPACITY], run_heap_limit(evidence->run))) {
		cite(evidence, MARK_EXHAUSTED, "A collection of the whole heap left it full again");
		const int64_t *worst = seen->worst.value;
		if (known(worst[SNAP_HEAP_CAPACITY])) {
			say(evidence, "At worst %s of %s stayed in use.",
			    format_size(worst[SNAP_HEAP_AFTER]).text,
			    format_size(worst[SNAP_HEAP_CAPACITY]).text);
		}
	} else if (!cite(evidence, MARK_OUT_OF_MEMORY, "The JVM ran out of heap")) {
		return SEVERITY_NONE;
	} else if (evidence->totals->marked[MARK_LOCKER_GAVE_UP]) {
		evidence->finding->cause = FINDING_GC_LOCKER;
	}
	advise_room(evidence);
	if (is_hotspot(evidence)) {
		advise(evidence,
		       "To see what fills it, add -XX:+HeapDumpOnOutOfMemoryError; the dump is as "
		       "large as the heap, and holds the program's data.");
	}
	return SEVERITY_CRITICAL;
}

enum severity judge_other_out_of_memory(struct evidence *evidence)
{
	if (!cite(evidence, MARK_OTHER_OUT_OF_MEMORY,
	          "An OutOfMemoryError that is not about the heap's size was thrown")) {
		return SEVERITY_NONE;
	}
	const char *name = evidence->finding->worst->name ? evidence->finding->worst->name : "";
	say(evidence, "It says \"%s\".", name);
	if (strstr(name, "buffer")) {
		advise(evidence, "Release direct buffers, or raise -XX:MaxDirectMemorySize. The JVM frees "
		                 "them with System.gc(), so do not turn that off.");
	} else if (strstr(name, "array")) {
		advise(evidence, "No heap can hold such an array: split the data.");
	} else {
		advise(evidence,
		       "Check the limits on processes, threads and memory maps, and the memory left "
		       "outside the heap. A larger heap would leave less.");
	}
	return SEVERITY_CRITICAL;
}

/* The time paused while the heap was still far below its limit. */
static int64_t paused_while_small(const struct evidence *evidence, int64_t limit)
{
	const struct series *series = &evidence->totals->series;
	int64_t paused = 0;
	for (size_t i = 0; i < series->count; i++) {
		if (heap_could_grow(series->points[i].value[S_HEAP_CAPACITY], limit)) {
			paused = value_sum(paused, series->points[i].value[S_PAUSE_TOTAL]);
		}
	}
	return paused;
}

enum severity judge_heap_growth(struct evidence *evidence)
{
	const struct totals *totals = evidence->totals;
	const struct reason_time *fulls = &evidence->figures->stopped.by_reason[REASON_HEAP_GROWTH];
	struct finding *finding = evidence->finding;
	int64_t limit = run_heap_limit(evidence->run);
	int64_t initial = evidence->settings->heap_initial;
	int64_t size = value_min(value_floor(value_or(limit, 0), MIB),
	                         round_size(value_or(value_times(totals->heap_capacity, 2), 0)));
	/* Collections that were asked for would come whatever the size. */
	const struct reason_time *by_reason = evidence->figures->stopped.by_reason;
	int64_t paused = paused_while_small(evidence, limit) - by_reason[REASON_EXPLICIT].total_ns -
	                 by_reason[REASON_METASPACE].total_ns - by_reason[REASON_CODE_CACHE].total_ns;
	bool young_can_grow = !(totals->young_capacity > evidence->settings->max_young / 2 &&
	                        known(evidence->settings->max_young));
	bool is_costly = share_of_run(evidence, paused) >= 5 && totals_pause_count(totals) >= 10 &&
	                 paused > totals_pause_time(totals) / 2 && young_can_grow;
	enum severity severity = weigh_reason(evidence, REASON_HEAP_GROWTH);
	if ((!is_costly && !fulls->count) || size <= 0 || initial >= size) {
		return SEVERITY_NONE;
	}
	take_occurrences(evidence, topic_of(REASON_HEAP_GROWTH));
	finding->count = fulls->count ? fulls->count : UNKNOWN;
	finding->cost_ns = is_costly ? value_max(paused, fulls->total_ns) : fulls->total_ns;
	say(evidence,
	    "The heap was collected often while it was far below its limit of %s%s: those pauses took "
	    "%s",
	    known(evidence->settings->heap_max) ? "" : "at least ", format_size(limit).text,
	    format_time(finding->cost_ns).text);
	buffer_format(&evidence->message, fulls->count ? ", with %" PRId64 " of the whole heap." : ".",
	              fulls->count);
	if (known(initial)) {
		say(evidence, "It started at %s.", format_size(initial).text);
	}
	advise(evidence, "Start the heap at %s. Its limit is not the trouble.", format_size(size).text);
	add_flag(evidence, "-Xms%s", flag_size(size).text);
	return severity_max(severity, is_costly ? SEVERITY_WARNING : SEVERITY_INFO);
}

/* Marking that starts below the live set would never stop. */
static void advise_earlier_marking(struct evidence *evidence)
{
	int64_t now = value_or(evidence->settings->g1_occupancy, 45);
	double percent = ceil(live_share(evidence, run_heap_limit(evidence->run)) + 10);
	if (percent <= (double)now - 10) {
		advise(
		    evidence,
		    "Without more memory, start marking sooner: -XX:InitiatingHeapOccupancyPercent=%.0f%s.",
		    percent, jdk_of(evidence->run) >= 9 ? " -XX:-G1UseAdaptiveIHOP" : "");
	}
}

enum severity judge_evacuation_failure(struct evidence *evidence)
{
	enum severity severity = cite_failure(evidence, MARK_EVACUATION_FAILURE,
	                                      "G1 found no free region to copy live objects to");
	advise_room(evidence);
	advise_earlier_marking(evidence);
	return severity;
}

/* True if CMS has so much garbage to free that starting sooner is enough. */
static bool advise_earlier_cycles(struct evidence *evidence)
{
	const struct settings *settings = evidence->settings;
	double percent = 5 * ceil((live_share(evidence, evidence->totals->old_capacity) + 15) / 5);
	percent = percent < 40 ? 40 : percent;
	bool is_set = settings->cms_occupancy_only > 0;
	if (!(percent <= (double)value_or(settings->cms_occupancy, 80) - 10)) {
		return false;
	}
	advise(evidence, "Start CMS's cycles sooner, when the old generation is %.0f%% full.", percent);
	add_flag(evidence, "-XX:CMSInitiatingOccupancyFraction=%.0f%s", percent,
	         is_set ? "" : " -XX:+UseCMSInitiatingOccupancyOnly");
	return true;
}

enum severity judge_concurrent_mode_failure(struct evidence *evidence)
{
	enum severity severity =
	    cite_failure(evidence, MARK_CONCURRENT_MODE_FAILURE,
	                 "CMS had not finished its cycle when a full collection was needed");
	if (!advise_earlier_cycles(evidence)) {
		advise_room(evidence);
	}
	return severity;
}

enum severity judge_promotion_failure(struct evidence *evidence)
{
	enum severity severity =
	    cite_failure(evidence, MARK_PROMOTION_FAILURE,
	                 "The old generation had no room for a young collection's survivors");
	int64_t fragmented = totals_count(evidence->totals, MARK_FRAGMENTED);
	if (fragmented) {
		say(evidence,
		    "In %" PRId64 " of these it had plenty of free space, but too fragmented to use.",
		    fragmented);
	}
	if (fragmented > evidence->finding->count / 2) {
		advise(evidence,
		       "CMS compacts only in a full collection. Promote fewer large objects, run a "
		       "full collection at a quiet hour, or move to G1, which compacts as it goes.");
	} else if (!uses(evidence, COLLECTOR_CMS) || !advise_earlier_cycles(evidence)) {
		advise_room(evidence);
	}
	return severity;
}

static enum severity lost_race(struct evidence *evidence, enum severity severity)
{
	advise_room(evidence);
	advise(evidence, "The collector runs beside the program, so it also needs idle processors.");
	return severity;
}

enum severity judge_degenerated_gc(struct evidence *evidence)
{
	return lost_race(
	    evidence,
	    cite_failure(evidence, MARK_DEGENERATED,
	                 "Shenandoah ran out of free memory and finished its cycle in a pause"));
}

enum severity judge_allocation_stall(struct evidence *evidence)
{
	return lost_race(evidence, cite_failure(evidence, MARK_ALLOCATION_STALL,
	                                        "A thread waited for ZGC to free memory"));
}

enum severity judge_allocation_pacing(struct evidence *evidence)
{
	cite(evidence, MARK_PACING, "Shenandoah slowed a thread down to keep up with its allocation");
	return lost_race(evidence, evidence->finding->worst
	                               ? weigh_reason(evidence, REASON_ALLOCATION_STALL)
	                               : SEVERITY_NONE);
}

/* More was promoted than the old generation ever held, so most of it died there. */
static bool promoted_objects_died(const struct totals *totals)
{
	return known(totals->old_peak) && totals->promoted / 2 > totals->old_peak;
}

static enum severity early_promotion(struct evidence *evidence, enum mark mark, const char *what)
{
	const struct totals *totals = evidence->totals;
	int64_t count = totals_count(totals, mark);
	if (count < 10 ||
	    count < totals_pauses(totals, KIND_YOUNG)->count / (mark == MARK_OVERFLOW ? 4 : 2) ||
	    !promoted_objects_died(totals)) {
		return SEVERITY_NONE;
	}
	take_occurrences(evidence, mark);
	/* Those pauses would have come anyway; the cost is that of collecting what they promoted. */
	evidence->finding->cost_ns = UNKNOWN;
	say_how_often(evidence, what);
	say(evidence,
	    "%s was promoted, though the old generation never held over %s: most of it died there.",
	    format_size(totals->promoted).text, format_size(totals->old_peak).text);
	if (uses(evidence, COLLECTOR_G1)) {
		advise(evidence, "Let G1 keep a larger young generation: drop any -Xmn, or allow a longer "
		                 "-XX:MaxGCPauseMillis.");
	} else if (!advise_larger_young(evidence)) {
		advise(evidence, "Give the survivor spaces more room, with a larger -Xmn%s.",
		       is_hotspot(evidence) ? " or a lower -XX:SurvivorRatio" : "");
	}
	return SEVERITY_INFO;
}

enum severity judge_survivor_overflow(struct evidence *evidence)
{
	return early_promotion(evidence, MARK_OVERFLOW,
	                       "A young collection filled its survivor space, and promoted the rest");
}

enum severity judge_premature_promotion(struct evidence *evidence)
{
	return early_promotion(evidence, MARK_EARLY_PROMOTION,
	                       "A young collection promoted over a fifth of the young generation");
}

/* Old JVMs do not say why they collect a roomy heap; a timer would be explicit-gc. */
static enum severity unexplained_full_gc(struct evidence *evidence)
{
	if (known(run_request_period(evidence->run)) ||
	    !cite(evidence, MARK_UNFORCED_FULL,
	          "The whole heap was collected though it had room, and the log gives no cause")) {
		return SEVERITY_NONE;
	}
	evidence->finding->reason = REASON_NONE;
	advise(evidence,
	       "It is often System.gc(), or PermGen growing. From JDK 7u40, -XX:+PrintGCCause tells.");
	return SEVERITY_INFO;
}

static void link_to_failure(struct evidence *evidence)
{
	static const enum finding_id failures[] = { FINDING_EVACUATION_FAILURE,
		                                        FINDING_CONCURRENT_MODE_FAILURE,
		                                        FINDING_PROMOTION_FAILURE, FINDING_DEGENERATED_GC };
	const struct finding *main = NULL;
	for (size_t i = 0; i < COUNT_OF(failures); i++) {
		const struct finding *failure = findings_find(evidence->earlier, failures[i]);
		main = failure && (!main || failure->cost_ns > main->cost_ns) ? failure : main;
	}
	const struct finding *exhaustion = findings_find(evidence->earlier, FINDING_HEAP_EXHAUSTION);
	int64_t futile = totals_count(evidence->totals, MARK_FUTILE);
	if (!exhaustion) {
		link_cause(evidence, main, totals_count(evidence->totals, MARK_AFTER_FAILURE));
	} else if (futile >= evidence->finding->count) {
		link_cause(evidence, exhaustion, futile);
	}
}

enum severity judge_full_gc(struct evidence *evidence)
{
	const struct reason_time *growth = &evidence->figures->stopped.by_reason[REASON_HEAP_GROWTH];
	struct finding *finding = evidence->finding;
	bool leaves_growth = findings_find(evidence->earlier, FINDING_HEAP_GROWTH) != NULL;
	if (totals_count(evidence->totals, MARK_FORCED_FULL) <= (leaves_growth ? growth->count : 0)) {
		return unexplained_full_gc(evidence);
	}
	take_occurrences(evidence, MARK_FORCED_FULL);
	finding->count -= leaves_growth ? growth->count : 0;
	finding->cost_ns = value_minus(finding->cost_ns, leaves_growth ? growth->total_ns : 0);
	say_how_often(evidence, "The whole heap was collected in one pause, for lack of room");
	link_to_failure(evidence);
	bool is_fallback = run_collector(evidence->run)->full_is_last_resort;
	/* With most of the heap freed each time, more of it would only make each pause rarer. */
	if (is_fallback || share_of_run(evidence, finding->cost_ns) >= 2 ||
	    live_share(evidence, run_heap_limit(evidence->run)) >= 40) {
		advise_room(evidence);
	} else {
		advise(evidence,
		       "This is how this collector frees old space, and it frees plenty. If the "
		       "pauses are too long, use a collector that avoids them, such as %s.",
		       is_hotspot(evidence) ? "G1" : "a concurrent one");
	}
	if (uses(evidence, COLLECTOR_G1)) {
		advise_earlier_marking(evidence);
	}
	if (finding->worst->value[SNAP_DURATION] >= CRITICAL_STOP_NS) {
		return SEVERITY_CRITICAL;
	}
	return is_fallback || share_of_run(evidence, finding->cost_ns) >= 10 ? SEVERITY_WARNING
	                                                                     : SEVERITY_INFO;
}
