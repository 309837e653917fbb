#include "check/gated.h"

#include "base/memory.h"

static const struct gated defaults[] = {
	{ METRIC_PAUSED, 8, 30, 0.05 },           { METRIC_PAUSES_COUNT, 25, 100, 0.5, 10 },
	{ METRIC_PAUSES_P50, 8, 60, 0.2e6, 10 },  { METRIC_PAUSES_P90, 15, 120, 1e6, 50 },
	{ METRIC_PAUSES_P99, 25, 200, 2e6, 500 }, { METRIC_PAUSES_MAX, 50, 300, 10e6 },
	{ METRIC_FULL_COUNT, 25, 100, 0.5 },      { METRIC_DEGENERATED_COUNT, 25, 100, 0.5 },
	{ METRIC_STALLS_COUNT, 25, 100, 0.5 },
};

void tolerances_init(struct tolerances *tolerances)
{
	for (size_t i = 0; i < METRIC_COUNT; i++) {
		tolerances->relative_pct[i] = tolerances->floor[i] = NAN;
		tolerances->is_named[i] = false;
	}
}

static bool set_one(struct tolerances *tolerances, int metric, const char *text, bool is_floor)
{
	double value = 0;
	bool is_valid = unit_parse(is_floor ? metrics[metric].unit : UNIT_PCT, text, &value);
	if (is_valid) {
		(is_floor ? tolerances->floor : tolerances->relative_pct)[metric] = value;
	}
	return is_valid;
}

bool tolerances_set(struct tolerances *tolerances, const char *setting, bool is_floor,
                    struct failure *failure)
{
	const char *equals = strchr(setting, '=');
	bool used = false;
	if (!equals) {
		for (size_t i = 0; i < COUNT_OF(defaults); i++) {
			used |= set_one(tolerances, (int)defaults[i].metric, setting, is_floor);
		}
		return used || fail(failure, "\"%s\": write a value such as %s, or METRIC=VALUE", setting,
		                    is_floor ? "2ms" : "10%");
	}
	int metric = metric_choose(span_between(setting, equals), failure);
	if (metric < 0) {
		return false;
	}
	tolerances->is_named[metric] = true;
	return set_one(tolerances, metric, equals + 1, is_floor) ||
	       fail(failure, "\"%s\": write a value such as %s", setting,
	            is_floor ? unit_example(metrics[metric].unit) : "10%");
}

/* More pauses are a regression by themselves only if more garbage causes them, they come to more
 * than the floor of time_paused, and their shortness does not make up for them. */
static bool has_costly_garbage(const struct sides *sides, const struct tolerances *tolerances)
{
	double floor = tolerances->floor[METRIC_PAUSED];
	double before = sides_median(sides, 0, measure_metric, METRIC_PAUSED);
	double after = sides_median(sides, 1, measure_metric, METRIC_PAUSED);
	return sides->work[WORK_ALLOCATED] > 1 && after * USUAL_VARIATION > before &&
	       after * (1 - sides->pauses[0] / sides->pauses[1]) >
	           (isnan(floor) ? defaults->floor : floor);
}

static bool applies(enum metric_id metric, const struct sides *sides,
                    const struct tolerances *tolerances)
{
	if (metric == METRIC_PAUSES_COUNT) {
		return tolerances->is_named[metric] || has_costly_garbage(sides, tolerances);
	}
	bool any = metric != METRIC_STALLS_COUNT && metric != METRIC_DEGENERATED_COUNT;
	for (int side = 0; side < 2; side++) {
		const struct collector_info *collector = sides->of[side]->total.figures.collector;
		any |= metric == METRIC_STALLS_COUNT ? collector->has_stalls : collector->degenerates;
	}
	return any;
}

size_t gated_list(struct gated list[METRIC_COUNT], const struct sides *sides,
                  const struct tolerances *tolerances)
{
	bool is_default[METRIC_COUNT] = { false };
	size_t count = 0;
	for (size_t i = 0; i < COUNT_OF(defaults); i++) {
		is_default[defaults[i].metric] = true;
		if (applies(defaults[i].metric, sides, tolerances)) {
			list[count++] = defaults[i];
		}
	}
	for (enum metric_id id = 0; id < METRIC_COUNT; id++) {
		if (!is_default[id] && tolerances->is_named[id]) {
			list[count++] = (struct gated){ id, .lone_pct = 100, .is_chosen = true };
		}
	}
	for (struct gated *gate = list; gate < list + count; gate++) {
		if (!isnan(tolerances->relative_pct[gate->metric])) {
			gate->tolerance_pct = tolerances->relative_pct[gate->metric];
			gate->lone_pct = fmax(gate->lone_pct, gate->tolerance_pct);
			gate->is_chosen = true;
		}
		if (!isnan(tolerances->floor[gate->metric])) {
			gate->floor = tolerances->floor[gate->metric];
		}
	}
	return count;
}

/* Extra short pauses would pull a percentile down. So a run with many more pauses than the
 * quieter side has its percentile taken among only its longest ones. */
static double percentile_of_longest(const struct sides *sides, const struct analysed_run *run,
                                    int per_mille)
{
	double quieter = fmin(sides->pauses[0], sides->pauses[1]);
	struct histogram all = totals_all_pauses(&run->run->totals);
	struct ranking ranking = histogram_rank(&all);
	double most = ceil(quieter * sides_length(sides, &run->figures) * USUAL_VARIATION);
	int64_t counted = most >= 1 && most < (double)all.count ? (int64_t)most : all.count;
	double value =
	    real_of(ranking_at(&ranking, all.count - counted + nearest_rank(counted, per_mille)));
	free(ranking.buckets);
	histogram_free(&all);
	return value;
}

double gated_measure(const struct sides *sides, const struct analysed_run *run, int id)
{
	const struct metric *metric = &metrics[id];
	double value = run->figures.value[id];
	double length = sides_length(sides, &run->figures);
	if (id == METRIC_STALLS_COUNT && isnan(value) && run->run->settings.collector &&
	    !run->figures.collector->has_stalls) {
		return 0;
	}
	if (metric->statistic && run->figures.value[metric->count] == 0) {
		return 0;
	}
	if (metric->per_mille && metric->count == METRIC_PAUSES_COUNT && !isnan(value)) {
		return percentile_of_longest(sides, run, metric->per_mille);
	}
	if (metric->subject == ABOUT_LIVE_SET && run->figures.live_is_startup_only) {
		return NAN;
	}
	return metric_adds_up(id) && length_is_unusual(length) ? value / length : value;
}

double gated_sign(int metric)
{
	return metrics[metric].subject == ABOUT_TIMED_PAUSES && metric != METRIC_PAUSED ? -1 : 1;
}
