#include "model/figures/metrics.h"

#include "base/memory.h"
#include "model/figures/live_set.h"

const struct subject_info subjects[SUBJECT_COUNT] = {
	[ABOUT_CLOCK] = { .needs_clock = true, .needs_only_pauses = true },
	[ABOUT_TIMED_PAUSES] = { .needs_clock = true, .needs_only_pauses = true, true, W_PAUSES },
	[ABOUT_PAUSES] = { .needs_only_pauses = true, true, W_PAUSES },
	[ABOUT_STOPS] = { .needs_clock = true, .needs_only_pauses = true, true, W_PAUSES },
	[ABOUT_SAFEPOINTS] = { .needs_safepoints = true, .has_offenders = true, W_REACH },
	[ABOUT_REACH] = { .needs_safepoints = true, .has_offenders = true, W_REACH },
	[ABOUT_OTHER_SAFEPOINTS] = { .needs_safepoints = true, .has_offenders = true, W_SAFEPOINTS },
	[ABOUT_STALLS] = { .needs_only_pauses = true, true, W_STALLS },
	[ABOUT_RATE] = { .needs_clock = true },
};

#define COMPUTED 0
#define TOTAL(member) offsetof(struct run, totals.member)
#define SETTING(member) offsetof(struct run, settings.member)
#define X(id, name, unit, subject, offset, help) { name, unit, subject, help, offset },
#define MEMBER(statistic, suffix, unit, words, per_mille, id, path, subject, kind, what) \
	{ path suffix,           unit,      subject, words what,         0, \
	  STATISTIC_##statistic, per_mille, kind,    METRIC_##id##_COUNT },
#define GROUP(...) STATISTICS(MEMBER, __VA_ARGS__)
#define REASON(id, name, words) \
	{ "reasons." name ".total", UNIT_MS, ABOUT_REASONS, words }, \
	    { "reasons." name ".share", UNIT_PCT, ABOUT_REASONS, \
		  "its share of all the time stopped" },
const struct metric metrics[METRIC_COUNT] = { METRICS(X, GROUP) REASONS(REASON) };

int metric_of_pauses(enum kind kind, enum statistic statistic)
{
	int id = 0;
	while (metrics[id].subject != ABOUT_PAUSES || metrics[id].kind != kind ||
	       metrics[id].statistic != statistic) {
		id++;
	}
	return id;
}

/* The durations behind a group of metrics; NULL where the log does not show them. */
static const struct histogram *durations_of(const struct run *run, const struct metric *metric,
                                            const struct histogram *all_pauses)
{
	const struct totals *totals = &run->totals;
	if (metric->subject == ABOUT_SAFEPOINTS) {
		return run_has(run, TRAIT_SAFEPOINTS) ? &totals->histograms[D_SAFEPOINTS] : NULL;
	}
	if (metric->subject == ABOUT_STALLS) {
		return run_has(run, TRAIT_STALLS) ? &totals->histograms[D_STALLS] : NULL;
	}
	if (!run_shows_pauses(run)) {
		return NULL;
	}
	return metric->kind ? totals_pauses(totals, metric->kind) : all_pauses;
}

/* Without a ranking, only the count and the total. */
static double statistic_of(const struct histogram *histogram, const struct ranking *ranking,
                           const struct metric *metric)
{
	if (metric->statistic == STATISTIC_COUNT || metric->statistic == STATISTIC_TOTAL) {
		return (double)(metric->statistic == STATISTIC_COUNT ? histogram->count
		                                                     : histogram->total_ns);
	}
	if (!histogram->count || !ranking) {
		return NAN;
	}
	switch (metric->statistic) {
	case STATISTIC_MIN:
		return (double)histogram->min_ns;
	case STATISTIC_MEAN:
		return round((double)histogram->total_ns / (double)histogram->count);
	case STATISTIC_MAX:
		return (double)histogram->max_ns;
	default:
		return real_of(ranking_at(ranking, nearest_rank(histogram->count, metric->per_mille)));
	}
}

static void compute_from_table(const struct run *run, const struct histogram *all_pauses,
                               bool with_spread, double *figure)
{
	struct ranking ranking = { 0 };
	for (size_t id = 0; id < METRIC_COUNT; id++) {
		const struct metric *metric = &metrics[id];
		const struct histogram *durations =
		    metric->statistic ? durations_of(run, metric, all_pauses) : NULL;
		figure[id] = NAN;
		if (metric->offset) {
			figure[id] = real_of(member_value(run, &(struct member){ .offset = metric->offset }));
		} else if (durations) {
			if (with_spread && durations->count && ranking.histogram != durations) {
				free(ranking.buckets);
				ranking = histogram_rank(durations);
			}
			figure[id] = statistic_of(durations, with_spread ? &ranking : NULL, metric);
		}
	}
	free(ranking.buckets);
	figure[METRIC_REGION_SIZE] = real_of(settings_region_size(&run->settings));
}

/* A log of one stop shows no running time; one with more stops than time has a false clock. */
static bool shows_running_time(const struct run *run, double span, double stopped, int64_t stops)
{
	return span > stopped + MILLISECOND ||
	       (span > 0 && stopped < span * 1.1 && (stops > 1 || run_has(run, TRAIT_CLIPPED)));
}

static void compute_throughput(const struct run *run, const int64_t *most, double *figure)
{
	static const enum metric_id worst[STOP_WINDOWS] = { METRIC_WORST_1S, METRIC_WORST_10S,
		                                                METRIC_WORST_60S };
	const struct totals *totals = &run->totals;
	double span = real_of(value_minus(totals->span, value_or(totals->unmeasured_span, 0)));
	double paused =
	    (double)totals_pause_time(totals) - (double)value_or(totals->unmeasured_pauses, 0);
	if (!shows_running_time(run, span, paused, totals_pause_count(totals))) {
		return;
	}
	figure[METRIC_PAUSED] = 100 * fmin(1, paused / span);
	figure[METRIC_THROUGHPUT] = 100 - figure[METRIC_PAUSED];
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		double window = (double)stop_window_ns[i];
		figure[worst[i]] =
		    span >= window ? 100 * (1 - real_of(paused > 0 ? most[i] : 0) / window) : NAN;
	}
}

/* Safepoints hold the pauses, so each figure is the greater of the two that they give. */
static void compute_stops(const struct run *run, const int64_t *paused, double *figure)
{
	static const enum metric_id worst[STOP_WINDOWS] = { METRIC_STOPPED_1S, METRIC_STOPPED_10S,
		                                                METRIC_STOPPED_60S };
	const struct totals *totals = &run->totals;
	const struct histogram *safepoints = &totals->histograms[D_SAFEPOINTS];
	if (!known(totals->span) || (!run_shows_pauses(run) && !safepoints->count)) {
		return;
	}
	int64_t chain =
	    value_max(totals->pause_windows.longest_chain, totals->safepoint_windows.longest_chain);
	figure[METRIC_LONGEST_STOP] =
	    real_of(value_max(chain, safepoints->count ? safepoints->max_ns : UNKNOWN));
	bool is_sum = totals->summed.count > 0;
	double span = (double)(is_sum ? totals->summed.stopped_span : totals->span);
	double stopped = (double)(is_sum ? totals->summed.stopped : totals_stopped_time(totals));
	if (!shows_running_time(run, span, stopped,
	                        value_max(totals_pause_count(totals), safepoints->count))) {
		return;
	}
	figure[METRIC_STOPPED] = 100 * fmin(1, stopped / span);
	/* JDK 7 does not stamp safepoints, and older reports lack their windows. */
	if (value_or(totals->timed_safepoints, 0) < safepoints->total_ns - safepoints->total_ns / 100) {
		return;
	}
	int64_t held[STOP_WINDOWS];
	stop_windows_measure(&totals->safepoint_windows, held);
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		double window = (double)stop_window_ns[i];
		double most = stopped > 0 ? real_of(value_max(paused[i], held[i])) : 0;
		figure[worst[i]] = span >= window ? 100 * most / window : NAN;
	}
}

static void compute_live_set(const struct run *run, struct figures *figures)
{
	figures->value[METRIC_LIVE_TYPICAL] = real_of(live_set_typical(run));
	figures->live_quality = run->totals.live_quality;
	figures->live_is_startup_only = live_set_is_startup_only(run);
}

const char *figures_live_set_doubt(const struct figures *figures)
{
	if (figures->live_quality != QUALITY_UPPER_BOUND) {
		return figures->live_is_startup_only ? "start-up only" : NULL;
	}
	return figures->live_is_startup_only ? "upper bound, start-up only" : "upper bound";
}

static double per_second(int64_t bytes, int64_t ns)
{
	return ns > 0 ? round(real_of(bytes) * SECOND / (double)ns) : NAN;
}

void figures_compute_totals(const struct run *run, struct figures *figures)
{
	const struct histogram all = { .count = totals_pause_count(&run->totals),
		                           .total_ns = totals_pause_time(&run->totals) };
	compute_from_table(run, &all, false, figures->value);
	compute_live_set(run, figures);
}

void figures_set_stopped_time(struct figures *figures, const struct run *run,
                              const struct stopped_time *stopped)
{
	figures->stopped = *stopped;
	EACH_REASON (reason) {
		double total = (double)stopped->by_reason[reason].total_ns;
		double *figure = &figures->value[metric_of_reason(reason)];
		bool is_known = stopped->is_known && (total > 0 || run_shows_reason(run, reason));
		figure[0] = is_known ? total : NAN;
		figure[1] = is_known ? 100 * total / fmax(1, (double)stopped->total_ns) : NAN;
	}
}

void figures_compute(const struct run *run, struct figures *figures)
{
	const struct totals *totals = &run->totals;
	*figures = (struct figures){
		.period = period_of(run),
		.collector = run_collector(run),
		.version = run->settings.version,
		.allocation_quality = (enum quality)value_max(totals->allocation_quality, 0),
		.promotion_quality = (enum quality)value_max(totals->promotion_quality, 0),
		.missing_ids = totals->missing_ids,
		.gaps = value_or(totals->gaps, 0),
		.is_complete = run_is_complete(run),
	};
	/* Dates with a zone and dates without one cannot be put in order. */
	if (run_has(run, TRAIT_SOME_LACK_ZONE) && known(figures->period.zone)) {
		figures->period.begin_time = figures->period.end_time = UNKNOWN;
	}
	double *figure = figures->value;
	const struct histogram *young = totals_pauses(totals, KIND_YOUNG);
	bool are_all_young = young->count == totals_pause_count(totals);
	struct histogram all = are_all_young ? (struct histogram){ 0 } : totals_all_pauses(totals);
	compute_from_table(run, are_all_young ? young : &all, true, figure);
	histogram_free(&all);
	int64_t most_paused[STOP_WINDOWS];
	stop_windows_measure(&totals->pause_windows, most_paused);
	if (run_shows_pauses(run)) {
		compute_throughput(run, most_paused, figure);
	}
	compute_stops(run, most_paused, figure);
	struct stopped_time stopped = stopped_time_of(run);
	figures_set_stopped_time(figures, run, &stopped);
	/* A report that was saved without reasons keeps the figure that it had. */
	if (stopped.is_known) {
		figure[METRIC_BEYOND_TOTAL] += (double)value_or(totals->reach_total, 0);
	}
	compute_live_set(run, figures);
	figure[METRIC_ALLOCATION_RATE] = per_second(totals->timed_allocated, totals->allocation_span);
	figure[METRIC_PROMOTION_RATE] = per_second(
	    totals->promoted, value_minus(totals->span, value_or(totals->span_without_promotion, 0)));
}

struct period period_of(const struct run *run)
{
	const struct totals *totals = &run->totals;
	return (struct period){ .begin = totals->begin,
		                    .end = totals->end,
		                    .span = totals->span,
		                    .begin_time = totals->begin_time,
		                    .end_time = totals->end_time,
		                    .zone = run->continuity.first_zone,
		                    .is_uptime = run_has(run, TRAIT_UPTIME),
		                    .has_wrapper_dates = run_has(run, TRAIT_WRAPPER_TIME),
		                    .dating = &totals->dating };
}

struct clock_setting period_setting(const struct period *period, int64_t at)
{
	struct clock_setting setting = { period->begin, value_minus(period->begin_time, period->begin),
		                             period->zone };
	for (size_t i = 0; i < period->dating->count && period->dating->settings[i].at <= at; i++) {
		const struct clock_setting *next = &period->dating->settings[i];
		/* The log's first line dates its start more closely than a rounded pause does. */
		if (i || next->zone != setting.zone || !value_near(next->origin, setting.origin, SECOND)) {
			setting = *next;
		}
	}
	return setting;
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

static const char *metric_nearest(const char *name)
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

int metric_choose(struct span name, struct failure *failure)
{
	char *text = text_copy(name);
	int id = metric_find(text);
	if (id < 0) {
		fail(failure, "there is no metric \"%s\"; did you mean %s? (--list-metrics shows them all)",
		     text, metric_nearest(text));
	}
	free(text);
	return id;
}

bool metric_adds_up(int id)
{
	static const bool sums[METRIC_COUNT] = {
		[METRIC_REACH_TOTAL] = true, [METRIC_BEYOND_TOTAL] = true, [METRIC_CYCLES] = true,
		[METRIC_ALLOCATED] = true,   [METRIC_PROMOTED] = true,     [METRIC_USER] = true,
		[METRIC_SYS] = true,         [METRIC_REAL] = true,
	};
	const struct metric *metric = &metrics[id];
	return sums[id] || metric->statistic == STATISTIC_COUNT ||
	       metric->statistic == STATISTIC_TOTAL ||
	       (metric->subject == ABOUT_REASONS && metric->unit == UNIT_MS);
}
