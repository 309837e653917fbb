/* Follows which part of a stretch lies in the window. The wall clock drifts and steps against the
 * run's clock, so the window is placed anew for each event. */
#ifndef COVERAGE_H
#define COVERAGE_H
#include "track/window.h"

struct coverage {
	const struct window *window; /* NULL if all of the log is wanted */
	int64_t reached;             /* the time before this has been accounted for */
	struct interval placed;      /* the window on the run's clock, as of then */
	int64_t origin;
	int64_t new_losses, earlier_losses; /* since the last event, and since the one before */
	bool has_admitted;
};

void coverage_start(struct coverage *coverage, const struct window *window);
/* Extends the run's span as far as the event calls for, and marks one that lies outside. */
void coverage_admit(struct coverage *coverage, struct run *run, struct event *event);
/* Extends the run's span to the end of its log so far. */
void coverage_settle(struct coverage *coverage, struct run *run);
#endif
