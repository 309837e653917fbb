#include "report/html/charts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "report/clock_text.h"
#include "report/html/frame.h"
#include "report/prometheus/exposition.h"

enum {
	MOST_TICKS = 5, /* as many as fit a phone */
	RATE_STEPS = 150,
	FEWEST_RATE_STEPS = 4,
	POINTS_PER_RATE_STEP = 4,
	FEWEST_FOR_BARE_LINE = 10,
	OUTLIER_RATIO = 10 /* to the median, past which a scale is logarithmic */
};

struct chart {
	const struct history *history;
	FILE *out;
	const struct step *points;
	size_t count;
	int64_t width_ns; /* of a point */
	double top;       /* the value at the top edge */
	double (*value)(const struct step *point, enum step_value column);
};

static double plain_value(const struct step *point, enum step_value column)
{
	return real_of(point->value[column]) / (column == S_THROUGHPUT ? (double)STEP_PERCENT : 1);
}

static double rate_value(const struct step *point, enum step_value column)
{
	int64_t span = point->value[S_ALLOCATION_SPAN];
	return span > 0 ? real_of(point->value[column]) * SECOND / (double)span : NAN;
}

static int x_at(const struct chart *chart, double at)
{
	const struct period *period = &chart->history->run->figures.period;
	double share = (at - (double)period->begin) / ((double)period->end - (double)period->begin);
	return (int)(FRAME_WIDTH * fmax(0, fmin(1, share)));
}

static int x_of(const struct chart *chart, const struct step *point)
{
	return x_at(chart, (double)point->value[S_AT] + (double)chart->width_ns / 2);
}

static double highest(const struct chart *chart, enum step_value column)
{
	double most = NAN;
	for (size_t i = 0; i < chart->count; i++) {
		most = fmax(most, chart->value(&chart->points[i], column));
	}
	return most;
}

/* False if there is nothing to draw. */
static bool open_chart(struct chart *chart, const char *title, enum unit unit, double most,
                       const char *const *legend)
{
	chart->top = frame_open(chart->out, title, unit, most, legend);
	return chart->top > 0;
}

static void close_chart(const struct chart *chart)
{
	const struct series *series = &chart->history->series;
	for (const struct step *point = series->points; point != END_OF(series->points, series->count);
	     point++) {
		if (known(point->value[S_GAP_FROM])) {
			int from = x_at(chart, (double)point->value[S_GAP_FROM]);
			fprintf(chart->out,
			        "<rect class=\"gap\" x=\"%d\" width=\"%d\" y=\"-20\" height=\"%d\" "
			        "fill=\"silver\"><title>gap in the log</title></rect>",
			        from, x_at(chart, (double)point->value[S_GAP_TO]) - from, FRAME_HEIGHT + 40);
		}
	}
	fputs("</svg></figure>\n", chart->out);
}

enum shape { LINE, AREA, DOTS };

/* The colours in the attributes serve where a CI server forbids the style sheet too. */
static void draw(const struct chart *chart, enum step_value column, enum shape shape,
                 const char *class)
{
	static const char *const shapes[] = { "line", "area", "dots" };
	int first = -1;
	int last = 0;
	size_t drawn = 0;
	fprintf(chart->out,
	        "<path class=\"%s %s\" fill=\"none\" stroke=\"gray\" "
	        "vector-effect=\"non-scaling-stroke\" d=\"",
	        shapes[shape], class);
	for (const struct step *point = chart->points; point != END_OF(chart->points, chart->count);
	     point++) {
		double value = chart->value(point, column);
		if (isnan(value)) {
			continue;
		}
		last = x_of(chart, point);
		fprintf(chart->out, "%c%d %d", first < 0 || shape == DOTS ? 'M' : 'L', last,
		        frame_y(chart->top, value));
		fputs(shape == DOTS ? "h0" : "", chart->out);
		first = first < 0 ? last : first;
		drawn++;
	}
	if (shape == AREA && first >= 0) {
		fprintf(chart->out, "V%dH%dZ", FRAME_HEIGHT, first);
	}
	fputs("\"/>\n", chart->out);
	if (shape == LINE && drawn && drawn < FEWEST_FOR_BARE_LINE) {
		draw(chart, column, DOTS, class);
	}
}

/* Pairs of a class and its meaning, for frame_open. */
struct legend {
	const char *words[2 * REASON_COUNT + 1];
	size_t count;
};

static void legend_add(struct legend *legend, bool is_shown, const char *class, const char *meaning)
{
	if (is_shown) {
		legend->words[legend->count++] = class;
		legend->words[legend->count++] = meaning;
	}
}

static void write_heap(struct chart *chart)
{
	const struct finding *leak = chart->history->leak;
	struct legend legend = { 0 };
	legend_add(&legend, true, "peak", "peak");
	legend_add(&legend, highest(chart, S_HEAP_CAPACITY) > 0, "capacity", "committed");
	legend_add(&legend, highest(chart, S_HEAP_AFTER) > 0, "after", "after GC");
	legend_add(&legend, highest(chart, S_OLD_AFTER) > 0, "old", "of which old");
	legend_add(&legend, highest(chart, S_LIVE) > 0, "live", "live set");
	legend_add(&legend, leak, "trend", "trend of the leak");
	if (!open_chart(chart, "Heap", UNIT_BYTES,
	                fmax(highest(chart, S_HEAP_CAPACITY), highest(chart, S_HEAP_PEAK)),
	                legend.words)) {
		return;
	}
	draw(chart, S_HEAP_AFTER, AREA, "after");
	draw(chart, S_OLD_AFTER, AREA, "old");
	draw(chart, S_HEAP_CAPACITY, LINE, "capacity");
	draw(chart, S_HEAP_PEAK, LINE, "peak");
	draw(chart, S_LIVE, DOTS, "live");
	if (leak) {
		fprintf(chart->out, "<path class=\"line trend\" stroke=\"red\" d=\"M%d %dL%d %d\"/>\n",
		        x_at(chart, (double)leak->rise[0].at),
		        frame_y(chart->top, (double)leak->rise[0].bytes),
		        x_at(chart, (double)leak->rise[1].at),
		        frame_y(chart->top, (double)leak->rise[1].bytes));
	}
	close_chart(chart);
}

static int by_value(const void *left, const void *right)
{
	return value_compare(*(const int64_t *)left, *(const int64_t *)right);
}

static void draw_stems(const struct chart *chart, const struct stop_slices *stops, enum kind kind,
                       struct decades decades)
{
	fprintf(chart->out,
	        "<path class=\"stems %s\" stroke=\"gray\" vector-effect=\"non-scaling-stroke\" d=\"",
	        kind ? kinds[kind].name : "held");
	for (size_t i = 0; i < stops->count; i++) {
		const struct event_snapshot *stop = &stops->items[i].longest;
		double ns = (double)stop->value[SNAP_DURATION];
		if (stop->kind == kind) {
			fprintf(chart->out, "M%d %dV%d", x_at(chart, (double)stop->value[SNAP_AT]),
			        decades.count
			            ? frame_y(decades.count, log10(fmax(1, ns)) - (decades.top - decades.count))
			            : frame_y(chart->top, ns),
			        FRAME_HEIGHT);
		}
	}
	fputs("\"/>\n", chart->out);
}

static void write_stops(struct chart *chart, enum stop_type type, const char *name)
{
	const struct stop_slices *stops = &chart->history->stops[type];
	bool has_kind[KIND_COUNT] = { false };
	bool has_groups = false;
	if (!stops->count) {
		return;
	}
	int64_t *durations = memory_zeroed(stops->count, sizeof *durations);
	for (size_t i = 0; i < stops->count; i++) {
		durations[i] = stops->items[i].longest.value[SNAP_DURATION];
		has_kind[stops->items[i].longest.kind] = true;
		has_groups |= stops->items[i].count > 1;
	}
	memory_sort(durations, stops->count, sizeof *durations, by_value);
	size_t middle = (stops->count - 1) / 2;
	double median = fmax(1, (double)durations[middle]);
	double most = fmax(1, (double)durations[stops->count - 1]);
	free(durations);
	struct legend legend = { 0 };
	EACH_KIND (kind) {
		legend_add(&legend, has_kind[kind], kinds[kind].name, kinds[kind].name);
	}
	bool is_logarithmic = most > OUTLIER_RATIO * median;
	char *title = text_format("%s%s%s%s", name, has_groups ? ", the longest in each " : "",
	                          has_groups ? format_time(stops->width_ns).text : "",
	                          is_logarithmic ? " (logarithmic)" : "");
	struct decades decades = { 0 };
	if (is_logarithmic) {
		decades = frame_open_logarithmic(chart->out, title, median, most, legend.words);
	} else {
		open_chart(chart, title, UNIT_MS, most, legend.words);
	}
	for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
		if (has_kind[kind]) {
			draw_stems(chart, stops, kind, decades);
		}
	}
	close_chart(chart);
	free(title);
}

/* The time of a point that is charged to the reasons before this one. */
static double stopped_below(const struct step *point, enum reason limit)
{
	double sum = 0;
	for (enum reason reason = 1; reason < limit; reason++) {
		sum += fmax(0, real_of(point->value[step_stopped(reason)]));
	}
	return sum;
}

static void draw_bars(const struct chart *chart, enum reason reason, const char *class)
{
	fprintf(chart->out, "<path class=\"area %s\" fill=\"gray\" d=\"", class);
	for (const struct step *point = chart->points; point != END_OF(chart->points, chart->count);
	     point++) {
		int low = frame_y(chart->top, stopped_below(point, reason));
		int high = frame_y(chart->top, stopped_below(point, reason + 1));
		if (high < low) {
			fprintf(chart->out, "M%d %dV%dH%dV%d", x_at(chart, (double)point->value[S_AT]), low,
			        high, x_at(chart, (double)point->value[S_AT] + (double)chart->width_ns), low);
		}
	}
	fputs("\"/>\n", chart->out);
}

static void write_reasons(struct chart chart)
{
	enum { MOST_BARS = 100 };
	const struct period *period = &chart.history->run->figures.period;
	struct series bars;
	series_start(&bars, MOST_BARS);
	while (bars.width_ns < value_minus(period->end, period->begin) / MOST_BARS) {
		bars.width_ns *= 2;
	}
	series_append(&bars, &chart.history->series);
	chart.points = bars.points;
	chart.count = bars.count;
	chart.width_ns = bars.width_ns;
	double most = 0;
	for (size_t i = 0; i < bars.count; i++) {
		most = fmax(most, stopped_below(&bars.points[i], REASON_COUNT));
	}
	char classes[REASON_COUNT][32] = { "" };
	struct legend legend = { 0 };
	EACH_REASON (reason) {
		if (highest(&chart, step_stopped(reason)) > most / 100) {
			snprintf(classes[reason], sizeof classes[reason], "for-%s", reason_names[reason]);
			legend_add(&legend, true, classes[reason], reason_names[reason]);
		}
	}
	char *title =
	    text_format("Time stopped, by start, in steps of %s", format_time(bars.width_ns).text);
	if (open_chart(&chart, title, UNIT_MS, most, legend.words)) {
		EACH_REASON (reason) {
			if (*classes[reason]) {
				draw_bars(&chart, reason, classes[reason]);
			}
		}
		close_chart(&chart);
	}
	free(title);
	free(bars.points);
}

static void write_rates(const struct history *history, FILE *out)
{
	const struct figures *figures = &history->run->figures;
	struct step steps[RATE_STEPS];
	size_t count = FEWEST_RATE_STEPS + history->series.count / POINTS_PER_RATE_STEP;
	count = count < RATE_STEPS ? count : RATE_STEPS;
	series_resample(&history->series, figures->period.begin, figures->period.end, steps, count);
	struct chart chart = { history, out, steps, count, steps[0].value[S_SPAN], 0, plain_value };
	if (figures->value[METRIC_PAUSES_COUNT] > 0 &&
	    open_chart(&chart, "Throughput", UNIT_PCT, 100, (const char *[]){ NULL })) {
		draw(&chart, S_THROUGHPUT, LINE, "throughput");
		close_chart(&chart);
	}
	chart.value = rate_value;
	struct legend legend = { 0 };
	legend_add(&legend, true, "peak", "allocated");
	legend_add(&legend, figures->value[METRIC_PROMOTED] > 0, "old", "promoted");
	const char *title = figures->allocation_quality == QUALITY_LOWER_BOUND
	                        ? "Allocation (lower bound)"
	                        : "Allocation";
	if (open_chart(&chart, title, UNIT_BYTES_PER_S, highest(&chart, S_ALLOCATED), legend.words)) {
		draw(&chart, S_PROMOTED, AREA, "old");
		draw(&chart, S_ALLOCATED, LINE, "peak");
		close_chart(&chart);
	}
}

/* The least round step that is not shorter. */
static int64_t round_step(int64_t ns)
{
	static const int64_t steps_ms[] = { 1,        2,       5,       10,      20,      50,
		                                100,      200,     500,     1000,    2000,    5000,
		                                10000,    15000,   30000,   60000,   120000,  300000,
		                                600000,   900000,  1800000, 3600000, 7200000, 10800000,
		                                21600000, 43200000 };
	for (size_t i = 0; i < COUNT_OF(steps_ms); i++) {
		if (steps_ms[i] * MILLISECOND >= ns) {
			return steps_ms[i] * MILLISECOND;
		}
	}
	return (ns + DAY - 1) / DAY * DAY;
}

/* A tick that a change of the clocks has put off a round time is left out. */
static void write_axis(const struct chart *chart)
{
	const struct period *period = &chart->history->run->figures.period;
	int64_t step = round_step(value_minus(period->end, period->begin) / MOST_TICKS);
	fputs("<div class=\"axis ticks\">", chart->out);
	for (int64_t at = period->begin, turns = 0; known(at) && at <= period->end && turns < 64;
	     turns++) {
		int64_t reading = clock_reading(period, at);
		int64_t past = value_minus(reading, value_floor(reading, step));
		if (past == 0) {
			fprintf(chart->out, "<span style=\"--at:%.2f%%\">%s</span> ",
			        100.0 * x_at(chart, (double)at) / FRAME_WIDTH,
			        clock_label(period, at, step).text);
		}
		at = value_plus(at, value_minus(step, past));
	}
	fputs("</div>", chart->out);
}

void charts_write_timeline(const struct history *history, FILE *out)
{
	const struct series *series = &history->series;
	struct chart chart = { history,          out, series->points, series->count,
		                   series->width_ns, 0,   plain_value };
	write_stops(&chart, STOP_PAUSE, "Pauses");
	write_stops(&chart, STOP_STALL, "Stalls");
	write_stops(&chart, STOP_SAFEPOINT, "Safepoint time outside pauses");
	write_reasons(chart);
	write_heap(&chart);
	write_rates(history, out);
	write_axis(&chart);
}

void charts_write_distribution(const struct run *run, FILE *out)
{
	int64_t counts[PAUSE_BUCKETS + 1];
	struct histogram all = totals_all_pauses(&run->totals);
	size_t first = SIZE_MAX;
	size_t end = 0;
	int64_t most = 0;
	int64_t below = 0;
	for (size_t i = 0; i <= PAUSE_BUCKETS; i++) {
		counts[i] =
		    (i < PAUSE_BUCKETS ? histogram_count_up_to(&all, pause_bucket_ns[i]) : all.count) -
		    below;
		below += counts[i];
		most = value_max(most, counts[i]);
		first = counts[i] && i < first ? i : first;
		end = counts[i] ? i + 1 : end;
	}
	histogram_free(&all);
	if (!end) {
		return;
	}
	fputs("<h2>Pause distribution</h2><table class=\"distribution\">\n", out);
	for (size_t i = first; i < end; i++) {
		fprintf(out,
		        "<tr><td class=\"r\">%s %s</td><td class=\"r\">%" PRId64
		        "</td><td><svg width=\"100%%\" height=\"14\" role=\"img\">"
		        "<rect width=\"%.2f%%\" height=\"14\"/></svg></td></tr>\n",
		        i < PAUSE_BUCKETS ? "up to" : "over",
		        format_time(pause_bucket_ns[i - (i == PAUSE_BUCKETS)]).text, counts[i],
		        counts[i] ? fmax(0.3, 100 * (double)counts[i] / (double)most) : 0);
	}
	fputs("</table>\n", out);
}
