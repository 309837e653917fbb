/* Allocation that does not return failure: without memory the program ends. */
#ifndef MEMORY_H
#define MEMORY_H
#include <stddef.h>
#include <stdlib.h>

/* `hook` runs when memory has run out, on any thread, and must end the program without allocating.
 * Set it before any thread starts. Without one, the program aborts. */
void memory_on_exhaustion(void (*hook)(void));

/* For work that frees and allocates megabytes over and over: has the allocator keep them, rather
 * than have the system clear new pages each time. Call it before any thread starts. */
void memory_expect_churn(void);

/* Returns `pointer`, which came from an allocator, unless it is NULL. */
void *memory_checked(void *pointer) __attribute__((returns_nonnull));
void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *pointer, size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that has only ever grown through this function. */
void *memory_extend(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Room for `count` items, which memory_extend may then add to. */
void *memory_extendable(size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends to such an array; `count` is an lvalue. */
#define APPEND(items, count, ...) \
	do { \
		(items) = memory_extend((items), (count), sizeof(__typeof__(*(items)))); \
		(items)[(count)] = (__VA_ARGS__); \
		(count)++; \
	} while (0)

/* qsort, for arrays that may be empty and NULL. */
void memory_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));
#endif
