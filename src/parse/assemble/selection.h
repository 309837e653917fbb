/* Notices pauses that cannot follow one another, as when grep has picked the lines. */
#ifndef SELECTION_H
#define SELECTION_H
#include "model/event.h"

/* True if a pause of a cycle has to be missing between `last` and `pause`. `in_a_row` is kept
 * between calls; set it to 0 at the start, when `last` means nothing, and at any concurrent event.
 */
bool selection_repeats_step(int *in_a_row, const struct event *last, const struct event *pause,
                            enum collector of_run);
/* True if the sizes suggest young collections between `last` and the full one that follows it. */
bool selection_implies_young(const struct event *last, const struct event *full);
#endif
