/* A leak is a live set whose floor rises in every part of the run, up to the last. */
#include "base/memory.h"
#include "diagnose/findings.h"

enum { FEWEST_PARTS = 3, MOST_PARTS = 5 };

/* A concurrent cycle leaves more than a full collection does, so the two are not mixed. */
static struct trend like_readings(const struct trend *live, bool exact, struct trend_point *points)
{
	struct trend like = { points };
	for (size_t i = 0; i < live->count; i++) {
		if (live->points[i].exact == exact) {
			points[like.count++] = live->points[i];
		}
	}
	return like;
}

static double time_covered(const struct trend *trend)
{
	return trend->count < FEWEST_PARTS
	           ? 0
	           : (double)trend->points[trend->count - 1].at - (double)trend->points[0].at;
}

static int by_size(const void *left, const void *right)
{
	const struct trend_point *a = left;
	const struct trend_point *b = right;
	return a->bytes != b->bytes ? value_compare(a->bytes, b->bytes) : value_compare(b->at, a->at);
}

/* The lower quartile of each of `parts` equal stretches of time. False if one has no reading. */
static bool find_floors(const struct trend *live, size_t parts, struct trend_point *floors)
{
	struct trend_point sorted[LIVE_POINTS];
	size_t next = 0;
	for (size_t part = 0; part < parts; part++) {
		double end =
		    (double)live->points[0].at + time_covered(live) * (double)(part + 1) / (double)parts;
		size_t count = 0;
		while (next < live->count && (part + 1 == parts || (double)live->points[next].at < end)) {
			sorted[count++] = live->points[next++];
		}
		if (!count) {
			return false;
		}
		memory_sort(sorted, count, sizeof *sorted, by_size);
		floors[part] = sorted[(count - 1) / 4];
	}
	return true;
}

static double slope(struct trend_point from, struct trend_point to)
{
	return ((double)to.bytes - (double)from.bytes) * SECOND / ((double)to.at - (double)from.at);
}

/* A warm-up levels off and a burst comes down, so some part falls far behind the average. */
static bool rises_throughout(const struct trend_point *floors, size_t parts)
{
	double average = slope(floors[0], floors[parts - 1]);
	for (size_t part = 1; part < parts; part++) {
		if (!(slope(floors[part - 1], floors[part]) >= average / 4)) {
			return false;
		}
	}
	return average > 0;
}

static int64_t heap_limit(const struct run *run)
{
	return value_or(run->settings.heap_max,
	                value_or(run->settings.inferred_heap_max, run->totals.heap_capacity));
}

static void describe(struct evidence *evidence, struct trend_point first, struct trend_point last)
{
	const struct run *run = evidence->run;
	struct finding *finding = evidence->finding;
	double rate = slope(first, last);
	const struct occurrences *readings = run->totals.marked[MARK_LIVE_READING];
	finding->count = readings ? readings->count : UNKNOWN;
	finding->worst = readings ? &readings->worst : NULL;
	finding->growth_bytes_per_s = (int64_t)fmin(rate, 1e18);
	buffer_format(&evidence->message, "The live set%s grew from %s to %s in %s, by ",
	              last.exact ? "" : ", as concurrent cycles left it,",
	              format_size(first.bytes).text, format_size(last.bytes).text,
	              format_time(value_minus(last.at, first.at)).text);
	if (rate < 10 * KIB) {
		buffer_format(&evidence->message, "%s an hour.", unit_format(UNIT_BYTES, rate * 3600).text);
	} else {
		buffer_format(&evidence->message, "%s.", unit_format(UNIT_BYTES_PER_S, rate).text);
	}
	int64_t limit = heap_limit(run);
	if (known(limit)) {
		double left = ((double)limit - (double)last.bytes) / rate * SECOND -
		              real_of(value_minus(run->totals.end, last.at));
		finding->time_left_ns = (int64_t)fmin(fmax(left, 0), 1e18);
		buffer_format(&evidence->message, " At that rate the %s %s is full %s after the log ends.",
		              format_size(limit).text,
		              known(run->settings.heap_max) ? "heap" : "of heap seen so far",
		              format_time(finding->time_left_ns).text);
	}
}

/* The first and last floors of a rise, and the number of parts that show it; none if that is 0. */
struct rise {
	struct trend_point first, last;
	size_t parts;
};

/* False if the readings are too few or too bunched to tell. */
static bool look_for_rise(struct trend live, size_t fewest_parts, struct rise *rise)
{
	struct trend_point floors[MOST_PARTS];
	size_t parts = live.count < MOST_PARTS ? live.count : MOST_PARTS;
	while (parts >= fewest_parts && !find_floors(&live, parts, floors)) {
		parts--;
	}
	if (parts >= fewest_parts && rises_throughout(floors, parts)) {
		*rise = (struct rise){ floors[0], floors[parts - 1], parts };
	}
	return parts >= fewest_parts;
}

/* A leak may set in late. It has to climb past everything before it, as a recurring burst won't. */
static void look_for_late_rise(struct trend live, struct rise *rise)
{
	double middle = (double)live.points[0].at + time_covered(&live) / 2;
	int64_t highest = 0;
	for (; live.count && (double)live.points->at < middle; live.points++, live.count--) {
		highest = value_max(highest, live.points->bytes);
	}
	struct rise late = { 0 };
	if (look_for_rise(live, MOST_PARTS, &late) && late.last.bytes > highest + highest / 5) {
		*rise = late;
	}
}

/* A live set that has filled the heap levels off because it must. */
static void drop_time_at_ceiling(struct trend *live, const struct run *run)
{
	int64_t ceiling = heap_limit(run) / 10 * 9;
	bool ran_out = run->totals.marked[MARK_EXHAUSTED] || run->totals.marked[MARK_OUT_OF_MEMORY];
	while (ran_out && ceiling > 0 && live->count > 1 &&
	       live->points[live->count - 1].bytes > ceiling &&
	       live->points[live->count - 2].bytes > ceiling) {
		live->count--;
	}
}

static struct rise find_rise(const struct run *run)
{
	struct trend_point points[2][LIVE_POINTS];
	struct trend exact = like_readings(&run->totals.live, true, points[0]);
	struct trend bounds = like_readings(&run->totals.live, false, points[1]);
	struct trend *const choices[] = { time_covered(&exact) > time_covered(&bounds) / 2 ? &exact
		                                                                               : &bounds,
		                              &bounds };
	struct rise rise = { 0 };
	for (size_t i = 0; i < COUNT_OF(choices); i++) {
		drop_time_at_ceiling(choices[i], run);
		if (look_for_rise(*choices[i], FEWEST_PARTS, &rise)) {
			if (!rise.parts) {
				look_for_late_rise(*choices[i], &rise);
			}
			break;
		}
	}
	return rise;
}

enum severity leak_judge(struct evidence *evidence)
{
	const struct run *run = evidence->run;
	struct rise rise = find_rise(run);
	int64_t growth = rise.last.bytes - rise.first.bytes;
	int64_t seen_for = value_minus(rise.last.at, rise.first.at);
	if (!rise.parts || growth < rise.first.bytes / 5 ||
	    growth < value_or(run->totals.heap_capacity, run->totals.heap_peak) / 20 ||
	    seen_for < run->totals.span / 5) {
		return SEVERITY_NONE;
	}
	describe(evidence, rise.first, rise.last);
	if (seen_for < 10 * MINUTE) {
		buffer_format(&evidence->message, " So short a rise may be start-up.");
		return SEVERITY_INFO;
	}
	int64_t left = evidence->finding->time_left_ns;
	return known(left) && left < seen_for && rise.parts > FEWEST_PARTS ? SEVERITY_CRITICAL
	                                                                   : SEVERITY_WARNING;
}
