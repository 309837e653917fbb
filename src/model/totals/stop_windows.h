/* How pauses bunch up: the longest stop, and the most time paused in any 1, 10 or 60 seconds. */
#ifndef STOP_WINDOWS_H
#define STOP_WINDOWS_H
#include "model/run.h"

/* Remembers the last minute's pauses, at most one entry a millisecond. Start it zeroed. */
struct stop_windows {
	struct paused_mark {
		int64_t start, paused_before;
	} * ring;
	size_t capacity;
	size_t next, full_at; /* these and the edges count entries since the start */
	size_t edges[COUNT_OF(stop_window_ns)];
	int64_t before_edges[COUNT_OF(stop_window_ns)]; /* paused time, when last worked out */
	int64_t paused_ns, stop_ns, stop_end;
};

/* Pauses must come in order of time. */
void stop_windows_add(struct stop_windows *windows, struct run *run, int64_t start,
                      int64_t duration);
void stop_windows_free(struct stop_windows *windows);
#endif
