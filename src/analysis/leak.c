/* A leak is a live set whose floor rises in every part of the run, up to the last. */
#include "analysis/findings.h"

enum { FEWEST_PARTS = 3, MOST_PARTS = 5 };

/* The lowest reading in each of `parts` equal stretches of time. False if a stretch has none. */
static bool find_floors(const struct trend *live, size_t parts, struct trend_point *floors)
{
	double first = (double)live->points[0].at;
	double span = (double)live->points[live->count - 1].at - first;
	for (size_t part = 0; part < parts; part++) {
		floors[part].bytes = UNKNOWN;
	}
	for (const struct trend_point *point = live->points; point < live->points + live->count;
	     point++) {
		double place = ((double)point->at - first) / span * (double)parts;
		struct trend_point *floor = &floors[(size_t)fmax(0, fmin(place, (double)parts - 1))];
		*floor = !known(floor->bytes) || point->bytes <= floor->bytes ? *point : *floor;
	}
	bool all = true;
	for (size_t part = 0; part < parts; part++) {
		all &= known(floors[part].bytes);
	}
	return all;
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
	return value_or(run->value[R_HEAP_MAX],
	                value_or(run->value[R_HEAP_MAX_GUESS], run->value[R_HEAP_CAPACITY]));
}

static void describe(struct evidence *evidence, struct trend_point first, struct trend_point last)
{
	const struct run *run = evidence->run;
	struct finding *finding = evidence->finding;
	double rate = slope(first, last);
	finding->count = (int64_t)run->live.count;
	finding->growth_bytes_per_s = (int64_t)fmin(rate, 1e18);
	buffer_format(&evidence->message, "The live set grew from %s to %s in %s, by ",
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
		              real_of(value_minus(run->value[R_END], last.at));
		finding->time_left_ns = (int64_t)fmin(fmax(left, 0), 1e18);
		buffer_format(&evidence->message, " At that rate the %s %s is full %s after the log ends.",
		              format_size(limit).text,
		              known(run->value[R_HEAP_MAX]) ? "heap" : "of heap seen so far",
		              format_time(finding->time_left_ns).text);
	}
}

enum severity leak_judge(struct evidence *evidence)
{
	const struct run *run = evidence->run;
	struct trend_point floors[MOST_PARTS];
	size_t parts = run->live.count < MOST_PARTS ? run->live.count : MOST_PARTS;
	while (parts >= FEWEST_PARTS && !find_floors(&run->live, parts, floors)) {
		parts--;
	}
	if (parts < FEWEST_PARTS || !rises_throughout(floors, parts)) {
		return SEVERITY_NONE;
	}
	struct trend_point first = floors[0];
	struct trend_point last = floors[parts - 1];
	int64_t growth = last.bytes - first.bytes;
	int64_t seen_for = value_minus(last.at, first.at);
	if (growth < first.bytes / 5 ||
	    growth < value_or(run->value[R_HEAP_CAPACITY], run->value[R_HEAP_PEAK]) / 20 ||
	    seen_for < run->value[R_SPAN] / 5) {
		return SEVERITY_NONE;
	}
	describe(evidence, first, last);
	if (seen_for < 10 * MINUTE) {
		buffer_format(&evidence->message, " So short a rise may be start-up.");
		return SEVERITY_INFO;
	}
	int64_t left = evidence->finding->time_left_ns;
	return known(left) && left < seen_for && parts > FEWEST_PARTS ? SEVERITY_CRITICAL
	                                                              : SEVERITY_WARNING;
}
