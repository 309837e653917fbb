#include "size/sizing.h"

#include <inttypes.h>
#include <stdio.h>

#include "size/costs.h"

enum { FEWEST_COLLECTIONS = 5, FEWEST_TURNOVERS = 8 };
/* How many times larger or smaller than the logged heap the model may go. */
enum { FARTHEST_ADVICE = 4, FARTHEST_PREDICTION = 16 };
/* A recommended heap has room for this, however little the log shows. */
#define LEAST_LIVE_SET (16.0 * MIB)
#define LONGEST_STARTUP_NS (10 * MINUTE)
/* The report calls a heap too large only on this much log, and for this much gain. */
#define SHORTEST_TO_SHRINK_NS MINUTE
#define LEAST_SAVING (256 * MIB)
/* From here HotSpot's references take 8 bytes rather than 4, and objects grow by about this. */
#define WIDE_REFERENCES_FROM (32.0 * KIB * MIB)
#define WIDE_REFERENCES_COST 1.4
/* How far runs of the same work in the same heap differ, and the model strays with each doubling.
 */
#define NOISE 1.35
#define DRIFT 1.08
/* Of the busiest stretch: stops that a larger heap might spare, and time in concurrent cycles. */
#define MOST_AVOIDABLE_PCT 25
#define MOST_DUTY_PCT 90
#define EASY_DUTY_PCT 60
/* No heap is ok in which the application is stopped for twice as long as it runs. */
#define MOST_STOPPED_PCT (200.0 / 3)
/* Nor is one under this many times a heap in which the collector fell behind. */
#define CLEAR_OF_FAILURE 1.25
/* More memory pays if it saves both this share of the time stopped, and this of that stretch. */
#define WORTHWHILE_SHARE 0.2
#define WORTHWHILE_PCT 1
/* A heap of this many live sets stands for one that is as large as anyone would give. */
#define LAVISH_LIVE_SETS 12

const struct obstacle_info obstacles[OBSTACLE_COUNT] = {
	[OBSTACLE_COLLECTOR] = { "collector", "There is no model of this collector.",
	                         "Serial, Parallel, CMS, G1, ZGC and Shenandoah can be sized." },
	[OBSTACLE_DETAILS] = { "details", "The log lacks times, pauses or heap sizes.",
	                       "Record with -Xlog:gc*, or on JDK 8 with -Xloggc and "
	                       "-XX:+PrintGCDetails." },
	[OBSTACLE_LOSSES] = { "losses", "Over a tenth of the collections are missing from the log.",
	                      "Give a log without holes, or a --since and --until that avoid them." },
	[OBSTACLE_LEAK] = { "leak",
	                    "The live set is still rising when the log ends, and no heap is enough for "
	                    "a leak.",
	                    "Fix the leak, or record until the live set has levelled off." },
	[OBSTACLE_RAN_OUT] = { "ran-out",
	                       "The heap ran out, so the log does not show how much the work needs. If "
	                       "it leaks, no heap is enough.",
	                       "Record the same work with twice the -Xmx." },
	[OBSTACLE_OVERHEAD] = { "overhead",
	                        "No -Xmx up to 16 times this one would cut the stops enough.",
	                        "Deal with the report's findings first, and record again." },
	[OBSTACLE_FEW_COLLECTIONS] = { "few-gcs", "The log has too few collections.",
	                               "Record under peak load until allocation has set off at least "
	                               "5, and better 50." },
	[OBSTACLE_STARTUP] = { "start-up",
	                       "The log shows start-up alone: much of what was allocated is still in "
	                       "the heap.",
	                       "Record at least 10 minutes under peak load." },
};

const char *const fit_names[FIT_COUNT] = {
	[FIT_OK] = "ok", [FIT_TIGHT] = "tight", [FIT_TOO_SMALL] = "too-small"
};

const char *const live_basis_names[LIVE_BASIS_COUNT] = {
	[LIVE_FROM_FULL] = "full-collections",
	[LIVE_FROM_CYCLES] = "concurrent-cycles",
	[LIVE_UPPER_BOUND] = "upper-bound",
};

static const struct family *family_of(const struct workload *work)
{
	/* The analyser loses the pointer when a workload is copied into a sizing.
	 * NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
	if (work->collector->is_concurrent) {
		return &concurrent_family;
	}
	return work->collector->has_regions ? &regions_family : &generations_family;
}

int64_t round_heap_above(int64_t bytes)
{
	int64_t step = SMALLEST_HEAP / 8;
	while (step <= bytes / 16) {
		step *= 2;
	}
	return value_max(SMALLEST_HEAP, value_floor(bytes, step) + step);
}

struct quantity_text flag_size(int64_t bytes)
{
	struct quantity_text value;
	int64_t mib = (bytes + MIB - 1) / MIB;
	bool in_gib = mib % KIB == 0;
	snprintf(value.text, sizeof value.text, "%" PRId64 "%c", in_gib ? mib / KIB : mib,
	         in_gib ? 'g' : 'm');
	return value;
}

/* A log from a heap with wide references may be full of arrays, so nothing is taken off. */
static double widening(const struct workload *work, double heap)
{
	bool widens = heap >= WIDE_REFERENCES_FROM && work->heap_max < WIDE_REFERENCES_FROM &&
	              !work->collector->has_wide_references;
	return widens ? WIDE_REFERENCES_COST : 1;
}

/* What the JVM would commit with this -Xmx. */
static double committed(const struct workload *work, double heap)
{
	if (!workload_heap_grew(work) || work->is_pinned || heap <= work->heap) {
		return heap;
	}
	/* A heap that grows on demand takes the part of any more that it took of what it had. */
	double part = log(work->heap / work->heap_initial) / log(work->heap_max / work->heap_initial);
	double grown = work->heap * pow(fmax(1, heap / work->heap_max), fmax(part, 0));
	return fmin(grown, family_of(work)->growth_limit(work));
}

static struct cost cost_at(const struct workload *work, double heap, double live)
{
	const struct family *family = family_of(work);
	struct cost cost = family->cost(
	    work, (struct trial){ committed(work, heap), live * widening(work, heap), live });
	cost.collections += work->constant.count;
	cost.pauses.count += work->constant.count;
	cost.pauses.ns += work->constant.ns;
	return cost;
}

static double stopped(struct cost cost)
{
	return cost.pauses.ns + cost.stalled_ns;
}

/* The application's own time stays the same, so more stops make a longer run. */
static double share_pct(const struct workload *work, double stopped_ns, double load)
{
	double as_logged =
	    load * (work->young.ns + work->old.ns + work->constant.ns + work->stalled_ns);
	double running = fmax(work->span - as_logged, 0.1 * work->span);
	return 100 * load * stopped_ns / (running + load * stopped_ns);
}

/* The figures assume that the work fits, so the live set is at most what leaves it room. */
static double fitting(const struct workload *work, double heap, double live, double least)
{
	const struct family *family = family_of(work);
	if (live <= least || family->ample_heap(work, live) <= heap) {
		return fmax(live, least);
	}
	while (live - least > least / 1000) {
		double middle = (least + live) / 2;
		*(family->ample_heap(work, middle) > heap ? &live : &least) = middle;
	}
	return least;
}

/* Where the log only bounds the live set, a smaller heap that did for the work would show it to be
 * less than it seemed. */
static double live_set_in(const struct workload *work, double heap)
{
	static const double most_overstated[LIVE_BASIS_COUNT] = {
		[LIVE_FROM_FULL] = 1, [LIVE_FROM_CYCLES] = 1.5, [LIVE_UPPER_BOUND] = 2.5
	};
	double likely = work->live_likely;
	return heap >= work->heap
	           ? likely
	           : fitting(work, heap, likely, likely / most_overstated[work->live_basis]);
}

/* The least and the most that the model gives over what the log leaves open. */
static void find_interval(const struct workload *work, double heap, struct prediction *prediction)
{
	double likely = live_set_in(work, heap);
	const double lives[] = { 0.9 * likely, fitting(work, heap, work->live_most, 1.05 * likely) };
	double low = prediction->stopped_ns;
	double high = low;
	for (size_t i = 0; i < COUNT_OF(lives); i++) {
		double ns = stopped(cost_at(work, heap, lives[i]));
		low = fmin(low, ns);
		high = fmax(high, ns);
	}
	double doublings = fabs(log2(committed(work, heap) / work->heap));
	double error = NOISE * pow(DRIFT, doublings);
	prediction->stopped_low_ns = low / error;
	prediction->stopped_high_ns = high * error;
}

/* True where the log shows the work running well in no more than this heap, and only the model's
 * margins, on a live set that may be mostly garbage, say otherwise. */
static bool is_proven(const struct workload *work, double heap)
{
	return heap >= work->heap_max && widening(work, heap) == 1 && !work->fell_behind &&
	       work->live_basis != LIVE_FROM_FULL;
}

static enum fit fit_of(const struct workload *work, double heap,
                       const struct prediction *prediction)
{
	const struct family *family = family_of(work);
	double live = work->live_most * widening(work, heap);
	bool has_run = heap >= work->heap_max && widening(work, heap) == 1;
	if (heap < family->least_heap(work, live) && !has_run) {
		return FIT_TOO_SMALL;
	}
	double at_best = stopped(cost_at(work, 4 * heap, work->live_likely));
	double avoidable_pct =
	    prediction->busiest_high_pct - share_pct(work, at_best, work->busiest.load);
	bool lacks_room = heap < family->ample_heap(work, live) && !is_proven(work, heap);
	bool fell_behind = work->fell_behind && heap < CLEAR_OF_FAILURE * work->heap_max;
	bool thrashes = avoidable_pct > MOST_AVOIDABLE_PCT ||
	                prediction->stopped_pct > MOST_STOPPED_PCT ||
	                prediction->duty_pct > MOST_DUTY_PCT;
	return lacks_room || fell_behind || thrashes ? FIT_TIGHT : FIT_OK;
}

struct prediction sizing_predict(const struct sizing *sizing, int64_t heap)
{
	const struct workload *work = &sizing->work;
	double bytes = (double)heap;
	double likely = live_set_in(work, bytes);
	if (heap < sizing->heap &&
	    bytes < family_of(work)->least_heap(work, likely * widening(work, bytes))) {
		return (struct prediction){ heap, FIT_TOO_SMALL, NAN, NAN, NAN, NAN, NAN,
			                        NAN,  NAN,           NAN, NAN, NAN, NAN };
	}
	struct cost cost = cost_at(work, bytes, likely);
	struct prediction prediction = {
		.heap = heap,
		.collections = fmax(1, round(cost.collections)),
		.pause_count = fmax(1, round(cost.pauses.count)),
		.paused_ns = cost.pauses.ns,
		.stalled_ns = cost.stalled_ns,
		.stopped_ns = stopped(cost),
		.stopped_pct = share_pct(work, stopped(cost), 1),
		.busiest_pct = share_pct(work, stopped(cost), work->busiest.load),
		.duty_pct = work->collector->is_concurrent ? 100 * fmin(1, cost.duty) : NAN,
	};
	find_interval(work, bytes, &prediction);
	prediction.busiest_high_pct = share_pct(work, prediction.stopped_high_ns, work->busiest.load);
	prediction.fit = fit_of(work, bytes, &prediction);
	return prediction;
}

static bool gains_much(const struct prediction *from, const struct prediction *to)
{
	return (to->stopped_ns < (1 - WORTHWHILE_SHARE) * from->stopped_ns &&
	        from->busiest_pct - to->busiest_pct > WORTHWHILE_PCT) ||
	       (from->duty_pct > EASY_DUTY_PCT && to->duty_pct < from->duty_pct);
}

/* The stops may shrink a little with every doubling and have no bend, so a heap is held against a
 * lavish one. That depends on the work alone, so logs from different heaps get much the same
 * advice.
 */
static bool falls_short(const struct sizing *sizing, const struct prediction *here)
{
	double live = fmax(sizing->work.live_likely, LEAST_LIVE_SET);
	double lavish = fmax(LAVISH_LIVE_SETS * live, 2 * (double)here->heap);
	struct prediction there = sizing_predict(sizing, llround(lavish));
	return gains_much(here, &there);
}

static bool more_would_pay(const struct sizing *sizing, const struct prediction *here)
{
	const struct workload *work = &sizing->work;
	double heap = (double)here->heap;
	double live = fmax(work->live_most * widening(work, heap), LEAST_LIVE_SET);
	if (heap < family_of(work)->roomy_heap(work, live) &&
	    !(work->live_basis == LIVE_UPPER_BOUND && is_proven(work, heap))) {
		return true;
	}
	if (heap < work->heap / FARTHEST_PREDICTION) {
		return true;
	}
	return here->heap < FARTHEST_ADVICE * value_max(sizing->heap, sizing->least_ok) &&
	       falls_short(sizing, here);
}

int64_t sizing_next_heap(const struct sizing *sizing, int64_t heap)
{
	int64_t next = round_heap_above(heap);
	return heap < sizing->heap && sizing->heap < next ? sizing->heap : next;
}

static int64_t farthest(const struct sizing *sizing)
{
	const struct workload *work = &sizing->work;
	double heap = fmax(work->heap_max, family_of(work)->ample_heap(work, work->live_most));
	return llround(fmin(FARTHEST_PREDICTION * fmax(heap, SMALLEST_HEAP), LARGEST_HEAP));
}

static void recommend(struct sizing *sizing)
{
	for (int64_t heap = sizing_next_heap(sizing, sizing->live); heap <= farthest(sizing);
	     heap = sizing_next_heap(sizing, heap)) {
		struct prediction here = sizing_predict(sizing, heap);
		if (here.fit == FIT_OK) {
			sizing->least_ok = value_or(sizing->least_ok, heap);
			if (!more_would_pay(sizing, &here)) {
				sizing->recommended = heap;
				sizing->farthest = farthest(sizing);
				sizing->would_gain = falls_short(sizing, &here);
				return;
			}
		}
	}
}

struct prediction sizing_pinned(const struct sizing *sizing)
{
	const struct prediction none = { .heap = UNKNOWN };
	if (sizing->obstacle || !workload_heap_grew(&sizing->work)) {
		return none;
	}
	struct sizing pinned = *sizing;
	pinned.work.is_pinned = true;
	recommend(&pinned);
	struct prediction growing = sizing_predict(sizing, sizing->recommended);
	struct prediction best = sizing_predict(&pinned, pinned.recommended);
	return gains_much(&growing, &best) ? best : none;
}

static enum obstacle obstacle_in_log(const struct run *run, const struct figures *figures)
{
	const struct totals *totals = &run->totals;
	if (!figures->collector->can_be_sized) {
		return OBSTACLE_COLLECTOR;
	}
	if (!run_has_collected(run) ||
	    (run_shows_pauses(run) && totals_pause_count(totals) < FEWEST_COLLECTIONS)) {
		return OBSTACLE_FEW_COLLECTIONS;
	}
	if (isnan(figures->value[METRIC_PAUSED]) || totals->allocated <= 0 ||
	    totals->heap_most_after < 0 || totals->heap_peak > LARGEST_HEAP) {
		return OBSTACLE_DETAILS;
	}
	/* A gap is left out of the span too, so what remains is in proportion. */
	int64_t missing = value_max(totals->missing_ids, totals->lost);
	return totals->gap_time <= 0 && missing > totals_pause_count(totals) / 10 ? OBSTACLE_LOSSES
	                                                                          : OBSTACLE_NONE;
}

static enum obstacle obstacle_in_work(const struct run *run, const struct workload *work)
{
	bool is_concurrent = run_collector(run)->is_concurrent;
	if ((is_concurrent ? work->old_collections : work->young.count) < FEWEST_COLLECTIONS) {
		/* With the old generation full, every collection is an old one. */
		return work->old_collections >= FEWEST_COLLECTIONS ? OBSTACLE_RAN_OUT
		                                                   : OBSTACLE_FEW_COLLECTIONS;
	}
	if (is_concurrent && isnan(work->cycle_ns)) {
		return OBSTACLE_DETAILS;
	}
	bool is_young = run_has(run, TRAIT_JVM_START) &&
	                value_minus(run->totals.end, run->continuity.begin) < LONGEST_STARTUP_NS;
	return is_young && work->allocated < FEWEST_TURNOVERS * work->live_most ? OBSTACLE_STARTUP
	                                                                        : OBSTACLE_NONE;
}

static enum misfit misfit_of(const struct run *run, const struct sizing *sizing)
{
	const struct totals *totals = &run->totals;
	bool is_short = totals->span < SHORTEST_TO_SHRINK_NS;
	/* Memory that was never committed costs nothing. */
	int64_t taken = value_min(totals->heap_capacity, sizing->heap);
	if (sizing->obstacle) {
		bool is_early =
		    sizing->obstacle == OBSTACLE_FEW_COLLECTIONS || sizing->obstacle == OBSTACLE_STARTUP;
		bool is_unused = known(totals->heap_capacity) && totals->heap_peak > 0 &&
		                 totals->heap_peak <= taken / 4 &&
		                 taken - totals->heap_peak >= LEAST_SAVING;
		return is_early && is_unused && !is_short ? MISFIT_UNUSED : MISFIT_NONE;
	}
	if (sizing->recommended <= taken / 2 && taken - sizing->recommended >= LEAST_SAVING) {
		return is_short ? MISFIT_NONE : MISFIT_TOO_LARGE;
	}
	/* A log that does not state -Xmx may be far from it. */
	bool is_sure = sizing->work.live_basis != LIVE_UPPER_BOUND &&
	               (sizing->work.is_max_stated || !workload_heap_grew(&sizing->work));
	return is_sure && sizing->heap < sizing->least_ok && sizing->recommended >= sizing->heap / 2 * 3
	           ? MISFIT_TOO_SMALL
	           : MISFIT_NONE;
}

struct sizing sizing_of(const struct run *run, const struct figures *figures, enum obstacle found)
{
	const struct sizing unknown = { .heap = workload_heap_max(run),
		                            .live = UNKNOWN,
		                            .least_ok = UNKNOWN,
		                            .recommended = UNKNOWN,
		                            .farthest = UNKNOWN };
	struct sizing sizing = unknown;
	sizing.obstacle = found ? found : obstacle_in_log(run, figures);
	if (!sizing.obstacle) {
		sizing.work = workload_of(run);
		sizing.obstacle = obstacle_in_work(run, &sizing.work);
	}
	if (!sizing.obstacle) {
		sizing.live = (int64_t)sizing.work.live_most;
		recommend(&sizing);
		if (!known(sizing.recommended)) {
			sizing = unknown;
			sizing.obstacle = OBSTACLE_OVERHEAD;
		}
	}
	sizing.misfit = misfit_of(run, &sizing);
	return sizing;
}
