/* All that is kept about one life of one JVM, or about a stretch of it, or the sum of several. */
#ifndef RUN_H
#define RUN_H
#include "model/event_snapshot.h"
#include "model/totals/histogram.h"
#include "model/totals/series.h"
#include "model/totals/tally.h"

/* The names are keys of a saved report's "state": never change one. Times ending in _at_ns are on
 * the run's own clock; an origin is the wall-clock time at which that clock read 0. The log's
 * ends are those of all its lines, while the span lies within the window asked for. */
#define RUN_VALUES(X) \
	X(TRAITS, "traits", MERGE_BITS) \
	X(COLLECTOR, "collector", MERGE_MAX) \
	X(SPAN, "span_ns", MERGE_SUM) \
	X(BEGIN, "begin_at_ns", MERGE_MIN) \
	X(END, "end_at_ns", MERGE_MAX) \
	X(BEGIN_TIME, "begin_time_ns", MERGE_MIN) \
	X(END_TIME, "end_time_ns", MERGE_MAX) \
	X(LOG_BEGIN, "log_begin_at_ns", MERGE_MIN) \
	X(LOG_END, "log_end_at_ns", MERGE_MAX) \
	X(LAST_PAUSE, "last_pause_at_ns", MERGE_MAX) \
	X(FIRST_ORIGIN, "first_origin_ns", MERGE_FIRST) \
	X(LAST_ORIGIN, "last_origin_ns", MERGE_LAST) \
	X(FIRST_ZONE, "first_zone_ns", MERGE_FIRST) \
	X(LAST_ZONE, "last_zone_ns", MERGE_LAST) \
	X(ZONE_CHANGE, "zone_change_time_ns", MERGE_LAST) \
	X(FIRST_ID, "first_gc_id", MERGE_MIN) \
	X(LAST_ID, "last_gc_id", MERGE_MAX) \
	X(MISSING_IDS, "missing_gc_ids", MERGE_SUM) \
	X(LOST, "lost_records", MERGE_SUM) \
	X(LOST_IN_WINDOW, "lost_in_window", MERGE_SUM) \
	X(GAPS, "gaps", MERGE_SUM) \
	X(GAP_TIME, "gap_ns", MERGE_SUM) \
	X(FAMILY, "file_family", MERGE_LAST) \
	X(FIRST_FILE, "first_file_number", MERGE_FIRST) \
	X(LAST_FILE, "last_file_number", MERGE_LAST) \
	X(OPENED_TIME, "file_opened_time_ns", MERGE_FIRST) \
	X(OPENED_NUMBER, "file_opened_number", MERGE_FIRST) \
	X(CLOSED_TIME, "file_closed_time_ns", MERGE_LAST) \
	X(CLOSED_NUMBER, "file_closed_number", MERGE_LAST) \
	X(LONGEST_SILENCE, "longest_silence_ns", MERGE_MAX) \
	X(HEAD_USED, "head_used_bytes", MERGE_FIRST) \
	X(HEAD_AT, "head_used_at_ns", MERGE_FIRST) \
	X(TAIL_USED, "tail_used_bytes", MERGE_LAST) \
	X(TAIL_AT, "tail_used_at_ns", MERGE_LAST) \
	X(UNMEASURED_SPAN, "unmeasured_span_ns", MERGE_SUM) \
	X(UNMEASURED_PAUSES, "unmeasured_pauses_ns", MERGE_SUM) \
	X(LONGEST_STOP, "longest_stop_ns", MERGE_MAX) \
	X(PAUSED_1S, "most_paused_in_1s_ns", MERGE_MAX) \
	X(PAUSED_10S, "most_paused_in_10s_ns", MERGE_MAX) \
	X(PAUSED_60S, "most_paused_in_60s_ns", MERGE_MAX) \
	X(CYCLES, "cycles", MERGE_SUM) \
	X(REACH_TOTAL, "time_to_safepoint_total_ns", MERGE_SUM) \
	X(REACH_MAX, "time_to_safepoint_max_ns", MERGE_MAX) \
	X(BEYOND_TOTAL, "safepoint_beyond_pauses_ns", MERGE_SUM) \
	X(ALLOCATED, "allocated_bytes", MERGE_SUM) \
	X(ALLOCATION_SPAN, "allocation_span_ns", MERGE_SUM) \
	X(TIMED_ALLOCATED, "timed_allocated_bytes", MERGE_SUM) \
	X(ALLOCATION_QUALITY, "allocation_quality", MERGE_MAX) \
	X(PROMOTED, "promoted_bytes", MERGE_SUM) \
	X(SPAN_WITHOUT_PROMOTION, "span_without_promotion_ns", MERGE_SUM) \
	X(PROMOTION_QUALITY, "promotion_quality", MERGE_MAX) \
	X(HEAP_PEAK, "heap_peak_bytes", MERGE_MAX) \
	X(HEAP_MOST_AFTER, "heap_most_after_gc_bytes", MERGE_MAX) \
	X(HEAP_LAST, "heap_last_bytes", MERGE_LAST) \
	X(HEAP_CAPACITY, "heap_most_capacity_bytes", MERGE_MAX) \
	X(HEAP_LAST_CAPACITY, "heap_last_capacity_bytes", MERGE_LAST) \
	X(HEAP_MAX_GUESS, "heap_max_guess_bytes", MERGE_LAST) \
	X(YOUNG_PEAK, "young_peak_bytes", MERGE_MAX) \
	X(YOUNG_CAPACITY, "young_most_capacity_bytes", MERGE_MAX) \
	X(OLD_PEAK, "old_peak_bytes", MERGE_MAX) \
	X(OLD_CAPACITY, "old_most_capacity_bytes", MERGE_MAX) \
	X(METASPACE_PEAK, "metaspace_peak_bytes", MERGE_MAX) \
	X(METASPACE_CAPACITY, "metaspace_most_capacity_bytes", MERGE_MAX) \
	X(LIVE_MIN, "live_min_bytes", MERGE_MIN) \
	X(LIVE_MAX, "live_max_bytes", MERGE_MAX) \
	X(LIVE_LAST, "live_last_bytes", MERGE_LAST) \
	X(HUMONGOUS_PEAK, "humongous_peak_regions", MERGE_MAX) \
	X(USER, "user_ns", MERGE_SUM) \
	X(SYS, "sys_ns", MERGE_SUM) \
	X(REAL, "real_ns", MERGE_SUM) \
	X(JUDGED_PAUSES, "cpu_judged_pauses", MERGE_SUM) \
	X(JUDGED_TIME, "cpu_judged_ns", MERGE_SUM) \
	X(JUDGED_CPU, "cpu_judged_used_ns", MERGE_SUM) \
	X(JUDGED_CPU_DUE, "cpu_judged_due_ns", MERGE_SUM) \
	X(WORKERS_MIN, "workers_min", MERGE_MIN) \
	X(WORKERS_MAX, "workers_max", MERGE_MAX) \
	X(THRESHOLD_MIN, "tenuring_threshold_min", MERGE_MIN) \
	X(THRESHOLD_MAX, "tenuring_threshold_max", MERGE_MAX) \
	X(AGE_TABLES, "age_tables", MERGE_SUM) \
	X(HEAP_MAX, "heap_max_bytes", MERGE_MAX) \
	X(HEAP_INITIAL, "heap_initial_bytes", MERGE_MAX) \
	X(REGION_SIZE, "region_size_bytes", MERGE_MAX) \
	X(CPUS, "cpus", MERGE_MAX) \
	X(PARALLEL_WORKERS, "parallel_workers", MERGE_MAX) \
	X(PAUSE_GOAL, "pause_goal_ns", MERGE_MAX)

#define X(id, key, merge) R_##id,
enum run_value { RUN_VALUES(X) RUN_VALUE_COUNT };
#undef X
extern const char *const run_value_keys[RUN_VALUE_COUNT];

/* Saved reports hold these bits: never renumber them. */
enum trait {
	TRAIT_JVM_START = 1 << 0,
	TRAIT_UPTIME = 1 << 1,       /* the run's clock is uptime */
	TRAIT_WRAPPER_TIME = 1 << 2, /* dates come from a container runtime or syslog */
	TRAIT_UNIFIED = 1 << 4,
	TRAIT_LEGACY = 1 << 5,
	TRAIT_PAUSES = 1 << 6, /* the log records pauses, whether or not any occurred */
	TRAIT_SAFEPOINTS = 1 << 7,
	TRAIT_STALLS = 1 << 8,
	TRAIT_COLLECTED = 1 << 9, /* there is a sign of a collection, in the window or not */
	TRAIT_REGION_INFERRED = 1 << 10,
	TRAIT_FILE_START = 1 << 11, /* the stretch begins where a file does */
	TRAIT_IN_WINDOW = 1 << 12,
	TRAIT_CLIPPED = 1 << 13,      /* a window was asked for */
	TRAIT_PAUSES_HIDDEN = 1 << 3, /* in a sum: some run collected but logs no pauses */
};

enum quality { QUALITY_MEASURED, QUALITY_ESTIMATE, QUALITY_LOWER_BOUND, QUALITY_COUNT };
extern const char *const quality_names[QUALITY_COUNT];

/* Entries 1 to KIND_COUNT - 1 are the pauses of each kind. */
enum distribution {
	D_OUTSIDE_WINDOW = KIND_NONE, /* pauses, kept for the incident view */
	D_SAFEPOINTS = KIND_COUNT,
	D_STALLS,
	DISTRIBUTION_COUNT,
};
enum table { T_CAUSES, T_PAUSE_PHASES, T_CONCURRENT, T_OPERATIONS, T_STALLS, TABLE_COUNT };
enum worst_list { W_PAUSES, W_REACH, W_SAFEPOINTS, W_STALLS, WORST_LIST_COUNT };

extern const int64_t stop_window_ns[3]; /* of R_PAUSED_1S and the two after it */

struct run {
	int64_t number; /* from 1; 0 until the lines are known to be a GC log */
	int64_t value[RUN_VALUE_COUNT];
	const char *source, *file, *version; /* not owned; any may be NULL */
	bool saved;                          /* it came from a JSON report */
	struct histogram histograms[DISTRIBUTION_COUNT];
	struct tally tables[TABLE_COUNT];
	struct worst worst[WORST_LIST_COUNT];
	struct occurrences *marked[MARK_INCIDENTS]; /* NULL where there was none */
	int64_t age_bytes[EVENT_AGES];              /* summed over R_AGE_TABLES tables */
	struct series series;
	struct trend live;
	struct names threads;
};

/* Owns its runs. A zeroed list is empty. */
struct run_list {
	struct run **runs;
	size_t count;
};

struct run *run_new(size_t series_points);
void run_free(struct run *run);
void run_list_add(struct run_list *list, struct run *run);
void run_list_free(struct run_list *list);

void run_add_event(struct run *run, const struct event *event);
void run_add_occurrences(struct run *run, enum mark mark, const struct occurrences *seen);
/* Adds a later stretch of the same run, which is consumed. */
void run_append(struct run *run, struct run *later);
/* The sum of whole runs, without their charts. It borrows their names. Its last readings are those
 * of the run that ended last or, without dates, was read last. */
struct run *run_total(struct run *const *runs, size_t count);

int64_t run_pause_count(const struct run *run);
int64_t run_pause_total(const struct run *run);
/* The pauses of all kinds. The caller frees the histogram. */
struct histogram run_all_pauses(const struct run *run);
/* False where the collector ran but its pauses are not in the log. */
bool run_shows_pauses(const struct run *run);
/* False if pauses may have been lost from the middle. */
bool run_is_complete(const struct run *run);
/* The mean size of the survivors of one age; unknown if none were logged. */
int64_t run_mean_age_bytes(const struct run *run, int age);
/* "pod/api-1/app", or else the file's name. */
const char *run_title(const struct run *run);

static inline bool run_has(const struct run *run, int64_t traits)
{
	return (run->value[R_TRAITS] & traits) != 0;
}

static inline int64_t run_mark_count(const struct run *run, enum mark mark)
{
	return run->marked[mark] ? run->marked[mark]->count : 0;
}
#endif
