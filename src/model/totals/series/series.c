#include "model/totals/series/series.h"

#include "base/memory.h"
#include "model/totals/packing.h"

#define WIDEST_NS (INT64_MAX / 4)

void series_start(struct series *series, size_t limit)
{
	*series = (struct series){ .limit = limit, .width_ns = MILLISECOND };
}

void series_pack(struct series *series)
{
	if (series->points) {
		series->packed = table_pack(series->points, series->count, STEP_VALUE_COUNT);
		free(series->points);
		series->points = NULL;
	}
}

struct series series_unpacked(const struct series *series)
{
	struct series plain = { NULL, series->count, series->limit, series->width_ns };
	if (series->count) {
		plain.points = memory_extendable(series->count, sizeof *plain.points);
		if (series->packed) {
			table_unpack(series->packed, plain.points, series->count, STEP_VALUE_COUNT);
		} else {
			memcpy(plain.points, series->points, series->count * sizeof *plain.points);
		}
	}
	return plain;
}

void series_unpack(struct series *series)
{
	if (series->packed) {
		struct series plain = series_unpacked(series);
		free(series->packed);
		*series = plain;
	}
}

static void widen(struct series *series)
{
	int64_t width_ns = series->width_ns = value_max(MILLISECOND, 2 * series->width_ns);
	size_t kept = 0;
	for (size_t i = 0; i < series->count; i++) {
		struct step *point = &series->points[i];
		if (kept && (uint64_t)point->value[S_AT] - (uint64_t)series->points[kept - 1].value[S_AT] <
		                (uint64_t)width_ns) {
			step_merge(&series->points[kept - 1], point);
			continue;
		}
		point->value[S_AT] = value_floor(point->value[S_AT], width_ns);
		if (kept++ != i) {
			series->points[kept - 1] = *point;
		}
	}
	series->count = kept;
}

struct step *series_find_point(struct series *series, int64_t at)
{
	series_unpack(series);
	for (;; widen(series)) {
		int64_t start = value_floor(at, series->width_ns);
		size_t place = series->count;
		while (place && series->points[place - 1].value[S_AT] > start) {
			place--;
		}
		if (place && series->points[place - 1].value[S_AT] == start) {
			return &series->points[place - 1];
		}
		if (series->count < series->limit || series->width_ns > WIDEST_NS) {
			series->points = memory_extend(series->points, series->count, sizeof *series->points);
			struct step *point = &series->points[place];
			memmove(point + 1, point, (series->count++ - place) * sizeof *point);
			step_reset(point, start);
			return point;
		}
	}
}

void series_append(struct series *series, const struct series *later)
{
	if (later->packed) {
		struct series plain = series_unpacked(later);
		series_append(series, &plain);
		free(plain.points);
		return;
	}
	series_unpack(series);
	while (later->count && series->width_ns < later->width_ns && series->width_ns <= WIDEST_NS) {
		widen(series);
	}
	for (size_t i = 0; i < later->count; i++) {
		step_merge(series_point(series, later->points[i].value[S_AT]), &later->points[i]);
	}
}

struct series series_coarsened(const struct series *series, size_t limit)
{
	struct series coarse;
	series_start(&coarse, limit);
	series_append(&coarse, series);
	return coarse;
}

void series_resample(const struct series *series, int64_t begin, int64_t end, struct step *steps,
                     size_t count)
{
	double width = fmax(1, ((double)end - (double)begin) / (double)count);
	double *paused = memory_zeroed(count, sizeof *paused);
	for (size_t i = 0; i < count; i++) {
		step_reset(&steps[i], value_plus(begin, (int64_t)(width * (double)i)));
	}
	for (size_t i = 0; i < series->count; i++) {
		const struct step *point = &series->points[i];
		double total = (double)value_or(point->value[S_PAUSE_TOTAL], 0);
		double from = fmax(0, ((double)point->value[S_AT] - (double)begin) / width);
		double to = fmin((double)count, from + fmax(total, (double)series->width_ns) / width);
		size_t first = (size_t)fmin(from, (double)count - 1);
		step_merge(&steps[first], point);
		for (size_t j = first; j < count && (double)j < to && to > from; j++) {
			paused[j] += total * (fmin(to, (double)j + 1) - fmax(from, (double)j)) / (to - from);
		}
	}
	for (size_t i = 0; i < count; i++) {
		steps[i].value[S_SPAN] = (int64_t)width;
		steps[i].value[S_THROUGHPUT] =
		    (int64_t)(100 * STEP_PERCENT * fmax(0, 1 - paused[i] / width));
	}
	free(paused);
}

/* Folds `point` into `last` if both fall in one slice of time. */
static bool shares_slice(struct trend_point *last, struct trend_point point, int64_t width_ns)
{
	if (width_ns <= WIDEST_NS && point.at / width_ns > last->at / width_ns) {
		return false;
	}
	*last = point.bytes < last->bytes ? point : *last;
	return true;
}

static void widen_trend(struct trend *trend)
{
	trend->width_ns *= 2;
	size_t kept = trend->count > 0;
	for (size_t i = 1; i < trend->count; i++) {
		if (!shares_slice(&trend->points[kept - 1], trend->points[i], trend->width_ns)) {
			trend->points[kept++] = trend->points[i];
		}
	}
	trend->count = kept;
}

void trend_add(struct trend *trend, struct trend_point point)
{
	trend->width_ns = value_max(trend->width_ns, 1);
	while (!trend->count ||
	       !shares_slice(&trend->points[trend->count - 1], point, trend->width_ns)) {
		if (trend->count < LIVE_POINTS) {
			APPEND(trend->points, trend->count, point);
			return;
		}
		widen_trend(trend);
	}
}

void trend_append(struct trend *trend, const struct trend *later)
{
	trend->width_ns = value_max(trend->width_ns, 1);
	while (trend->width_ns < later->width_ns && trend->width_ns <= WIDEST_NS) {
		widen_trend(trend);
	}
	for (size_t i = 0; i < later->count; i++) {
		trend_add(trend, later->points[i]);
	}
}
