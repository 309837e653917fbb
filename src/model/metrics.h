/* The table of figures that every output, budget and comparison reads. */
#ifndef METRICS_H
#define METRICS_H
#include "model/run.h"

#define STATISTICS(X, ID, path, what) \
	X(ID##_COUNT, path ".count", UNIT_COUNT, "number of " what) \
	X(ID##_TOTAL, path ".total", UNIT_MS, "total time of " what) \
	X(ID##_MIN, path ".min", UNIT_MS, "shortest of the " what) \
	X(ID##_MEAN, path ".mean", UNIT_MS, "mean of the " what) \
	X(ID##_P50, path ".p50", UNIT_MS, "median of the " what) \
	X(ID##_P90, path ".p90", UNIT_MS, "90th percentile of " what) \
	X(ID##_P95, path ".p95", UNIT_MS, "95th percentile of " what) \
	X(ID##_P99, path ".p99", UNIT_MS, "99th percentile of " what) \
	X(ID##_P999, path ".p999", UNIT_MS, "99.9th percentile of " what) \
	X(ID##_MAX, path ".max", UNIT_MS, "longest of the " what)

/* A metric's name is its path in the JSON report, without the unit. */
#define METRICS(X) \
	X(DURATION, "duration", UNIT_S, "time that the log covers") \
	X(THROUGHPUT, "throughput", UNIT_PCT, "share of that time outside pauses") \
	X(WORST_1S, "throughput_worst_1s", UNIT_PCT, "throughput in the worst second") \
	X(WORST_10S, "throughput_worst_10s", UNIT_PCT, "throughput in the worst 10 seconds") \
	X(WORST_60S, "throughput_worst_60s", UNIT_PCT, "throughput in the worst minute") \
	X(PAUSED, "time_paused", UNIT_PCT, "share of the time spent in pauses") \
	X(LONGEST_STOP, "longest_stop", UNIT_MS, "longest chain of pauses under 1 ms apart") \
	STATISTICS(X, PAUSES, "pauses", "pauses") \
	STATISTICS(X, YOUNG, "pauses.young", "young pauses") \
	STATISTICS(X, MIXED, "pauses.mixed", "mixed pauses") \
	STATISTICS(X, CYCLE, "pauses.cycle", "cycle pauses") \
	STATISTICS(X, DEGENERATED, "pauses.degenerated", "degenerated pauses") \
	STATISTICS(X, FULL, "pauses.full", "full pauses") \
	STATISTICS(X, SAFEPOINTS, "safepoints", "safepoints") \
	X(REACH_TOTAL, "safepoints.time_to_reach_total", UNIT_MS, "total time to reach safepoints") \
	X(REACH_MAX, "safepoints.time_to_reach_max", UNIT_MS, "longest time to reach a safepoint") \
	X(BEYOND_TOTAL, "safepoints.outside_pauses_total", UNIT_MS, \
	  "time at safepoints outside pauses") \
	STATISTICS(X, STALLS, "stalls", "allocation stalls") \
	X(CYCLES, "cycles.count", UNIT_COUNT, "number of concurrent cycles") \
	X(ALLOCATED, "allocation.total", UNIT_BYTES, "memory allocated") \
	X(ALLOCATION_RATE, "allocation.rate", UNIT_BYTES_PER_S, "memory allocated each second") \
	X(PROMOTED, "promotion.total", UNIT_BYTES, "memory moved to the old generation") \
	X(PROMOTION_RATE, "promotion.rate", UNIT_BYTES_PER_S, "memory promoted each second") \
	X(HEAP_USED, "heap.max_used", UNIT_BYTES, "most heap in use") \
	X(HEAP_COMMITTED, "heap.max_committed", UNIT_BYTES, "most heap committed") \
	X(HEAP_AFTER_GC, "heap.max_after_gc", UNIT_BYTES, "most heap in use after a collection") \
	X(HEAP_LAST, "heap.last_used", UNIT_BYTES, "heap in use when last seen") \
	X(HEAP_LAST_COMMITTED, "heap.last_committed", UNIT_BYTES, "heap committed when last seen") \
	X(HUMONGOUS, "heap.max_humongous_regions", UNIT_COUNT, "most humongous regions (G1)") \
	X(YOUNG_USED, "heap.young.max_used", UNIT_BYTES, "most young space in use") \
	X(YOUNG_COMMITTED, "heap.young.max_committed", UNIT_BYTES, "largest young generation") \
	X(OLD_USED, "heap.old.max_used", UNIT_BYTES, "most old space in use") \
	X(OLD_COMMITTED, "heap.old.max_committed", UNIT_BYTES, "largest old generation") \
	X(LIVE_MIN, "live_set.min", UNIT_BYTES, "least heap left by an old collection") \
	X(LIVE_MAX, "live_set.max", UNIT_BYTES, "most heap left by an old collection") \
	X(LIVE_LAST, "live_set.last", UNIT_BYTES, "heap left by the last old collection") \
	X(METASPACE_USED, "metaspace.max_used", UNIT_BYTES, "most metaspace or PermGen in use") \
	X(METASPACE_COMMITTED, "metaspace.max_committed", UNIT_BYTES, "most of it committed") \
	X(USER, "cpu.user", UNIT_S, "user CPU time during pauses") \
	X(SYS, "cpu.sys", UNIT_S, "system CPU time during pauses") \
	X(REAL, "cpu.real", UNIT_S, "elapsed time of those pauses") \
	X(WORKERS_MIN, "workers.min", UNIT_COUNT, "fewest GC threads used") \
	X(WORKERS_MAX, "workers.max", UNIT_COUNT, "most GC threads used") \
	X(THRESHOLD_MIN, "tenuring.threshold_min", UNIT_COUNT, "lowest tenuring threshold") \
	X(THRESHOLD_MAX, "tenuring.threshold_max", UNIT_COUNT, "highest tenuring threshold") \
	X(HEAP_MAX, "jvm.heap_max", UNIT_BYTES, "the -Xmx setting") \
	X(HEAP_INITIAL, "jvm.heap_initial", UNIT_BYTES, "the -Xms setting") \
	X(REGION_SIZE, "jvm.region_size", UNIT_BYTES, "size of a heap region") \
	X(CPUS, "jvm.cpus", UNIT_COUNT, "processors available to the JVM") \
	X(PARALLEL_WORKERS, "jvm.parallel_workers", UNIT_COUNT, "the ParallelGCThreads setting") \
	X(PAUSE_GOAL, "jvm.pause_goal", UNIT_MS, "the MaxGCPauseMillis setting")

#define X(id, name, unit, help) METRIC_##id,
enum metric_id { METRICS(X) METRIC_COUNT };
#undef X

/* Add one of these to a group's count to get its other statistics. */
#define STATISTIC(name) (METRIC_PAUSES_##name - METRIC_PAUSES_COUNT)
enum { STATISTIC_COUNT = STATISTIC(MAX) + 1 };

struct metric {
	const char *name;
	enum unit unit;
	const char *help;
};
extern const struct metric metrics[METRIC_COUNT];

/* Nanoseconds, bytes, counts and percentages. Unknown is NaN. */
struct figures {
	double value[METRIC_COUNT];
};

/* Only the figures that take no time to work out: no percentiles, rates or throughput. */
void figures_compute_totals(const struct run *run, struct figures *figures);
void figures_compute(const struct run *run, struct figures *figures);
struct quantity_text figure_text(const struct figures *figures, int id);
/* The count metric of a kind's pauses; for KIND_NONE, of all pauses. */
int metric_of_kind(enum kind kind);
/* The count of the group that this metric is a statistic of; -1 if it is none. */
int metric_group(int id);
/* Also takes the JSON key, with its unit. -1 if there is no such metric. */
int metric_find(const char *name);
const char *metric_nearest(const char *name);
#endif
