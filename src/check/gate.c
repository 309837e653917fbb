#include "base/memory.h"
#include "check/explanation.h"
#include "check/gated.h"

/* The chance of a false alarm that all the metrics share, before tolerances cut it further. */
#define SIGNIFICANCE 0.02
/* A rise this far from the tolerance to the lone one needs only this significance. */
#define LARGE_RISE 0.4
#define LARGE_RISE_SIGNIFICANCE 0.02
/* A test that would miss this many times the rise that fails a lone run has no power. */
#define POWERLESS 2
/* Pauses that keep this share of the cores that they used to have were not kept waiting. */
#define SAME_CORES 0.9
/* A neighbour that fills the processor's caches can lengthen every pause of a run by this much,
 * in CPU time too, and hardly slow the application. With one run a side, nothing shows that. */
#define BAD_SPELL 1.5
/* A GC thread that loses its processor waits about this long, however short the pause would be. */
#define TIME_SLICE_NS (3.0 * MILLISECOND)

/* One metric. The samples are signed, so that more is worse. */
struct trial {
	const struct sides *sides;
	const struct gated *gate;
	struct sample baseline, candidate;
	double reference, worst; /* the baseline's median and greatest */
	double most_p;
	double lone_pct;    /* the rise that is no luck, even in one run */
	double widened_pct; /* the tolerance for this few runs */
	bool is_time;       /* a slower machine makes it worse */
	bool is_backed;     /* the collector's work rose in a way that makes it worse */
};

static double rise_allowed(const struct trial *trial, double percent)
{
	return fmax(fabs(trial->reference) * percent / 100, trial->gate->floor);
}

/* Past this, a run is so far from every run of the baseline that it is no luck. */
static double far_out(const struct trial *trial)
{
	return trial->worst + rise_allowed(trial, trial->lone_pct);
}

/* `slowdown` is the factor that is put down to the machine. */
static bool is_worse(const struct trial *trial, struct sample candidate, double slowdown)
{
	double median = sample_median(candidate);
	median = median > 0 ? median / slowdown : median * slowdown;
	double rise = median - trial->reference;
	if (trial->is_backed) {
		return rise > rise_allowed(trial, trial->gate->tolerance_pct);
	}
	double large_pct =
	    trial->gate->tolerance_pct + LARGE_RISE * (trial->lone_pct - trial->gate->tolerance_pct);
	return median > far_out(trial) ||
	       (rise > rise_allowed(trial, large_pct) &&
	        rank_test_p(trial->baseline, candidate) <= LARGE_RISE_SIGNIFICANCE) ||
	       (rise > rise_allowed(trial, trial->widened_pct) &&
	        rank_test_reaches(trial->baseline, candidate, trial->most_p));
}

/* Slides the candidate's runs, with their spread as it is, to where they would just be worse. */
static double smallest_caught(const struct trial *trial)
{
	enum { HALVINGS = 30 };
	double median = sample_median(trial->candidate);
	struct sample moved = { memory_zeroed(trial->candidate.count, sizeof(double)),
		                    trial->candidate.count };
	double low = 0;
	double high = far_out(trial) - trial->reference;
	for (int step = 0; step < HALVINGS; step++) {
		double middle = (low + high) / 2;
		for (size_t i = 0; i < moved.count; i++) {
			moved.values[i] = trial->candidate.values[i] - median + trial->reference + middle;
		}
		*(is_worse(trial, moved, 1) ? &high : &low) = middle;
	}
	free(moved.values);
	return metrics[trial->gate->metric].unit == UNIT_COUNT ? floor(high + 1e-6) + 1 : high;
}

static bool depends_on_frequency(int metric)
{
	return metrics[metric].unit == UNIT_PCT || metric_adds_up(metric);
}

/* True if it speaks of all the pauses, and not of the few worst. */
static bool is_typical(int metric)
{
	return metric == METRIC_PAUSED || metric == METRIC_PAUSES_P50 || metric == METRIC_PAUSES_COUNT;
}

static bool is_count_of_stops(int metric)
{
	return metrics[metric].statistic == STATISTIC_COUNT;
}

/* True if most of the candidate's runs spent their longest pause off the processor. */
static bool longest_pauses_waited(const struct summary *candidate)
{
	size_t waited = 0;
	for (size_t i = 0; i < candidate->count; i++) {
		const struct worst *worst = &candidate->runs[i].run->totals.worst[W_PAUSES];
		waited += worst->count && worst->snapshots->reason == REASON_WAITING;
	}
	return 2 * waited > candidate->count;
}

/* How much worse the machine alone may have made the metric. Pauses suffer more than the
 * application does, since every GC thread waits for the one that lost its processor. */
static double machine_allowance(const struct trial *trial)
{
	const struct sides *sides = trial->sides;
	int metric = (int)trial->gate->metric;
	bool is_slower = sides_machine_was_slower(sides);
	if (trial->is_backed || (!trial->is_time && !is_count_of_stops(metric))) {
		return 1;
	}
	if (metric == METRIC_PAUSES_MAX && longest_pauses_waited(sides->of[1])) {
		return INFINITY;
	}
	if (is_count_of_stops(metric)) {
		/* A concurrent cycle that is short of CPU time ends in a stall or a full collection. */
		return is_slower && !reason_is_trigger(explain_reason(sides)) ? INFINITY : 1;
	}
	if (sides->cpu_says == CPU_SAYS_WAITING) {
		return INFINITY;
	}
	double slowness = fmax(1, sides->slowness);
	bool had_its_cores =
	    sides->cpu_says == CPU_SAYS_WORKING &&
	    sides->cpu_per_pause > SAME_CORES * sides_ratio(sides, measure_metric, METRIC_PAUSES_MEAN);
	if (!is_slower || had_its_cores) {
		return slowness;
	}
	/* One pause can lose several time slices in a row. */
	return fmax(pow(slowness, metrics[metric].statistic == STATISTIC_MAX ? 4 : 3),
	            1 + TIME_SLICE_NS / sides_median(sides, 0, measure_metric, METRIC_PAUSES_MEAN));
}

static char *describe_rise(const struct check *check, const struct sides *sides)
{
	const struct metric *metric = &metrics[check->metric];
	const char *what = metric->subject == ABOUT_REASONS ? "time for this reason" : metric->help;
	what = check->metric == METRIC_PAUSES_P50   ? "typical pause"
	       : check->metric == METRIC_PAUSES_MAX ? "longest pause"
	                                            : what;
	what += strncmp(what, "the ", 4) == 0 ? 4 : 0;
	char *effect = check->metric == METRIC_PAUSED ? explain_effect(sides) : NULL;
	if (effect) {
		return effect;
	}
	if (metric->unit != UNIT_MS || !(check->reference > 0)) {
		return text_format("the %s went from %s to %s", what,
		                   unit_format(metric->unit, check->reference).text,
		                   unit_format(metric->unit, check->value).text);
	}
	char *ratio = explain_ratio(check->value / check->reference, "longer", "long");
	char *text = text_format("the %s is %s", what, ratio);
	free(ratio);
	return text;
}

static void blame_code(struct check *check, const struct sides *sides)
{
	char *rise = describe_rise(check, sides);
	bool is_about_stops = subjects[metrics[check->metric].subject].has_offenders;
	bool has_work = sides_most_work(sides, true) != WORK_COUNT;
	char *cause = is_about_stops || has_work
	                  ? explain_cause(sides, !is_about_stops || depends_on_frequency(check->metric))
	                  : NULL;
	check->verdict = VERDICT_FAIL;
	check->detail = text_format("%s%s.", rise, cause ? cause : "");
	if (!is_typical(check->metric)) {
		check_name_offenders(check, sides->of[1]->total.run, check->reference);
	}
	free(cause);
	free(rise);
}

static void blame_machine(struct check *check, const struct sides *sides)
{
	char *rise = describe_rise(check, sides);
	char *machine = sides_machine_was_slower(sides)
	                    ? explain_machine(sides)
	                    : text_format("the JVM spent it waiting for a processor or a disk");
	check->verdict = VERDICT_UNKNOWN;
	check->detail = text_format("%s, but the collector had no more to do, and the machine seems to "
	                            "have been slower: %s. Record both sides again, in turns.",
	                            rise, machine);
	free(machine);
	free(rise);
}

/* The metric did not fail. Says so if that is no proof that it held. */
static void voice_doubts(struct check *check, const struct trial *trial)
{
	size_t strays = 0;
	for (size_t i = 0; i < trial->candidate.count; i++) {
		strays += trial->candidate.values[i] > far_out(trial);
	}
	double rise = sample_median(trial->candidate) - trial->reference;
	if (strays) {
		check->verdict =
		    strays > 1 && strays * 3 > trial->candidate.count ? VERDICT_UNKNOWN : VERDICT_SKIPPED;
		check->detail = text_format("far worse in %zu of %zu runs, which is too few to blame the "
		                            "code; more runs would tell.",
		                            strays, trial->candidate.count);
		check_name_offenders(check, trial->sides->of[1]->total.run, check->reference);
	} else if (rise > rise_allowed(trial, trial->gate->tolerance_pct) ||
	           (metrics[check->metric].unit != UNIT_COUNT &&
	            check->smallest_caught > POWERLESS * rise_allowed(trial, trial->lone_pct))) {
		check->verdict = VERDICT_SKIPPED;
	}
}

/* The share of time in pauses also rises when the application gets through its work sooner. */
static bool only_ran_faster(const struct trial *trial)
{
	const struct sides *sides = trial->sides;
	double most = 1 + trial->gate->tolerance_pct / 100;
	double total = sides_ratio(sides, measure_metric, METRIC_PAUSES_TOTAL);
	return trial->gate->metric == METRIC_PAUSED && total <= most &&
	       total <= most * sides_ratio(sides, measure_metric, METRIC_ALLOCATED) &&
	       sides->slowness * most < 1;
}

static bool is_lone(const struct sides *sides)
{
	return sides->of[0]->count == 1 || sides->of[1]->count == 1;
}

static void decide(struct check *check, struct trial *trial)
{
	const struct gated *gate = trial->gate;
	enum unit unit = metrics[gate->metric].unit;
	double least_p = rank_test_least_p(trial->baseline.count, trial->candidate.count);
	/* Too few runs cannot reach significance. Then every candidate run has to be worse than every
	 * baseline run, and by more, the likelier it is that they fell in that order by chance. */
	double widening = least_p > trial->most_p && !gate->is_chosen ? sqrt(2 * least_p) : 0;
	trial->is_time = unit == UNIT_MS || unit == UNIT_S || unit == UNIT_PCT;
	/* The work speaks for sums and typical pauses. The longest few are too much a matter of luck.
	 */
	trial->is_backed =
	    is_typical(check->metric) &&
	    (trial->sides->swollen_phase ||
	     sides_most_work(trial->sides, depends_on_frequency(check->metric)) != WORK_COUNT);
	bool may_be_spell = is_lone(trial->sides) && is_typical(check->metric) && trial->is_time &&
	                    !gate->is_chosen && !sides_machine_was_slower(trial->sides);
	trial->lone_pct = may_be_spell ? (100 + gate->lone_pct) * BAD_SPELL - 100 : gate->lone_pct;
	trial->widened_pct = gate->tolerance_pct + widening * (trial->lone_pct - gate->tolerance_pct);
	check->p_value = rank_test_p(trial->baseline, trial->candidate);
	check->smallest_caught = smallest_caught(trial);
	if (only_ran_faster(trial)) {
		bool stands_out = check->change_pct > gate->tolerance_pct;
		check->detail =
		    stands_out ? text_format("higher only because the application ran faster.") : NULL;
	} else if (!is_worse(trial, trial->candidate, 1)) {
		voice_doubts(check, trial);
	} else if (is_worse(trial, trial->candidate, machine_allowance(trial))) {
		blame_code(check, trial->sides);
	} else if (isinf(machine_allowance(trial)) || sides_machine_was_slower(trial->sides)) {
		blame_machine(check, trial->sides);
	} else {
		check->verdict = VERDICT_SKIPPED;
	}
}

/* Leaves the verdict as a pass if the metric is to be tested. */
static void screen(struct check *check, const struct trial *trial)
{
	const struct sides *sides = trial->sides;
	double fewest = fmin(sides_median(sides, 0, measure_metric, METRIC_PAUSES_COUNT),
	                     sides_median(sides, 1, measure_metric, METRIC_PAUSES_COUNT));
	bool baseline_lacks = trial->baseline.count < sides->of[0]->count;
	const struct run *lacking = sides->of[!baseline_lacks]->total.run;
	if (fewest < (double)trial->gate->fewest_pauses) {
		check->verdict = VERDICT_SKIPPED;
		check->detail = text_format("needs %d pauses a run", trial->gate->fewest_pauses);
	} else if (baseline_lacks || trial->candidate.count < sides->of[1]->count) {
		const char *flag = flag_for_metric(lacking, check->metric);
		bool is_live_set = metrics[check->metric].subject == ABOUT_LIVE_SET;
		flag = is_live_set ? "ending the test with a full collection (jcmd PID GC.run)" : flag;
		check->verdict = VERDICT_UNKNOWN;
		check->detail =
		    text_format("a %s run lacks this figure%s%s", baseline_lacks ? "baseline" : "candidate",
		                flag ? "; try " : "", flag ? flag : "");
	}
}

/* False if the metric is the same in every run, and so could not raise a false alarm. */
static bool prepare(struct check *check, struct trial *trial)
{
	double sign = gated_sign(check->metric);
	bool varies = false;
	trial->baseline = sides_sample(trial->sides, 0, gated_measure, check->metric);
	trial->candidate = sides_sample(trial->sides, 1, gated_measure, check->metric);
	check->reference = sample_median(trial->baseline);
	check->value = sample_median(trial->candidate);
	check->change_pct = check->reference > 0 ? 100 * (check->value / check->reference - 1) : NAN;
	trial->worst = trial->reference = sign * check->reference;
	for (size_t i = 0; i < trial->baseline.count; i++) {
		varies |= (trial->baseline.values[i] *= sign) != trial->reference;
		trial->worst = fmax(trial->worst, trial->baseline.values[i]);
	}
	for (size_t i = 0; i < trial->candidate.count; i++) {
		varies |= (trial->candidate.values[i] *= sign) != trial->reference;
	}
	screen(check, trial);
	return varies && check->verdict == VERDICT_PASS;
}

static char *describe_method(const struct sides *sides, double most_p)
{
	size_t baseline = sides->of[0]->count;
	size_t candidate = sides->of[1]->count;
	struct buffer text = { 0 };
	buffer_format(&text, "Medians of %zu baseline and %zu candidate runs%s.", baseline, candidate,
	              rank_test_least_p(baseline, candidate) <= most_p
	                  ? ""
	                  : "; with five a side, smaller changes would show");
	if (length_is_unusual(sides->length)) {
		buffer_format(
		    &text,
		    " The candidate ran %.2f times as long, so its counts and totals are divided by that.",
		    sides->length);
	}
	return text.text;
}

void verdicts_check_baseline(struct verdicts *verdicts, const struct sides *sides,
                             const struct tolerances *tolerances)
{
	struct gated gates[METRIC_COUNT];
	struct trial trials[METRIC_COUNT];
	size_t count = gated_list(gates, sides, tolerances);
	size_t first = verdicts->count;
	size_t tested = 0;
	for (size_t i = 0; i < count; i++) {
		int metric = (int)gates[i].metric;
		char *name = text_copy(span_of(metrics[metric].name));
		trials[i] = (struct trial){ sides, &gates[i] };
		tested += prepare(verdicts_add(verdicts, CHECK_BASELINE, name, metric), &trials[i]);
	}
	double most_p = SIGNIFICANCE / fmax(1, (double)tested);
	for (size_t i = 0; i < count; i++) {
		struct check *check = &verdicts->checks[first + i];
		trials[i].most_p = most_p;
		if (check->verdict == VERDICT_PASS) {
			decide(check, &trials[i]);
		}
		/* Without its main figure, the gate has not done its job. */
		if (check->metric == METRIC_PAUSED && check->verdict == VERDICT_SKIPPED && !check->detail &&
		    check->change_pct > POWERLESS * gates[i].lone_pct) {
			check->verdict = VERDICT_UNKNOWN;
			check->detail = text_format(
			    "far higher, but %s; more runs would tell.",
			    is_lone(sides) ? "the collector had no more to do, and a machine's bad spell can "
			                     "do that to one run"
			                   : "the runs differ too much among themselves to blame the code");
		}
		free(trials[i].baseline.values);
		free(trials[i].candidate.values);
	}
	free(verdicts->method);
	verdicts->method = describe_method(sides, most_p);
}
