/* Serial, Parallel and CMS: a young generation of a third of the heap, and an old one that is
 * collected when it is full. */
#include "size/costs.h"

/* Of the young generation. */
#define EDEN_SHARE 0.8

/* CMS starts a cycle before that, and does not compact. */
static double usable_share(const struct workload *work)
{
	return work->collector->full_is_last_resort ? 0.85 : 1;
}

static double young_size(const struct workload *work, double heap)
{
	return work->fixed_young > 0 ? work->fixed_young : heap / 3;
}

static double heap_around(const struct workload *work, double old)
{
	return work->fixed_young > 0 ? old + work->fixed_young : 1.5 * old;
}

static double least_heap(const struct workload *work, double live)
{
	return heap_around(work, live / usable_share(work));
}

static double ample_heap(const struct workload *work, double live)
{
	return least_heap(work, 1.15 * live);
}

static double roomy_heap(const struct workload *work, double live)
{
	return least_heap(work, 1.35 * live);
}

/* Serial and CMS grow until 40% of the old generation is free. Parallel grows for throughput. */
static double growth_limit(const struct workload *work)
{
	if (work->collector->grows_for_throughput) {
		return growth_limit_as_seen(work);
	}
	return work->heap < 0.95 * work->heap_max
	           ? work->heap
	           : fmax(work->heap, heap_around(work, work->live_most / 0.6));
}

static double young_count(const struct workload *work, double heap)
{
	return work->young.count * young_size(work, work->heap) / young_size(work, heap);
}

static double old_count(const struct workload *work, struct trial trial)
{
	double young = young_count(work, trial.heap);
	double old = (trial.heap - young_size(work, trial.heap)) * usable_share(work);
	return fmin(young, old_fillings(work, promotion(work, young), old, trial.live));
}

/* Beside CMS, each young collection goes over the cards of the whole old generation, used or not.
 */
static double card_scanning_change(const struct workload *work, double heap, double young_ns)
{
	const double ns_per_old_byte = 0.0015;
	if (!work->collector->full_is_last_resort) {
		return 0;
	}
	double old = heap - young_size(work, heap);
	double old_as_logged = work->heap - young_size(work, work->heap);
	return fmax(ns_per_old_byte * (old - old_as_logged) * young_count(work, heap), -0.6 * young_ns);
}

static struct cost cost_with_young_pauses(const struct workload *work, struct trial trial,
                                          double displaced)
{
	double seen = work->old_collections;
	double young = young_count(work, trial.heap);
	double old =
	    calibrated(old_count(work, trial), old_count(work, trial_as_logged(work, trial)), seen);
	if (workload_heap_grew(work) && work->from_start && !work->is_pinned) {
		/* Each step of growth takes an old collection, whatever the limit. */
		old = fmax(old, fmin(seen, log(work->heap / work->heap_initial) / log(1.4)));
	}
	struct pauses each = { 1, ns_per_live_byte(work) * trial.live };
	if (seen > 0 && work->old.count > 0) {
		each = (struct pauses){ work->old.count / seen, work->old.ns / seen };
	} else if (work->collector->full_is_last_resort) {
		each = (struct pauses){ 2, each.ns / 20 };
	}
	double young_ns = young_time(work, young);
	young_ns += card_scanning_change(work, trial.heap, young_ns);
	double kept = displaced > 0 ? 1 - fmin(1, displaced * fmin(1, old / seen) / young) : 1;
	return (struct cost){
		.collections = kept * young + old,
		.pauses = { kept * young + old * each.count, kept * young_ns + old * each.ns },
	};
}

/* With the old generation full, a full eden sets off a full collection in place of a young one. So
 * the work is first restated as if those young ones had run too, each like the others. */
static struct cost cost(const struct workload *work, struct trial trial)
{
	double fillings = work->allocated / (EDEN_SHARE * young_size(work, work->heap));
	double displaced =
	    work->collector->full_is_last_resort
	        ? 0
	        : clamp(fillings - work->constant.count - work->young.count, 0, work->old_collections);
	double scale = 1 + displaced / work->young.count;
	struct workload restated = *work;
	restated.young = (struct pauses){ scale * work->young.count, scale * work->young.ns };
	restated.promoted *= scale;
	return cost_with_young_pauses(&restated, trial, displaced);
}

const struct family generations_family = { least_heap, ample_heap, roomy_heap, growth_limit, cost };
