#include "report/html/charts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/escape.h"
#include "report/html/frame.h"
#include "report/prometheus/exposition.h"
#include "report/sections.h"

enum {
	TIME_TICKS = 5,
	RATE_STEPS = 150,
	FEWEST_RATE_STEPS = 4,
	POINTS_PER_RATE_STEP = 4,
	FEWEST_FOR_BARE_LINE = 10
};

struct chart {
	const struct analysed_run *run;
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

/* A mark on the very edge would be cut in half. */
static int x_at(const struct analysed_run *run, double at)
{
	enum { INSET = 30 };
	double begin = (double)run->figures.period.begin;
	return (int)fmax(INSET,
	                 fmin(FRAME_WIDTH - INSET,
	                      (at - begin) / ((double)run->figures.period.end - begin) * FRAME_WIDTH));
}

static int x_of(const struct chart *chart, const struct step *point)
{
	return x_at(chart->run, (double)point->value[S_AT] + (double)chart->width_ns / 2);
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
	const struct series *series = &chart->run->run->totals.series;
	for (const struct step *point = series->points; point != END_OF(series->points, series->count);
	     point++) {
		if (known(point->value[S_GAP_FROM])) {
			int from = x_at(chart->run, (double)point->value[S_GAP_FROM]);
			fprintf(chart->out,
			        "<rect class=\"gap\" x=\"%d\" width=\"%d\" y=\"-20\" height=\"%d\" "
			        "fill=\"silver\"><title>gap in the log</title></rect>",
			        from, x_at(chart->run, (double)point->value[S_GAP_TO]) - from,
			        FRAME_HEIGHT + 40);
		}
	}
	fputs("</svg></figure>\n", chart->out);
}

enum shape { LINE, AREA, DOTS, STEMS };

/* The colours in the attributes serve where a CI server forbids the style sheet too. */
static void draw(const struct chart *chart, enum step_value column, enum shape shape,
                 const char *class, enum kind only)
{
	static const char *const shapes[] = { "line", "area", "dots", "stems" };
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
		if (isnan(value) || (only && point->value[S_WORST_KIND] != only)) {
			continue;
		}
		last = x_of(chart, point);
		fprintf(chart->out, "%c%d %d", first < 0 || shape >= DOTS ? 'M' : 'L', last,
		        frame_y(chart->top, value));
		if (shape >= DOTS) {
			fprintf(chart->out, "V%d", shape == DOTS ? frame_y(chart->top, value) : FRAME_HEIGHT);
		}
		first = first < 0 ? last : first;
		drawn++;
	}
	if (shape == AREA && first >= 0) {
		fprintf(chart->out, "V%dH%dZ", FRAME_HEIGHT, first);
	}
	fputs("\"/>\n", chart->out);
	if (shape == LINE && drawn && drawn < FEWEST_FOR_BARE_LINE) {
		draw(chart, column, DOTS, class, only);
	}
}

static void write_heap(struct chart *chart)
{
	bool generations = !isnan(highest(chart, S_OLD_AFTER));
	const char *legend[] = { "peak",
		                     "peak",
		                     "capacity",
		                     "committed",
		                     "live",
		                     "live set",
		                     "after",
		                     generations ? "young after GC" : "after GC",
		                     generations ? "old" : NULL,
		                     "old after GC",
		                     NULL };
	if (open_chart(chart, "Heap", UNIT_BYTES,
	               fmax(highest(chart, S_HEAP_CAPACITY), highest(chart, S_HEAP_PEAK)), legend)) {
		draw(chart, S_HEAP_AFTER, AREA, "after", KIND_NONE);
		draw(chart, S_OLD_AFTER, AREA, "old", KIND_NONE);
		draw(chart, S_HEAP_CAPACITY, LINE, "capacity", KIND_NONE);
		draw(chart, S_HEAP_PEAK, LINE, "peak", KIND_NONE);
		draw(chart, S_LIVE, DOTS, "live", KIND_NONE);
		close_chart(chart);
	}
}

static void write_pauses(struct chart *chart)
{
	const char *legend[2 * KIND_COUNT] = { NULL };
	size_t used = 0;
	EACH_KIND (kind) {
		if (totals_pauses(&chart->run->run->totals, kind)->count) {
			legend[used++] = kinds[kind].name;
			legend[used++] = kinds[kind].name;
		}
	}
	if (open_chart(chart, "Longest pause", UNIT_MS, highest(chart, S_PAUSE_MAX), legend)) {
		EACH_KIND (kind) {
			draw(chart, S_PAUSE_MAX, STEMS, kinds[kind].name, kind);
		}
		close_chart(chart);
	}
	if (open_chart(chart, "Longest allocation stall", UNIT_MS, highest(chart, S_STALL_MAX),
	               (const char *[]){ NULL })) {
		draw(chart, S_STALL_MAX, STEMS, "degenerated", KIND_NONE);
		close_chart(chart);
	}
}

static void write_rates(const struct analysed_run *run, FILE *out)
{
	struct step steps[RATE_STEPS];
	size_t count = FEWEST_RATE_STEPS + run->run->totals.series.count / POINTS_PER_RATE_STEP;
	count = count < RATE_STEPS ? count : RATE_STEPS;
	series_resample(&run->run->totals.series, run->figures.period.begin, run->figures.period.end,
	                steps, count);
	struct chart chart = { run, out, steps, count, steps[0].value[S_SPAN], 0, plain_value };
	if (totals_pause_count(&run->run->totals) &&
	    open_chart(&chart, "Throughput", UNIT_PCT, 100, (const char *[]){ NULL })) {
		draw(&chart, S_THROUGHPUT, LINE, "throughput", KIND_NONE);
		close_chart(&chart);
	}
	chart.value = rate_value;
	const char *legend[] = { "peak", "allocated",
		                     !isnan(run->figures.value[METRIC_PROMOTED]) ? "old" : NULL, "promoted",
		                     NULL };
	const char *title = run->figures.allocation_quality == QUALITY_LOWER_BOUND
	                        ? "Allocation (lower bound)"
	                        : "Allocation";
	if (open_chart(&chart, title, UNIT_BYTES_PER_S, highest(&chart, S_ALLOCATED), legend)) {
		draw(&chart, S_PROMOTED, AREA, "old", KIND_NONE);
		draw(&chart, S_ALLOCATED, LINE, "peak", KIND_NONE);
		close_chart(&chart);
	}
}

/* For hovering: a line for each point, with its x and then its figures. */
static void write_tips(const struct chart *chart)
{
	static const struct {
		enum step_value column;
		const char *label;
	} parts[] = { { S_HEAP_PEAK, "peak" },    { S_HEAP_AFTER, "after GC" },
		          { S_LIVE, "live set" },     { S_PAUSE_COUNT, "pauses" },
		          { S_PAUSE_MAX, "longest" }, { S_STALL_MAX, "longest stall" } };
	for (const struct step *point = chart->points; point != END_OF(chart->points, chart->count);
	     point++) {
		fprintf(chart->out, "%d", x_of(chart, point));
		for (size_t i = 0; i < COUNT_OF(parts); i++) {
			int64_t value = point->value[parts[i].column];
			if (known(value)) {
				fprintf(chart->out, "|%s %s", parts[i].label,
				        unit_format(step_fields[parts[i].column].unit, (double)value).text);
			}
		}
		fputc('\n', chart->out);
	}
}

void charts_write_timeline(const struct analysed_run *run, bool names_run, FILE *out)
{
	struct chart chart = { run,
		                   out,
		                   run->run->totals.series.points,
		                   run->run->totals.series.count,
		                   run->run->totals.series.width_ns,
		                   0,
		                   plain_value };
	if (run->figures.period.span <= 0 || !chart.count) {
		return;
	}
	fputs("<h2>Timeline", out);
	if (names_run) {
		fprintf(out, " of run %" PRId64 ": ", run->run->number);
		write_markup(out, run_title(run->run));
	}
	bool dated = known(run->figures.period.begin_time);
	int64_t length = value_minus(run->figures.period.end, run->figures.period.begin);
	int64_t begin = dated ? value_sum(run->figures.period.begin_time, run->figures.period.zone)
	                      : run->figures.period.begin * run->figures.period.is_uptime;
	fprintf(out,
	        "</h2>\n<section class=\"timeline\" data-clock=\"%s\" data-begin=\"%" PRId64
	        "\" data-length=\"%" PRId64 "\" data-tips=\"",
	        dated ? "date" : "uptime", begin / MILLISECOND, length / MILLISECOND);
	write_tips(&chart);
	fputs("\">\n", out);
	write_heap(&chart);
	write_pauses(&chart);
	write_rates(run, out);
	fputs("<div class=\"axis\">", out);
	for (int64_t tick = 0; tick < TIME_TICKS; tick++) {
		fprintf(out, "<span>%s</span> ",
		        clock_text(&run->figures.period,
		                   value_plus(run->figures.period.begin, length / (TIME_TICKS - 1) * tick))
		            .text);
	}
	fputs("</div></section>\n", out);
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
