#include "model/metrics.h"

#include "base/memory.h"

#define X(id, name, unit, help) { name, unit, help },
const struct metric metrics[METRIC_COUNT] = { METRICS(X) };
#undef X

/* The metrics that are a value of the run as it stands. */
static const struct {
	enum metric_id metric;
	enum run_value value;
} direct[] = {
	{ METRIC_DURATION, R_SPAN },
	{ METRIC_LONGEST_STOP, R_LONGEST_STOP },
	{ METRIC_REACH_TOTAL, R_REACH_TOTAL },
	{ METRIC_REACH_MAX, R_REACH_MAX },
	{ METRIC_BEYOND_TOTAL, R_BEYOND_TOTAL },
	{ METRIC_CYCLES, R_CYCLES },
	{ METRIC_ALLOCATED, R_ALLOCATED },
	{ METRIC_PROMOTED, R_PROMOTED },
	{ METRIC_HEAP_USED, R_HEAP_PEAK },
	{ METRIC_HEAP_COMMITTED, R_HEAP_CAPACITY },
	{ METRIC_HEAP_AFTER_GC, R_HEAP_MOST_AFTER },
	{ METRIC_HEAP_LAST, R_HEAP_LAST },
	{ METRIC_HEAP_LAST_COMMITTED, R_HEAP_LAST_CAPACITY },
	{ METRIC_HUMONGOUS, R_HUMONGOUS_PEAK },
	{ METRIC_YOUNG_USED, R_YOUNG_PEAK },
	{ METRIC_YOUNG_COMMITTED, R_YOUNG_CAPACITY },
	{ METRIC_OLD_USED, R_OLD_PEAK },
	{ METRIC_OLD_COMMITTED, R_OLD_CAPACITY },
	{ METRIC_LIVE_MIN, R_LIVE_MIN },
	{ METRIC_LIVE_MAX, R_LIVE_MAX },
	{ METRIC_LIVE_LAST, R_LIVE_LAST },
	{ METRIC_METASPACE_USED, R_METASPACE_PEAK },
	{ METRIC_METASPACE_COMMITTED, R_METASPACE_CAPACITY },
	{ METRIC_USER, R_USER },
	{ METRIC_SYS, R_SYS },
	{ METRIC_REAL, R_REAL },
	{ METRIC_WORKERS_MIN, R_WORKERS_MIN },
	{ METRIC_WORKERS_MAX, R_WORKERS_MAX },
	{ METRIC_THRESHOLD_MIN, R_THRESHOLD_MIN },
	{ METRIC_THRESHOLD_MAX, R_THRESHOLD_MAX },
	{ METRIC_HEAP_MAX, R_HEAP_MAX },
	{ METRIC_HEAP_INITIAL, R_HEAP_INITIAL },
	{ METRIC_REGION_SIZE, R_REGION_SIZE },
	{ METRIC_CPUS, R_CPUS },
	{ METRIC_PARALLEL_WORKERS, R_PARALLEL_WORKERS },
	{ METRIC_PAUSE_GOAL, R_PAUSE_GOAL },
};

int metric_of_kind(enum kind kind)
{
	return METRIC_PAUSES_COUNT + (int)kind * STATISTIC_COUNT;
}

int metric_group(int id)
{
	int first = id >= METRIC_STALLS_COUNT ? METRIC_STALLS_COUNT : METRIC_PAUSES_COUNT;
	int last = id >= METRIC_STALLS_COUNT ? METRIC_STALLS_MAX : METRIC_SAFEPOINTS_MAX;
	return id >= first && id <= last ? id - (id - first) % STATISTIC_COUNT : -1;
}

static void compute_totals(const struct histogram *histogram, double *group)
{
	group[STATISTIC(COUNT)] = (double)histogram->count;
	group[STATISTIC(TOTAL)] = (double)histogram->total_ns;
}

static void compute_spread(const struct histogram *histogram, double *group)
{
	static const int per_mille[] = { 500, 900, 950, 990, 999 };
	if (!histogram->count) {
		return;
	}
	struct ranking ranking = histogram_rank(histogram);
	group[STATISTIC(MIN)] = (double)histogram->min_ns;
	group[STATISTIC(MEAN)] = round((double)histogram->total_ns / (double)histogram->count);
	group[STATISTIC(MAX)] = (double)histogram->max_ns;
	for (size_t i = 0; i < COUNT_OF(per_mille); i++) {
		group[STATISTIC(P50) + i] =
		    real_of(ranking_at(&ranking, nearest_rank(histogram->count, per_mille[i])));
	}
	free(ranking.buckets);
}

static void compute_throughput(const struct run *run, double *figure)
{
	const int64_t *value = run->value;
	double span = real_of(value_minus(value[R_SPAN], value_or(value[R_UNMEASURED_SPAN], 0)));
	double paused = (double)run_pause_total(run) - (double)value_or(value[R_UNMEASURED_PAUSES], 0);
	/* A log of one pause shows no running time; one with more pause than time has a false clock. */
	bool measurable =
	    span > paused + MILLISECOND || (span > 0 && paused < span * 1.1 &&
	                                    (run_pause_count(run) > 1 || run_has(run, TRAIT_CLIPPED)));
	if (!measurable) {
		return;
	}
	figure[METRIC_PAUSED] = 100 * fmin(1, paused / span);
	figure[METRIC_THROUGHPUT] = 100 - figure[METRIC_PAUSED];
	for (size_t i = 0; i < COUNT_OF(stop_window_ns); i++) {
		double window = (double)stop_window_ns[i];
		int64_t most = paused > 0 ? value[R_PAUSED_1S + i] : 0;
		figure[METRIC_WORST_1S + i] = span >= window ? 100 * (1 - real_of(most) / window) : NAN;
	}
}

static double per_second(int64_t bytes, int64_t ns)
{
	return ns > 0 ? round(real_of(bytes) * SECOND / (double)ns) : NAN;
}

void figures_compute_totals(const struct run *run, struct figures *figures)
{
	double *figure = figures->value;
	for (size_t i = 0; i < METRIC_COUNT; i++) {
		figure[i] = NAN;
	}
	for (size_t i = 0; i < COUNT_OF(direct); i++) {
		figure[direct[i].metric] = real_of(run->value[direct[i].value]);
	}
	if (run_shows_pauses(run)) {
		figure[METRIC_PAUSES_COUNT] = (double)run_pause_count(run);
		figure[METRIC_PAUSES_TOTAL] = (double)run_pause_total(run);
		for (enum kind kind = KIND_YOUNG; kind < KIND_COUNT; kind++) {
			compute_totals(&run->histograms[kind], &figure[metric_of_kind(kind)]);
		}
	}
	if (run_has(run, TRAIT_SAFEPOINTS)) {
		compute_totals(&run->histograms[D_SAFEPOINTS], &figure[METRIC_SAFEPOINTS_COUNT]);
	}
	if (run_has(run, TRAIT_STALLS)) {
		compute_totals(&run->histograms[D_STALLS], &figure[METRIC_STALLS_COUNT]);
	}
}

void figures_compute(const struct run *run, struct figures *figures)
{
	double *figure = figures->value;
	figures_compute_totals(run, figures);
	struct histogram all = run_all_pauses(run);
	compute_spread(&all, &figure[METRIC_PAUSES_COUNT]);
	histogram_free(&all);
	for (enum kind kind = KIND_YOUNG; kind < KIND_COUNT; kind++) {
		compute_spread(&run->histograms[kind], &figure[metric_of_kind(kind)]);
	}
	compute_spread(&run->histograms[D_SAFEPOINTS], &figure[METRIC_SAFEPOINTS_COUNT]);
	compute_spread(&run->histograms[D_STALLS], &figure[METRIC_STALLS_COUNT]);
	if (run_shows_pauses(run)) {
		compute_throughput(run, figure);
	}
	figure[METRIC_ALLOCATION_RATE] =
	    per_second(run->value[R_TIMED_ALLOCATED], run->value[R_ALLOCATION_SPAN]);
	figure[METRIC_PROMOTION_RATE] = per_second(
	    run->value[R_PROMOTED],
	    value_minus(run->value[R_SPAN], value_or(run->value[R_SPAN_WITHOUT_PROMOTION], 0)));
}

struct quantity_text figure_text(const struct figures *figures, int id)
{
	return unit_format(metrics[id].unit, figures->value[id]);
}

int metric_find(const char *name)
{
	for (int id = 0; id < METRIC_COUNT; id++) {
		const char *rest = skip_word(name, name + strlen(name), metrics[id].name);
		if (rest && (!*rest || text_same(rest, unit_suffix(metrics[id].unit)))) {
			return id;
		}
	}
	return -1;
}

static size_t edit_distance(const char *a, const char *b)
{
	size_t length = strlen(b);
	size_t *row = memory_zeroed(length + 1, sizeof *row);
	for (size_t j = 0; j <= length; j++) {
		row[j] = j;
	}
	for (; *a; a++) {
		size_t diagonal = row[0]++;
		for (size_t j = 1; j <= length; j++) {
			size_t replaced = diagonal + (*a != b[j - 1]);
			size_t shifted = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
			diagonal = row[j];
			row[j] = replaced < shifted ? replaced : shifted;
		}
	}
	size_t distance = row[length];
	free(row);
	return distance;
}

const char *metric_nearest(const char *name)
{
	const char *nearest = NULL;
	size_t least = SIZE_MAX;
	for (int id = 0; id < METRIC_COUNT; id++) {
		/* A name typed without its group, such as "p99", is one slip away. */
		size_t distance =
		    text_ends_with(metrics[id].name, name) ? 1 : edit_distance(name, metrics[id].name);
		if (distance < least) {
			least = distance;
			nearest = metrics[id].name;
		}
	}
	return nearest;
}
