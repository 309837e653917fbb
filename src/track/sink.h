/* Where events and timeline rows go while a log is being read. */
#ifndef SINK_H
#define SINK_H
#include "base/failure.h"
#include "model/input_counts.h"
#include "model/run.h"

/* Any function may be NULL. A step is delivered before the first event that follows it. */
struct sink {
	void *context;
	void (*event)(void *context, const struct run *run, const struct event *event);
	void (*step)(void *context, const struct run *run, const struct step *step);
	int64_t step_ns;
	bool step_grows;               /* `step` itself widens step_ns as the input goes on */
	const struct failure *failure; /* reading stops once this has failed; may be NULL */
	/* Called a few times a second while the input is live. `stretches` is all there is so far; they
	 * are not yet joined or settled. */
	void (*tick)(void *context, const struct run_list *stretches,
	             const struct input_counts *counts);
	bool takes_every_event; /* `event` gets samples and notices too, which are not rows */
	bool takes_only_rows;   /* it does not read the runs' totals, so those can be bare */
};

static inline bool sink_has_failed(const struct sink *sink)
{
	return sink->failure && sink->failure->failed;
}
#endif
