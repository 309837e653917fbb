/* Findings about pauses that were too long or too many. Each says how much of that the other
 * findings account for, and advises on the rest. */
#include <inttypes.h>
#include <stdlib.h>

#include "diagnose/caveats.h"
#include "diagnose/rules/sizing.h"

/* The costliest finding that accounts for the reason's time; NULL if there is none. */
static const struct finding *claimant(const struct evidence *evidence, enum reason reason)
{
	const struct finding *found = NULL;
	for (size_t i = 0; i < evidence->earlier->count; i++) {
		const struct finding *finding = &evidence->earlier->items[i];
		if (finding->reason == reason && (!found || finding->cost_ns > found->cost_ns)) {
			found = finding;
		}
	}
	return found;
}

static bool is_of_pauses(enum reason reason)
{
	return reason != REASON_TIME_TO_SAFEPOINT && reason != REASON_VM_OPERATION &&
	       reason != REASON_ALLOCATION_STALL;
}

/* The time in pauses, split into what findings account for and the rest. */
struct split {
	const struct finding *cause; /* of the largest part that is accounted for */
	enum reason rest;            /* the largest of the other reasons */
	int64_t rest_ns, rest_count;
};

static struct split say_split(struct evidence *evidence, bool long_only)
{
	enum { MOST_NAMED = 3 };
	struct reason_time ranked[REASON_COUNT];
	size_t count = stopped_time_rank(&evidence->figures->stopped, long_only, ranked);
	struct split split = { 0 };
	size_t named = 0;
	for (const struct reason_time *row = ranked; row < ranked + count; row++) {
		if (!is_of_pauses(row->reason) || (long_only && !row->count)) {
			continue;
		}
		const struct finding *cause = claimant(evidence, row->reason);
		split.cause = split.cause ? split.cause : cause;
		if (!cause) {
			split.rest = split.rest ? split.rest : row->reason;
			split.rest_ns += row->total_ns;
			split.rest_count += row->count;
		}
		if (long_only && named < MOST_NAMED) {
			buffer_format(&evidence->message, "%s%s in %" PRId64,
			              named++ ? ", " : " The main reason was ", reason_names[row->reason],
			              row->count);
		}
	}
	buffer_format(&evidence->message, named ? "." : "%s", "");
	return split;
}

static void advise_on_unknown(struct evidence *evidence)
{
	const char *flag = flag_for_phases(evidence->run);
	const struct totals *totals = evidence->totals;
	int64_t young = totals_pauses(totals, KIND_YOUNG)->count;
	if (young > 0 && totals->survived > 0 && run_collector(evidence->run)->has_survivor_spaces) {
		advise(evidence,
		       "A young pause takes as long as copying what survives it, here %s on average.",
		       format_size(totals->survived / young).text);
	}
	if (flag) {
		advise(evidence, "To see what the pauses spend their time on, add %s.", flag);
	} else if (!evidence->advice.length) {
		advise(evidence, "The log does not say what the pauses spend their time on.");
	}
}

static void advise_on_reason(struct evidence *evidence, enum reason reason)
{
	static const char *const advice[REASON_COUNT] = {
		[REASON_OBJECT_COPY] =
		    "Much survives each collection and has to be copied. Look for queues, batches or "
		    "caches that hold new objects for seconds.",
		[REASON_ROOTS] = "Each pause scans every thread's stack, and all classes: use fewer "
		                 "threads, or shallower stacks.",
		[REASON_REMEMBERED_SET] =
		    "The program keeps writing new objects into large old structures, such as caches "
		    "and big arrays, and each pause has to find them. Update those less often.",
		[REASON_IMBALANCE] =
		    "One thread was left to copy a long chain of objects, such as a linked list or queue, "
		    "or had no processor. Use arrays, and check the CPU limit.",
		[REASON_MARKING] =
		    "The pauses that finish marking were long; see their phases with --details.",
		[REASON_OTHER] = "The time is outside the main phases; see those with --details.",
	};
	if (advice[reason]) {
		advise(evidence, "%s", advice[reason]);
	} else {
		advise_on_unknown(evidence);
	}
}

enum severity judge_long_pause(struct evidence *evidence)
{
	char *what = text_format("A pause took %s or more",
	                         format_time(settings_long_pause(evidence->settings)).text);
	enum severity severity = cite_failure(evidence, MARK_LONG, what);
	free(what);
	if (!severity) {
		return severity;
	}
	struct split split = say_split(evidence, true);
	struct finding *finding = evidence->finding;
	if (split.cause && !split.rest_count) {
		finding->cause = split.cause->id;
	} else if (split.cause) {
		const struct occurrences *led = evidence->totals->marked[topic_of(split.rest)];
		say(evidence, "The other findings leave %" PRId64 " unexplained.", split.rest_count);
		finding->count = split.rest_count;
		finding->cost_ns = split.rest_ns;
		finding->episode_count = 0;
		finding->worst = led && led->worst.kind ? &led->worst : NULL;
		severity = led && led->worst.value[SNAP_DURATION] >= CRITICAL_STOP_NS ? SEVERITY_CRITICAL
		                                                                      : SEVERITY_WARNING;
	}
	advise_on_reason(evidence, split.rest);
	return severity;
}

enum severity judge_missed_pause_goal(struct evidence *evidence)
{
	const struct totals *totals = evidence->totals;
	int64_t steered =
	    totals_pauses(totals, KIND_YOUNG)->count + totals_pauses(totals, KIND_MIXED)->count;
	struct finding *finding = evidence->finding;
	if (!take_occurrences(evidence, MARK_MISSED_GOAL) || finding->count < 3 ||
	    finding->count * 20 < steered) {
		return SEVERITY_NONE;
	}
	say(evidence, "%" PRId64 " of %" PRId64 " young and mixed pauses missed G1's %sgoal of %s.",
	    finding->count, steered, known(evidence->settings->pause_goal) ? "" : "default ",
	    format_time(settings_pause_goal(evidence->settings)).text);
	enum reason reason = finding->worst->reason;
	const struct finding *cause = reason ? claimant(evidence, reason) : NULL;
	if (reason && reason != REASON_UNKNOWN) {
		say(evidence, "The worst was mostly %s.", reason_words[reason]);
	}
	if (known(evidence->settings->max_young) &&
	    totals->young_capacity > evidence->settings->max_young / 10 * 9 &&
	    evidence->settings->max_young < run_heap_limit(evidence->run) / 2) {
		advise(evidence,
		       "G1 meets its goal by resizing the young generation: remove -Xmn and -XX:NewSize.");
	}
	if (cause) {
		advise(evidence, "See %s.", finding_names[cause->id]);
	} else {
		advise_on_reason(evidence, reason);
	}
	return finding->count * 5 >= steered ? SEVERITY_WARNING : SEVERITY_INFO;
}

enum severity judge_gc_overhead(struct evidence *evidence)
{
	const struct figures *figures = evidence->figures;
	double overall = figures->value[METRIC_PAUSED];
	double worst_minute = 100 - figures->value[METRIC_WORST_60S];
	const struct worst *worst = &evidence->totals->worst[W_PAUSES];
	struct finding *finding = evidence->finding;
	/* Over a moment or a couple of pauses, the share says little. */
	if (figures->value[METRIC_DURATION] < SECOND || worst->count < 3 ||
	    !(overall >= 10 || worst_minute >= 25)) {
		return SEVERITY_NONE;
	}
	finding->count = totals_pause_count(evidence->totals);
	int64_t total = finding->cost_ns = totals_pause_time(evidence->totals);
	finding->worst = worst->snapshots;
	say(evidence, "Pauses took %s of the time: %s in %s.", figure_text(figures, METRIC_PAUSED).text,
	    figure_text(figures, METRIC_PAUSES_TOTAL).text, figure_text(figures, METRIC_DURATION).text);
	if (!isnan(worst_minute)) {
		say(evidence, "They took %s of the worst minute.",
		    unit_format(UNIT_PCT, worst_minute).text);
	}
	/* One bad minute in a good run may be the work of one pause. */
	bool is_brief = overall < 10 && (double)worst->snapshots->value[SNAP_DURATION] >
	                                    worst_minute / 100 * MINUTE / 2;
	if (overall < 10) {
		finding->count = UNKNOWN;
		finding->cost_ns = (int64_t)(worst_minute / 100 * MINUTE);
	}
	struct split split = is_brief ? (struct split){ claimant(evidence, worst->snapshots->reason),
		                                            worst->snapshots->reason }
	                              : say_split(evidence, false);
	const struct finding *growth = findings_find(evidence->earlier, FINDING_HEAP_GROWTH);
	if (growth && growth->cost_ns > total / 2) {
		finding->cause = growth->id;
	} else if (split.cause && split.rest_ns < total / 2 &&
	           share_of_run(evidence, split.rest_ns) < 10) {
		finding->cause = split.cause->id;
	} else if (split.cause) {
		say(evidence, "The other findings leave %s of that unexplained.",
		    format_time(split.rest_ns).text);
	}
	if (is_brief || !advise_larger_young(evidence)) {
		advise(evidence, "Collections come less often if the program allocates less, or the young "
		                 "generation is larger.");
		advise_on_reason(evidence, split.rest);
	}
	return overall >= 50 || worst_minute >= 75 ? SEVERITY_CRITICAL : SEVERITY_WARNING;
}
