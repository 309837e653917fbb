#include "model/totals/totals.h"

#include "base/memory.h"

#define X(name, key, merge) { key, offsetof(struct totals, name), merge },
const struct member totals_members[] = { TOTALS(X){ 0 } };
#undef X

void totals_start(struct totals *totals, size_t series_points)
{
	*totals = (struct totals){ .defers = true, .summed.live_typical = UNKNOWN };
	members_forget(totals, totals_members);
	values_forget(totals->age_bytes, EVENT_AGES);
	series_start(&totals->series, series_points);
	stop_windows_start(&totals->pause_windows);
	stop_windows_start(&totals->safepoint_windows);
	occupancy_start(&totals->occupancy, false);
}

void totals_keep_stops(struct totals *totals, size_t slices)
{
	for (enum stop_type type = 0; type < STOP_TYPE_COUNT; type++) {
		stop_slices_start(&totals->stops[type], stop_slices_share(type, slices));
	}
}

struct grain totals_grain(const struct totals *totals)
{
	struct grain grain = { totals->series.width_ns };
	for (enum stop_type type = 0; type < STOP_TYPE_COUNT; type++) {
		grain.stops_ns[type] = totals->stops[type].width_ns;
	}
	return grain;
}

void totals_take_grain(struct totals *totals, struct grain grain)
{
	totals->series.width_ns = value_max(totals->series.width_ns, grain.series_ns);
	for (enum stop_type type = 0; type < STOP_TYPE_COUNT; type++) {
		stop_slices_widen(&totals->stops[type], grain.stops_ns[type]);
	}
}

bool grain_is_within(struct grain grain, struct grain widest)
{
	bool is_within = grain.series_ns <= widest.series_ns;
	for (enum stop_type type = 0; type < STOP_TYPE_COUNT; type++) {
		is_within &= grain.stops_ns[type] <= widest.stops_ns[type];
	}
	return is_within;
}

void totals_keep_bare(struct totals *totals)
{
	totals->is_bare = true;
}

void totals_fold_at_once(struct totals *totals)
{
	totals->defers = false;
	totals->last_full_was_futile = false;
	totals->cycle_trigger = REASON_NONE;
	stop_windows_have_no_past(&totals->pause_windows);
	stop_windows_have_no_past(&totals->safepoint_windows);
}

void totals_begin_with_jvm(struct totals *totals)
{
	totals_fold_at_once(totals);
	occupancy_start(&totals->occupancy, true);
}

void totals_date_empty_heap(struct totals *totals, int64_t at)
{
	if (totals->occupancy.heap == 0) {
		totals->occupancy.at = value_or(totals->occupancy.at, at);
	}
}

struct totals *totals_split(struct totals *totals)
{
	struct totals *part = memory_resize(NULL, 1, sizeof *part);
	*part = *totals;
	totals_start(totals, part->series.limit);
	totals_keep_stops(totals, part->stops[STOP_PAUSE].limit);
	return part;
}

static bool take_topic(struct totals *totals, size_t topic)
{
	struct occurrences *seen = totals->marked[topic];
	if (!seen) {
		return false;
	}
	free(seen->episodes.items);
	free(seen);
	totals->marked[topic] = NULL;
	return true;
}

void totals_free(struct totals *totals)
{
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		histogram_free(&totals->histograms[i]);
	}
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		free(totals->tables[i].rows);
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		free(totals->worst[i].snapshots);
	}
	for (size_t i = 0; i < TOPIC_COUNT; i++) {
		take_topic(totals, i);
	}
	for (size_t i = 0; i < STOP_TYPE_COUNT; i++) {
		free(totals->stops[i].items);
	}
	account_free(&totals->account);
	free(totals->dating.settings);
	free(totals->series.points);
	free(totals->series.packed);
	free(totals->live.points);
	free(totals->deferred);
	free(totals->first_full);
	stop_windows_free(&totals->pause_windows);
	stop_windows_free(&totals->safepoint_windows);
	names_free(&totals->threads);
}

void totals_discard(struct totals **part)
{
	if (*part) {
		totals_free(*part);
		free(*part);
		*part = NULL;
	}
}

void totals_add_pause_outside(struct totals *totals, int64_t duration_ns)
{
	histogram_add(&totals->histograms[D_OUTSIDE_WINDOW], duration_ns);
}

static void extend(struct totals *totals, int64_t from, int64_t from_time, int64_t to,
                   int64_t to_time)
{
	if (known(from) && (from < totals->begin || !known(totals->begin))) {
		totals->begin = from;
		totals->begin_time = from_time;
	} else if (!known(totals->begin_time)) {
		totals->begin_time = value_minus(from_time, value_minus(from, totals->begin));
	}
	if (known(to) && to >= totals->end) {
		totals->end = to;
		totals->end_time = to_time;
	}
	totals->span =
	    value_minus(value_minus(totals->end, totals->begin), value_or(totals->gap_time, 0));
}

void totals_cover(struct totals *totals, int64_t from, int64_t from_origin, int64_t to,
                  int64_t to_origin)
{
	extend(totals, from, value_plus(from, from_origin), to, value_plus(to, to_origin));
}

void totals_take_span(struct totals *totals, struct totals *from)
{
	extend(totals, from->begin, from->begin_time, from->end, from->end_time);
	from->span = from->begin = from->begin_time = from->end = from->end_time = UNKNOWN;
}

void totals_add_losses(struct totals *totals, struct losses losses)
{
	totals->missing_ids = value_sum(totals->missing_ids, losses.missing_ids);
	totals->lost = value_sum(totals->lost, losses.records);
	totals->unread_lines = value_sum(totals->unread_lines, losses.unread_lines);
	totals->lost_in_window = value_sum(totals->lost_in_window, losses.in_window);
}

bool totals_take_unfinished(struct totals *totals)
{
	return take_topic(totals, MARK_UNFINISHED);
}

void totals_forget_other_safepoints(struct totals *totals)
{
	take_topic(totals, MARK_NOT_GC);
	take_topic(totals, topic_of(REASON_VM_OPERATION));
	totals->account.rows[REASON_VM_OPERATION] = (struct account_row){ 0 };
	totals->beyond_pauses = UNKNOWN;
	totals->worst[W_SAFEPOINTS].count = 0;
	totals->stops[STOP_SAFEPOINT].count = 0;
}

void totals_each_snapshot(struct totals *totals,
                          void (*visit)(struct event_snapshot *snapshot, const void *context),
                          const void *context)
{
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		for (size_t place = 0; place < totals->worst[i].count; place++) {
			visit(&totals->worst[i].snapshots[place], context);
		}
	}
	for (size_t topic = 0; topic < TOPIC_COUNT; topic++) {
		if (totals->marked[topic]) {
			visit(&totals->marked[topic]->worst, context);
		}
	}
	for (size_t i = 0; i < STOP_TYPE_COUNT; i++) {
		for (size_t place = 0; place < totals->stops[i].count; place++) {
			visit(&totals->stops[i].items[place].longest, context);
		}
	}
	for (size_t i = 0; i < totals->account.orphan_count; i++) {
		visit(&totals->account.orphans[i].snapshot, context);
	}
	if (totals->first_full) {
		visit(totals->first_full, context);
	}
}

void totals_forget_sequence(struct totals *totals)
{
	totals->span = totals->begin = totals->end = totals->begin_time = totals->end_time = UNKNOWN;
	totals->missing_ids = totals->gaps = totals->gap_time = UNKNOWN;
	totals->allocated = totals->timed_allocated = totals->allocation_span = UNKNOWN;
	totals->allocation_quality = totals->beyond_pauses = UNKNOWN;
	totals->live_min = totals->live_max = totals->live_last = UNKNOWN;
	series_unpack(&totals->series);
	totals->series.count = totals->live.count = 0;
	totals_take_unfinished(totals);
	totals_forget_other_safepoints(totals);
	struct stop_windows *windows[] = { &totals->pause_windows, &totals->safepoint_windows };
	for (size_t i = 0; i < COUNT_OF(windows); i++) {
		stop_windows_free(windows[i]);
		stop_windows_start(windows[i]);
	}
}

static void shift_snapshot(struct event_snapshot *snapshot, const void *context)
{
	const struct shift_by *by = context;
	snapshot->line += by->lines;
	snapshot->value[SNAP_TIME] = value_plus(snapshot->value[SNAP_TIME], by->date_ns);
}

void totals_shift(struct totals *totals, struct shift_by by)
{
	totals->begin_time = value_plus(totals->begin_time, by.date_ns);
	totals->end_time = value_plus(totals->end_time, by.date_ns);
	totals_each_snapshot(totals, shift_snapshot, &by);
	dating_shift(&totals->dating, by.date_ns);
	for (size_t i = 0; i < totals->deferred_count; i++) {
		struct event *event = &totals->deferred[i];
		event->line += by.lines;
		event->value[F_TIME] = value_plus(event->value[F_TIME], by.date_ns);
	}
}

void totals_compact(struct totals *totals)
{
	stop_windows_compact(&totals->pause_windows);
	stop_windows_compact(&totals->safepoint_windows);
}

void totals_pack(struct totals *totals)
{
	series_pack(&totals->series);
	stop_windows_pack(&totals->pause_windows);
	stop_windows_pack(&totals->safepoint_windows);
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		histogram_pack(&totals->histograms[i]);
	}
}

void totals_sort_tables(struct totals *totals)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		tally_sort(&totals->tables[i]);
	}
}

struct series totals_take_fine_series(struct totals *totals)
{
	struct series fine = { 0 };
	if (totals->series.limit > SERIES_POINTS) {
		series_unpack(&totals->series);
		fine = totals->series;
		totals->series = series_coarsened(&fine, SERIES_POINTS);
	}
	return fine;
}

static struct event_snapshot adopt(struct totals *totals, struct event_snapshot snapshot)
{
	if (snapshot.thread) {
		snapshot.thread = names_intern(&totals->threads, span_of(snapshot.thread))->text;
	}
	return snapshot;
}

/* The parts whose merging does not depend on how the two lie in time. */
static void merge_counts(struct totals *totals, const struct totals *from)
{
	members_merge(totals, from, totals_members);
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		histogram_merge(&totals->histograms[i], &from->histograms[i]);
	}
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		for (size_t row = 0; row < from->tables[i].count; row++) {
			tally_add_row(&totals->tables[i], &from->tables[i].rows[row]);
		}
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		for (size_t place = 0; place < from->worst[i].count; place++) {
			struct event_snapshot snapshot = adopt(totals, from->worst[i].snapshots[place]);
			worst_add(&totals->worst[i], &snapshot);
		}
	}
	account_merge(&totals->account, &from->account);
	for (size_t topic = 0; topic < TOPIC_COUNT; topic++) {
		if (from->marked[topic]) {
			struct occurrences more = *from->marked[topic];
			more.worst = adopt(totals, more.worst);
			totals_add_occurrences(totals, topic, &more);
		}
	}
	for (size_t age = 0; age < EVENT_AGES; age++) {
		totals->age_bytes[age] = value_sum(totals->age_bytes[age], from->age_bytes[age]);
	}
}

static void merge_stops(struct totals *totals, const struct totals *later)
{
	for (size_t type = 0; type < STOP_TYPE_COUNT && totals->stops[type].limit; type++) {
		const struct stop_slices *more = &later->stops[type];
		stop_slices_widen(&totals->stops[type], more->width_ns);
		for (size_t i = 0; i < more->count; i++) {
			struct event_snapshot *taken = stop_slices_merge(&totals->stops[type], &more->items[i]);
			if (taken && taken->thread) {
				*taken = adopt(totals, *taken);
			}
		}
	}
}

static void merge_stretch(struct totals *totals, const struct totals *later,
                          const struct collector_info *collector)
{
	for (size_t i = 0; i < later->deferred_count; i++) {
		struct event event = later->deferred[i];
		totals_follow_heap(totals, &event, collector);
	}
	if (!later->defers) {
		totals->defers = false;
		totals->occupancy = later->occupancy;
	}
	const struct event_snapshot *full = later->first_full;
	if (full && totals->last_full_was_futile > 0) {
		totals_add_snapshot(totals, MARK_EXHAUSTED, full,
		                    value_plus(full->value[SNAP_AT], full->value[SNAP_DURATION]));
	} else if (full && !known(totals->last_full_was_futile)) {
		totals->first_full = memory_zeroed(1, sizeof *full);
		*totals->first_full = *full;
	}
	const int64_t before[] = { totals->begin, totals->begin_time, totals->end, totals->end_time };
	int64_t trigger = totals->cycle_trigger;
	totals_add_request_gap(totals, later->first_request);
	merge_counts(totals, later);
	totals->begin = before[0];
	totals->begin_time = before[1];
	totals->end = before[2];
	totals->end_time = before[3];
	extend(totals, later->begin, later->begin_time, later->end, later->end_time);
	series_append(&totals->series, &later->series);
	merge_stops(totals, later);
	dating_append(&totals->dating, &later->dating);
	trend_append(&totals->live, &later->live);
	totals_adopt_orphans(totals, later, trigger);
}

void totals_append(struct totals *totals, const struct totals *later,
                   const struct collector_info *collector)
{
	merge_stretch(totals, later, collector);
	stop_windows_append(&totals->pause_windows, &later->pause_windows);
	stop_windows_append(&totals->safepoint_windows, &later->safepoint_windows);
}

void totals_leave_gap(struct totals *totals, int64_t resumes, bool counts_as_quiet)
{
	int64_t between = value_minus(resumes, totals->end);
	if (between > 0 && !counts_as_quiet) {
		struct step *point = series_point(&totals->series, totals->end);
		point->value[S_GAP_FROM] = value_min(point->value[S_GAP_FROM], totals->end);
		point->value[S_GAP_TO] = resumes;
		totals->gap_time = value_sum(totals->gap_time, between);
	}
	totals->gaps = value_sum(totals->gaps, 1);
	totals->lost_in_window = value_sum(totals->lost_in_window, known(between));
	totals->defers = false;
	totals->last_full_was_futile = false;
	totals->cycle_trigger = REASON_NONE;
	occupancy_start(&totals->occupancy, false);
	stop_windows_leave_gap(&totals->pause_windows);
	stop_windows_leave_gap(&totals->safepoint_windows);
}

void totals_copy(struct totals *copy, const struct totals *totals)
{
	totals_start(copy, totals->series.limit);
	totals_keep_stops(copy, totals->stops[STOP_PAUSE].limit);
	/* An empty copy defers all that the original does, so no collector is consulted. */
	merge_stretch(copy, totals, &collectors[COLLECTOR_NONE]);
	copy->occupancy = totals->occupancy;
	stop_windows_copy(&copy->pause_windows, &totals->pause_windows);
	stop_windows_copy(&copy->safepoint_windows, &totals->safepoint_windows);
}

void totals_add_run(struct totals *sum, const struct totals *run, bool shows_pauses)
{
	merge_counts(sum, run);
	stop_windows_add_run(&sum->pause_windows, &run->pause_windows, run->span);
	stop_windows_add_run(&sum->safepoint_windows, &run->safepoint_windows, run->span);
	sum->summed.count++;
	if (known(run->span) && (shows_pauses || run->histograms[D_SAFEPOINTS].count)) {
		sum->summed.stopped = value_sum(sum->summed.stopped, totals_stopped_time(run));
		sum->summed.stopped_span = value_sum(sum->summed.stopped_span, run->span);
	}
	if (!known(run->promoted)) {
		sum->span_without_promotion = value_sum(sum->span_without_promotion, run->span);
	}
	if (!shows_pauses) {
		sum->unmeasured_span = value_sum(sum->unmeasured_span, run->span);
	} else if (!known(run->span)) {
		sum->unmeasured_pauses = value_sum(sum->unmeasured_pauses, totals_pause_time(run));
	}
}

void totals_add_live_set(struct totals *sum, int64_t typical, bool is_startup_only)
{
	sum->summed.live_typical = value_max(sum->summed.live_typical, typical);
	sum->summed.has_live_after_startup |= !is_startup_only;
}

int64_t totals_pause_count(const struct totals *totals)
{
	int64_t count = 0;
	EACH_KIND (kind) {
		count += totals_pauses(totals, kind)->count;
	}
	return count;
}

int64_t totals_pause_time(const struct totals *totals)
{
	int64_t total = 0;
	EACH_KIND (kind) {
		total = value_sum(total, totals_pauses(totals, kind)->total_ns);
	}
	return total;
}

/* Safepoints hold the pauses, but either may be logged for only a part of the run. */
int64_t totals_stopped_time(const struct totals *totals)
{
	int64_t by_parts =
	    value_sum(totals_pause_time(totals), value_sum(totals->reach_total, totals->beyond_pauses));
	return value_max(by_parts, totals->histograms[D_SAFEPOINTS].total_ns);
}

struct histogram totals_all_pauses(const struct totals *totals)
{
	struct histogram all = { 0 };
	EACH_KIND (kind) {
		histogram_merge(&all, totals_pauses(totals, kind));
	}
	return all;
}

int64_t totals_mean_age_bytes(const struct totals *totals, int age)
{
	int64_t bytes = totals->age_bytes[age];
	return totals->age_tables > 0 && known(bytes) ? bytes / totals->age_tables : UNKNOWN;
}
