/* The HTML report's chart of time stopped against heap size. */
#ifndef HEAP_CURVE_H
#define HEAP_CURVE_H
#include <stdio.h>

#include "diagnose/summary.h"

/* Nothing for a run that gives no basis. */
void heap_curve_write(const struct analysed_run *run, bool names_run, FILE *out);
#endif
