/* What the charts of one run are drawn from, in as much detail as a page has room for. */
#ifndef HISTORY_H
#define HISTORY_H
#include "diagnose/summary.h"

struct history {
	const struct analysed_run *run;
	struct series series;
	/* Where a saved report or `serve` kept no stops, these come from the series. Then only the
	 * worst have a line; the others lie somewhere in their slice. */
	struct stop_slices stops[STOP_TYPE_COUNT];
	const struct finding *leak; /* may be NULL */
};

/* False for a run without a clock. */
bool history_exists(const struct analysed_run *run);
/* With at most this many points, and slices of pauses. It borrows the run. */
struct history history_of(const struct analysed_run *run, size_t points, size_t slices);
void history_free(struct history *history);
#endif
