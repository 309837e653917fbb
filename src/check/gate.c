#include "check/gate.h"

#include "base/memory.h"

/* The chance of a false alarm that all the metrics share, before tolerances cut it further. */
#define SIGNIFICANCE 0.05

/* `tolerance_pct` applies with enough runs for the rank test, and `lone_pct` with one a side. */
static const struct gated {
	enum metric_id metric;
	double tolerance_pct, lone_pct, floor;
	int per_mille;     /* of a percentile */
	int fewest_pauses; /* for that percentile to mean anything */
} gated[] = {
	{ METRIC_PAUSED, 8, 30, 0.05, 0, 0 },
	{ METRIC_PAUSES_P50, 8, 35, 0.2e6, 500, 10 },
	{ METRIC_PAUSES_P90, 15, 120, 1e6, 900, 50 },
	{ METRIC_PAUSES_P99, 25, 200, 2e6, 990, 500 },
	{ METRIC_PAUSES_MAX, 50, 300, 10e6, 0, 0 },
	{ METRIC_FULL_COUNT, 25, 100, 0.5, 0, 0 },
	{ METRIC_DEGENERATED_COUNT, 25, 100, 0.5, 0, 0 },
	{ METRIC_STALLS_COUNT, 25, 100, 0.5, 0, 0 },
};
enum { GATED = COUNT_OF(gated) };

void tolerances_init(struct tolerances *tolerances)
{
	for (size_t i = 0; i < METRIC_COUNT; i++) {
		tolerances->relative_pct[i] = tolerances->floor[i] = NAN;
	}
}

bool tolerances_set(struct tolerances *tolerances, const char *setting, bool is_floor,
                    struct failure *failure)
{
	const char *equals = strchr(setting, '=');
	char *name = text_copy(span_between(setting, equals ? equals : setting));
	struct buffer names = { 0 };
	bool used = false;
	for (size_t i = 0; i < GATED; i++) {
		enum metric_id metric = gated[i].metric;
		double value = 0;
		buffer_format(&names, " %s", metrics[metric].name);
		if ((!equals || metric_find(name) == (int)metric) &&
		    unit_parse(is_floor ? metrics[metric].unit : UNIT_PCT, equals ? equals + 1 : setting,
		               &value)) {
			(is_floor ? tolerances->floor : tolerances->relative_pct)[metric] = value;
			used = true;
		}
	}
	if (!used) {
		fail(failure, "\"%s\": write a value such as %s, or METRIC=VALUE for one of:%s", setting,
		     is_floor ? "2ms" : "10%", names.text);
	}
	free(names.text);
	free(name);
	return used;
}

struct sample sample_of(const struct summary *summary, int metric)
{
	struct sample sample = { memory_zeroed(summary->count, sizeof(double)), 0 };
	for (size_t i = 0; i < summary->count; i++) {
		sample.values[sample.count] = summary->runs[i].figures.value[metric];
		sample.count += !isnan(sample.values[sample.count]);
	}
	return sample;
}

double median_of(const struct summary *summary, int metric)
{
	struct sample sample = sample_of(summary, metric);
	double median = sample_median(sample);
	free(sample.values);
	return median;
}

static double running_time(const struct figures *figures)
{
	return figures->value[METRIC_DURATION] * figures->value[METRIC_THROUGHPUT] / 100;
}

/* What the two sides are measured on, so that neither gains from being longer or busier. */
struct footing {
	double running_ns;      /* the baseline's typical run; NaN without clocks */
	double pauses_per_unit; /* the lower of the two sides' rates; the unit is a typical run */
};

static double length_in_units(const struct footing *footing, const struct figures *figures)
{
	double length = running_time(figures) / footing->running_ns;
	return length > 0 ? length : 1;
}

static double median_over_runs(const struct summary *side, const struct footing *footing)
{
	struct sample sample = { memory_zeroed(side->count, sizeof(double)), 0 };
	for (const struct analysed_run *run = side->runs; run != END_OF(side->runs, side->count);
	     run++) {
		double value = footing ? run->figures.value[METRIC_PAUSES_COUNT] /
		                             length_in_units(footing, &run->figures)
		                       : running_time(&run->figures);
		sample.values[sample.count] = value;
		sample.count += !isnan(value);
	}
	double median = sample_median(sample);
	free(sample.values);
	return median;
}

/* Extra short pauses would pull a percentile down. So a run with many more pauses than the
 * quieter side has its percentile taken among only its longest ones. */
static double percentile_of_longest(const struct analysed_run *run, const struct footing *footing,
                                    int per_mille)
{
	const double usual_variation = 1.25;
	struct histogram all = totals_all_pauses(&run->run->totals);
	struct ranking ranking = histogram_rank(&all);
	double most =
	    ceil(footing->pauses_per_unit * length_in_units(footing, &run->figures) * usual_variation);
	int64_t counted = most >= 1 && most < (double)all.count ? (int64_t)most : all.count;
	double value =
	    real_of(ranking_at(&ranking, all.count - counted + nearest_rank(counted, per_mille)));
	free(ranking.buckets);
	histogram_free(&all);
	return value;
}

static struct sample measure(const struct summary *side, const struct gated *gate,
                             const struct footing *footing)
{
	struct sample sample = { memory_zeroed(side->count, sizeof(double)), 0 };
	for (const struct analysed_run *run = side->runs; run != END_OF(side->runs, side->count);
	     run++) {
		double value = run->figures.value[gate->metric];
		double length = length_in_units(footing, &run->figures);
		if (gate->per_mille) {
			value = percentile_of_longest(run, footing, gate->per_mille);
		} else if (metrics[gate->metric].unit == UNIT_COUNT && fabs(log(length)) > log(1.25)) {
			value /= length;
		} else if (gate->metric == METRIC_STALLS_COUNT && isnan(value) &&
		           run->run->settings.collector) {
			value = 0; /* only ZGC stalls */
		}
		sample.values[sample.count] = value;
		sample.count += !isnan(value);
	}
	return sample;
}

struct trial {
	const struct gated *gate;
	struct sample baseline, candidate;
	struct rank_test test;
	double most_p;    /* for a rise to count */
	double threshold; /* that the candidate's median has to exceed */
};

static bool is_regression(const struct trial *trial, struct sample candidate)
{
	return sample_median(candidate) > trial->threshold &&
	       rank_test_p(&trial->test, trial->baseline, candidate) <= trial->most_p;
}

/* Slides the candidate's runs, with their spread as it is, to where they would just fail. */
static double smallest_caught(const struct trial *trial)
{
	enum { HALVINGS = 30 };
	double reference = sample_median(trial->baseline);
	double median = sample_median(trial->candidate);
	struct sample moved = { memory_zeroed(trial->candidate.count, sizeof(double)),
		                    trial->candidate.count };
	double low = 0;
	double high = trial->threshold - reference;
	for (size_t i = 0; i < trial->baseline.count; i++) {
		high = fmax(high, trial->baseline.values[i] - reference);
	}
	high = 2 * (high + median);
	for (int step = 0; step < HALVINGS; step++) {
		double middle = (low + high) / 2;
		for (size_t i = 0; i < moved.count; i++) {
			moved.values[i] = trial->candidate.values[i] - median + reference + middle;
		}
		*(is_regression(trial, moved) ? &high : &low) = middle;
	}
	free(moved.values);
	return high;
}

/* Too few runs cannot reach significance. Then every candidate run has to be worse than every
 * baseline run, and by more, the likelier it is that they fell in that order by chance. */
static void set_bar(struct trial *trial, const struct tolerances *tolerances, double most_p)
{
	const struct gated *gate = trial->gate;
	double least_p = rank_test_least_p(&trial->test);
	double tolerance = tolerances->relative_pct[gate->metric];
	double floor =
	    isnan(tolerances->floor[gate->metric]) ? gate->floor : tolerances->floor[gate->metric];
	if (isnan(tolerance)) {
		double widening = least_p > most_p ? sqrt(2 * least_p) : 0;
		tolerance = gate->tolerance_pct + widening * (gate->lone_pct - gate->tolerance_pct);
	}
	double reference = sample_median(trial->baseline);
	trial->most_p = fmax(most_p, least_p);
	trial->threshold = reference + fmax(reference * tolerance / 100, floor);
}

static bool is_all_zero(struct sample sample)
{
	for (size_t i = 0; i < sample.count; i++) {
		if (sample.values[i] != 0) {
			return false;
		}
	}
	return true;
}

static void decide(struct check *check, struct trial *trial, const struct summary *candidate)
{
	check->verdict = is_regression(trial, trial->candidate) ? VERDICT_FAIL : VERDICT_PASS;
	check->p_value = rank_test_p(&trial->test, trial->baseline, trial->candidate);
	check->smallest_caught = smallest_caught(trial);
	if (metrics[check->metric].unit == UNIT_COUNT) {
		check->smallest_caught = floor(check->smallest_caught + 1e-6) + 1;
	}
	if (check->verdict == VERDICT_FAIL) {
		check_name_offenders(check, candidate->total.run, check->reference);
	}
}

/* Leaves the verdict as a pass if the metric is to be tested. */
static void screen(struct check *check, const struct trial *trial,
                   const struct summary *const sides[2])
{
	double fewest =
	    fmin(median_of(sides[0], METRIC_PAUSES_COUNT), median_of(sides[1], METRIC_PAUSES_COUNT));
	const struct summary *lacking = trial->baseline.count < sides[0]->count ? sides[0] : sides[1];
	if (fewest < (double)trial->gate->fewest_pauses) {
		check->verdict = VERDICT_SKIPPED;
		check->detail = text_format("needs %d pauses a run", trial->gate->fewest_pauses);
	} else if (trial->baseline.count < sides[0]->count ||
	           trial->candidate.count < sides[1]->count) {
		bool needs_clock = check->metric == METRIC_PAUSED && run_shows_pauses(lacking->total.run) &&
		                   !run_has(lacking->total.run, TRAIT_PAUSES_HIDDEN);
		const char *flag = needs_clock ? flag_for_uptime(lacking->total.run)
		                               : flag_for_details(lacking->total.run);
		check->verdict = VERDICT_UNKNOWN;
		check->detail = text_format("a %s run lacks this figure%s%s",
		                            lacking == sides[0] ? "baseline" : "candidate",
		                            flag ? "; try " : "", flag ? flag : "");
	}
}

static bool applies(const struct gated *gate, const struct summary *const sides[2])
{
	bool any = gate->metric != METRIC_STALLS_COUNT && gate->metric != METRIC_DEGENERATED_COUNT;
	for (int side = 0; side < 2; side++) {
		const struct collector_info *collector = sides[side]->total.figures.collector;
		any |= gate->metric == METRIC_STALLS_COUNT ? collector->has_stalls : collector->degenerates;
	}
	return any;
}

static char *describe_method(const struct summary *const sides[2], double most_p, size_t tested)
{
	struct rank_test test = rank_test_for(sides[0]->count, sides[1]->count);
	bool enough = rank_test_least_p(&test) <= most_p;
	free(test.at_most);
	char *method = enough
	                   ? text_format("rank test on %zu metrics, each at p <= %.2g", tested, most_p)
	                   : text_format("too few for a rank test, so tolerances are wider");
	char *text = text_format("Medians of %zu baseline and %zu candidate runs; %s.", sides[0]->count,
	                         sides[1]->count, method);
	free(method);
	return text;
}

void verdicts_check_baseline(struct verdicts *verdicts, const struct summary *baseline,
                             const struct summary *candidate, const struct tolerances *tolerances)
{
	const struct summary *const sides[2] = { baseline, candidate };
	struct footing footing = { .running_ns = median_over_runs(baseline, NULL) };
	footing.pauses_per_unit =
	    fmin(median_over_runs(baseline, &footing), median_over_runs(candidate, &footing));
	struct trial trials[GATED];
	size_t count = 0;
	size_t tested = 0;
	size_t first = verdicts->count;
	for (const struct gated *gate = gated; gate < gated + GATED; gate++) {
		if (!applies(gate, sides)) {
			continue;
		}
		struct trial *trial = &trials[count++];
		*trial = (struct trial){ gate, measure(baseline, gate, &footing),
			                     measure(candidate, gate, &footing) };
		struct check *check =
		    verdicts_add(verdicts, CHECK_BASELINE, text_copy(span_of(metrics[gate->metric].name)),
		                 (int)gate->metric);
		check->reference = sample_median(trial->baseline);
		check->value = sample_median(trial->candidate);
		check->change_pct =
		    check->reference > 0 ? 100 * (check->value / check->reference - 1) : NAN;
		screen(check, trial, sides);
		/* A metric that is zero in every run could not raise a false alarm. */
		tested += check->verdict == VERDICT_PASS &&
		          !(is_all_zero(trial->baseline) && is_all_zero(trial->candidate));
	}
	double most_p = SIGNIFICANCE / (double)(tested ? tested : 1);
	for (size_t i = 0; i < count; i++) {
		struct trial *trial = &trials[i];
		if (verdicts->checks[first + i].verdict == VERDICT_PASS) {
			trial->test = rank_test_for(trial->baseline.count, trial->candidate.count);
			set_bar(trial, tolerances, most_p);
			decide(&verdicts->checks[first + i], trial, candidate);
		}
		free(trial->test.at_most);
		free(trial->baseline.values);
		free(trial->candidate.values);
	}
	verdicts->method = describe_method(sides, most_p, tested);
}
