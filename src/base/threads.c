#include "base/threads.h"

#include <pthread.h>

#include "base/memory.h"

/* What glibc gives a thread. musl's 128 KiB is too little for deeply nested JSON. */
enum { STACK_BYTES = 8 << 20 };

void threads_run(void *(*work)(void *context), void *contexts, size_t count, size_t size)
{
	pthread_t *threads = memory_zeroed(count, sizeof *threads);
	size_t started = 0;
	pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_BYTES);
	for (size_t i = 1; i < count; i++) {
		started +=
		    pthread_create(&threads[started], &attributes, work, (char *)contexts + i * size) == 0;
	}
	pthread_attr_destroy(&attributes);
	work(contexts);
	while (started) {
		pthread_join(threads[--started], NULL);
	}
	free(threads);
}
