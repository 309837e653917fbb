/* The work in a run's log, in the terms of the heap model. Sizes are bytes and times nanoseconds,
 * as doubles. */
#ifndef WORKLOAD_H
#define WORKLOAD_H
#include "model/run.h"

/* Some pauses, and the time that they took. */
struct pauses {
	double count, ns;
};

enum live_basis {
	LIVE_FROM_FULL,   /* full collections measured it */
	LIVE_FROM_CYCLES, /* concurrent cycles did, which leave some garbage */
	LIVE_UPPER_BOUND, /* no old collection has seen the heap at its fullest */
	LIVE_BASIS_COUNT
};

/* The stretch that allocated fastest, or paused most. */
struct busiest {
	double ns;   /* its length */
	double rate; /* the most bytes that such a stretch allocated in each nanosecond */
	double load; /* its need for collection, as a multiple of the whole log's: at least 1 */
};

struct workload {
	const struct collector_info *collector;
	double span, allocated, promoted;
	bool from_start; /* the log begins with an empty heap */
	struct busiest busiest;
	double burst_rate; /* its rate over a few cycles, which is enough to stall their collector */

	double heap_max;
	double heap;         /* the most that was committed */
	double heap_initial; /* the least */
	bool is_max_stated;
	bool is_pinned;     /* predict for an -Xms equal to -Xmx, rather than for the logged one */
	double fixed_young; /* the size that -Xmn or the like holds it to; 0 if it follows the heap */

	enum live_basis live_basis;
	double live_likely;     /* the best guess at its usual size, which sets the costs */
	double live_most;       /* what a heap must be able to hold, which sets the verdicts */
	double humongous;       /* the most that such objects took at once, dead or alive */
	double humongous_share; /* of the allocation */

	struct pauses young;    /* with G1's mixed pauses, at the price of young ones */
	struct pauses old;      /* the other pauses that lack of room set off */
	struct pauses constant; /* those that no heap size changes: System.gc(), metaspace */
	double old_collections; /* forced full collections, or cycles where those are the rule */
	double shortest_young_ns;
	double scanning_ns; /* of their time, what the phases put down to roots and remembered sets */
	double survivors;   /* left in the young generation by a mean collection; NaN if not logged */
	double full_ns_per_byte; /* of the live set; NaN without a full collection */
	double cycle_ns;         /* a mean concurrent cycle; NaN without one */
	double cycle_work_ns;    /* the same, with its share of the old cycles that ran beside it */
	double stalled_ns, paced_ns;
	bool fell_behind; /* the collector ran out of room: stalls, failures, last resorts */
};

/* -Xmx or, if the log does not state it, the most that was committed. May be unknown. */
int64_t workload_heap_max(const struct run *run);
/* The run must have a span, and sizes. */
struct workload workload_of(const struct run *run);
struct busiest busiest_of(const struct totals *totals, const struct series *series,
                          double least_ns);

static inline bool workload_heap_grew(const struct workload *work)
{
	return work->heap_initial < 0.8 * work->heap_max;
}
#endif
