/* A leak is a live set whose floor rises in every part of the run, up to the last. */
#include "base/memory.h"
#include "diagnose/rules/evidence.h"

enum { FEWEST_PARTS = 3, MOST_PARTS = 5 };

enum readings { ALL_READINGS, EXACT_READINGS, BOUNDS };

static struct trend select_readings(const struct trend *live, enum readings which,
                                    struct trend_point *points)
{
	struct trend chosen = { points };
	for (size_t i = 0; i < live->count; i++) {
		if (which == ALL_READINGS || live->points[i].exact == (which == EXACT_READINGS)) {
			points[chosen.count++] = live->points[i];
		}
	}
	return chosen;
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
	int64_t limit = run_heap_limit(run);
	if (known(limit)) {
		double left = ((double)limit - (double)last.bytes) / rate * SECOND -
		              real_of(value_minus(run->totals.end, last.at));
		finding->time_left_ns = (int64_t)fmin(fmax(left, 0), 1e18);
		if (!finding->time_left_ns) {
			say(evidence, "That fills the %s heap.", format_size(limit).text);
			return;
		}
		buffer_format(&evidence->message, " At that rate the %s %s is full %s after the log ends.",
		              format_size(limit).text,
		              known(run->settings.heap_max) ? "heap" : "of heap seen so far",
		              format_time(finding->time_left_ns).text);
	}
}

/* The first and last floors of a rise, and the number of parts that show it; none if that is 0. */
struct rise {
	size_t parts;
	struct trend_point first, last;
};

/* How many of the readings from `from` to `to` lie above `bytes`, less those that lie below. */
static int balance_around(const struct trend *live, int64_t from, int64_t to, int64_t bytes)
{
	int balance = 0;
	for (size_t i = 0; i < live->count; i++) {
		if (live->points[i].at >= from && live->points[i].at <= to) {
			balance += value_compare(live->points[i].bytes, bytes);
		}
	}
	return balance;
}

/* Every reading bounds the live set from above, so one low reading disproves the rise before it. */
static bool is_undone(const struct trend *all, struct rise rise)
{
	int64_t growth = rise.last.bytes - rise.first.bytes;
	for (const struct trend_point *point = all->points; point != END_OF(all->points, all->count);
	     point++) {
		if (point->at > rise.last.at && point->bytes < rise.first.bytes + growth / 4) {
			return true;
		}
	}
	return false;
}

static struct rise look_for_rise(struct trend live, size_t fewest_parts)
{
	struct trend_point floors[MOST_PARTS];
	size_t parts = live.count < MOST_PARTS ? live.count : MOST_PARTS;
	while (parts >= fewest_parts && !find_floors(&live, parts, floors)) {
		parts--;
	}
	/* The first floor may be a dip between higher readings, from which anything is a rise. */
	if (parts < fewest_parts || !rises_throughout(floors, parts) ||
	    balance_around(&live, INT64_MIN, floors[0].at, floors[parts - 1].bytes) >= 0) {
		return (struct rise){ 0 };
	}
	return (struct rise){ parts, floors[0], floors[parts - 1] };
}

/* A leak may set in late. It has to climb past everything before it, as a recurring burst won't. */
static struct rise look_for_late_rise(struct trend live)
{
	double middle = live.count ? (double)live.points[0].at + time_covered(&live) / 2 : 0;
	int64_t highest = 0;
	for (; live.count && (double)live.points->at < middle; live.points++, live.count--) {
		highest = value_max(highest, live.points->bytes);
	}
	struct rise late = look_for_rise(live, MOST_PARTS);
	return late.last.bytes > highest + highest / 5 ? late : (struct rise){ 0 };
}

static int64_t lowest_from(const struct trend *live, double at)
{
	int64_t lowest = UNKNOWN;
	for (size_t i = 0; i < live->count; i++) {
		lowest =
		    (double)live->points[i].at >= at ? value_min(lowest, live->points[i].bytes) : lowest;
	}
	return lowest;
}

/* A leak grows with the work done, which may be uneven. So it is enough that the live set climbs in
 * many steps, never falls back, and has not levelled off, unless at the heap's limit. */
static struct rise look_for_climb(struct trend live, bool is_full)
{
	enum { FEWEST_STEPS = 6 };
	size_t steps = 0;
	if (live.count <= FEWEST_STEPS) {
		return (struct rise){ 0 };
	}
	const struct trend_point *first = live.points;
	const struct trend_point *last = &live.points[live.count - 1];
	int64_t top = first->bytes;
	int64_t stair = top;
	for (const struct trend_point *point = first; point <= last; point++) {
		if (point->bytes < top - top / 5) {
			return (struct rise){ 0 };
		}
		top = value_max(top, point->bytes);
		steps += point->bytes > stair + last->bytes / 20;
		stair = point->bytes > stair + last->bytes / 20 ? point->bytes : stair;
	}
	int64_t growth = last->bytes - first->bytes;
	int64_t lately = value_minus(value_min(last->bytes, last[-1].bytes),
	                             lowest_from(&live, (double)last->at - time_covered(&live) / 4));
	if (steps < FEWEST_STEPS || (!is_full && lately < growth / 8)) {
		return (struct rise){ 0 };
	}
	while (first + 1 < last && first[1].bytes <= live.points->bytes + growth / 20) {
		first++;
	}
	return (struct rise){ FEWEST_PARTS, *first, *last };
}

/* A live set that has filled the heap levels off because it must. False if it has not. */
static bool drop_time_at_ceiling(struct trend *live, const struct run *run)
{
	int64_t ceiling = value_or(run_heap_limit(run), 0) / 100 * 85;
	bool ran_out = run->totals.marked[MARK_EXHAUSTED] || run->totals.marked[MARK_OUT_OF_MEMORY];
	size_t count = live->count;
	while (ran_out && ceiling > 0 && live->count > 1 &&
	       live->points[live->count - 1].bytes > ceiling &&
	       live->points[live->count - 2].bytes > ceiling) {
		live->count--;
	}
	return live->count < count;
}

static bool matters(const struct run *run, struct rise rise)
{
	int64_t growth = rise.last.bytes - rise.first.bytes;
	return rise.parts && growth >= rise.first.bytes / 5 &&
	       growth >= value_or(run->totals.heap_capacity, run->totals.heap_peak) / 20 &&
	       value_minus(rise.last.at, rise.first.at) >= run->totals.span / 10 &&
	       !is_undone(&run->totals.live, rise);
}

/* A terse CMS log shows when a cycle starts, but not when it has swept. The least that the heap
 * held from one start to the next is then the bound. */
static struct trend lows_between_cycles(const struct run *run, struct trend_point *points)
{
	const struct occurrences *marking = run->totals.marked[topic_of(REASON_MARKING)];
	const struct series *series = &run->totals.series;
	struct trend lows = { points };
	for (size_t i = 0; marking && i + 1 < marking->episodes.count; i++) {
		struct trend_point low = { UNKNOWN, UNKNOWN };
		for (const struct step *step = series->points;
		     step != END_OF(series->points, series->count); step++) {
			int64_t after = step->value[S_HEAP_AFTER];
			if (step->value[S_AT] > marking->episodes.items[i].from &&
			    step->value[S_AT] <= marking->episodes.items[i + 1].to &&
			    value_min(low.bytes, after) != low.bytes) {
				low = (struct trend_point){ step->value[S_AT], after };
			}
		}
		if (known(low.at) && (!lows.count || low.at > points[lows.count - 1].at)) {
			points[lows.count++] = low;
		}
	}
	return lows;
}

/* A concurrent cycle leaves more than a full collection does, so each kind is tried by itself too:
 * in a mixture, a change of kind can hide a rise. Where full collections cover most of the run,
 * they alone decide. */
static struct rise find_rise(const struct run *run)
{
	static const enum readings order[] = { EXACT_READINGS, BOUNDS, ALL_READINGS };
	struct trend_point points[LIVE_POINTS];
	for (size_t i = 0; i < COUNT_OF(order); i++) {
		struct trend live = order[i] == BOUNDS && run->totals.live_quality != QUALITY_UPPER_BOUND &&
		                            run->settings.collector == COLLECTOR_CMS
		                        ? lows_between_cycles(run, points)
		                        : select_readings(&run->totals.live, order[i], points);
		bool is_full = drop_time_at_ceiling(&live, run);
		struct rise rises[] = { look_for_rise(live, FEWEST_PARTS), look_for_late_rise(live),
			                    look_for_climb(live, is_full) };
		for (size_t n = 0; n < COUNT_OF(rises); n++) {
			if (matters(run, rises[n])) {
				return rises[n];
			}
		}
		if (order[i] == EXACT_READINGS &&
		    time_covered(&live) > time_covered(&run->totals.live) * 0.75 &&
		    live.count >= MOST_PARTS) {
			break;
		}
	}
	return (struct rise){ 0 };
}

enum severity judge_heap_leak(struct evidence *evidence)
{
	struct finding *finding = evidence->finding;
	struct rise rise = find_rise(evidence->run);
	if (!rise.parts) {
		return SEVERITY_NONE;
	}
	describe(evidence, rise.first, rise.last);
	finding->rise[0] = rise.first;
	finding->rise[1] = rise.last;
	APPEND(finding->episodes, finding->episode_count,
	       (struct episode){ rise.first.at, value_max(evidence->totals->end, rise.last.at),
	                         value_or(finding->count, 1), UNKNOWN });
	if (uses(evidence, COLLECTOR_GRAAL)) {
		advise(evidence, "Build with --enable-monitoring=heapdump, and compare two dumps to see "
		                 "which classes grow.");
	} else {
		advise(evidence, "Compare two class histograms (jcmd PID GC.class_histogram), some time "
		                 "apart, to see which "
		                 "classes grow. Each is a full pause, so take the JVM out of traffic "
		                 "first. A larger heap "
		                 "only delays the end.");
	}
	int64_t seen_for = value_minus(rise.last.at, rise.first.at);
	if (seen_for < 10 * MINUTE) {
		say(evidence, "So short a rise may be start-up.");
		return SEVERITY_INFO;
	}
	int64_t left = finding->time_left_ns;
	return known(left) && left < seen_for && rise.parts > FEWEST_PARTS ? SEVERITY_CRITICAL
	                                                                   : SEVERITY_WARNING;
}
