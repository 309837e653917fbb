/* The HTML report's charts, as inline SVG. */
#ifndef CHARTS_H
#define CHARTS_H
#include <stdio.h>

#include "diagnose/summary.h"

/* Heap, pauses, throughput and allocation on one time axis. Nothing for a run without a clock. */
void charts_write_timeline(const struct analysed_run *run, bool names_run, FILE *out);
void charts_write_distribution(const struct run *run, FILE *out);
#endif
