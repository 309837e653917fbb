/* Works out what the log leaves implicit: generation sizes, allocation, promotion, the live set. */
#ifndef OCCUPANCY_H
#define OCCUPANCY_H
#include "model/run.h"

struct occupancy {
	int64_t heap, young, at; /* as the last event with sizes left them */
	bool awaits_live_set;    /* an old cycle has ended, and its effect is not yet seen in full */
	int young_since, mixed_since;
	int64_t lowest_since;
};

/* `from_empty`: the log begins with the JVM. */
void occupancy_start(struct occupancy *occupancy, bool from_empty);
/* Fills in the event's derived fields, and the run's record of their quality. */
void occupancy_derive(struct occupancy *occupancy, struct run *run, struct event *event);
#endif
