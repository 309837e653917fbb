/* Timeline steps as rows. */
#ifndef STEP_ROWS_H
#define STEP_ROWS_H
#include "model/run.h"
#include "report/rows/rows.h"

void step_rows_open(struct rows *rows, enum row_format format, FILE *out);
void step_rows_write(struct rows *rows, const struct run *run, const struct step *step);
#endif
