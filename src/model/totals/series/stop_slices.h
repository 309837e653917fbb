/* The stops of a run in a bounded number of slices of time, each with its longest. */
#ifndef STOP_SLICES_H
#define STOP_SLICES_H
#include "model/event_snapshot.h"

/* The safepoints are those that add NOTABLE_SAFEPOINT_NS to the pause in them, if they hold one. */
enum stop_type { STOP_PAUSE, STOP_STALL, STOP_SAFEPOINT, STOP_TYPE_COUNT };
#define NOTABLE_SAFEPOINT_NS MILLISECOND

/* The stops that start in the slice from `start`: the first at `first`, and the last at `last`. */
struct stop_slice {
	int64_t start, first, last, count, total_ns;
	struct event_snapshot longest; /* of equals, the earliest */
};

/* Quiet time has no slice. The width is the least at which the slices fit, so they do not depend
 * on how the log was cut; from 1 ms on, it is one that a series may have. */
struct stop_slices {
	struct stop_slice *items;
	size_t count, limit; /* with a limit of 0, nothing is to be added */
	size_t capacity;
	int64_t width_ns;
};

/* What a chart asks for. In a crowd of more than FEW_JVMS, no page shows more than CROWD_SLICES. */
enum { CHART_SLICES = 4096, CROWD_SLICES = 1024, FEW_JVMS = 8 };

/* The limit for a type, given that for pauses. */
static inline size_t stop_slices_share(enum stop_type type, size_t limit)
{
	return type == STOP_PAUSE ? limit : limit / 4;
}

void stop_slices_start(struct stop_slices *slices, size_t limit);
/* Counts a stop. If it is now the longest of its slice, returns the snapshot for the caller to
 * fill in before any other call; else NULL. */
struct event_snapshot *stop_slices_add(struct stop_slices *slices, int64_t at, int64_t duration_ns);
/* Makes the slices at least this wide. */
void stop_slices_widen(struct stop_slices *slices, int64_t width_ns);
/* Adds a slice that is no wider than these. Returns as stop_slices_add does, but filled in. */
struct event_snapshot *stop_slices_merge(struct stop_slices *slices, const struct stop_slice *more);
#endif
