#include "base/memory.h"

#include <stdint.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static void (*on_exhaustion)(void);

void memory_on_exhaustion(void (*hook)(void))
{
	on_exhaustion = hook;
}

void memory_expect_churn(void)
{
#ifdef __GLIBC__
	/* Larger blocks, such as a chart's slices, are mostly unused, and cost nothing while mapped. */
	mallopt(M_MMAP_THRESHOLD, 1 << 20);
	mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

void *memory_checked(void *pointer)
{
	if (!pointer) {
		if (on_exhaustion) {
			on_exhaustion();
		}
		abort();
	}
	return pointer;
}

void *memory_zeroed(size_t count, size_t size)
{
	return memory_checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *pointer, size_t count, size_t size)
{
	count = count ? count : 1;
	return memory_checked(count > SIZE_MAX / size ? NULL : realloc(pointer, count * size));
}

void *memory_extend(void *items, size_t count, size_t size)
{
	/* The capacity is the count rounded up to a power of two, so it need not be stored. */
	return count & (count - 1) ? items : memory_resize(items, count * 2, size);
}

void *memory_extendable(size_t count, size_t size)
{
	size_t capacity = 1;
	while (capacity < count) {
		capacity *= 2;
	}
	return memory_resize(NULL, capacity, size);
}

void memory_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1) {
		qsort(items, count, size, compare);
	}
}
