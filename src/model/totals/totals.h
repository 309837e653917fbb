/* What the events of a stretch of log add up to. Totals merge exactly: appending those of two
 * stretches gives those of one pass over both. Only this module changes them. */
#ifndef TOTALS_H
#define TOTALS_H
#include "model/event_snapshot.h"
#include "model/settings.h"
#include "model/totals/account.h"
#include "model/totals/dating.h"
#include "model/totals/histogram.h"
#include "model/totals/occupancy.h"
#include "model/totals/series/series.h"
#include "model/totals/series/stop_slices.h"
#include "model/totals/series/stop_windows.h"
#include "model/totals/tally.h"

/* `begin` and `end` are on the run's own clock, and lie within the window that was asked for. */
#define TOTALS(X) \
	X(span, "span_ns", MERGE_SUM) \
	X(begin, "begin_at_ns", MERGE_MIN) \
	X(end, "end_at_ns", MERGE_MAX) \
	X(begin_time, "begin_time_ns", MERGE_MIN) \
	X(end_time, "end_time_ns", MERGE_MAX) \
	X(missing_ids, "missing_gc_ids", MERGE_SUM) \
	X(lost, "lost_records", MERGE_SUM) \
	X(lost_in_window, "lost_in_window", MERGE_SUM) \
	X(unread_lines, "unread_lines", MERGE_SUM) \
	X(gaps, "gaps", MERGE_SUM) \
	X(gap_time, "gap_ns", MERGE_SUM) \
	X(unmeasured_span, "unmeasured_span_ns", MERGE_SUM) \
	X(unmeasured_pauses, "unmeasured_pauses_ns", MERGE_SUM) \
	X(cycles, "cycles", MERGE_SUM) \
	X(reach_total, "time_to_safepoint_total_ns", MERGE_SUM) \
	X(reach_max, "time_to_safepoint_max_ns", MERGE_MAX) \
	X(timed_safepoints, "timed_safepoints_ns", MERGE_SUM) \
	X(beyond_pauses, "safepoint_beyond_pauses_ns", MERGE_SUM) \
	X(allocated, "allocated_bytes", MERGE_SUM) \
	X(allocation_span, "allocation_span_ns", MERGE_SUM) \
	X(timed_allocated, "timed_allocated_bytes", MERGE_SUM) \
	X(allocation_quality, "allocation_quality", MERGE_MAX) \
	X(promoted, "promoted_bytes", MERGE_SUM) \
	X(span_without_promotion, "span_without_promotion_ns", MERGE_SUM) \
	X(promotion_quality, "promotion_quality", MERGE_MAX) \
	X(heap_peak, "heap_peak_bytes", MERGE_MAX) \
	X(heap_most_after, "heap_most_after_gc_bytes", MERGE_MAX) \
	X(heap_last, "heap_last_bytes", MERGE_LAST) \
	X(heap_capacity, "heap_most_capacity_bytes", MERGE_MAX) \
	X(heap_last_capacity, "heap_last_capacity_bytes", MERGE_LAST) \
	X(young_peak, "young_peak_bytes", MERGE_MAX) \
	X(young_capacity, "young_most_capacity_bytes", MERGE_MAX) \
	X(old_peak, "old_peak_bytes", MERGE_MAX) \
	X(old_capacity, "old_most_capacity_bytes", MERGE_MAX) \
	X(metaspace_peak, "metaspace_peak_bytes", MERGE_MAX) \
	X(metaspace_capacity, "metaspace_most_capacity_bytes", MERGE_MAX) \
	X(live_min, "live_min_bytes", MERGE_MIN) \
	X(live_max, "live_max_bytes", MERGE_MAX) \
	X(live_last, "live_last_bytes", MERGE_LAST) \
	X(live_quality, "live_quality", MERGE_MAX) \
	X(humongous_peak, "humongous_peak_regions", MERGE_MAX) \
	X(last_full_was_futile, "last_full_was_futile", MERGE_LAST) \
	X(user, "user_ns", MERGE_SUM) \
	X(sys, "sys_ns", MERGE_SUM) \
	X(real, "real_ns", MERGE_SUM) \
	X(pooled_pauses, "cpu_judged_pauses", MERGE_SUM) \
	X(pooled_time, "cpu_judged_ns", MERGE_SUM) \
	X(pooled_cpu, "cpu_judged_used_ns", MERGE_SUM) \
	X(pooled_cpu_due, "cpu_judged_due_ns", MERGE_SUM) \
	X(pooled_sys, "cpu_judged_sys_ns", MERGE_SUM) \
	X(most_cores, "most_cores_used", MERGE_MAX) \
	X(charged_stops, "charged_stops", MERGE_SUM) \
	X(cycle_trigger, "cycle_trigger", MERGE_LAST) \
	X(first_request, "first_request_at_ns", MERGE_FIRST) \
	X(last_request, "last_request_at_ns", MERGE_LAST) \
	X(request_gaps, "request_gaps", MERGE_SUM) \
	X(hourly_gaps, "hourly_request_gaps", MERGE_SUM) \
	X(request_gap_min, "request_gap_min_ns", MERGE_MIN) \
	X(request_gap_max, "request_gap_max_ns", MERGE_MAX) \
	X(humongous_step, "humongous_step_regions", MERGE_DIVISOR) \
	X(survived, "survived_bytes", MERGE_SUM) \
	X(references, "references_found", MERGE_SUM) \
	X(threads_stopped, "threads_stopped", MERGE_SUM) \
	X(thread_counts, "thread_counts", MERGE_SUM) \
	X(workers_min, "workers_min", MERGE_MIN) \
	X(workers_max, "workers_max", MERGE_MAX) \
	X(threshold_min, "tenuring_threshold_min", MERGE_MIN) \
	X(threshold_max, "tenuring_threshold_max", MERGE_MAX) \
	X(age_tables, "age_tables", MERGE_SUM)
extern const struct member totals_members[];

enum distribution {
	D_OUTSIDE_WINDOW,
	D_YOUNG,
	D_MIXED,
	D_CYCLE,
	D_DEGENERATED,
	D_FULL,
	D_SAFEPOINTS,
	D_STALLS,
	DISTRIBUTION_COUNT
};
enum table { T_CAUSES, T_PAUSE_PHASES, T_CONCURRENT, T_OPERATIONS, T_STALLS, TABLE_COUNT };
enum worst_list { W_PAUSES, W_REACH, W_SAFEPOINTS, W_STALLS, WORST_LIST_COUNT };
/* What occurrences are kept of: each mark, and then each reason, for the stops that it leads. */
enum { TOPIC_COUNT = MARK_COUNT + REASON_COUNT };

static inline size_t topic_of(enum reason reason)
{
	return (size_t)MARK_COUNT + reason;
}

/* What is worked out for each run by itself, as a sum of runs holds it. */
struct summed_runs {
	int64_t count; /* 0 unless this is a sum */
	int64_t stopped, stopped_span;
	int64_t live_typical; /* the greatest */
	bool has_live_after_startup;
};

struct totals {
	TOTALS(DECLARE_MEMBER)
	struct summed_runs summed;
	struct histogram histograms[DISTRIBUTION_COUNT];
	struct tally tables[TABLE_COUNT];
	struct worst worst[WORST_LIST_COUNT];
	struct occurrences *marked[TOPIC_COUNT]; /* NULL where there was none */
	int64_t age_bytes[EVENT_AGES];           /* summed over `age_tables` tables */
	struct account account;
	struct series series;
	struct stop_slices stops[STOP_TYPE_COUNT]; /* only for charts; they are not saved */
	struct dating dating;
	struct trend live;
	struct stop_windows pause_windows, safepoint_windows;
	struct occupancy occupancy;
	/* The first events with sizes. Their allocation and live set depend on what came before, so
	 * they are added only when these totals are appended to others. */
	struct event *deferred;
	size_t deferred_count;
	bool defers;
	bool is_bare;                      /* see totals_keep_bare */
	struct event_snapshot *first_full; /* if the first full collection was futile; else NULL */
	struct names threads;
};

/* How wide the slices of time have grown. They only widen, so totals that will be appended to
 * others may begin as wide as those are, and spare themselves the detail that a merge would lose.
 */
struct grain {
	int64_t series_ns, stops_ns[STOP_TYPE_COUNT];
};
struct grain totals_grain(const struct totals *totals);
/* Call it before any event is added. */
void totals_take_grain(struct totals *totals, struct grain grain);
bool grain_is_within(struct grain grain, struct grain widest);

void totals_start(struct totals *totals, size_t series_points);
/* Has the pauses kept in this many slices, and the other stops in their share. */
void totals_keep_stops(struct totals *totals, size_t slices);
/* For a reader whose events go out as rows: leaves out the percentiles, tables and series. */
void totals_keep_bare(struct totals *totals);
/* Says, before any event is added, that nothing earlier will be joined: nothing is deferred. */
void totals_fold_at_once(struct totals *totals);
/* The same, for a log that begins with its JVM and so with an empty heap. */
void totals_begin_with_jvm(struct totals *totals);
/* The empty heap dates from this instant, once the JVM's clock is known. */
void totals_date_empty_heap(struct totals *totals, int64_t at);
void totals_copy(struct totals *copy, const struct totals *totals);
/* Moves what there is into new memory, and starts afresh. */
struct totals *totals_split(struct totals *totals);
void totals_free(struct totals *totals);
/* Frees what totals_split gave, if anything, and sets the pointer to NULL. */
void totals_discard(struct totals **part);

/* Fills in the event's allocation and live set. One outside the window only serves those that
 * follow. */
void totals_add_event(struct totals *totals, struct event *event,
                      const struct collector_info *collector);
/* For the incident view, which compares the window with the pauses outside it. */
void totals_add_pause_outside(struct totals *totals, int64_t duration_ns);
/* Extends the span. Each instant comes with the origin that dates it, which may be unknown. */
void totals_cover(struct totals *totals, int64_t from, int64_t from_origin, int64_t to,
                  int64_t to_origin);
/* Moves the span, which stands whatever a join makes of the events. */
void totals_take_span(struct totals *totals, struct totals *from);
struct losses {
	int64_t missing_ids, records, unread_lines, in_window; /* any may be unknown */
};
void totals_add_losses(struct totals *totals, struct losses losses);
/* Takes away the mark of a pause that the log ends inside. False if there is none. */
bool totals_take_unfinished(struct totals *totals);
/* Where it turns out that the log cannot tell other safepoints from pauses. */
void totals_forget_other_safepoints(struct totals *totals);
/* Where it turns out that the events are several JVMs': only what each says alone is kept. */
void totals_forget_sequence(struct totals *totals);
struct shift_by {
	int64_t lines, date_ns;
};
void totals_shift(struct totals *totals, struct shift_by by);
/* Changes no figure, but makes them quicker to work out, and the totals smaller to save. */
void totals_compact(struct totals *totals);
/* Changes no figure, but makes the totals far smaller, and slower to read or add to. */
void totals_pack(struct totals *totals);
void totals_sort_tables(struct totals *totals);
/* Leaves the series that every format records, so that a chart changes no finding. Returns the
 * finer one, whose points the caller frees; it is empty if there was none. */
struct series totals_take_fine_series(struct totals *totals);

/* Adds those of the stretch that follows directly. */
void totals_append(struct totals *totals, const struct totals *later,
                   const struct collector_info *collector);
/* Notes that lines are missing before what is appended next. The time until `resumes` is left out
 * of the span, unless it counts as quiet. */
void totals_leave_gap(struct totals *totals, int64_t resumes, bool counts_as_quiet);
/* Adds a whole run to a sum of runs. */
void totals_add_run(struct totals *sum, const struct totals *run, bool shows_pauses);
/* Adds that run's live set to the sum. */
void totals_add_live_set(struct totals *sum, int64_t typical, bool is_startup_only);

/* For the other files of this module, and for restoring saved totals. */
void totals_follow_heap(struct totals *totals, struct event *event,
                        const struct collector_info *collector);
void totals_add_occurrences(struct totals *totals, size_t topic, const struct occurrences *more);
/* One occurrence, which cost the snapshot's duration and lasted until `end`. */
void totals_add_snapshot(struct totals *totals, size_t topic, const struct event_snapshot *snapshot,
                         int64_t end);
void totals_each_snapshot(struct totals *totals,
                          void (*visit)(struct event_snapshot *snapshot, const void *context),
                          const void *context);
/* Charges a cycle's pauses to its trigger. True if that has to wait, as it is not yet known. */
bool totals_follow_cycle(struct totals *totals, struct event *event);
void totals_settle_orphan(struct totals *totals, const struct orphan *orphan, enum reason trigger);
/* Call it once the rest of `later` is merged. `trigger` is the one that held at the join. */
void totals_adopt_orphans(struct totals *totals, const struct totals *later, int64_t trigger);
void totals_add_size_class(struct totals *totals, const struct event *event);
/* Notes the time from the last collection that was asked for to the next. */
void totals_add_request_gap(struct totals *totals, int64_t next_at);
void totals_defer(struct totals *totals, const struct event *event);

int64_t totals_pause_count(const struct totals *totals);
int64_t totals_pause_time(const struct totals *totals);
/* In pauses and, as far as they are logged, at safepoints. */
int64_t totals_stopped_time(const struct totals *totals);
/* The pauses of all kinds. The caller frees the histogram. */
struct histogram totals_all_pauses(const struct totals *totals);
/* The mean size of the survivors of one age; unknown if none were logged. */
int64_t totals_mean_age_bytes(const struct totals *totals, int age);

static inline enum distribution distribution_of(enum kind kind)
{
	static const uint8_t table[KIND_COUNT] = { [KIND_YOUNG] = D_YOUNG,
		                                       [KIND_MIXED] = D_MIXED,
		                                       [KIND_CYCLE] = D_CYCLE,
		                                       [KIND_DEGENERATED] = D_DEGENERATED,
		                                       [KIND_FULL] = D_FULL };
	return table[kind];
}

static inline const struct histogram *totals_pauses(const struct totals *totals, enum kind kind)
{
	return &totals->histograms[distribution_of(kind)];
}

static inline int64_t totals_count(const struct totals *totals, size_t topic)
{
	return totals->marked[topic] ? totals->marked[topic]->count : 0;
}
#endif
