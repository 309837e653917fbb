#include "report/rows/step_chart.h"

#include <inttypes.h>

#include "base/date.h"
#include "base/memory.h"
#include "report/grid.h"

enum { BAR_WIDTH = 18, SCREEN_ROWS = 20, MOST_HELD = 4096 };

struct held_step {
	struct step step;
	int64_t run, zone, arrival;
	char *label; /* at least on the first of a run's steps */
	bool has_source;
};

/* Each row's first step divides all that follow, so steps read at that width merge into any. */
static const int64_t round_steps[][7] = {
	{ 10 * MILLISECOND, 20 * MILLISECOND, 50 * MILLISECOND },
	{ 100 * MILLISECOND, 200 * MILLISECOND, 500 * MILLISECOND },
	{ SECOND, 2 * SECOND, 5 * SECOND, 10 * SECOND, 15 * SECOND, 30 * SECOND },
	{ MINUTE, 2 * MINUTE, 5 * MINUTE, 10 * MINUTE, 15 * MINUTE, 30 * MINUTE },
	{ HOUR, 2 * HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR },
	{ DAY, 2 * DAY, 5 * DAY, 10 * DAY, 20 * DAY, 50 * DAY },
	{ 100 * DAY, 200 * DAY, 500 * DAY },
};

/* Picks the step that cuts the span so far into about a screenful of rows. */
static void fit_step(struct step_chart *chart)
{
	for (size_t row = 0; row < COUNT_OF(round_steps); row++) {
		chart->sink->step_ns = round_steps[row][0];
		for (const int64_t *step = round_steps[row]; *step; step++) {
			chart->step_ns = *step;
			if (chart->span_ns / *step < SCREEN_ROWS) {
				return;
			}
		}
	}
}

void step_chart_add(struct step_chart *chart, const struct run *run, const struct step *step)
{
	const int64_t *value = step->value;
	struct held_step held = {
		*step, run->number, run->continuity.last_zone, (int64_t)chart->held_count, NULL, run->source
	};
	if (!chart->held_count || chart->held[chart->held_count - 1].run != held.run) {
		held.label = text_copy(span_of(run_title(run)));
	}
	APPEND(chart->held, chart->held_count, held);
	chart->heap_scale =
	    value_max(chart->heap_scale, value_max(value[S_HEAP_CAPACITY], value[S_HEAP_PEAK]));
	chart->span_ns = value_sum(chart->span_ns, value[S_SPAN]);
	chart->step_ns = chart->sink->step_ns;
	if (chart->sink->step_grows) {
		fit_step(chart);
	} else if (chart->held_count == MOST_HELD) {
		step_chart_flush(chart);
	}
}

static void write_headings(struct step_chart *chart, const struct held_step *held)
{
	if (!chart->run || chart->shown_scale != chart->heap_scale) {
		fprintf(chart->out,
		        "Steps of %s. Heap: █ after GC, ░ peak, of %s.\n%-12s %-*s %8s %6s %8s %6s %8s\n",
		        format_time(chart->step_ns).text,
		        format_size(chart->heap_scale ? chart->heap_scale : UNKNOWN).text, "time",
		        BAR_WIDTH, "heap", "after GC", "pauses", "longest", "paused", "alloc");
		chart->shown_scale = chart->heap_scale;
	}
	if (held->run == chart->run) {
		fputs(held->step.value[S_AT] == chart->next_at ? "" : "(gap in the log)\n", chart->out);
		return;
	}
	if (chart->run || held->has_source || chart->held[chart->held_count - 1].run != held->run) {
		fprintf(chart->out, "run %" PRId64 ": ", held->run);
		write_fitted(chart->out, held->label, SCREEN_COLUMNS - 12, ' ');
		fputc('\n', chart->out);
	}
	chart->run = held->run;
	chart->day = UNKNOWN;
}

/* The round start of the row that a step belongs to. */
static int64_t row_start(const struct step_chart *chart, const struct step *step)
{
	return value_floor(value_or(step->value[S_TIME], step->value[S_AT]), chart->step_ns);
}

static void write_time(struct step_chart *chart, const struct held_step *held)
{
	struct date_text text = { "" };
	if (known(held->step.value[S_TIME])) {
		int64_t time = row_start(chart, &held->step);
		int64_t day = value_floor(value_sum(time, held->zone), DAY);
		struct date_text local = date_local(time, held->zone);
		if (day != chart->day) {
			fprintf(chart->out, "%.10s%s\n", local.text, local.text + DATE_LENGTH - 1);
			chart->day = day;
		}
		snprintf(text.text, sizeof text.text, "%.*s", chart->step_ns % SECOND ? 12 : 8,
		         local.text + 11);
	} else {
		snprintf(text.text, sizeof text.text, "+%.*fs", chart->step_ns % SECOND ? 3 : 0,
		         unit_express(UNIT_S, (double)held->step.value[S_AT]));
	}
	fprintf(chart->out, "%-12s ", text.text);
}

static void write_row(struct step_chart *chart, const struct held_step *held)
{
	const int64_t *value = held->step.value;
	write_headings(chart, held);
	chart->next_at = value_sum(value[S_AT], value[S_SPAN]);
	write_time(chart, held);
	double after = real_of(value[S_HEAP_AFTER]) / (double)chart->heap_scale * BAR_WIDTH;
	double peak = real_of(value[S_HEAP_PEAK]) / (double)chart->heap_scale * BAR_WIDTH;
	for (int i = 0; i < BAR_WIDTH; i++) {
		const char *shade = i + 0.5 < peak ? "░" : " ";
		fputs(i + 0.5 < after ? "█" : shade, chart->out);
	}
	double paused = value[S_SPAN] > 0 ? real_of(value[S_PAUSE_TOTAL]) / (double)value[S_SPAN] : NAN;
	fprintf(chart->out, " %8s %6s %8s %6s %8s%s\n", format_size(value[S_HEAP_AFTER]).text,
	        unit_format(UNIT_COUNT, real_of(value[S_PAUSE_COUNT])).text,
	        format_time(value[S_PAUSE_MAX]).text,
	        unit_format(UNIT_PCT, paused > 1 ? 100 : round(1000 * paused) / 10).text,
	        format_size(value[S_ALLOCATED]).text, value[S_FULL_COUNT] > 0 ? " full" : "");
}

static bool continues(const struct step_chart *chart, const struct held_step *row,
                      const struct held_step *next)
{
	const int64_t *value = row->step.value;
	return next->run == row->run &&
	       next->step.value[S_AT] == value_sum(value[S_AT], value[S_SPAN]) &&
	       row_start(chart, &next->step) == row_start(chart, &row->step);
}

/* The steps of JVMs that share an input arrive interleaved. */
static int by_run(const void *left, const void *right)
{
	const struct held_step *a = left;
	const struct held_step *b = right;
	return a->run != b->run ? value_compare(a->run, b->run) : value_compare(a->arrival, b->arrival);
}

void step_chart_flush(struct step_chart *chart)
{
	memory_sort(chart->held, chart->held_count, sizeof *chart->held, by_run);
	for (size_t i = 0; i < chart->held_count;) {
		struct held_step *row = &chart->held[i++];
		while (i < chart->held_count && continues(chart, row, &chart->held[i])) {
			step_merge(&row->step, &chart->held[i].step);
			free(chart->held[i++].label);
		}
		write_row(chart, row);
		free(row->label);
	}
	free(chart->held);
	chart->held = NULL;
	chart->held_count = 0;
}
