#include "report/step_rows.h"

#include <inttypes.h>

#include "report/grid.h"

enum { N_RUN = STEP_ROW_VALUE_COUNT, NUMBER_COUNT };
enum { BAR_WIDTH = 18, SCREEN_ROWS = 20 };

void step_rows_open(struct rows *rows, enum row_format format, FILE *out)
{
	rows_open(rows, format, out);
	rows_add_number(rows, "run", UNIT_COUNT, N_RUN);
	for (size_t i = 0; i < STEP_ROW_VALUE_COUNT; i++) {
		rows_add_number(rows, step_fields[i].name, step_fields[i].unit, i);
	}
	rows_add_text(rows, "source", 0);
}

void step_rows_write(struct rows *rows, const struct run *run, const struct step *step)
{
	int64_t numbers[NUMBER_COUNT];
	memcpy(numbers, step->value, STEP_ROW_VALUE_COUNT * sizeof *numbers);
	numbers[N_RUN] = run->number;
	struct name *source = rows_source(rows, run->source);
	rows_write(rows, numbers, &source);
}

int64_t step_to_fit(int64_t span_ns)
{
	static const int64_t round_steps[] = {
		10 * MILLISECOND,
		20 * MILLISECOND,
		50 * MILLISECOND,
		100 * MILLISECOND,
		200 * MILLISECOND,
		500 * MILLISECOND,
		SECOND,
		2 * SECOND,
		5 * SECOND,
		10 * SECOND,
		15 * SECOND,
		30 * SECOND,
		MINUTE,
		2 * MINUTE,
		5 * MINUTE,
		10 * MINUTE,
		15 * MINUTE,
		30 * MINUTE,
		HOUR,
		2 * HOUR,
		3 * HOUR,
		6 * HOUR,
		12 * HOUR,
	};
	for (size_t i = 0; i < COUNT_OF(round_steps); i++) {
		if (span_ns / round_steps[i] < SCREEN_ROWS) {
			return round_steps[i];
		}
	}
	return (span_ns / DAY / SCREEN_ROWS + 1) * DAY;
}

static void write_heading(struct step_chart *chart, const struct run *run)
{
	if (!chart->run) {
		fprintf(chart->out,
		        "Steps of %s. Heap: █ after GC, ░ peak, of %s.\n%-12s %-*s %8s %6s %8s %6s %8s\n",
		        format_time(chart->step_ns).text, format_size(chart->heap_scale).text, "time",
		        BAR_WIDTH, "heap", "after GC", "pauses", "longest", "paused", "alloc");
	}
	if (chart->run || run->source) {
		fprintf(chart->out, "run %" PRId64 ": ", run->number);
		write_fitted(chart->out, run_label(run), SCREEN_COLUMNS - 12, ' ');
		fputc('\n', chart->out);
	}
	chart->run = run->number;
	chart->day = UNKNOWN;
}

static void write_time(struct step_chart *chart, const struct run *run, const struct step *step)
{
	int64_t time = step->value[S_TIME];
	struct date_text text = { "" };
	if (known(time)) {
		int64_t day = value_floor(value_sum(time, run->value[R_LAST_ZONE]), DAY);
		struct date_text local = date_local(time, run->value[R_LAST_ZONE]);
		if (day != chart->day) {
			fprintf(chart->out, "%.10s%s\n", local.text, local.text + DATE_LENGTH - 1);
			chart->day = day;
		}
		snprintf(text.text, sizeof text.text, "%.*s", chart->step_ns % SECOND ? 12 : 8,
		         local.text + 11);
	} else {
		snprintf(text.text, sizeof text.text, "+%.*fs", chart->step_ns % SECOND ? 3 : 0,
		         unit_express(UNIT_S, (double)step->value[S_AT]));
	}
	fprintf(chart->out, "%-12s ", text.text);
}

void step_chart_write(struct step_chart *chart, const struct run *run, const struct step *step)
{
	const int64_t *value = step->value;
	chart->heap_scale =
	    value_max(chart->heap_scale, value_max(value[S_HEAP_CAPACITY], value[S_HEAP_PEAK]));
	if (run->number != chart->run) {
		write_heading(chart, run);
	} else if (value[S_AT] != chart->next_at) {
		fputs("(gap in the log)\n", chart->out);
	}
	chart->next_at = value[S_AT] + value[S_SPAN];
	write_time(chart, run, step);
	double after = real_of(value[S_HEAP_AFTER]) / (double)chart->heap_scale * BAR_WIDTH;
	double peak = real_of(value[S_HEAP_PEAK]) / (double)chart->heap_scale * BAR_WIDTH;
	for (int i = 0; i < BAR_WIDTH; i++) {
		const char *shade = i + 0.5 < peak ? "░" : " ";
		fputs(i + 0.5 < after ? "█" : shade, chart->out);
	}
	fprintf(
	    chart->out, " %8s %6s %8s %6s %8s%s\n", format_size(value[S_HEAP_AFTER]).text,
	    unit_format(UNIT_COUNT, real_of(value[S_PAUSE_COUNT])).text,
	    format_time(value[S_PAUSE_MAX]).text,
	    unit_format(UNIT_PCT, round(1000 - real_of(value[S_THROUGHPUT]) * 10 / STEP_PERCENT) / 10)
	        .text,
	    format_size(value[S_ALLOCATED]).text, value[S_FULL_COUNT] > 0 ? " full" : "");
}
