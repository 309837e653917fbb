/* A run's history as JSON, for the page's script. scripts/model.js reads it. */
#ifndef CHART_DATA_H
#define CHART_DATA_H
#include <stdio.h>

#include "report/html/history.h"

/* Writes a script element. `inputs` end a command that reads the run again; they may be NULL. */
void chart_data_write(const struct history *history, const char *inputs, FILE *out);
/* An instant of the run's clock, as the script counts it. */
int64_t chart_data_instant(int64_t at);
#endif
