/* G1: eden takes what the old regions leave, and marking cycles find the old garbage. */
#include "size/costs.h"

/* G1's defaults, as shares of the heap. */
#define RESERVE 0.1
#define LEAST_YOUNG 0.05
#define MARKING_THRESHOLD 0.45
/* Survivors, and old garbage that awaits a cycle, keep eden below its limit of 60%. */
#define USUAL_EDEN 0.48
#define EDEN_SHARE_OF_FREE 0.7
/* Eden, the survivors and the part-filled regions are at least a mebibyte each. */
#define LEAST_SPARE (8.0 * MIB)
/* It grows after a few pauses that exceed 8% of the time (GCTimeRatio), so their mean ends lower.
 */
#define CONTENT_SHARE 0.06

static double least_heap(const struct workload *work, double live)
{
	return live + work->fixed_young / 4;
}

/* Humongous objects need regions that lie in a row, so room for them is counted again. */
static double ample_heap(const struct workload *work, double live)
{
	double needed = fmax(fmax(1.2 * live, live + LEAST_SPARE), live + work->humongous);
	return (needed + work->fixed_young) / (1 - RESERVE);
}

static double roomy_heap(const struct workload *work, double live)
{
	return fmax(live / MARKING_THRESHOLD, 1.5 * live + work->fixed_young);
}

/* What can be allocated from one young collection to the next. */
static double room(const struct workload *work, struct trial trial)
{
	double free = EDEN_SHARE_OF_FREE * ((1 - RESERVE) * trial.heap - trial.live);
	double eden = clamp(free, LEAST_YOUNG * trial.heap, USUAL_EDEN * trial.heap);
	double share = work->humongous_share;
	/* Humongous objects bypass eden, and start a collection when they reach the threshold. */
	double below_threshold =
	    fmax(MARKING_THRESHOLD * trial.heap - trial.live, LEAST_YOUNG * trial.heap);
	return fmin(eden / (1 - share), share > 0 ? below_threshold / share : INFINITY);
}

/* G1 begins with a small eden, and takes longer to widen it if the heap has to grow too. */
static double early_count(const struct workload *work)
{
	return work->from_start ? fmin(workload_heap_grew(work) ? 10 : 5, work->young.count / 2) : 0;
}

static double young_count(const struct workload *work, struct trial trial)
{
	double early = early_count(work);
	double seen = work->allocated / (work->young.count - early);
	struct trial logged = trial_as_logged(work, trial);
	if (work->fixed_young > 0) {
		return work->young.count;
	}
	bool is_tight = fmax(logged.live, work->live_likely) > 0.4 * logged.heap;
	if (is_tight && work->humongous_share == 0) {
		/* In a tight heap, the eden that was left shows how much the old regions took. */
		double taken = (1 - RESERVE) * logged.heap - seen / EDEN_SHARE_OF_FREE;
		double factor = clamp(taken / logged.live, 0.8, 1.2);
		logged.live *= factor;
		trial.live *= factor;
	}
	double used = seen / room(work, logged);
	double scale = trial.heap / logged.heap;
	if (used < 0.33 && !is_tight && work->humongous_share == 0 && !workload_heap_grew(work)) {
		/* The pause goal held eden back, and would in any heap, down to its least share. Only
		 * -Xmn takes it below that. */
		double share = seen / logged.heap;
		double least = share > 0.7 * LEAST_YOUNG ? fmin(share, LEAST_YOUNG) * trial.heap : 0;
		return early + work->allocated / fmin(room(work, trial), fmax(seen, least));
	}
	/* What the log shows of G1's ways holds less in a heap of another size. */
	return early +
	       work->allocated / (room(work, trial) * pow(used, pow(fmin(scale, 1 / scale), 0.8)));
}

static double cycle_count(const struct workload *work, struct trial trial)
{
	double young = young_count(work, trial);
	double when_filled =
	    old_fillings(work, promotion(work, young),
	                 fmax(MARKING_THRESHOLD * trial.heap, 1.1 * trial.live), trial.live);
	/* Above the threshold, each cycle starts as soon as the mixed pauses of the last are done, of
	 * which G1 plans eight. */
	double unceasing = young / 10;
	return trial.live > MARKING_THRESHOLD * trial.heap ? unceasing : fmin(unceasing, when_filled);
}

static struct cost cost(const struct workload *work, struct trial trial)
{
	double seen = work->old_collections;
	double young = young_count(work, trial);
	double cycles =
	    calibrated(cycle_count(work, trial), cycle_count(work, trial_as_logged(work, trial)), seen);
	/* Remark, Cleanup, and the old regions in the mixed pauses. */
	const struct pauses usual = { 2, 2 * cost_of_any_pause(work) +
		                                 0.1 * fmin(1, turnovers(work) + 0.05) *
		                                     ns_per_live_byte(work) * trial.live };
	double kept = seen > 0 ? fmin(1, cycles / seen) : 1;
	double more = fmax(0, cycles - seen);
	return (struct cost){
		.collections = young + cycles,
		.pauses = { young + kept * work->old.count + more * usual.count,
		            young_time(work, young) + kept * work->old.ns + more * usual.ns },
	};
}

/* G1 enlarges the heap only while pauses take much of the time, or for a live set that fills it. */
static double growth_limit(const struct workload *work)
{
	struct trial trial = { work->heap, work->live_likely, work->live_likely };
	while (trial.heap < 16 * work->heap &&
	       cost(work, trial).pauses.ns > CONTENT_SHARE * work->span) {
		trial.heap *= 1.1;
	}
	return fmin(fmax(trial.heap, work->live_most / MARKING_THRESHOLD), growth_limit_as_seen(work));
}

const struct family regions_family = { least_heap, ample_heap, roomy_heap, growth_limit, cost };
