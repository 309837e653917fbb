#include "model/run.h"

#include "base/memory.h"

#define X(id, key, merge) key,
const char *const run_value_keys[RUN_VALUE_COUNT] = { RUN_VALUES(X) };
#undef X

#define X(id, key, merge) merge,
static const enum merge merges[RUN_VALUE_COUNT] = { RUN_VALUES(X) };
#undef X

const char *const quality_names[QUALITY_COUNT] = { "measured", "estimate", "lower-bound" };
const int64_t stop_window_ns[3] = { SECOND, 10 * SECOND, 60 * SECOND };

struct run *run_new(size_t series_points)
{
	struct run *run = memory_zeroed(1, sizeof *run);
	values_forget(run->value, RUN_VALUE_COUNT);
	values_forget(run->age_bytes, EVENT_AGES);
	run->value[R_TRAITS] = 0;
	run->value[R_COLLECTOR] = COLLECTOR_NONE;
	series_start(&run->series, series_points);
	return run;
}

void run_free(struct run *run)
{
	if (!run) {
		return;
	}
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		histogram_free(&run->histograms[i]);
	}
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		free(run->tables[i].rows);
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		free(run->worst[i].snapshots);
	}
	for (size_t i = 0; i < MARK_INCIDENTS; i++) {
		free(run->marked[i]);
	}
	free(run->series.points);
	free(run->live.points);
	names_free(&run->threads);
	free(run);
}

void run_list_add(struct run_list *list, struct run *run)
{
	APPEND(list->runs, list->count, run);
}

void run_list_free(struct run_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		run_free(list->runs[i]);
	}
	free(list->runs);
	*list = (struct run_list){ 0 };
}

/* Folds one reading into a value of the run, in the way that the table gives for that value. */
#define TAKE(id, reading) (run->value[id] = value_merge(merges[id], run->value[id], reading))

static void add_sizes(struct run *run, const int64_t *value)
{
	TAKE(R_HEAP_PEAK, value_max(event_peak(value, F_HEAP_BEFORE), value[F_HEAP_USED]));
	TAKE(R_HEAP_MOST_AFTER, value[F_HEAP_AFTER]);
	TAKE(R_HEAP_LAST, value_or(value[F_HEAP_AFTER], value[F_HEAP_USED]));
	TAKE(R_HEAP_CAPACITY, value[F_HEAP_CAPACITY]);
	TAKE(R_HEAP_LAST_CAPACITY, value[F_HEAP_CAPACITY]);
	TAKE(R_ALLOCATED, value[F_ALLOCATED]);
	if (event_has_spaces(value)) {
		TAKE(R_YOUNG_PEAK, event_peak(value, F_YOUNG_BEFORE));
		TAKE(R_YOUNG_CAPACITY, value[F_YOUNG_CAPACITY]);
		TAKE(R_OLD_PEAK, event_peak(value, F_OLD_BEFORE));
		TAKE(R_OLD_CAPACITY, value[F_OLD_CAPACITY]);
		TAKE(R_METASPACE_PEAK, event_peak(value, F_METASPACE_BEFORE));
		TAKE(R_METASPACE_CAPACITY, value[F_METASPACE_CAPACITY]);
		TAKE(R_HUMONGOUS_PEAK, event_peak(value, F_HUMONGOUS_BEFORE));
		TAKE(R_PROMOTED, value[F_PROMOTED]);
	}
	if (known(value[F_ALLOCATION_SPAN])) {
		TAKE(R_ALLOCATION_SPAN, value[F_ALLOCATION_SPAN]);
		TAKE(R_TIMED_ALLOCATED, value[F_ALLOCATED]);
	}
	if (known(value[F_LIVE])) {
		TAKE(R_LIVE_MIN, value[F_LIVE]);
		TAKE(R_LIVE_MAX, value[F_LIVE]);
		TAKE(R_LIVE_LAST, value[F_LIVE]);
	}
}

static void add_workings(struct run *run, const struct event *event)
{
	const int64_t *value = event->value;
	if (known(value[F_WORKERS])) {
		TAKE(R_WORKERS_MIN, value[F_WORKERS]);
		TAKE(R_WORKERS_MAX, value[F_WORKERS]);
	}
	if (known(value[F_TENURING_THRESHOLD])) {
		TAKE(R_THRESHOLD_MIN, value[F_TENURING_THRESHOLD]);
		TAKE(R_THRESHOLD_MAX, value[F_TENURING_THRESHOLD]);
	}
	if (event->ages_seen) {
		TAKE(R_AGE_TABLES, 1);
	}
	for (unsigned ages = event->ages_seen; ages; ages &= ages - 1) {
		int age = __builtin_ctz(ages);
		run->age_bytes[age] = value_sum(run->age_bytes[age], event->age_bytes[age]);
	}
}

static struct event_snapshot remember(struct run *run, const struct event *event, int64_t duration)
{
	struct event_snapshot snapshot = snapshot_of(event, duration);
	if (event->thread.length) {
		snapshot.thread = names_intern(&run->threads, event->thread)->text;
	}
	return snapshot;
}

static void rank(struct run *run, enum worst_list list, const struct event *event, int64_t duration)
{
	if (known(duration) && worst_admits(&run->worst[list], duration)) {
		struct event_snapshot snapshot = remember(run, event, duration);
		worst_add(&run->worst[list], &snapshot);
	}
}

static void add_pause(struct run *run, const struct event *event)
{
	int64_t duration = event->value[F_DURATION];
	histogram_add(&run->histograms[event->meaning.kind], duration);
	rank(run, W_PAUSES, event, duration);
	if (event->cause || event->name) {
		tally_add(&run->tables[T_CAUSES], event->cause ? event->cause : event->name, duration);
	}
	for (size_t i = 0; i < event->phase_count; i++) {
		tally_add(&run->tables[T_PAUSE_PHASES], event->phases[i].name,
		          event->phases[i].duration_ns);
	}
	if (known(event->value[F_USER])) {
		TAKE(R_USER, event->value[F_USER]);
		TAKE(R_SYS, event->value[F_SYS]);
		TAKE(R_REAL, event->value[F_REAL]);
	}
	if (known(event->value[F_CPU_DUE])) {
		TAKE(R_JUDGED_PAUSES, 1);
		TAKE(R_JUDGED_TIME, duration);
		TAKE(R_JUDGED_CPU, value_plus(event->value[F_USER], event->value[F_SYS]));
		TAKE(R_JUDGED_CPU_DUE, event->value[F_CPU_DUE]);
	}
}

static void add_safepoint(struct run *run, const struct event *event)
{
	const int64_t *value = event->value;
	histogram_add(&run->histograms[D_SAFEPOINTS], value[F_DURATION]);
	TAKE(R_REACH_TOTAL, value[F_REACH]);
	TAKE(R_REACH_MAX, value[F_REACH]);
	TAKE(R_BEYOND_TOTAL, value[F_BEYOND_PAUSES]);
	rank(run, W_REACH, event, value[F_REACH]);
	rank(run, W_SAFEPOINTS, event, value[F_BEYOND_PAUSES]);
}

void run_add_occurrences(struct run *run, enum mark mark, const struct occurrences *seen)
{
	if (!run->marked[mark]) {
		run->marked[mark] = memory_zeroed(1, sizeof *seen);
	}
	occurrences_merge(run->marked[mark], seen);
	if (mark == MARK_LIVE_READING) {
		run->marked[mark]->worst = seen->worst; /* a leak is at its worst last */
	}
}

static void add_occurrence(struct run *run, enum mark mark, const struct event *event)
{
	int64_t cost = event->value[mark == MARK_SLOW_TO_REACH ? F_REACH : F_DURATION];
	if (mark == MARK_NOT_GC) {
		cost = event->value[F_BEYOND_PAUSES];
	} else if (event->type == EVENT_CONCURRENT || mark == MARK_LIVE_READING) {
		cost = UNKNOWN; /* nothing was stopped by it */
	}
	struct occurrences *seen = run->marked[mark];
	if (seen && mark != MARK_LIVE_READING && cost <= seen->worst.value[SNAP_DURATION]) {
		seen->count++;
		seen->total_ns = value_sum(seen->total_ns, cost);
	} else {
		run_add_occurrences(run, mark,
		                    &(struct occurrences){ 1, cost, remember(run, event, cost) });
	}
}

void run_add_event(struct run *run, const struct event *event)
{
	static const enum table tables[] = {
		[EVENT_CONCURRENT] = T_CONCURRENT,
		[EVENT_STALL] = T_STALLS,
		[EVENT_SAFEPOINT] = T_OPERATIONS,
	};
	int64_t duration = event->value[F_DURATION];
	if (event->type == EVENT_PAUSE) {
		add_pause(run, event);
	} else if (event->type < EVENT_SAMPLE && event->name) {
		tally_add(&run->tables[tables[event->type]], event->name, duration);
	}
	if (event->type == EVENT_SAFEPOINT) {
		add_safepoint(run, event);
	} else if (event->type == EVENT_STALL) {
		rank(run, W_STALLS, event, duration);
		if (event_has(event, MARK(ALLOCATION_STALL))) {
			histogram_add(&run->histograms[D_STALLS], duration);
		}
	} else if (event->type != EVENT_NOTICE) {
		add_sizes(run, event->value);
		add_workings(run, event);
	}
	if (event_has(event, MARK(CYCLE))) {
		TAKE(R_CYCLES, 1);
	}
	for (uint32_t marks = event->meaning.marks & INCIDENT_BITS; marks; marks &= marks - 1) {
		add_occurrence(run, (enum mark)__builtin_ctz(marks), event);
	}
	if (step_takes(event)) {
		series_add(&run->series, event);
		if (known(event->value[F_LIVE])) {
			trend_add(&run->live, (struct trend_point){ event_end(event), event->value[F_LIVE],
			                                            event->meaning.kind == KIND_FULL });
		}
	}
}

static struct event_snapshot adopt(struct run *run, struct event_snapshot snapshot)
{
	if (snapshot.thread) {
		snapshot.thread = names_intern(&run->threads, span_of(snapshot.thread))->text;
	}
	return snapshot;
}

static void merge(struct run *run, const struct run *from, const int64_t *values)
{
	for (size_t i = 0; i < RUN_VALUE_COUNT; i++) {
		TAKE(i, values[i]);
	}
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		histogram_merge(&run->histograms[i], &from->histograms[i]);
	}
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		for (size_t row = 0; row < from->tables[i].count; row++) {
			tally_add_row(&run->tables[i], &from->tables[i].rows[row]);
		}
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		for (size_t place = 0; place < from->worst[i].count; place++) {
			struct event_snapshot snapshot = adopt(run, from->worst[i].snapshots[place]);
			worst_add(&run->worst[i], &snapshot);
		}
	}
	for (enum mark mark = 0; mark < MARK_INCIDENTS; mark++) {
		if (from->marked[mark]) {
			struct occurrences seen = *from->marked[mark];
			seen.worst = adopt(run, seen.worst);
			run_add_occurrences(run, mark, &seen);
		}
	}
	for (size_t age = 0; age < EVENT_AGES; age++) {
		run->age_bytes[age] = value_sum(run->age_bytes[age], from->age_bytes[age]);
	}
}

void run_append(struct run *run, struct run *later)
{
	merge(run, later, later->value);
	run->version = run->version ? run->version : later->version;
	run->series.limit =
	    run->series.limit > later->series.limit ? run->series.limit : later->series.limit;
	for (size_t i = 0; i < later->series.count; i++) {
		series_append(&run->series, &later->series.points[i], later->series.width_ns);
	}
	for (size_t i = 0; i < later->live.count; i++) {
		trend_add(&run->live, later->live.points[i]);
	}
	run_free(later);
}

/* Adjusts a run's values so that they add up with those of other runs. */
static void values_for_total(const struct run *run, int64_t *values)
{
	memcpy(values, run->value, sizeof run->value);
	for (size_t i = 0; i < COUNT_OF(stop_window_ns); i++) {
		if (values[R_SPAN] < stop_window_ns[i]) {
			values[R_PAUSED_1S + i] = UNKNOWN;
		}
	}
	if (!known(values[R_PROMOTED])) {
		values[R_SPAN_WITHOUT_PROMOTION] = values[R_SPAN];
	}
	if (!run_shows_pauses(run)) {
		values[R_UNMEASURED_SPAN] = values[R_SPAN];
		values[R_TRAITS] |= TRAIT_PAUSES_HIDDEN;
	} else if (!known(values[R_SPAN])) {
		values[R_UNMEASURED_PAUSES] = run_pause_total(run);
	}
}

static int by_end_time(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left;
	const struct run *b = *(const struct run *const *)right;
	int order = value_compare(a->value[R_END_TIME], b->value[R_END_TIME]);
	return order ? order : value_compare(a->number, b->number);
}

struct run *run_total(struct run *const *runs, size_t count)
{
	struct run *total = run_new(0);
	struct run **in_order = memory_zeroed(count, sizeof(struct run *));
	for (size_t i = 0; i < count; i++) {
		in_order[i] = runs[i];
	}
	memory_sort(in_order, count, sizeof(struct run *), by_end_time);
	for (size_t i = 0; i < count; i++) {
		const struct run *run = in_order[i];
		int64_t values[RUN_VALUE_COUNT];
		values_for_total(run, values);
		int64_t collector = total->value[R_COLLECTOR];
		if (collector && values[R_COLLECTOR] && collector != values[R_COLLECTOR]) {
			values[R_COLLECTOR] = COLLECTOR_MIXED;
		}
		merge(total, run, values);
		total->version = i == 0 || text_same(total->version, run->version) ? run->version : NULL;
	}
	free(in_order);
	return total;
}

int64_t run_pause_count(const struct run *run)
{
	int64_t count = 0;
	for (int kind = KIND_YOUNG; kind < KIND_COUNT; kind++) {
		count += run->histograms[kind].count;
	}
	return count;
}

int64_t run_pause_total(const struct run *run)
{
	int64_t total = 0;
	for (int kind = KIND_YOUNG; kind < KIND_COUNT; kind++) {
		total = value_sum(total, run->histograms[kind].total_ns);
	}
	return total;
}

struct histogram run_all_pauses(const struct run *run)
{
	struct histogram all = { 0 };
	for (int kind = KIND_YOUNG; kind < KIND_COUNT; kind++) {
		histogram_merge(&all, &run->histograms[kind]);
	}
	return all;
}

bool run_shows_pauses(const struct run *run)
{
	return run_has(run, TRAIT_PAUSES) || !run_has(run, TRAIT_COLLECTED);
}

bool run_is_complete(const struct run *run)
{
	bool partly_hidden = run_has(run, TRAIT_PAUSES_HIDDEN) && run_has(run, TRAIT_PAUSES);
	return !partly_hidden && run->value[R_MISSING_IDS] <= 0 && run->value[R_LOST] <= 0 &&
	       run->value[R_GAPS] <= 0;
}

int64_t run_mean_age_bytes(const struct run *run, int age)
{
	int64_t tables = run->value[R_AGE_TABLES];
	return tables > 0 && known(run->age_bytes[age]) ? run->age_bytes[age] / tables : UNKNOWN;
}

const char *run_title(const struct run *run)
{
	if (run->source) {
		return run->source;
	}
	return run->file ? run->file : "";
}
