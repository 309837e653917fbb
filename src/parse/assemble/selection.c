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

/* Without GC ids, only the sizes show that young collections led up to a full one that the heap
 * forced. G1 always tries them first; the others leave the young generation nearly empty. */
static bool follows_unseen_young(const struct event *last, const struct event *pause,
                                 const struct collector_info *collector)
{
	const int64_t *value = pause->value;
	if (known(value[F_GC_ID]) || !pause->cause ||
	    event_has(pause, MARK(EXPLICIT) | MARK(METASPACE))) {
		return false;
	}
	if (collector->has_regions) {
		return known(value[F_HEAP_CAPACITY]) &&
		       value_minus(value[F_HEAP_BEFORE], last->value[F_HEAP_AFTER]) >
		           value[F_HEAP_CAPACITY] / 10;
	}
	return value_minus(value[F_YOUNG_CAPACITY] / 2, value[F_YOUNG_BEFORE]) > 0 &&
	       value_minus(value[F_OLD_BEFORE], last->value[F_OLD_AFTER]) > 0;
}

bool selection_shows(int *in_a_row, const struct event *last, const struct event *pause,
                     enum collector of_run)
{
	enum kind kind = pause->meaning.kind;
	if (kind != KIND_CYCLE && kind != KIND_FULL) {
		*in_a_row = 0;
		return false;
	}
	const struct collector_info *collector =
	    &collectors[collector_more_specific(pause->meaning.collector, of_run)];
	bool is_odd =
	    *in_a_row && collector->is_hotspot && last->meaning.kind == kind &&
	    (kind == KIND_CYCLE ? repeats_step : follows_unseen_young)(last, pause, collector);
	/* Once may be two generations' cycles that overlap, or one very large array. */
	int excused = collector->is_concurrent || kind == KIND_FULL;
	bool shows = is_odd && *in_a_row > excused;
	*in_a_row = is_odd ? 2 : 1;
	return shows;
}
