/* Instants of a run, as short labels. */
#ifndef CLOCK_TEXT_H
#define CLOCK_TEXT_H
#include "model/figures/metrics.h"

/* What a label shows at this instant: the local date if the run has dates, else the time from its
 * JVM's start or, failing that, from its first line. */
int64_t clock_reading(const struct period *period, int64_t at);
/* "19:15", "05-01 19:15:30" or "+19h15m", with no more digits than steps of this length need. */
struct quantity_text clock_label(const struct period *period, int64_t at, int64_t step_ns);
/* The same, as closely as suits the length of the run. */
struct quantity_text clock_text(const struct period *period, int64_t at);
#endif
