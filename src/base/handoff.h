/* Passes batches of records from the thread that makes them to a second one, in order. */
#ifndef HANDOFF_H
#define HANDOFF_H
#include <pthread.h>

#include "base/text.h"

/* Set the first three members, and zero the rest. */
struct handoff {
	void *context;
	void (*produce)(void *context);
	/* Runs for one batch at a time, on either thread. */
	void (*consume)(void *context, struct span batch);
	struct buffer filling; /* the producer adds records to this */
	struct buffer full;    /* it and the rest are guarded by the lock */
	bool is_consuming, has_ended;
	pthread_mutex_t lock;
	pthread_cond_t changed;
};

/* Returns once all that was produced has been consumed. With one thread, the two take turns. */
void handoff_run(struct handoff *handoff, size_t threads);
/* For the producer. Waits for the earlier batches to be consumed, and passes on what it has added
 * since. */
void handoff_pass(struct handoff *handoff);
/* The same, but waits for that too. */
void handoff_drain(struct handoff *handoff);
#endif
