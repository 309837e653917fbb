/* The HTML report's charts as inline SVG, which stand until the page's script replaces them. */
#ifndef CHARTS_H
#define CHARTS_H
#include <stdio.h>

#include "report/html/history.h"

/* Stops, their reasons, the heap, throughput and allocation, on one time axis. */
void charts_write_timeline(const struct history *history, FILE *out);
void charts_write_distribution(const struct run *run, FILE *out);
#endif
