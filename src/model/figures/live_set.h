/* What a run's readings of the live set come to. The peak and the last one are among its totals. */
#ifndef LIVE_SET_H
#define LIVE_SET_H
#include "model/run.h"

/* The median over time, without the readings from start-up if there are others. For a sum of runs,
 * the greatest. Unknown without readings or a clock. */
int64_t live_set_typical(const struct run *run);
/* True if there are readings, but none after start-up: the JVM may have held far more since. */
bool live_set_is_startup_only(const struct run *run);
#endif
