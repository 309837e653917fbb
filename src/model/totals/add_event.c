/* Folds one event into the totals. */
#include "base/memory.h"
#include "model/totals/totals.h"

/* A JVM that only runs concurrent cycles never renews its occupancy. */
enum { MOST_DEFERRED = 32 };

#define X(name, key, merge) MERGE_OF_##name = (merge),
enum { TOTALS(X) };
#undef X
/* Folds one reading into a member, in the way that the table gives for that member. */
#define TAKE(name, reading) \
	(totals->name = value_merge((enum merge)MERGE_OF_##name, totals->name, reading))

static struct event_snapshot remember(struct totals *totals, const struct event *event,
                                      int64_t duration)
{
	struct event_snapshot snapshot = snapshot_of(event, duration);
	if (event->thread.length) {
		snapshot.thread = names_intern(&totals->threads, event->thread)->text;
	}
	return snapshot;
}

static void rank(struct totals *totals, enum worst_list list, const struct event *event,
                 int64_t duration)
{
	if (known(duration) && worst_admits(&totals->worst[list], duration)) {
		struct event_snapshot snapshot = remember(totals, event, duration);
		worst_add(&totals->worst[list], &snapshot);
	}
}

static void keep_stop(struct totals *totals, const struct event *event)
{
	const int64_t *value = event->value;
	enum stop_type type = event->type == EVENT_PAUSE ? STOP_PAUSE : STOP_STALL;
	int64_t duration = value[F_DURATION];
	if (event->type == EVENT_SAFEPOINT) {
		type = STOP_SAFEPOINT;
		duration = value_sum(value[F_REACH], value[F_BEYOND_PAUSES]);
	} else if (event->type != EVENT_PAUSE && event->type != EVENT_STALL) {
		return;
	}
	if (duration >= (type == STOP_SAFEPOINT ? NOTABLE_SAFEPOINT_NS : 0)) {
		struct event_snapshot *longest =
		    stop_slices_add(&totals->stops[type], value[F_AT], duration);
		if (longest) {
			*longest = remember(totals, event, duration);
		}
	}
}

/* A concurrent phase may have begun under another setting than the one it was logged under. */
static void see_date(struct totals *totals, const struct event *event)
{
	const int64_t *value = event->value;
	int64_t origin = value_minus(value[F_TIME], value[F_AT]);
	if (known(origin) && (event->type != EVENT_CONCURRENT || !known(value[F_DURATION]))) {
		dating_see(&totals->dating, (struct clock_setting){ value[F_AT], origin, value[F_ZONE] });
	}
}

void totals_add_occurrences(struct totals *totals, size_t topic, const struct occurrences *more)
{
	if (!totals->marked[topic]) {
		totals->marked[topic] = memory_zeroed(1, sizeof *more);
	}
	occurrences_merge(totals->marked[topic], more);
	if (topic == MARK_LIVE_READING) {
		totals->marked[topic]->worst = more->worst; /* a leak is at its worst last */
	}
}

/* No finding shows when the commonest topics occur. */
static bool has_episodes(size_t topic)
{
	return topic != topic_of(REASON_UNKNOWN) && topic != topic_of(REASON_OTHER) &&
	       topic != topic_of(REASON_OBJECT_COPY) && topic != MARK_LIVE_READING;
}

void totals_add_snapshot(struct totals *totals, size_t topic, const struct event_snapshot *snapshot,
                         int64_t end)
{
	int64_t cost = snapshot->value[SNAP_DURATION];
	int64_t at = snapshot->value[SNAP_AT];
	struct episode episode = { at, value_or(end, at), 1, cost };
	totals_add_occurrences(
	    totals, topic,
	    &(struct occurrences){
	        1, cost, *snapshot, { &episode, has_episodes(topic) && known(at) } });
}

static inline void add_occurrence(struct totals *totals, size_t topic, const struct event *event,
                                  int64_t cost)
{
	struct occurrences *seen = totals->marked[topic];
	if (seen && topic != MARK_LIVE_READING && cost <= seen->worst.value[SNAP_DURATION] &&
	    (cost < seen->worst.value[SNAP_DURATION] ||
	     event->value[F_AT] >= seen->worst.value[SNAP_AT])) {
		seen->count++;
		seen->total_ns = value_sum(seen->total_ns, cost);
		if (has_episodes(topic) && known(event->value[F_AT])) {
			episodes_add(&seen->episodes,
			             (struct episode){ event->value[F_AT], event_end(event), 1, cost });
		}
	} else {
		struct event_snapshot snapshot = remember(totals, event, cost);
		totals_add_snapshot(totals, topic, &snapshot, event_end(event));
	}
}

static int64_t cost_of(const struct event *event, enum mark mark)
{
	if (mark == MARK_SLOW_TO_REACH || mark == MARK_NOT_GC) {
		return event->value[mark == MARK_NOT_GC ? F_BEYOND_PAUSES : F_REACH];
	}
	/* A concurrent phase stops nothing. */
	return event->type == EVENT_CONCURRENT ? UNKNOWN : event->value[F_DURATION];
}

static void add_marks(struct totals *totals, const struct event *event)
{
	for (uint64_t left = event->meaning.marks; left; left &= left - 1) {
		enum mark mark = (enum mark)__builtin_ctzll(left);
		add_occurrence(totals, mark, event, cost_of(event, mark));
	}
	if (event_has(event, MARK(SYSTEM_GC) | MARK(UNFORCED_FULL))) {
		totals_add_request_gap(totals, event->value[F_AT]);
		TAKE(first_request, event->value[F_AT]);
		TAKE(last_request, event_end(event));
	}
	if (event_has(event, MARK(FORCED_FULL)) && event->charges.count) {
		totals_add_size_class(totals, event);
	}
	TAKE(humongous_step, event->value[F_HUMONGOUS_GROWTH]);
}

static void add_charges(struct totals *totals, const struct event *event, struct step *point)
{
	const struct charges *charges = &event->charges;
	int largest = charges_largest(charges);
	account_add(&totals->account, charges);
	if (!totals->is_bare) {
		add_occurrence(totals, topic_of(charges->reasons[largest]), event, charges->ns[largest]);
	}
	if (point) {
		step_add_charges(point, charges);
	}
}

static void add_sizes(struct totals *totals, const struct event *event)
{
	const int64_t *value = event->value;
	TAKE(heap_peak, value_max(event_peak(value, SPACE_HEAP), value[F_HEAP_USED]));
	TAKE(heap_most_after, value[F_HEAP_AFTER]);
	TAKE(heap_last, value_or(value[F_HEAP_AFTER], value[F_HEAP_USED]));
	TAKE(heap_capacity, value[F_HEAP_CAPACITY]);
	TAKE(heap_last_capacity, value[F_HEAP_CAPACITY]);
	if (event_has_spaces(value)) {
		TAKE(young_peak, event_peak(value, SPACE_YOUNG));
		TAKE(young_capacity, value[F_YOUNG_CAPACITY]);
		TAKE(old_peak, event_peak(value, SPACE_OLD));
		TAKE(old_capacity, value[F_OLD_CAPACITY]);
		TAKE(metaspace_peak, event_peak(value, SPACE_METASPACE));
		TAKE(metaspace_capacity, value[F_METASPACE_CAPACITY]);
		TAKE(humongous_peak, value_max(value[F_HUMONGOUS_BEFORE], value[F_HUMONGOUS_AFTER]));
	}
	if (known(value[F_PROMOTED])) {
		TAKE(promoted, value[F_PROMOTED]);
		TAKE(promotion_quality,
		     event_hints(event, HINT(COARSE_SIZES)) ? QUALITY_ESTIMATE : QUALITY_MEASURED);
	}
}

static void add_flow(struct totals *totals, const struct event *event,
                     const struct collector_info *collector, bool live_is_exact)
{
	const int64_t *value = event->value;
	if (event->is_outside_window) {
		return;
	}
	if (known(value[F_ALLOCATED])) {
		bool detailed = known(value[collector->has_tables ? F_ALLOCATED_DURING : F_YOUNG_BEFORE]);
		TAKE(allocated, value[F_ALLOCATED]);
		TAKE(allocation_quality,
		     detailed ? collector->allocation_with_details : collector->allocation_without);
	}
	if (known(value[F_ALLOCATION_SPAN])) {
		TAKE(allocation_span, value[F_ALLOCATION_SPAN]);
		TAKE(timed_allocated, value[F_ALLOCATED]);
	}
	if (known(value[F_LIVE])) {
		TAKE(live_min, value[F_LIVE]);
		TAKE(live_max, value[F_LIVE]);
		TAKE(live_last, value[F_LIVE]);
		TAKE(live_quality, live_is_exact ? QUALITY_MEASURED : QUALITY_UPPER_BOUND);
		add_occurrence(totals, MARK_LIVE_READING, event, UNKNOWN);
	}
	if (known(value[F_PLACE])) {
		step_add_flow(series_point(&totals->series, value[F_PLACE]), event);
		if (known(value[F_LIVE])) {
			trend_add(&totals->live, (struct trend_point){ event_end(event), value[F_LIVE],
			                                               event->meaning.kind == KIND_FULL });
		}
	}
}

void totals_defer(struct totals *totals, const struct event *event)
{
	totals->deferred =
	    memory_resize(totals->deferred, totals->deferred_count + 1, sizeof *totals->deferred);
	totals->deferred[totals->deferred_count++] = *event;
	size_t renewals = 0;
	for (size_t i = 0; i < totals->deferred_count; i++) {
		renewals += occupancy_is_renewed_by(&totals->deferred[i]);
	}
	totals->defers = renewals < 2 && totals->deferred_count < MOST_DEFERRED;
}

void totals_follow_heap(struct totals *totals, struct event *event,
                        const struct collector_info *collector)
{
	bool defers = totals->defers;
	bool live_is_exact = known(event->value[F_LIVE]) || event->meaning.kind == KIND_FULL;
	if (defers) {
		totals_defer(totals, event);
	}
	occupancy_derive(&totals->occupancy, event, collector);
	if (!defers) {
		add_flow(totals, event, collector, live_is_exact);
	}
}

static void add_workings(struct totals *totals, const struct event *event)
{
	const int64_t *value = event->value;
	if (known(value[F_WORKERS])) {
		TAKE(workers_min, value[F_WORKERS]);
		TAKE(workers_max, value[F_WORKERS]);
	}
	if (known(value[F_TENURING_THRESHOLD])) {
		TAKE(threshold_min, value[F_TENURING_THRESHOLD]);
		TAKE(threshold_max, value[F_TENURING_THRESHOLD]);
	}
	if (event->ages_seen) {
		TAKE(age_tables, 1);
	}
	for (unsigned ages = event->ages_seen; ages; ages &= ages - 1) {
		int age = __builtin_ctz(ages);
		totals->age_bytes[age] = value_sum(totals->age_bytes[age], event->age_bytes[age]);
	}
}

static void add_duration(struct totals *totals, enum distribution distribution, int64_t ns)
{
	if (totals->is_bare) {
		histogram_count(&totals->histograms[distribution], ns);
	} else {
		histogram_add(&totals->histograms[distribution], ns);
	}
}

static void tally_pause(struct totals *totals, const struct event *event)
{
	if (event->cause || event->name) {
		tally_add(&totals->tables[T_CAUSES], event->cause ? event->cause : event->name,
		          event->value[F_DURATION]);
	}
	for (size_t i = 0; i < event->phase_count; i++) {
		tally_add(&totals->tables[T_PAUSE_PHASES], event->phases[i].name,
		          event->phases[i].duration_ns);
	}
}

static void add_pause(struct totals *totals, const struct event *event)
{
	int64_t duration = event->value[F_DURATION];
	add_duration(totals, distribution_of(event->meaning.kind), duration);
	rank(totals, W_PAUSES, event, duration);
	if (known(event->value[F_AT])) {
		stop_windows_add(&totals->pause_windows, event->value[F_AT], duration);
	}
	if (!totals->is_bare) {
		tally_pause(totals, event);
	}
	if (known(event->value[F_USER])) {
		TAKE(user, event->value[F_USER]);
		TAKE(sys, event->value[F_SYS]);
		TAKE(real, event->value[F_REAL]);
	}
	if (event->charges.is_pooled) {
		TAKE(pooled_pauses, 1);
		TAKE(pooled_time, duration);
		TAKE(pooled_cpu, value_plus(event->value[F_USER], event->value[F_SYS]));
		TAKE(pooled_cpu_due, event->value[F_CPU_DUE]);
		TAKE(pooled_sys, event->value[F_SYS]);
	}
	if (event->value[F_USER] > 10 * TICK_NS) {
		TAKE(most_cores, (event->value[F_USER] - TICK_NS) / value_max(duration, 1));
	}
	if (event->meaning.kind == KIND_YOUNG && known(event->value[F_YOUNG_AFTER])) {
		TAKE(survived, value_sum(event->value[F_YOUNG_AFTER], event->value[F_PROMOTED]));
	}
	if (kinds[event->meaning.kind].has_own_id && !known(event->value[F_HEAP_BEFORE])) {
		TAKE(allocation_quality, QUALITY_ESTIMATE); /* what it freed is left out */
	}
	TAKE(references, event->value[F_REFERENCES]);
	TAKE(charged_stops, 1);
}

static void add_safepoint(struct totals *totals, const struct event *event)
{
	const int64_t *value = event->value;
	add_duration(totals, D_SAFEPOINTS, value[F_DURATION]);
	if (known(value[F_AT]) && !event->is_unstamped) {
		stop_windows_add(&totals->safepoint_windows, value[F_AT], value[F_DURATION]);
		TAKE(timed_safepoints, value[F_DURATION]);
	}
	if (known(value[F_THREADS]) && !event_has(event, MARK(NOT_GC))) {
		TAKE(threads_stopped, value[F_THREADS]);
		TAKE(thread_counts, 1);
	}
	TAKE(charged_stops, 1);
	TAKE(reach_total, value[F_REACH]);
	TAKE(reach_max, value[F_REACH]);
	TAKE(beyond_pauses, value[F_BEYOND_PAUSES]);
	rank(totals, W_REACH, event, value[F_REACH]);
	rank(totals, W_SAFEPOINTS, event, value[F_BEYOND_PAUSES]);
}

/* One futile collection may be bad luck; the second in a row shows a heap that is exhausted. */
static void follow_full_collections(struct totals *totals, struct event *event)
{
	bool futile = event_has(event, MARK(FUTILE));
	if (futile && totals->last_full_was_futile > 0) {
		event->meaning.marks |= MARK(EXHAUSTED);
	} else if (futile && !known(totals->last_full_was_futile) && !event->is_outside_window) {
		totals->first_full = memory_zeroed(1, sizeof *totals->first_full);
		*totals->first_full = snapshot_of(event, event->value[F_DURATION]);
	}
	totals->last_full_was_futile = futile;
}

void totals_add_event(struct totals *totals, struct event *event,
                      const struct collector_info *collector)
{
	static const enum table tables[EVENT_TYPE_COUNT] = {
		[EVENT_CONCURRENT] = T_CONCURRENT,
		[EVENT_STALL] = T_STALLS,
		[EVENT_SAFEPOINT] = T_OPERATIONS,
	};
	int64_t duration = event->value[F_DURATION];
	bool has_sizes =
	    event->type != EVENT_SAFEPOINT && event->type != EVENT_STALL && event->type != EVENT_NOTICE;
	if (has_sizes && occupancy_takes(event)) {
		totals_follow_heap(totals, event, collector);
	}
	if (event->meaning.kind == KIND_FULL && known(event->value[F_HEAP_AFTER])) {
		follow_full_collections(totals, event);
	}
	bool is_orphan = ((event->meaning.kind && !kinds[event->meaning.kind].evacuates) ||
	                  event_has(event, MARK(EXPLICIT)) ||
	                  event_hints(event, HINT(BEGINS_CYCLE) | HINT(ENDS_OLD_CYCLE))) &&
	                 totals_follow_cycle(totals, event);
	if (event->is_outside_window) {
		return;
	}
	if (event->type == EVENT_PAUSE) {
		add_pause(totals, event);
	} else if (event_is_row(event) && event->name && !totals->is_bare) {
		tally_add(&totals->tables[tables[event->type]], event->name, duration);
	}
	if (has_sizes) {
		add_sizes(totals, event);
		add_workings(totals, event);
	} else if (event->type == EVENT_SAFEPOINT) {
		add_safepoint(totals, event);
	} else if (event->type == EVENT_STALL) {
		rank(totals, W_STALLS, event, duration);
		if (event_has(event, MARK(ALLOCATION_STALL))) {
			add_duration(totals, D_STALLS, duration);
		}
	}
	if (event_hints(event, HINT(CYCLE))) {
		TAKE(cycles, 1);
	}
	if (event->meaning.marks) {
		add_marks(totals, event);
	}
	struct step *point = NULL;
	if (known(event->value[F_PLACE])) {
		point = series_point(&totals->series, event->value[F_PLACE]);
		step_add(point, event);
		see_date(totals, event);
		if (totals->stops[STOP_PAUSE].limit) {
			keep_stop(totals, event);
		}
	}
	if (event->charges.count && !is_orphan) {
		add_charges(totals, event, point);
	}
}
