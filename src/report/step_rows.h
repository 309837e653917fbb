/* Timeline steps as rows, or as a chart for a terminal. */
#ifndef STEP_ROWS_H
#define STEP_ROWS_H
#include "model/run.h"
#include "report/rows.h"

void step_rows_open(struct rows *rows, enum row_format format, FILE *out);
void step_rows_write(struct rows *rows, const struct run *run, const struct step *step);

/* Set the first three members, and zero the rest. */
struct step_chart {
	FILE *out;
	int64_t step_ns;
	int64_t heap_scale; /* the bytes of a full bar; grows if a step has more */
	int64_t run, day, next_at;
};

void step_chart_write(struct step_chart *chart, const struct run *run, const struct step *step);
/* A round step that cuts the span into about a screenful of rows. */
int64_t step_to_fit(int64_t span_ns);
#endif
