/* Why the application was stopped. docs/reasons.md says what is charged to each reason. */
#ifndef REASONS_H
#define REASONS_H
#include <stdbool.h>
#include <stdint.h>

/* The last column says it in plain words. */
#define REASONS(X) \
	X(WAITING, "waiting", "waiting for a processor, a disk or swap") \
	X(KERNEL, "kernel", "work in the operating system") \
	X(EXPLICIT, "explicit", "collections that were asked for") \
	X(METASPACE, "metaspace", "collections set off by class metadata") \
	X(CODE_CACHE, "code-cache", "collections set off by compiled code") \
	X(HUMONGOUS, "humongous", "collections set off by huge objects") \
	X(HEAP_GROWTH, "heap-growth", "full collections of a growing heap") \
	X(HEAP_FULL, "heap-full", "collections of a heap out of room") \
	X(OBJECT_COPY, "object-copy", "copying objects still in use") \
	X(ROOTS, "roots", "scanning threads, classes and code") \
	X(REMEMBERED_SET, "remembered-set", "finding pointers out of old objects") \
	X(REFERENCES, "references", "weak, soft and finalizer references") \
	X(CLASS_UNLOADING, "class-unloading", "unloading classes and compiled code") \
	X(MARKING, "marking", "marking objects still in use") \
	X(IMBALANCE, "imbalance", "GC threads waiting for each other") \
	X(OTHER, "other", "the collector's own bookkeeping") \
	X(UNKNOWN, "unknown", "pauses that the log does not break down") \
	X(TIME_TO_SAFEPOINT, "time-to-safepoint", "waiting for threads to stop") \
	X(VM_OPERATION, "vm-operation", "JVM operations other than GC") \
	X(ALLOCATION_STALL, "allocation-stall", "threads held until memory was free")

#define X(id, name, words) REASON_##id,
enum reason { REASON_NONE, REASONS(X) REASON_COUNT };
#undef X
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define EACH_REASON(reason) for (enum reason reason = 1; reason < REASON_COUNT; reason++)

extern const char *const reason_names[REASON_COUNT], *const reason_words[REASON_COUNT];
/* REASON_NONE if there is no such reason. */
enum reason reason_named(const char *name);

/* True if the reason is something that the application did to set off a collection. */
static inline bool reason_is_trigger(enum reason reason)
{
	return reason == REASON_EXPLICIT || reason == REASON_METASPACE || reason == REASON_CODE_CACHE ||
	       reason == REASON_HUMONGOUS;
}

/* Waiting, the kernel, and each phase reason. */
enum { MOST_CHARGES = 11 };

/* One stop, split among its reasons. */
struct charges {
	uint8_t count;
	bool is_long;
	bool is_pooled; /* its CPU times are too coarse to tell anything, except in a sum with others */
	uint8_t reasons[MOST_CHARGES];
	int64_t ns[MOST_CHARGES];
};

/* Nothing is charged unless `ns` is positive. */
static inline void charges_add(struct charges *charges, enum reason reason, int64_t ns)
{
	if (ns > 0 && charges->count < MOST_CHARGES) {
		charges->reasons[charges->count] = (uint8_t)reason;
		charges->ns[charges->count++] = ns;
	}
}

/* The place of the largest charge; 0 if there is none. */
static inline int charges_largest(const struct charges *charges)
{
	int largest = 0;
	for (int i = 1; i < charges->count; i++) {
		largest = charges->ns[i] > charges->ns[largest] ? i : largest;
	}
	return largest;
}

static inline enum reason charges_reason(const struct charges *charges)
{
	return charges->count ? (enum reason)charges->reasons[charges_largest(charges)] : REASON_NONE;
}

/* Moves all but the waiting and the kernel's part to one reason. */
void charges_redirect(struct charges *charges, enum reason reason);
#endif
