/* What the collectors with a young generation have in common. */
#include "size/costs.h"

/* Of one object, up to its promotion: the tenuring threshold is at most 15. */
enum { MOST_COPIES = 16 };

double cost_of_any_pause(const struct workload *work)
{
	/* A short pause is little else. Of a longer one, copying takes an unknown part. */
	double shortest = work->shortest_young_ns;
	double usual = (work->collector->has_regions ? 0.55 : 0.32) * MILLISECOND;
	double each = fmax(fmin(2.5 * shortest, usual), 0.25 * shortest);
	/* Most of the scanning is done again at each collection, however soon it comes. */
	each = fmax(each, 0.7 * work->scanning_ns / work->young.count);
	return fmin(each, 0.8 * work->young.ns / work->young.count);
}

/* Objects that last are copied about as often in any heap. Those of requests in passing are copied
 * at every collection. So copying goes with the count to a power between 0 and 1: about the share
 * of it that the promoted objects cannot account for. */
static double survival_power(const struct workload *work)
{
	double promoted = work->promoted / (work->promoted + work->survivors * work->young.count);
	/* G1 also spends time on remembered sets at each collection, however long objects last. */
	double least = work->collector->has_regions ? 0.22 : 0.04;
	double in_passing = fmax(0, 1 - MOST_COPIES * promoted);
	return isnan(promoted) ? fmax(least, 0.15) : least + (1 - least) * in_passing;
}

double turnovers(const struct workload *work)
{
	return fmax(0, work->promoted / work->live_likely - work->from_start);
}

/* Promoted objects die too. The nearer the time between collections comes to their lifetime, the
 * more of them die uncopied. This is the share that does not, if they die at a steady rate. */
static double outliving(const struct workload *work, double count)
{
	/* They can wait out a few collections in the survivor spaces, and more in G1's. */
	double waits = work->collector->has_regions ? 2.5 : 1.6;
	double lifetimes = waits * turnovers(work) / count;
	return lifetimes > 0 ? -expm1(-lifetimes) / lifetimes : 1;
}

static double outliving_change(const struct workload *work, double count)
{
	return outliving(work, count) / outliving(work, work->young.count);
}

double young_time(const struct workload *work, double count)
{
	double each = cost_of_any_pause(work);
	double copying = work->young.ns - each * work->young.count;
	return each * count + copying * outliving_change(work, count) *
	                          pow(count / work->young.count, survival_power(work));
}

double promotion(const struct workload *work, double count)
{
	return work->promoted * outliving_change(work, count) * pow(count / work->young.count, 0.07);
}

double old_fillings(const struct workload *work, double promoted, double threshold, double live)
{
	double room = fmax(threshold - live, 0.02 * threshold);
	/* From an empty heap, the live set itself comes first, and part of a filling is left over. */
	return work->from_start ? fmax(0, (promoted - live) / room - 0.35) : promoted / room;
}

double ns_per_live_byte(const struct workload *work)
{
	double copied = work->promoted + work->survivors * work->young.count;
	double copying = work->young.ns - cost_of_any_pause(work) * work->young.count;
	double guess = clamp(copying / (isnan(copied) ? 2 * work->promoted : copied), 0.1, 2);
	return isfinite(work->full_ns_per_byte) ? work->full_ns_per_byte : guess;
}

double calibrated(double count, double as_logged, double seen)
{
	if (count < as_logged) {
		return seen * count / as_logged;
	}
	/* A count of one or two says little about the rate. */
	return seen + (count - as_logged) * fmin(2, (seen + 2) / (as_logged + 2));
}

double growth_limit_as_seen(const struct workload *work)
{
	return work->heap < 0.5 * work->heap_max ? work->heap : INFINITY;
}
