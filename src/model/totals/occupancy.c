#include "model/totals/occupancy.h"

#define X(name, key, merge) { key, offsetof(struct occupancy, name), merge },
const struct member occupancy_members[] = { OCCUPANCY(X){ 0 } };
#undef X

void occupancy_start(struct occupancy *occupancy, bool from_empty)
{
	members_forget(occupancy, occupancy_members);
	occupancy->heap = occupancy->young = from_empty ? 0 : UNKNOWN;
}

/* Any two of heap, young and old give the third. */
static void complete_generations(struct event *event)
{
	int64_t *value = event->value;
	if (!known(value[F_YOUNG_AFTER]) && !known(value[F_OLD_AFTER])) {
		return;
	}
	for (enum side side = 0; side < SIDE_COUNT; side++) {
		int64_t *heap = &value[space_field(SPACE_HEAP, side)];
		int64_t *young = &value[space_field(SPACE_YOUNG, side)];
		int64_t *old = &value[space_field(SPACE_OLD, side)];
		if (!known(*old)) {
			*old = value_not_negative(value_minus(*heap, *young));
		} else if (!known(*young)) {
			*young = value_not_negative(value_minus(*heap, *old));
		} else if (!known(*heap)) {
			*heap = value_plus(*young, *old);
		}
	}
	/* Where a young collection escalated, its "after" dates from before the full one. */
	if (event->meaning.kind == KIND_FULL) {
		int64_t left = value_not_negative(value_minus(value[F_HEAP_AFTER], value[F_OLD_AFTER]));
		if (known(left) && value_minus(value[F_YOUNG_AFTER], left) > 2 * KIB) {
			value[F_YOUNG_AFTER] = left;
		}
	}
}

void occupancy_complete(struct event *event, const struct collector_info *collector)
{
	int64_t *value = event->value;
	complete_generations(event);
	bool scavenged = event->meaning.kind == KIND_YOUNG ||
	                 (event->meaning.kind == KIND_CYCLE && collector->scavenges_in_cycles);
	if (scavenged && !event_has(event, MARK(PROMOTION_FAILURE) | MARK(EVACUATION_FAILURE)) &&
	    !known(value[F_PROMOTED])) {
		value[F_PROMOTED] =
		    value_not_negative(value_minus(value[F_OLD_AFTER], value[F_OLD_BEFORE]));
	}
}

static int64_t heap_before(const struct event *event)
{
	return event->value[event->type == EVENT_SAMPLE ? F_HEAP_USED : F_HEAP_BEFORE];
}

bool occupancy_takes(const struct event *event)
{
	const int64_t *value = event->value;
	return known(heap_before(event)) || known(value[F_HEAP_AFTER]) || known(value[F_ALLOCATED]) ||
	       known(value[F_LIVE]) || event->meaning.kind == KIND_FULL ||
	       event_hints(event, HINT(SHOWS_LIVE_SET) | HINT(ENDS_OLD_CYCLE));
}

bool occupancy_is_renewed_by(const struct event *event)
{
	return known(heap_before(event)) &&
	       !event_hints(event, HINT(REPEATS_SIZES) | HINT(YOUNG_ONLY)) &&
	       event->meaning.kind != KIND_CYCLE && event->meaning.kind != KIND_MIXED;
}

/* The growth since the last event with sizes, and during this one. */
static int64_t growth(const struct occupancy *occupancy, const struct event *event,
                      const struct collector_info *collector)
{
	const int64_t *value = event->value;
	int64_t between = value_minus(heap_before(event), occupancy->heap);
	if (collector->frees_old_unseen) {
		between = value_max(between, value_minus(value[F_YOUNG_BEFORE], occupancy->young));
	}
	int64_t during = value[F_ALLOCATED_DURING];
	if (event->type == EVENT_CONCURRENT && !known(during)) {
		if (known(value[F_DURATION]) && value_minus(occupancy->at, value[F_AT]) > 2 * MILLISECOND) {
			return UNKNOWN; /* other cycles ran inside this one, and have been counted */
		}
		during = value_not_negative(value_minus(value[F_HEAP_AFTER], heap_before(event)));
	}
	return value_sum(value_not_negative(between), during);
}

static void derive_allocation(struct occupancy *occupancy, struct event *event,
                              const struct collector_info *collector)
{
	int64_t *value = event->value;
	bool adds_nothing = collector->scavenges_in_cycles && event->meaning.kind == KIND_CYCLE &&
	                    !known(value[F_YOUNG_BEFORE]) && occupancy->young > 0;
	if (!known(heap_before(event)) || adds_nothing || event_hints(event, HINT(REPEATS_SIZES))) {
		return;
	}
	int64_t end = event_end(event);
	if (!known(value[F_ALLOCATED])) {
		value[F_ALLOCATED] = growth(occupancy, event, collector);
	}
	if (known(value[F_ALLOCATED])) {
		value[F_ALLOCATION_SPAN] = value_not_negative(value_minus(end, occupancy->at));
	}
	occupancy->heap = value[event->type == EVENT_SAMPLE ? F_HEAP_USED : F_HEAP_AFTER];
	occupancy->young = value[F_YOUNG_AFTER];
	occupancy->at = end;
}

/* G1 frees what its marking found over the mixed pauses that follow, if there are any. */
static bool has_reclaimed(struct occupancy *occupancy, enum kind kind,
                          const struct collector_info *collector)
{
	if (!collector->has_regions) {
		return kind != KIND_CYCLE;
	}
	occupancy->mixed_since_cycle = value_sum(occupancy->mixed_since_cycle, kind == KIND_MIXED);
	occupancy->young_since_cycle += kind == KIND_YOUNG;
	return kind != KIND_MIXED && (occupancy->mixed_since_cycle || occupancy->young_since_cycle > 1);
}

static void await_live_set(struct occupancy *occupancy, bool awaits)
{
	occupancy->young_since_cycle = occupancy->mixed_since_cycle = awaits ? 0 : UNKNOWN;
	occupancy->lowest_since_cycle = UNKNOWN;
}

/* The first young cycle to evacuate after an old marking takes the old regions with most garbage.
 * One that finds nothing to evacuate ends early, with one line of sizes rather than two. */
static int64_t follow_old_marking(struct occupancy *occupancy, const struct event *event)
{
	enum { MOST_SIZES_AWAITED = 3 };
	int64_t after = event->value[F_HEAP_AFTER];
	if (event_hints(event, HINT(OLD_ONLY))) {
		occupancy->sizes_since_marking = 0;
		occupancy->lowest_since_marking = after;
		return UNKNOWN;
	}
	if (!known(occupancy->sizes_since_marking)) {
		return UNKNOWN;
	}
	int64_t lowest = occupancy->lowest_since_marking =
	    value_min(occupancy->lowest_since_marking, after);
	bool is_young = event_hints(event, HINT(YOUNG_ONLY));
	bool has_evacuated =
	    known(occupancy->young_since_cycle) || event->meaning.kind == KIND_DEGENERATED;
	if (is_young && !has_evacuated && ++occupancy->sizes_since_marking < MOST_SIZES_AWAITED) {
		return UNKNOWN;
	}
	occupancy->sizes_since_marking = occupancy->lowest_since_marking = UNKNOWN;
	return is_young ? lowest : UNKNOWN;
}

static void derive_live_set(struct occupancy *occupancy, struct event *event,
                            const struct collector_info *collector)
{
	int64_t after = event->value[F_HEAP_AFTER];
	int64_t live = UNKNOWN;
	int64_t after_marking = collector->frees_old_in_young && known(after)
	                            ? follow_old_marking(occupancy, event)
	                            : UNKNOWN;
	enum kind kind = event->meaning.kind;
	bool young_only = event_hints(event, HINT(YOUNG_ONLY));
	if (kind == KIND_FULL || (event_hints(event, HINT(SHOWS_LIVE_SET)) && !young_only)) {
		live = after;
		await_live_set(occupancy, false);
	} else if (known(occupancy->young_since_cycle) && known(after)) {
		occupancy->lowest_since_cycle = value_min(occupancy->lowest_since_cycle, after);
		if (has_reclaimed(occupancy, kind, collector)) {
			live = young_only ? UNKNOWN : occupancy->lowest_since_cycle;
			await_live_set(occupancy, false);
		}
	}
	event->value[F_LIVE] = value_or(event->value[F_LIVE], value_or(live, after_marking));
	if (event_hints(event, HINT(ENDS_OLD_CYCLE))) {
		await_live_set(occupancy, true);
	}
}

void occupancy_derive(struct occupancy *occupancy, struct event *event,
                      const struct collector_info *collector)
{
	derive_allocation(occupancy, event, collector);
	derive_live_set(occupancy, event, collector);
}
