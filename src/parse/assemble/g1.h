/* Turns G1's eden, survivor and region figures into the sizes that other collectors log. */
#ifndef G1_H
#define G1_H
#include "model/run.h"

/* Start it zeroed. */
struct g1_regions {
	int64_t inferred_size; /* for a log that begins after the line that states it */
};

/* Does nothing to another collector's pause. */
void g1_complete(struct g1_regions *regions, struct run *run, struct event *pause);
#endif
