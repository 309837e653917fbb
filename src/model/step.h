/* What happened in one slice of time: a row of the timeline, or a point of a chart. */
#ifndef STEP_H
#define STEP_H
#include "model/event.h"

#define STEP_ROW_VALUES(X) \
	X(TIME, "time", UNIT_DATE, MERGE_FIRST) \
	X(UPTIME, "uptime", UNIT_S, MERGE_FIRST) \
	X(SPAN, "span", UNIT_S, MERGE_SUM) \
	X(PAUSE_COUNT, "pause_count", UNIT_COUNT, MERGE_SUM) \
	X(PAUSE_TOTAL, "pause_total", UNIT_MS, MERGE_SUM) \
	X(PAUSE_MAX, "pause_max", UNIT_MS, MERGE_MAX) \
	X(THROUGHPUT, "throughput", UNIT_PCT, MERGE_MIN) \
	X(HEAP_PEAK, "heap_peak", UNIT_BYTES, MERGE_MAX) \
	X(HEAP_AFTER, "heap_after_gc", UNIT_BYTES, MERGE_LAST) \
	X(HEAP_CAPACITY, "heap_capacity", UNIT_BYTES, MERGE_MAX) \
	X(ALLOCATED, "allocated", UNIT_BYTES, MERGE_SUM) \
	X(PROMOTED, "promoted", UNIT_BYTES, MERGE_SUM) \
	X(YOUNG_PEAK, "young_peak", UNIT_BYTES, MERGE_MAX) \
	X(YOUNG_AFTER, "young_after_gc", UNIT_BYTES, MERGE_LAST) \
	X(OLD_PEAK, "old_peak", UNIT_BYTES, MERGE_MAX) \
	X(OLD_AFTER, "old_after_gc", UNIT_BYTES, MERGE_LAST) \
	X(METASPACE, "metaspace_peak", UNIT_BYTES, MERGE_MAX) \
	X(LIVE, "live", UNIT_BYTES, MERGE_LAST) \
	X(FULL_COUNT, "full_count", UNIT_COUNT, MERGE_SUM) \
	X(STALL_COUNT, "stall_count", UNIT_COUNT, MERGE_SUM) \
	X(STALL_MAX, "stall_max", UNIT_MS, MERGE_MAX) \
	X(SAFEPOINT_COUNT, "safepoint_count", UNIT_COUNT, MERGE_SUM) \
	X(SAFEPOINT_MAX, "safepoint_max", UNIT_MS, MERGE_MAX)
#define STEP_VALUES(X) \
	STEP_ROW_VALUES(X) \
	X(AT, "at", UNIT_S, MERGE_FIRST) \
	X(GAP_FROM, "gap_from", UNIT_S, MERGE_MIN) \
	X(GAP_TO, "gap_to", UNIT_S, MERGE_MAX) \
	X(WORST_KIND, "worst_kind", UNIT_COUNT, MERGE_FIRST) \
	X(ALLOCATION_SPAN, "allocation_span", UNIT_S, MERGE_SUM)

#define X(id, name, unit, merge) S_##id,
#define STOPPED(id, name, words) S_STOPPED_##id,
enum step_value { STEP_VALUES(X) REASONS(STOPPED) STEP_VALUE_COUNT };
#undef STOPPED
#undef X
#define X(id, name, unit, merge) 1,
enum { STEP_ROW_VALUE_COUNT = sizeof(char[]){ STEP_ROW_VALUES(X) } };
#undef X

/* S_THROUGHPUT is in millionths of a percent. S_WORST_KIND is the kind of the longest pause. A gap
 * in the log is noted in the last point before it. */
struct step {
	int64_t value[STEP_VALUE_COUNT];
};
#define STEP_PERCENT INT64_C(1000000)

/* The time charged to a reason by the stops that start in the step. */
static inline enum step_value step_stopped(enum reason reason)
{
	return (enum step_value)(S_STOPPED_WAITING + (reason - REASON_WAITING));
}

extern const struct field_info step_fields[STEP_VALUE_COUNT];

void step_reset(struct step *step, int64_t at);
/* Concurrent phases without sizes, and notices, add nothing to a step. */
bool step_takes(const struct event *event);
/* Adds all but the allocation, the live set and the charges, which depend on earlier events. */
void step_add(struct step *step, const struct event *event);
void step_add_flow(struct step *step, const struct event *event);
void step_add_charges(struct step *step, const struct charges *charges);
void step_merge(struct step *earlier, const struct step *later);
#endif
