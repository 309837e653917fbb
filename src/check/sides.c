#include "check/sides.h"

#include "base/memory.h"

/* From this slowness on, the machine is said to have been slower. */
#define SLOWER_MACHINE 1.2
/* The least rise in work that counts, and the same on a slower machine, where collectors adapt. */
#define MORE_WORK 1.1
#define MORE_WORK_WHEN_SLOWER 1.25
#define MORE_KEPT 1.06
#define MORE_KEPT_BETWEEN_CYCLES 1.25
/* How much more than the rest of the pauses a phase has to grow, to stand out. */
#define SWOLLEN 1.5
/* The chance of luck below which a rise in work is clear. */
#define WORK_SIGNIFICANCE 0.02
/* Logs round sizes to a megabyte, and a run may end just before a collection or just after it. */
#define LEAST_BYTES (1.9 * MIB)
/* What overflows the survivor spaces now and then is luck too. */
#define LEAST_PROMOTED_SHARE 0.003
#define LEAST_COLLECTIONS 2
/* More threads or references count if, at the most that each may cost, they would lengthen a pause
 * by this share. The JVM itself starts and ends a few threads as it goes. */
#define LEAST_SHARE_OF_PAUSE 0.05
#define MOST_NS_A_THREAD (50.0 * MICROSECOND)
#define MOST_NS_A_REFERENCE (1.0 * MICROSECOND)
#define LEAST_THREADS 10
#define LEAST_REFERENCES 100

double measure_metric(const struct sides *sides, const struct analysed_run *run, int what)
{
	(void)sides;
	return run->figures.value[what];
}

double measure_per_length(const struct sides *sides, const struct analysed_run *run, int what)
{
	return run->figures.value[what] / sides_length(sides, &run->figures);
}

struct sample sides_sample(const struct sides *sides, int side, run_measure *measure, int what)
{
	const struct summary *summary = sides->of[side];
	struct sample sample = { memory_zeroed(summary->count, sizeof(double)), 0 };
	for (size_t i = 0; i < summary->count; i++) {
		sample.values[sample.count] = measure(sides, &summary->runs[i], what);
		sample.count += isfinite(sample.values[sample.count]) != 0;
	}
	return sample;
}

double sides_median(const struct sides *sides, int side, run_measure *measure, int what)
{
	struct sample sample = sides_sample(sides, side, measure, what);
	double median = sample_median(sample);
	free(sample.values);
	return median;
}

double sides_ratio(const struct sides *sides, run_measure *measure, int what)
{
	double first = sides_median(sides, 0, measure, what);
	return first > 0 ? sides_median(sides, 1, measure, what) / first : NAN;
}

static double running_time(const struct figures *figures)
{
	return figures->value[METRIC_DURATION] * figures->value[METRIC_THROUGHPUT] / 100;
}

/* A slow machine stretches the time, and wasteful code the bytes. Only a longer test does both. */
double sides_length(const struct sides *sides, const struct figures *figures)
{
	double time = running_time(figures) / sides->running_ns;
	double bytes = figures->value[METRIC_ALLOCATED] / sides->allocated;
	if (!(time > 0 && isfinite(time))) {
		return 1;
	}
	if (sides->is_timed || !(bytes > 0 && isfinite(bytes))) {
		return time;
	}
	return fmax(fmin(time, bytes), fmin(fmax(time, bytes), 1));
}

enum reading {
	RUNNING,
	LENGTH,
	SLOWNESS,
	SURVIVED,
	SURVIVED_EACH,
	PROMOTED_EACH,
	REFERENCES,
	REFERENCES_EACH,
	THREADS,
	STOPPING_EACH,
	CPU_EACH,
	CPU_VARIANCE
};

static double measure_reading(const struct sides *sides, const struct analysed_run *run, int what)
{
	const double *figure = run->figures.value;
	const struct totals *totals = &run->run->totals;
	double length = sides_length(sides, &run->figures);
	double survived = real_of(totals->survived);
	double cpu = figure[METRIC_USER] + figure[METRIC_SYS];
	double pauses = figure[METRIC_PAUSES_COUNT];
	const double readings[] = {
		[RUNNING] = running_time(&run->figures),
		[LENGTH] = length,
		[SLOWNESS] = figure[METRIC_THROUGHPUT] / figure[METRIC_ALLOCATION_RATE],
		[SURVIVED] = survived / length,
		[SURVIVED_EACH] = survived / figure[METRIC_YOUNG_COUNT],
		[PROMOTED_EACH] = figure[METRIC_PROMOTED] / figure[METRIC_YOUNG_COUNT],
		/* One more, so that a rise from none has a ratio. */
		[REFERENCES] = real_of(totals->references) / length + 1,
		[REFERENCES_EACH] = real_of(totals->references) / pauses + 1,
		[THREADS] = real_of(totals->threads_stopped) / real_of(totals->thread_counts),
		[STOPPING_EACH] = (real_of(totals->beyond_pauses) -
		                   (double)totals->account.rows[REASON_VM_OPERATION].total) /
		                  pauses,
		[CPU_EACH] = cpu / pauses,
		/* Of CPU_EACH, from counting in ticks. A pause shorter than a tick gets one or none. */
		[CPU_VARIANCE] =
		    TICK_NS * fmin(fmax(cpu, figure[METRIC_PAUSES_TOTAL]) / pauses, TICK_NS / 3.0) / pauses,
	};
	return readings[what];
}

/* The ratio, if the rise is over `least` and the runs agree on it; else 1. */
static double clear_rise(const struct sides *sides, run_measure *measure, int what, double least)
{
	struct sample first = sides_sample(sides, 0, measure, what);
	struct sample second = sides_sample(sides, 1, measure, what);
	double before = sample_median(first);
	double after = sample_median(second);
	bool is_clear =
	    before > 0 && after - before > least && rank_test_reaches(first, second, WORK_SIGNIFICANCE);
	free(first.values);
	free(second.values);
	return is_clear ? after / before : 1;
}

/* It sums up every collection's leavings, so it is the steadiest of all; but how full the heap gets
 * before a concurrent cycle clears it is partly luck. */
static double rise_in_kept(const struct sides *sides)
{
	/* The old generation fills with time, so a longer run has more in it anyway. */
	double rise = fmin(clear_rise(sides, measure_metric, METRIC_HEAP_AFTER_GC, LEAST_BYTES),
	                   sides_ratio(sides, measure_per_length, METRIC_HEAP_AFTER_GC));
	bool has_cycles =
	    sides->of[0]->total.run->totals.cycles > 0 || sides->of[1]->total.run->totals.cycles > 0;
	return rise >= (has_cycles ? MORE_KEPT_BETWEEN_CYCLES : MORE_KEPT) ? rise : 1;
}

/* What lengthens a pause without adding bytes. */
static void weigh_roots(struct sides *sides)
{
	double *work = sides->work;
	double least_ns =
	    LEAST_SHARE_OF_PAUSE * sides_median(sides, 0, measure_metric, METRIC_PAUSES_MEAN);
	/* As with survivors, a larger young generation has more each time. */
	if (clear_rise(sides, measure_reading, REFERENCES, 0) >= MORE_WORK) {
		work[WORK_REFERENCES] = clear_rise(sides, measure_reading, REFERENCES_EACH,
		                                   fmax(LEAST_REFERENCES, least_ns / MOST_NS_A_REFERENCE));
	}
	work[WORK_THREADS] = clear_rise(sides, measure_reading, THREADS,
	                                fmax(LEAST_THREADS, least_ns / MOST_NS_A_THREAD));
	if (isnan(sides->threads[0] + sides->threads[1]) && !sides_machine_was_slower(sides)) {
		double stopping = clear_rise(sides, measure_reading, STOPPING_EACH, 0);
		double pauses = fmax(1, sides_ratio(sides, measure_metric, METRIC_PAUSES_MEAN));
		work[WORK_STOPPING] = stopping > SWOLLEN * pauses ? stopping : 1;
	}
}

static void weigh_work(struct sides *sides)
{
	double *work = sides->work;
	bool is_slower = sides_machine_was_slower(sides);
	/* A larger young generation has more survivors each time, but not more in all. */
	if (clear_rise(sides, measure_reading, SURVIVED, LEAST_BYTES) >= MORE_WORK) {
		work[WORK_SURVIVED] = clear_rise(sides, measure_reading, SURVIVED_EACH, 0);
	}
	double least_promoted = fmax(LEAST_BYTES, sides->allocated * LEAST_PROMOTED_SHARE);
	if (clear_rise(sides, measure_per_length, METRIC_PROMOTED, least_promoted) >= MORE_WORK) {
		work[WORK_PROMOTED] = clear_rise(sides, measure_reading, PROMOTED_EACH, 0);
	}
	work[WORK_ALLOCATED] = clear_rise(sides, measure_per_length, METRIC_ALLOCATED, LEAST_BYTES);
	/* A collector that is short of CPU time starts sooner, and leaves more garbage behind. */
	if (!is_slower) {
		work[WORK_COLLECTIONS] =
		    clear_rise(sides, measure_per_length, METRIC_PAUSES_COUNT, LEAST_COLLECTIONS);
	}
	weigh_roots(sides);
	for (size_t i = 0; i < WORK_COUNT; i++) {
		work[i] = work[i] >= (is_slower ? MORE_WORK_WHEN_SLOWER : MORE_WORK) ? work[i] : 1;
	}
	if (!is_slower && !sides->of[1]->total.figures.collector->is_concurrent) {
		work[WORK_KEPT] = rise_in_kept(sides);
	}
}

/* More work keeps at least one processor busy for as long as it adds to a pause. */
static void weigh_cpu(struct sides *sides)
{
	double gained = 0;
	double used = 0;
	double variance = 0;
	for (int side = 0; side < 2; side++) {
		double sign = side ? 1 : -1;
		gained += sign * sides_median(sides, side, measure_metric, METRIC_PAUSES_MEAN);
		used += sign * sides_median(sides, side, measure_reading, CPU_EACH);
		variance += sides_median(sides, side, measure_reading, CPU_VARIANCE) /
		            sqrt((double)sides->of[side]->count);
	}
	double error = sqrt(variance);
	sides->cpu_per_pause = sides_ratio(sides, measure_reading, CPU_EACH);
	/* Fewer GC threads also take longer over the same CPU time, but never leave every core idle. */
	const struct settings *first = &sides->of[0]->total.run->settings;
	const struct settings *second = &sides->of[1]->total.run->settings;
	bool may_have_waited = (first->collector == second->collector &&
	                        first->parallel_workers == second->parallel_workers) ||
	                       sides_median(sides, 1, measure_reading, CPU_EACH) + error <
	                           sides_median(sides, 1, measure_metric, METRIC_PAUSES_MEAN);
	if (may_have_waited && gained > error && used + error < gained / 2) {
		sides->cpu_says = CPU_SAYS_WAITING;
	} else if (gained > 0 && used > 2 * error && used > gained / 2 &&
	           sides->cpu_per_pause > MORE_WORK * sides->slowness) {
		sides->cpu_says = CPU_SAYS_WORKING;
	}
}

/* A slow machine stretches all of a pause alike, but for the time that workers wait for each other.
 */
static enum reason find_swollen_phase(const struct sides *sides)
{
	static const enum reason phases[] = { REASON_ROOTS, REASON_REMEMBERED_SET, REASON_REFERENCES,
		                                  REASON_CLASS_UNLOADING };
	double all_before = sides_median(sides, 0, measure_per_length, METRIC_PAUSES_TOTAL);
	double all_gained =
	    sides_median(sides, 1, measure_per_length, METRIC_PAUSES_TOTAL) - all_before;
	for (size_t i = 0; i < COUNT_OF(phases) && all_gained > 0; i++) {
		int metric = metric_of_reason(phases[i]);
		double before = sides_median(sides, 0, measure_per_length, metric);
		double ratio = clear_rise(sides, measure_per_length, metric, 0);
		double gained = before * (ratio - 1);
		double rest = 1 + (all_gained - gained) / (all_before - before);
		if (gained > all_gained / 2 && ratio > SWOLLEN * fmax(1, rest)) {
			return phases[i];
		}
	}
	return REASON_NONE;
}

struct sides sides_contrast(const struct summary *first, const struct summary *second,
                            bool is_timed)
{
	struct sides sides = { .of = { first, second }, .is_timed = is_timed };
	sides.running_ns = sides_median(&sides, 0, measure_reading, RUNNING);
	sides.allocated = sides_median(&sides, 0, measure_metric, METRIC_ALLOCATED);
	sides.length = sides_median(&sides, 1, measure_reading, LENGTH);
	for (int side = 0; side < 2; side++) {
		sides.pauses[side] = sides_median(&sides, side, measure_per_length, METRIC_PAUSES_COUNT);
		sides.threads[side] = sides_median(&sides, side, measure_reading, THREADS);
		sides.references[side] = sides_median(&sides, side, measure_reading, REFERENCES_EACH) - 1;
	}
	sides.slowness = sides_ratio(&sides, measure_reading, SLOWNESS);
	weigh_cpu(&sides);
	weigh_work(&sides);
	sides.swollen_phase =
	    sides.cpu_says == CPU_SAYS_WAITING ? REASON_NONE : find_swollen_phase(&sides);
	return sides;
}

bool sides_machine_was_slower(const struct sides *sides)
{
	return sides->slowness >= SLOWER_MACHINE || sides->cpu_says == CPU_SAYS_WAITING;
}

enum work sides_most_work(const struct sides *sides, bool with_frequency)
{
	/* Of two that rose alike, the earlier is the nearer cause. */
	static const enum work nearest_first[] = { WORK_REFERENCES,  WORK_SURVIVED, WORK_THREADS,
		                                       WORK_ALLOCATED,   WORK_PROMOTED, WORK_KEPT,
		                                       WORK_COLLECTIONS, WORK_STOPPING };
	enum work most = WORK_COUNT;
	for (size_t i = 0; i < COUNT_OF(nearest_first); i++) {
		enum work work = nearest_first[i];
		bool is_frequency = work == WORK_ALLOCATED || work == WORK_COLLECTIONS;
		if (sides->work[work] > 1 && (with_frequency || !is_frequency) &&
		    (most == WORK_COUNT || (sides->work[most] < MORE_WORK_WHEN_SLOWER &&
		                            sides->work[work] > sides->work[most] * MORE_WORK))) {
			most = work;
		}
	}
	return most;
}
