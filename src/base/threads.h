/* The one way in which work is spread over the cores. */
#ifndef THREADS_H
#define THREADS_H
#include <stddef.h>

/* Calls `work` with each of `count` contexts, `size` bytes apart, side by side; the first on this
 * thread. One for which no thread can be had is left out, so they have to share a queue. */
void threads_run(void *(*work)(void *context), void *contexts, size_t count, size_t size);

/* How many of the threads allowed are worth starting for this many small tasks. At least one. */
static inline size_t threads_worth(size_t allowed, size_t tasks)
{
	enum { TASKS_A_THREAD = 64 };
	size_t worth = tasks / TASKS_A_THREAD < allowed ? tasks / TASKS_A_THREAD : allowed;
	return worth ? worth : 1;
}
#endif
