#include "base/handoff.h"

#include <stdlib.h>

#include "base/threads.h"

/* Call it with the lock held. Consumes the batch that is waiting, or else waits for a change. */
static void take_turn(struct handoff *handoff)
{
	if (!handoff->full.length || handoff->is_consuming) {
		pthread_cond_wait(&handoff->changed, &handoff->lock);
		return;
	}
	handoff->is_consuming = true;
	pthread_mutex_unlock(&handoff->lock);
	handoff->consume(handoff->context, buffer_span(&handoff->full));
	pthread_mutex_lock(&handoff->lock);
	handoff->is_consuming = false;
	handoff->full.length = 0;
	pthread_cond_broadcast(&handoff->changed);
}

void handoff_pass(struct handoff *handoff)
{
	pthread_mutex_lock(&handoff->lock);
	while (handoff->full.length) {
		take_turn(handoff);
	}
	struct buffer empty = handoff->full;
	handoff->full = handoff->filling;
	handoff->filling = empty;
	pthread_cond_broadcast(&handoff->changed);
	pthread_mutex_unlock(&handoff->lock);
}

void handoff_drain(struct handoff *handoff)
{
	handoff_pass(handoff);
	handoff_pass(handoff);
}

struct side {
	struct handoff *handoff;
	bool produces;
};

static void *work(void *context)
{
	const struct side *side = context;
	struct handoff *handoff = side->handoff;
	if (side->produces) {
		handoff->produce(handoff->context);
		handoff_drain(handoff);
	}
	pthread_mutex_lock(&handoff->lock);
	handoff->has_ended |= side->produces;
	pthread_cond_broadcast(&handoff->changed);
	while (!handoff->has_ended) {
		take_turn(handoff);
	}
	pthread_mutex_unlock(&handoff->lock);
	return NULL;
}

void handoff_run(struct handoff *handoff, size_t threads)
{
	struct side sides[] = { { handoff, true }, { handoff, false } };
	pthread_mutex_init(&handoff->lock, NULL);
	pthread_cond_init(&handoff->changed, NULL);
	threads_run(work, sides, threads > 1 ? 2 : 1, sizeof *sides);
	pthread_cond_destroy(&handoff->changed);
	pthread_mutex_destroy(&handoff->lock);
	free(handoff->filling.text);
	free(handoff->full.text);
}
