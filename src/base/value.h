/* Whole numbers that may be unknown: nanoseconds, bytes and counts. */
#ifndef VALUE_H
#define VALUE_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNKNOWN INT64_MIN
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* An empty list may be a null pointer, to which C does not allow adding even zero. */
#define END_OF(items, count) ((count) ? (items) + (count) : (items))

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define KIB INT64_C(1024)
#define MIB (KIB * KIB)

static inline bool known(int64_t value)
{
	return value != UNKNOWN;
}

static inline int64_t value_or(int64_t value, int64_t otherwise)
{
	return known(value) ? value : otherwise;
}

/* The greater of those that are known. */
static inline int64_t value_max(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* The lesser of those that are known. */
static inline int64_t value_min(int64_t a, int64_t b)
{
	return known(a) && (a < b || !known(b)) ? a : b;
}

/* The sum of those that are known. It stops at the largest value rather than wrap. */
static inline int64_t value_sum(int64_t a, int64_t b)
{
	int64_t sum = 0;
	if (!known(b)) {
		return a;
	}
	return __builtin_add_overflow(value_or(a, 0), b, &sum) ? INT64_MAX : sum;
}

/* Arithmetic whose result is unknown if an operand is, or if it overflows. */
static inline int64_t value_plus(int64_t a, int64_t b)
{
	int64_t result = 0;
	return known(a) && known(b) && !__builtin_add_overflow(a, b, &result) ? result : UNKNOWN;
}

static inline int64_t value_minus(int64_t a, int64_t b)
{
	int64_t result = 0;
	return known(a) && known(b) && !__builtin_sub_overflow(a, b, &result) ? result : UNKNOWN;
}

static inline int64_t value_times(int64_t a, int64_t b)
{
	int64_t result = 0;
	return known(a) && known(b) && !__builtin_mul_overflow(a, b, &result) ? result : UNKNOWN;
}

/* A negative value becomes 0; an unknown one stays unknown. */
static inline int64_t value_not_negative(int64_t value)
{
	return known(value) && value < 0 ? 0 : value;
}

/* True if both are known and at most `distance` apart. */
static inline bool value_near(int64_t a, int64_t b, int64_t distance)
{
	int64_t difference = value_minus(a, b);
	return difference >= -distance && difference <= distance;
}

/* The greatest multiple of `step` that is not above `value`. */
static inline int64_t value_floor(int64_t value, int64_t step)
{
	int64_t remainder = value % step;
	return value_minus(value, remainder < 0 ? remainder + step : remainder);
}

static inline int value_compare(int64_t a, int64_t b)
{
	return (a > b) - (a < b);
}

static inline void values_forget(int64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		values[i] = UNKNOWN;
	}
}

/* How a figure of an earlier part of a log combines with the same figure of a later part. */
enum merge { MERGE_SUM, MERGE_MIN, MERGE_MAX, MERGE_FIRST, MERGE_LAST, MERGE_DIVISOR, MERGE_BITS };

/* The greatest common divisor of those that are known and positive. */
static inline int64_t value_divisor(int64_t a, int64_t b)
{
	while (a > 0 && b > 0) {
		int64_t remainder = a % b;
		a = b;
		b = remainder;
	}
	return value_max(a, b) > 0 ? value_max(a, b) : UNKNOWN;
}

static inline int64_t value_merge(enum merge how, int64_t earlier, int64_t later)
{
	switch (how) {
	case MERGE_SUM:
		return value_sum(earlier, later);
	case MERGE_MIN:
		return value_min(earlier, later);
	case MERGE_MAX:
		return value_max(earlier, later);
	case MERGE_FIRST:
		return value_or(earlier, later);
	case MERGE_LAST:
		return value_or(later, earlier);
	case MERGE_DIVISOR:
		return value_divisor(earlier, later);
	default:
		return value_or(earlier, 0) | value_or(later, 0);
	}
}
#endif
