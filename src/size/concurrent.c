/* ZGC and Shenandoah: the application allocates through each cycle, and stalls if the room runs out
 * before the cycle ends. */
#include "size/costs.h"

/* ZGC starts a cycle on a forecast, and in a roomy heap never shows how late that can be. */
#define LATE_START_NS (40.0 * MILLISECOND)

/* Stalls and pacing make the logged rates lower than the application would have them. */
static double unstalled(const struct workload *work, double rate)
{
	return rate / clamp(1 - (work->stalled_ns + work->paced_ns) / work->span, 0.5, 1);
}

/* What it allocates during one cycle, at worst. */
static double burst(const struct workload *work)
{
	double late_ns = work->collector->has_stalls ? LATE_START_NS : 0;
	return unstalled(work, work->burst_rate) * (late_ns + work->cycle_ns);
}

static double least_heap(const struct workload *work, double live)
{
	(void)work;
	return 1.2 * live;
}

/* What one cycle allocates is freed only by the next, so the heap holds two cycles' worth. */
static double ample_heap(const struct workload *work, double live)
{
	return 1.4 * live + 2 * burst(work);
}

static double roomy_heap(const struct workload *work, double live)
{
	(void)work;
	return 2 * live;
}

static double no_limit(const struct workload *work)
{
	(void)work;
	return INFINITY;
}

static double room(struct trial trial)
{
	return fmax(trial.heap - 1.3 * trial.live, 0.1 * trial.heap);
}

static double cycle_count(const struct workload *work, struct trial trial)
{
	double seen = work->old_collections;
	double room_as_logged = room(trial_as_logged(work, trial));
	if (work->allocated / seen < 0.15 * room_as_logged) {
		/* A timer started those cycles, not lack of room. */
		return fmax(seen, work->allocated / (0.5 * room(trial)));
	}
	return seen * room_as_logged / room(trial);
}

static double shortfall(const struct workload *work, struct trial trial)
{
	return fmax(0, 1 - room(trial) / (2 * burst(work)));
}

static struct cost cost(const struct workload *work, struct trial trial)
{
	double seen = work->old_collections;
	double cycles = cycle_count(work, trial);
	double as_logged = shortfall(work, trial_as_logged(work, trial));
	double growth = shortfall(work, trial) - as_logged;
	/* Stalls that the formula does not explain thin out as the room grows. */
	double stalled = work->stalled_ns * pow(cycles / seen, 2) +
	                 fmax(0, growth) * work->allocated / work->burst_rate;
	return (struct cost){
		.collections = cycles,
		.pauses = { work->old.count * cycles / seen, work->old.ns * cycles / seen },
		.stalled_ns = stalled,
		.duty =
		    unstalled(work, work->busiest.rate) * work->cycle_work_ns * cycles / work->allocated,
	};
}

const struct family concurrent_family = { least_heap, ample_heap, roomy_heap, no_limit, cost };
