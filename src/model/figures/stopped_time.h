/* Where a run's stopped time went, with what only the whole run can show. */
#ifndef STOPPED_TIME_H
#define STOPPED_TIME_H
#include "model/run.h"

struct reason_time {
	enum reason reason;
	int64_t total_ns, long_ns;
	int64_t count, long_count; /* of the stops in which it was the largest reason */
	double share_pct;          /* only in a ranking */
};

struct stopped_time {
	bool is_known; /* false for a report that was saved without reasons */
	struct reason_time by_reason[REASON_COUNT];
	int64_t total_ns, long_ns; /* of all reasons */
	int64_t long_count;
	int64_t waiting_in_sum_ns, kernel_in_sum_ns; /* the parts that no single pause shows */
};

struct stopped_time stopped_time_of(const struct run *run);
/* Adds another run's. */
void stopped_time_add(struct stopped_time *sum, const struct stopped_time *more);
/* Fills `ranked` with the reasons that have time, largest first, and returns how many. */
size_t stopped_time_rank(const struct stopped_time *time, bool long_only,
                         struct reason_time ranked[REASON_COUNT]);

/* The interval at which collections were asked for, if it was regular; else unknown. */
int64_t run_request_period(const struct run *run);
/* -Xmx or, if the log does not state it, the least that it can be. */
int64_t run_heap_limit(const struct run *run);
#endif
