/* Notices pauses that cannot follow one another, as when grep has picked the lines. */
#ifndef SELECTION_H
#define SELECTION_H
#include "model/event.h"

/* True if some pause has to be missing between `last` and `pause`. `in_a_row` is kept between
 * calls; set it to 0 at the start, when `last` means nothing, and at any concurrent event. */
bool selection_shows(int *in_a_row, const struct event *last, const struct event *pause,
                     enum collector of_run);
#endif
