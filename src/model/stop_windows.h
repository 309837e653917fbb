/* How pauses bunch up: the longest stop, and the most time paused in any 1, 10 or 60 seconds. */
#ifndef STOP_WINDOWS_H
#define STOP_WINDOWS_H
#include "model/run.h"

/* Remembers the last minute's pauses, at most one entry a millisecond. Start it zeroed. */
struct utilization {
	struct paused_mark {
		int64_t start, paused_before;
	} * ring;
	size_t capacity;
	size_t next, full_at; /* these and the edges count entries since the start */
	size_t edges[COUNT_OF(utilization_windows)];
	int64_t before_edges[COUNT_OF(utilization_windows)]; /* paused time, when last worked out */
	int64_t paused_ns, stop_ns, stop_end;
};

/* Pauses must come in order of time. */
void utilization_add(struct utilization *utilization, struct run *run, int64_t start,
                     int64_t duration);
void utilization_free(struct utilization *utilization);
#endif
