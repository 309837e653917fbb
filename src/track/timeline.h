/* Cuts one stretch of a run into steps, as its events arrive. */
#ifndef TIMELINE_H
#define TIMELINE_H
#include "base/failure.h"
#include "track/sink.h"

/* Start it zeroed. */
struct timeline {
	bool started;
	struct step step;
	int64_t end;                  /* of the open step */
	int64_t origin;               /* steps line up with the wall clock through this */
	int64_t pause_from, pause_to; /* paused time that no step has had yet */
};

void timeline_start(struct timeline *timeline, const struct sink *sink, const struct run *run,
                    int64_t begin);
/* Delivers every step that ends by `at`. Fails if that is more than the limit. */
bool timeline_advance(struct timeline *timeline, const struct sink *sink, const struct run *run,
                      int64_t at, struct failure *failure);
/* Adds to the open step. */
void timeline_add(struct timeline *timeline, const struct event *event);
bool timeline_finish(struct timeline *timeline, const struct sink *sink, const struct run *run,
                     int64_t end, struct failure *failure);
#endif
