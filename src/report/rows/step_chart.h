/* The timeline as a chart for a terminal. */
#ifndef STEP_CHART_H
#define STEP_CHART_H
#include <stdio.h>

#include "track/sink.h"

/* Set `out` and `sink`, and zero the rest. Steps are held back until the chart is flushed, so that
 * its scale can suit them all. If the sink's step is to grow, the chart picks it. */
struct step_chart {
	FILE *out;
	struct sink *sink;
	struct held_step *held;
	size_t held_count;
	int64_t span_ns, heap_scale;
	int64_t step_ns, shown_scale, run, day, next_at; /* as last written */
};

void step_chart_add(struct step_chart *chart, const struct run *run, const struct step *step);
void step_chart_flush(struct step_chart *chart);
#endif
