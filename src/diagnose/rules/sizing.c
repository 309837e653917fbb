#include "diagnose/rules/sizing.h"

#define GIB (1024 * MIB)
/* From here on object pointers double in size, and the heap holds less until it is far larger. */
#define LARGEST_COMPACT_HEAP (31 * GIB)

int64_t round_size(int64_t bytes)
{
	int64_t step = 4 * MIB;
	while (bytes / step >= 8) {
		step *= 2;
	}
	return value_floor(value_sum(bytes, step - 1), step);
}

double live_share(const struct evidence *evidence, int64_t capacity)
{
	return capacity > 0 ? 100 * real_of(evidence->totals->live_max) / (double)capacity : NAN;
}

static bool heap_was_full(const struct evidence *evidence)
{
	const struct totals *totals = evidence->totals;
	int64_t limit = run_heap_limit(evidence->run);
	if (!known(limit) || heap_could_grow(totals->heap_capacity, limit)) {
		return false;
	}
	if (run_collector(evidence->run)->has_survivor_spaces && known(totals->old_capacity)) {
		return value_sum(totals->old_peak, value_or(totals->young_capacity, 0) / 4) >=
		       totals->old_capacity / 10 * 8;
	}
	/* A stall is itself the sign: ZGC logs the heap only as a cycle starts and ends. */
	return totals->heap_peak >= limit / 10 * 6 || totals->marked[MARK_ALLOCATION_STALL];
}

/* Unknown where the heap model has no basis. */
static int64_t modelled_heap(const struct evidence *evidence)
{
	if (evidence->finding->id == FINDING_HEAP_EXHAUSTION) {
		return UNKNOWN;
	}
	return findings_size_heap(evidence->earlier, evidence->run, evidence->figures).recommended;
}

/* Without -Xmx in the log, a flag could lower it. So the heap must have been unable to grow. */
static bool limit_is_certain(const struct evidence *evidence)
{
	enum { FEWEST_AT_ONE_SIZE = 4 };
	const struct totals *totals = evidence->totals;
	const struct account *account = &totals->account;
	int64_t at_largest = 0;
	for (size_t i = 0; i < account->size_count; i++) {
		at_largest +=
		    account->sizes[i].bytes >= totals->heap_capacity / 10 * 9 ? account->sizes[i].count : 0;
	}
	return known(evidence->settings->heap_max) || known(evidence->settings->inferred_heap_max) ||
	       totals->marked[MARK_EVACUATION_FAILURE] || totals->marked[MARK_DEGENERATED] ||
	       totals->marked[MARK_OUT_OF_MEMORY] || totals->marked[MARK_EXHAUSTED] ||
	       (at_largest >= FEWEST_AT_ONE_SIZE && live_share(evidence, totals->heap_capacity) >= 50);
}

static int64_t heap_by_rule_of_thumb(const struct evidence *evidence)
{
	int64_t limit = run_heap_limit(evidence->run);
	int64_t least = run_collector(evidence->run)->is_concurrent ? limit : limit / 2;
	int64_t size = round_size(value_max(value_times(evidence->totals->live_max, 3), limit + least));
	if (limit <= LARGEST_COMPACT_HEAP && size > LARGEST_COMPACT_HEAP && size < 48 * GIB) {
		size = limit < 24 * GIB ? LARGEST_COMPACT_HEAP : 48 * GIB;
	}
	return size;
}

bool advise_larger_heap(struct evidence *evidence)
{
	const struct settings *settings = evidence->settings;
	if (!heap_was_full(evidence)) {
		return false;
	}
	int64_t limit = run_heap_limit(evidence->run);
	int64_t size = value_or(modelled_heap(evidence), heap_by_rule_of_thumb(evidence));
	if (size <= limit) {
		advise(evidence, "A larger heap would gain little: see gcsift size.");
		return true;
	}
	if (known(settings->memory) && size > settings->memory / 4 * 3) {
		advise(evidence,
		       "The heap needs about %s, which the %s of memory here cannot hold: add "
		       "memory before you enlarge it, or keep less data.",
		       format_size(size).text, format_size(settings->memory).text);
		return true;
	}
	if (!limit_is_certain(evidence)) {
		advise(evidence,
		       "The heap was full at %s, but the log does not state its limit. If that is the "
		       "limit, make it %s; "
		       "if the limit is higher, start the heap larger with -Xms.",
		       format_size(limit).text, format_size(size).text);
		return true;
	}
	advise(evidence, "Enlarge the heap from %s to %s, and any container's memory limit by as much.",
	       format_size(limit).text, format_size(size).text);
	if (settings->heap_initial >= limit) {
		add_flag(evidence, "-Xms%s", flag_size(size).text);
	}
	add_flag(evidence, "-Xmx%s", flag_size(size).text);
	return true;
}

bool advise_larger_young(struct evidence *evidence)
{
	const struct totals *totals = evidence->totals;
	int64_t limit = run_heap_limit(evidence->run);
	int64_t young = totals->young_capacity;
	/* Without a reading of the live set, all that the old generation held may be alive. */
	int64_t live = evidence->figures->live_is_startup_only ? UNKNOWN : totals->live_max;
	int64_t room = value_minus(limit, value_times(value_or(live, totals->old_peak), 2));
	int64_t size =
	    value_floor(value_min(value_min(room, limit / 2), value_times(young, 8)), 4 * MIB);
	/* Each pause would copy more, so this is only for pauses with time to spare. */
	bool are_short = totals_pauses(totals, KIND_YOUNG)->max_ns < LONG_PAUSE_NS / 2;
	if (!run_collector(evidence->run)->has_survivor_spaces || young <= 0 || !known(room) ||
	    size < 2 * young || !are_short) {
		return false;
	}
	advise(evidence,
	       "The old generation has room to spare: enlarge the young one from %s to %s, so "
	       "that it is collected less often and more objects die in it.",
	       format_size(young).text, format_size(size).text);
	add_flag(evidence, "-Xmn%s", flag_size(size).text);
	evidence->finding->saving_ns = totals_pause_time(totals);
	return true;
}
