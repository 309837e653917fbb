/* The table of figures that every output, budget and comparison reads. */
#ifndef METRICS_H
#define METRICS_H
#include "base/failure.h"
#include "model/figures/stopped_time.h"

/* What a metric is about, which decides the events that can break it and the flag that logs it. */
enum subject {
	ABOUT_CLOCK,
	ABOUT_TIMED_PAUSES,
	ABOUT_PAUSES,
	ABOUT_STOPS,
	ABOUT_SAFEPOINTS,
	ABOUT_REACH,
	ABOUT_OTHER_SAFEPOINTS,
	ABOUT_STALLS,
	ABOUT_RATE,
	ABOUT_LIVE_SET,
	ABOUT_REASONS,
	ABOUT_DETAILS,
	SUBJECT_COUNT
};

extern const struct subject_info {
	bool needs_clock, needs_safepoints, needs_only_pauses;
	bool has_offenders;
	enum worst_list offenders;
} subjects[SUBJECT_COUNT];

/* The statistics of a group of durations. A percentile's last column is its rank in thousandths. */
#define STATISTICS(X, ...) \
	X(COUNT, ".count", UNIT_COUNT, "number of ", 0, __VA_ARGS__) \
	X(TOTAL, ".total", UNIT_MS, "total time of ", 0, __VA_ARGS__) \
	X(MIN, ".min", UNIT_MS, "shortest of the ", 0, __VA_ARGS__) \
	X(MEAN, ".mean", UNIT_MS, "mean of the ", 0, __VA_ARGS__) \
	X(P50, ".p50", UNIT_MS, "median of the ", 500, __VA_ARGS__) \
	X(P90, ".p90", UNIT_MS, "90th percentile of ", 900, __VA_ARGS__) \
	X(P95, ".p95", UNIT_MS, "95th percentile of ", 950, __VA_ARGS__) \
	X(P99, ".p99", UNIT_MS, "99th percentile of ", 990, __VA_ARGS__) \
	X(P999, ".p999", UNIT_MS, "99.9th percentile of ", 999, __VA_ARGS__) \
	X(MAX, ".max", UNIT_MS, "longest of the ", 0, __VA_ARGS__)

/* A metric's name is its path in the JSON report, without the unit. */
#define METRICS(X, GROUP) \
	X(DURATION, "duration", UNIT_S, ABOUT_CLOCK, TOTAL(span), "time that the log covers") \
	X(THROUGHPUT, "throughput", UNIT_PCT, ABOUT_TIMED_PAUSES, COMPUTED, \
	  "share of that time outside pauses") \
	X(WORST_1S, "throughput_worst_1s", UNIT_PCT, ABOUT_TIMED_PAUSES, COMPUTED, \
	  "throughput in the worst second") \
	X(WORST_10S, "throughput_worst_10s", UNIT_PCT, ABOUT_TIMED_PAUSES, COMPUTED, \
	  "throughput in the worst 10 seconds") \
	X(WORST_60S, "throughput_worst_60s", UNIT_PCT, ABOUT_TIMED_PAUSES, COMPUTED, \
	  "throughput in the worst minute") \
	X(PAUSED, "time_paused", UNIT_PCT, ABOUT_TIMED_PAUSES, COMPUTED, \
	  "share of the time spent in pauses") \
	X(STOPPED, "time_stopped", UNIT_PCT, ABOUT_STOPS, COMPUTED, \
	  "share of the time in pauses or at safepoints") \
	X(STOPPED_1S, "time_stopped_worst_1s", UNIT_PCT, ABOUT_STOPS, COMPUTED, \
	  "that share in the worst second") \
	X(STOPPED_10S, "time_stopped_worst_10s", UNIT_PCT, ABOUT_STOPS, COMPUTED, \
	  "that share in the worst 10 seconds") \
	X(STOPPED_60S, "time_stopped_worst_60s", UNIT_PCT, ABOUT_STOPS, COMPUTED, \
	  "that share in the worst minute") \
	X(LONGEST_STOP, "longest_stop", UNIT_MS, ABOUT_STOPS, COMPUTED, \
	  "longest chain of stops under 1 ms apart") \
	GROUP(PAUSES, "pauses", ABOUT_PAUSES, KIND_NONE, "pauses") \
	GROUP(YOUNG, "pauses.young", ABOUT_PAUSES, KIND_YOUNG, "young pauses") \
	GROUP(MIXED, "pauses.mixed", ABOUT_PAUSES, KIND_MIXED, "mixed pauses") \
	GROUP(CYCLE, "pauses.cycle", ABOUT_PAUSES, KIND_CYCLE, "cycle pauses") \
	GROUP(DEGENERATED, "pauses.degenerated", ABOUT_PAUSES, KIND_DEGENERATED, "degenerated pauses") \
	GROUP(FULL, "pauses.full", ABOUT_PAUSES, KIND_FULL, "full pauses") \
	GROUP(SAFEPOINTS, "safepoints", ABOUT_SAFEPOINTS, KIND_NONE, "safepoints") \
	X(REACH_TOTAL, "safepoints.time_to_reach_total", UNIT_MS, ABOUT_REACH, TOTAL(reach_total), \
	  "total time to reach safepoints") \
	X(REACH_MAX, "safepoints.time_to_reach_max", UNIT_MS, ABOUT_REACH, TOTAL(reach_max), \
	  "longest time to reach a safepoint") \
	X(BEYOND_TOTAL, "safepoints.outside_pauses_total", UNIT_MS, ABOUT_OTHER_SAFEPOINTS, \
	  TOTAL(beyond_pauses), "time reaching and at safepoints, outside pauses") \
	GROUP(STALLS, "stalls", ABOUT_STALLS, KIND_NONE, "allocation stalls") \
	X(CYCLES, "cycles.count", UNIT_COUNT, ABOUT_DETAILS, TOTAL(cycles), \
	  "number of concurrent cycles") \
	X(ALLOCATED, "allocation.total", UNIT_BYTES, ABOUT_DETAILS, TOTAL(allocated), \
	  "memory allocated") \
	X(ALLOCATION_RATE, "allocation.rate", UNIT_BYTES_PER_S, ABOUT_RATE, COMPUTED, \
	  "memory allocated each second") \
	X(PROMOTED, "promotion.total", UNIT_BYTES, ABOUT_DETAILS, TOTAL(promoted), \
	  "memory moved to the old generation") \
	X(PROMOTION_RATE, "promotion.rate", UNIT_BYTES_PER_S, ABOUT_RATE, COMPUTED, \
	  "memory promoted each second") \
	X(HEAP_USED, "heap.max_used", UNIT_BYTES, ABOUT_DETAILS, TOTAL(heap_peak), "most heap in use") \
	X(HEAP_COMMITTED, "heap.max_committed", UNIT_BYTES, ABOUT_DETAILS, TOTAL(heap_capacity), \
	  "most heap committed") \
	X(HEAP_AFTER_GC, "heap.max_after_gc", UNIT_BYTES, ABOUT_DETAILS, TOTAL(heap_most_after), \
	  "most heap in use after a collection") \
	X(HEAP_LAST, "heap.last_used", UNIT_BYTES, ABOUT_DETAILS, TOTAL(heap_last), \
	  "heap in use when last seen") \
	X(HEAP_LAST_COMMITTED, "heap.last_committed", UNIT_BYTES, ABOUT_DETAILS, \
	  TOTAL(heap_last_capacity), "heap committed when last seen") \
	X(HUMONGOUS, "heap.max_humongous_regions", UNIT_COUNT, ABOUT_DETAILS, TOTAL(humongous_peak), \
	  "most humongous regions (G1)") \
	X(YOUNG_USED, "heap.young.max_used", UNIT_BYTES, ABOUT_DETAILS, TOTAL(young_peak), \
	  "most young space in use") \
	X(YOUNG_COMMITTED, "heap.young.max_committed", UNIT_BYTES, ABOUT_DETAILS, \
	  TOTAL(young_capacity), "largest young generation") \
	X(OLD_USED, "heap.old.max_used", UNIT_BYTES, ABOUT_DETAILS, TOTAL(old_peak), \
	  "most old space in use") \
	X(OLD_COMMITTED, "heap.old.max_committed", UNIT_BYTES, ABOUT_DETAILS, TOTAL(old_capacity), \
	  "largest old generation") \
	X(LIVE_MIN, "live_set.min", UNIT_BYTES, ABOUT_LIVE_SET, TOTAL(live_min), \
	  "least heap left by an old collection") \
	X(LIVE_MAX, "live_set.max", UNIT_BYTES, ABOUT_LIVE_SET, TOTAL(live_max), \
	  "most heap left by an old collection") \
	X(LIVE_TYPICAL, "live_set.typical", UNIT_BYTES, ABOUT_LIVE_SET, COMPUTED, \
	  "median over time of the heap left by old collections") \
	X(LIVE_LAST, "live_set.last", UNIT_BYTES, ABOUT_LIVE_SET, TOTAL(live_last), \
	  "heap left by the last old collection") \
	X(METASPACE_USED, "metaspace.max_used", UNIT_BYTES, ABOUT_DETAILS, TOTAL(metaspace_peak), \
	  "most metaspace or PermGen in use") \
	X(METASPACE_COMMITTED, "metaspace.max_committed", UNIT_BYTES, ABOUT_DETAILS, \
	  TOTAL(metaspace_capacity), "most of it committed") \
	X(USER, "cpu.user", UNIT_S, ABOUT_DETAILS, TOTAL(user), "user CPU time during pauses") \
	X(SYS, "cpu.sys", UNIT_S, ABOUT_DETAILS, TOTAL(sys), "system CPU time during pauses") \
	X(REAL, "cpu.real", UNIT_S, ABOUT_DETAILS, TOTAL(real), "elapsed time of those pauses") \
	X(WORKERS_MIN, "workers.min", UNIT_COUNT, ABOUT_DETAILS, TOTAL(workers_min), \
	  "fewest GC threads used") \
	X(WORKERS_MAX, "workers.max", UNIT_COUNT, ABOUT_DETAILS, TOTAL(workers_max), \
	  "most GC threads used") \
	X(THRESHOLD_MIN, "tenuring.threshold_min", UNIT_COUNT, ABOUT_DETAILS, TOTAL(threshold_min), \
	  "lowest tenuring threshold") \
	X(THRESHOLD_MAX, "tenuring.threshold_max", UNIT_COUNT, ABOUT_DETAILS, TOTAL(threshold_max), \
	  "highest tenuring threshold") \
	X(HEAP_MAX, "jvm.heap_max", UNIT_BYTES, ABOUT_DETAILS, SETTING(heap_max), "the -Xmx setting") \
	X(HEAP_INITIAL, "jvm.heap_initial", UNIT_BYTES, ABOUT_DETAILS, SETTING(heap_initial), \
	  "the -Xms setting") \
	X(REGION_SIZE, "jvm.region_size", UNIT_BYTES, ABOUT_DETAILS, COMPUTED, \
	  "size of a heap region") \
	X(CPUS, "jvm.cpus", UNIT_COUNT, ABOUT_DETAILS, SETTING(cpus), \
	  "processors available to the JVM") \
	X(PARALLEL_WORKERS, "jvm.parallel_workers", UNIT_COUNT, ABOUT_DETAILS, \
	  SETTING(parallel_workers), "the ParallelGCThreads setting") \
	X(PAUSE_GOAL, "jvm.pause_goal", UNIT_MS, ABOUT_DETAILS, SETTING(pause_goal), \
	  "the MaxGCPauseMillis setting")

#define X(id, ...) STATISTIC_##id,
enum statistic { STATISTIC_NONE, STATISTICS(X, ) STATISTIC_END };
#undef X

#define X(id, ...) METRIC_##id,
#define MEMBER(statistic, suffix, unit, words, per_mille, id) METRIC_##id##_##statistic,
#define GROUP(id, ...) STATISTICS(MEMBER, id)
#define REASON(id, name, words) METRIC_REASON_##id##_TOTAL, METRIC_REASON_##id##_SHARE,
enum metric_id { METRICS(X, GROUP) REASONS(REASON) METRIC_COUNT };
#undef REASON
#undef GROUP
#undef MEMBER
#undef X

struct metric {
	const char *name;
	enum unit unit;
	enum subject subject;
	const char *help;
	size_t offset;            /* in a run, of the member that it is; 0 if it is computed */
	enum statistic statistic; /* the rest is only for the members of a group */
	int per_mille;
	enum kind kind;
	enum metric_id count;
};
extern const struct metric metrics[METRIC_COUNT];

/* When a run lies. Instants are on its own clock; any member may be unknown. */
struct period {
	int64_t begin, end, span;
	int64_t begin_time, end_time, zone;
	bool is_uptime, has_wrapper_dates;
	const struct dating *dating; /* the run's */
};

struct period period_of(const struct run *run);
/* How the wall clock stood at an instant of one run. The origin is unknown without dates. */
struct clock_setting period_setting(const struct period *period, int64_t at);

/* All that a renderer needs to know of a run, apart from its lists. */
struct figures {
	double value[METRIC_COUNT]; /* nanoseconds, bytes, counts and percentages; unknown is NaN */
	struct stopped_time stopped;
	struct period period;
	const struct collector_info *collector;
	const char *version;
	enum quality allocation_quality, promotion_quality;
	int64_t live_quality; /* an enum quality; unknown without readings, or in an older report */
	bool live_is_startup_only;
	int64_t missing_ids, gaps;
	bool is_complete;
};

/* Only the figures that take no time to work out: no percentiles, rates or throughput. */
void figures_compute_totals(const struct run *run, struct figures *figures);
void figures_compute(const struct run *run, struct figures *figures);
/* "upper bound", "start-up only" or both; NULL if the live set can be taken as it is. */
const char *figures_live_set_doubt(const struct figures *figures);
struct quantity_text figure_text(const struct figures *figures, int id);
/* The sum of several runs has the sum of their stopped times, which are each judged alone. */
void figures_set_stopped_time(struct figures *figures, const struct run *run,
                              const struct stopped_time *stopped);
/* The time charged to a reason. Its share is the metric after it. */
static inline int metric_of_reason(enum reason reason)
{
	return METRIC_REASON_WAITING_TOTAL + 2 * ((int)reason - REASON_WAITING);
}
/* A statistic of the pauses of one kind; for KIND_NONE, of all pauses. */
int metric_of_pauses(enum kind kind, enum statistic statistic);
/* Also takes the JSON key, with its unit. -1 if there is no such metric. */
int metric_find(const char *name);
/* The same for a name that the user typed: the failure suggests the nearest one. */
int metric_choose(struct span name, struct failure *failure);
/* True if a run twice as long has twice as much of it. */
bool metric_adds_up(int id);
#endif
