#include "size/workload.h"

struct sums {
	double ns, allocated, paused;
};

static void add_point(struct sums *sums, const struct step *point, double sign)
{
	if (known(point->value[S_ALLOCATION_SPAN])) {
		sums->ns += sign * (double)point->value[S_ALLOCATION_SPAN];
		sums->allocated += sign * (double)value_or(point->value[S_ALLOCATED], 0);
		sums->paused += sign * (double)value_or(point->value[S_PAUSE_TOTAL], 0);
	}
}

/* A collection reports all that was allocated since the one before, however long ago. So a stretch
 * is measured by the time that its collections account for, not by the width of its points. */
struct busiest busiest_of(const struct totals *totals, const struct series *series, double least_ns)
{
	struct sums whole = { 0 };
	for (size_t i = 0; i < series->count; i++) {
		add_point(&whole, &series->points[i], 1);
	}
	double mean_rate = real_of(totals->allocated) / real_of(totals->span);
	struct busiest busiest = { real_of(totals->span), mean_rate, 1 };
	struct sums stretch = { 0 };
	for (size_t first = 0, end = 0; first < series->count; first++) {
		while (end < series->count && stretch.ns < least_ns) {
			add_point(&stretch, &series->points[end++], 1);
		}
		if (stretch.ns < least_ns) {
			break;
		}
		double rate = stretch.allocated / stretch.ns;
		double paused = stretch.paused / stretch.ns / (whole.paused / real_of(totals->span));
		double load = fmax(rate / mean_rate, paused);
		busiest.rate = fmax(busiest.rate, rate);
		if (load > busiest.load) {
			busiest.load = load;
			busiest.ns = stretch.ns;
		}
		add_point(&stretch, &series->points[first], -1);
	}
	return busiest;
}
