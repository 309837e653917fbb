#include "model/totals/occupancy.h"

void occupancy_start(struct occupancy *occupancy, bool from_empty)
{
	int64_t used = from_empty ? 0 : UNKNOWN;
	*occupancy = (struct occupancy){ .heap = used, .young = used, .at = UNKNOWN };
}

/* Any two of heap, young and old give the third. */
static void complete_generations(struct event *event)
{
	int64_t *heap = &event->value[F_HEAP_BEFORE];
	int64_t *young = &event->value[F_YOUNG_BEFORE];
	int64_t *old = &event->value[F_OLD_BEFORE];
	if (!known(young[1]) && !known(old[1])) {
		return;
	}
	for (int i = 0; i < 3; i++) {
		if (!known(old[i])) {
			old[i] = value_not_negative(value_minus(heap[i], young[i]));
		} else if (!known(young[i])) {
			young[i] = value_not_negative(value_minus(heap[i], old[i]));
		} else if (!known(heap[i])) {
			heap[i] = value_plus(young[i], old[i]);
		}
	}
	/* Where a young collection escalated, its "after" dates from before the full one. */
	if (event->meaning.kind == KIND_FULL) {
		int64_t left = value_not_negative(value_minus(heap[1], old[1]));
		young[1] = known(left) && value_minus(young[1], left) > 2 * KIB ? left : young[1];
	}
}

static void rate_quality(struct run *run, enum run_value figure, enum quality quality)
{
	run->value[figure] = value_max(run->value[figure], quality);
}

static void derive_promotion(struct run *run, struct event *event)
{
	int64_t *value = event->value;
	bool scavenged =
	    event->meaning.kind == KIND_YOUNG ||
	    (event->meaning.kind == KIND_CYCLE && run->value[R_COLLECTOR] == COLLECTOR_CMS);
	bool succeeded =
	    scavenged && !event_has(event, MARK(PROMOTION_FAILURE) | MARK(EVACUATION_FAILURE));
	if (succeeded && !known(value[F_PROMOTED])) {
		value[F_PROMOTED] =
		    value_not_negative(value_minus(value[F_OLD_AFTER], value[F_OLD_BEFORE]));
	}
	if (known(value[F_PROMOTED])) {
		rate_quality(run, R_PROMOTION_QUALITY,
		             event_has(event, MARK(COARSE_SIZES)) ? QUALITY_ESTIMATE : QUALITY_MEASURED);
	}
}

static enum quality allocation_quality(const struct run *run, const struct event *event)
{
	switch (run->value[R_COLLECTOR]) {
	case COLLECTOR_ZGC:
		return known(event->value[F_ALLOCATED_DURING]) ? QUALITY_ESTIMATE : QUALITY_LOWER_BOUND;
	case COLLECTOR_SHENANDOAH:
		return QUALITY_ESTIMATE;
	case COLLECTOR_CMS:
		return known(event->value[F_YOUNG_BEFORE]) ? QUALITY_MEASURED : QUALITY_LOWER_BOUND;
	default:
		return QUALITY_MEASURED;
	}
}

/* The growth since the last event with sizes, and during this one. */
static int64_t growth(const struct occupancy *occupancy, const struct run *run,
                      const struct event *event, int64_t before)
{
	const int64_t *value = event->value;
	int64_t collector = run->value[R_COLLECTOR];
	int64_t between = value_minus(before, occupancy->heap);
	if (collector == COLLECTOR_CMS || collector == COLLECTOR_ZGC) {
		/* These free old space between young collections, which hides growth of the heap. */
		between = value_max(between, value_minus(value[F_YOUNG_BEFORE], occupancy->young));
	}
	int64_t during = value[F_ALLOCATED_DURING];
	if (event->type == EVENT_CONCURRENT && !known(during)) {
		if (known(value[F_DURATION]) && value_minus(occupancy->at, value[F_AT]) > 2 * MILLISECOND) {
			return UNKNOWN; /* other cycles ran inside this one, and have been counted */
		}
		during = value_not_negative(value_minus(value[F_HEAP_AFTER], before));
	}
	return value_sum(value_not_negative(between), during);
}

static void derive_allocation(struct occupancy *occupancy, struct run *run, struct event *event)
{
	int64_t *value = event->value;
	bool reading = event->type == EVENT_SAMPLE;
	int64_t before = value[reading ? F_HEAP_USED : F_HEAP_BEFORE];
	bool adds_nothing = run->value[R_COLLECTOR] == COLLECTOR_CMS &&
	                    event->meaning.kind == KIND_CYCLE && !known(value[F_YOUNG_BEFORE]) &&
	                    occupancy->young > 0;
	if (!known(before) || adds_nothing || event_has(event, MARK(REPEATS_SIZES))) {
		return;
	}
	int64_t end = event_end(event);
	if (!known(value[F_ALLOCATED])) {
		value[F_ALLOCATED] = growth(occupancy, run, event, before);
		if (!known(occupancy->heap)) {
			run->value[R_HEAD_USED] = before;
			run->value[R_HEAD_AT] = end;
		}
	}
	if (known(value[F_ALLOCATED])) {
		int64_t since =
		    occupancy->heap == 0 ? value_or(occupancy->at, run->value[R_LOG_BEGIN]) : occupancy->at;
		value[F_ALLOCATION_SPAN] = value_not_negative(value_minus(end, since));
		rate_quality(run, R_ALLOCATION_QUALITY, allocation_quality(run, event));
	}
	run->value[R_TAIL_USED] = occupancy->heap = reading ? before : value[F_HEAP_AFTER];
	run->value[R_TAIL_AT] = occupancy->at = end;
	occupancy->young = value[F_YOUNG_AFTER];
}

/* G1 frees what its marking found over the mixed pauses that follow, if there are any. */
static bool g1_has_reclaimed(struct occupancy *occupancy, enum kind kind)
{
	occupancy->mixed_since += kind == KIND_MIXED;
	occupancy->young_since += kind == KIND_YOUNG;
	return kind != KIND_MIXED && (occupancy->mixed_since || occupancy->young_since > 1);
}

static void derive_live_set(struct occupancy *occupancy, const struct run *run, struct event *event)
{
	int64_t after = event->value[F_HEAP_AFTER];
	int64_t live = UNKNOWN;
	enum kind kind = event->meaning.kind;
	bool young_only = event_has(event, MARK(YOUNG_ONLY));
	if (kind == KIND_FULL || (event_has(event, MARK(SHOWS_LIVE_SET)) && !young_only)) {
		live = after;
		occupancy->awaits_live_set = false;
	} else if (occupancy->awaits_live_set && known(after)) {
		occupancy->lowest_since = value_min(occupancy->lowest_since, after);
		bool done = run->value[R_COLLECTOR] == COLLECTOR_G1 ? g1_has_reclaimed(occupancy, kind)
		                                                    : kind != KIND_CYCLE;
		live = done && !young_only ? occupancy->lowest_since : UNKNOWN;
		occupancy->awaits_live_set = !done;
	}
	event->value[F_LIVE] = value_or(event->value[F_LIVE], live);
	event->meaning.marks |= known(event->value[F_LIVE]) ? MARK(LIVE_READING) : 0;
	if (event_has(event, MARK(ENDS_OLD_CYCLE))) {
		occupancy->awaits_live_set = true;
		occupancy->young_since = occupancy->mixed_since = 0;
		occupancy->lowest_since = UNKNOWN;
	}
}

void occupancy_derive(struct occupancy *occupancy, struct run *run, struct event *event)
{
	complete_generations(event);
	derive_promotion(run, event);
	derive_allocation(occupancy, run, event);
	derive_live_set(occupancy, run, event);
}
