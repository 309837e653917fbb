#include "parse/assemble/selection.h"

/* A cycle's pauses take turns. But G1 may repeat a remark within one cycle, and JDK 7 has one title
 * for both of CMS's pauses. */
static bool repeats_step(const struct event *last, const struct event *pause,
                         const struct collector_info *collector)
{
	if (pause->name != last->name || pause->cause != last->cause) {
		return false;
	}
	if (known(pause->value[F_GC_ID]) && !collector->is_concurrent) {
		return pause->value[F_GC_ID] > last->value[F_GC_ID];
	}
	return (pause->cause || collector->has_regions || collector->is_concurrent) &&
	       pause->value[F_AT] > last->value[F_AT];
}

bool selection_repeats_step(int *in_a_row, const struct event *last, const struct event *pause,
                            enum collector of_run)
{
	if (pause->meaning.kind != KIND_CYCLE) {
		*in_a_row = 0;
		return false;
	}
	const struct collector_info *collector =
	    &collectors[collector_more_specific(pause->meaning.collector, of_run)];
	bool is_odd = *in_a_row && collector->is_hotspot && repeats_step(last, pause, collector);
	/* Once may be two generations' cycles that overlap. */
	bool shows = is_odd && *in_a_row > collector->is_concurrent;
	*in_a_row = is_odd ? 2 : 1;
	return shows;
}

/* Only promotion adds to an old generation that has room, or an array too large for eden. When it
 * has none, full collections take the place of young ones, and eden is full at each. */
static bool old_generation_grew(const int64_t *last, const int64_t *next)
{
	int64_t capacity = next[F_OLD_CAPACITY];
	int64_t young = value_minus(next[F_HEAP_BEFORE], next[F_OLD_BEFORE]);
	int64_t young_capacity = value_minus(next[F_HEAP_CAPACITY], capacity);
	return value_minus(next[F_OLD_BEFORE], last[F_OLD_AFTER]) > capacity / 500 &&
	       (last[F_OLD_AFTER] < capacity / 4 * 3 || (known(young) && young < young_capacity / 2));
}

bool selection_implies_young(const struct event *last, const struct event *full)
{
	const int64_t *value = full->value;
	if (last->meaning.kind != KIND_FULL || !collectors[full->meaning.collector].is_hotspot) {
		return false;
	}
	if (known(value[F_OLD_CAPACITY]) && known(last->value[F_OLD_AFTER])) {
		return old_generation_grew(last->value, value);
	}
	/* The old generation is seldom under half of the heap, so it had room, and has been filled. */
	int64_t capacity = value[F_HEAP_CAPACITY];
	return !event_has(full, MARK(EXPLICIT) | MARK(METASPACE)) && known(capacity) &&
	       known(last->value[F_HEAP_AFTER]) && last->value[F_HEAP_AFTER] < capacity / 20 * 11 &&
	       value[F_HEAP_BEFORE] > capacity / 4 * 3;
}
