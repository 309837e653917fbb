#include "report/html/history.h"

#include "base/memory.h"

static const struct {
	enum step_value count, longest, total;
	enum worst_list worst;
} in_series[] = {
	[STOP_PAUSE] = { S_PAUSE_COUNT, S_PAUSE_MAX, S_PAUSE_TOTAL, W_PAUSES },
	[STOP_STALL] = { S_STALL_COUNT, S_STALL_MAX, S_STOPPED_ALLOCATION_STALL, W_STALLS },
};

bool history_exists(const struct analysed_run *run)
{
	return run->figures.period.span > 0 && run->run->totals.series.count;
}

static bool has_every_stop(const struct totals *totals, enum stop_type type)
{
	int64_t missing = 0;
	struct series series = series_unpacked(&totals->series);
	for (size_t i = 0; type != STOP_SAFEPOINT && i < series.count; i++) {
		missing = value_sum(missing, series.points[i].value[in_series[type].count]);
	}
	free(series.points);
	for (size_t i = 0; i < totals->stops[type].count; i++) {
		missing -= totals->stops[type].items[i].count;
	}
	return missing <= 0;
}

static struct stop_slice slice_of(const struct step *point, const struct history *history,
                                  enum stop_type type)
{
	const struct totals *totals = &history->run->run->totals;
	const struct worst *worst = &totals->worst[in_series[type].worst];
	int64_t start = point->value[S_AT];
	int64_t kind = point->value[S_WORST_KIND];
	struct stop_slice slice = {
		.first = value_max(start, totals->begin),
		.last = value_min(value_plus(start, history->series.width_ns - 1), totals->end),
		.count = point->value[in_series[type].count],
		.total_ns = value_or(point->value[in_series[type].total], 0),
		.longest.kind =
		    type == STOP_PAUSE && kind > 0 && kind < KIND_COUNT ? (enum kind)kind : KIND_NONE,
	};
	values_forget(slice.longest.value, SNAPSHOT_VALUES);
	slice.longest.value[SNAP_AT] = slice.first;
	slice.longest.value[SNAP_DURATION] = point->value[in_series[type].longest];
	for (size_t i = worst->count; i-- > 0;) {
		const int64_t *value = worst->snapshots[i].value;
		if (value[SNAP_DURATION] == slice.longest.value[SNAP_DURATION] &&
		    value[SNAP_AT] >= slice.first && value[SNAP_AT] <= slice.last) {
			slice.longest = worst->snapshots[i];
		}
	}
	return slice;
}

static void gather_stops(struct history *history, enum stop_type type)
{
	const struct totals *totals = &history->run->run->totals;
	struct stop_slices *stops = &history->stops[type];
	if (has_every_stop(totals, type)) {
		stop_slices_widen(stops, totals->stops[type].width_ns);
		for (size_t i = 0; i < totals->stops[type].count; i++) {
			stop_slices_merge(stops, &totals->stops[type].items[i]);
		}
		return;
	}
	stop_slices_widen(stops, history->series.width_ns);
	for (size_t i = 0; i < history->series.count; i++) {
		struct stop_slice slice = slice_of(&history->series.points[i], history, type);
		if (slice.count > 0 && slice.longest.value[SNAP_DURATION] >= 0 && known(slice.first)) {
			stop_slices_merge(stops, &slice);
		}
	}
}

struct history history_of(const struct analysed_run *run, size_t points, size_t slices)
{
	const struct series *finest =
	    run->fine_series.count ? &run->fine_series : &run->run->totals.series;
	struct history history = { .run = run,
		                       .series = series_coarsened(finest, points),
		                       .leak = findings_find(&run->findings, FINDING_HEAP_LEAK) };
	for (enum stop_type type = 0; type < STOP_TYPE_COUNT; type++) {
		stop_slices_start(&history.stops[type], stop_slices_share(type, slices));
		gather_stops(&history, type);
	}
	return history;
}

void history_free(struct history *history)
{
	free(history->series.points);
	for (size_t i = 0; i < STOP_TYPE_COUNT; i++) {
		free(history->stops[i].items);
	}
}
