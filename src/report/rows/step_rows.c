#include "report/rows/step_rows.h"

#include <stdlib.h>

enum { N_RUN = STEP_VALUE_COUNT, NUMBER_COUNT };

void step_rows_open(struct rows *rows, enum row_format format, FILE *out)
{
	rows_open(rows, format, out);
	rows_add_number(rows, "run", UNIT_COUNT, N_RUN);
	for (size_t i = 0; i < STEP_ROW_VALUE_COUNT; i++) {
		rows_add_number(rows, step_fields[i].name, step_fields[i].unit, i);
	}
	rows_add_text(rows, "source", 0);
	EACH_REASON (reason) {
		char *key = text_copy(span_of(step_fields[step_stopped(reason)].name));
		for (char *dash = key; (dash = strchr(dash, '-'));) {
			*dash = '_';
		}
		rows_add_number(rows, key, UNIT_MS, step_stopped(reason));
		free(key);
	}
}

void step_rows_write(struct rows *rows, const struct run *run, const struct step *step)
{
	int64_t numbers[NUMBER_COUNT];
	memcpy(numbers, step->value, STEP_VALUE_COUNT * sizeof *numbers);
	numbers[N_RUN] = run->number;
	rows->lacks_zone = run_lacks_zone(run);
	struct name *source = rows_source(rows, run->source);
	rows_write(rows, numbers, &source);
}
