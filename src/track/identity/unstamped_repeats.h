/* Notices a pause that comes again in a log without stamps or ids, where a repeat of only a few
 * lines proves nothing by itself. In a steady state a JVM may well collect twice to the same effect
 * and in the same time. But while the heap's sizes never recur, a pause that has both the sizes and
 * the duration of a recent one is that one. */
#ifndef UNSTAMPED_REPEATS_H
#define UNSTAMPED_REPEATS_H
#include "model/event.h"

enum { PAUSES_RECALLED = 8 };

/* Start it zeroed. */
struct unstamped_repeats {
	struct recalled_pause {
		int64_t before, after, duration;
	} latest[PAUSES_RECALLED];
	size_t count;
	bool sizes_came_again; /* in the last pause */
	bool sizes_recur;
	bool dropped_pause; /* so the next safepoint is a repeat too */
};

/* True if the event is a repeat. Sets `*is_suspect` if more of the log before it might show that.
 */
bool unstamped_repeats_drop(struct unstamped_repeats *repeats, const struct event *event,
                            bool *is_suspect);
#endif
