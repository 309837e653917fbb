#include "model/figures/live_set.h"

#include "base/memory.h"

/* On the run's clock: the first 2 minutes of the JVM's life, but at most half of it; or the first
 * tenth, but at most 10 minutes. Unknown if the log does not show when the JVM started. */
static int64_t end_of_startup(const struct run *run)
{
	int64_t start = run_has(run, TRAIT_JVM_START) ? run->continuity.begin : UNKNOWN;
	start = run_has(run, TRAIT_UPTIME) ? 0 : start;
	int64_t life = value_minus(run->totals.end, start);
	if (!known(life)) {
		return UNKNOWN;
	}
	return start + value_max(value_min(life / 2, 2 * MINUTE), value_min(life / 10, 10 * MINUTE));
}

bool live_set_is_startup_only(const struct run *run)
{
	const struct occurrences *readings = run->totals.marked[MARK_LIVE_READING];
	if (!readings) {
		return false;
	}
	if (run->totals.summed.count) {
		return !run->totals.summed.has_live_after_startup;
	}
	return value_minus(end_of_startup(run), readings->worst.value[SNAP_AT]) > 0;
}

struct held {
	int64_t bytes;
	double ns;
};

static int by_bytes(const void *left, const void *right)
{
	return value_compare(((const struct held *)left)->bytes, ((const struct held *)right)->bytes);
}

int64_t live_set_typical(const struct run *run)
{
	const struct totals *totals = &run->totals;
	if (!totals->live.count) {
		return totals->summed.live_typical;
	}
	const struct trend_point *point = totals->live.points;
	const struct trend_point *last = &point[totals->live.count - 1];
	int64_t warm = end_of_startup(run);
	while (last->at >= warm && point->at < warm) {
		point++;
	}
	/* Each reading stands for the time that is nearer to it than to any other. */
	struct held held[LIVE_POINTS];
	size_t count = 0;
	double begin =
	    (double)value_min(value_max(totals->begin, last->at >= warm ? warm : UNKNOWN), point->at);
	double reached = begin;
	for (; point <= last; point++) {
		double until = point < last ? ((double)point->at + (double)point[1].at) / 2
		                            : (double)value_max(totals->end, point->at);
		held[count++] = (struct held){ point->bytes, until - reached };
		reached = until;
	}
	memory_sort(held, count, sizeof *held, by_bytes);
	size_t middle = 0;
	double below = held[0].ns;
	while (middle + 1 < count && below <= (reached - begin) / 2) {
		below += held[++middle].ns;
	}
	return held[middle].bytes;
}
