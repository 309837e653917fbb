/* What the reading of a log depends on that its edges do not hold, because it was learned long
 * before: the header's settings, and the kind of clock. */
#ifndef HERITAGE_H
#define HERITAGE_H
#include "model/run.h"

/* Only whole numbers, so that two can be compared as bytes. */
struct heritage {
	int64_t collector, region_size, inferred_region_size, parallel_workers, heap_max, pause_goal;
	int64_t traits, decorators, clock_start, origin, zone;
};

struct heritage heritage_of(const struct run *run);
/* `run` has had no line yet. */
void heritage_bestow(const struct heritage *heritage, struct run *run);

/* The stretch goes on in another file. */
void heritage_pass_into_file(struct run *run, int64_t family, int64_t number);

static inline bool heritage_equal(const struct heritage *a, const struct heritage *b)
{
	return memcmp(a, b, sizeof *a) == 0;
}
#endif
