/* Where a stretch of log lies in its JVM's life, and what kind of log it is: all that joining
 * needs. It covers every line, whatever the window. Only src/track/ changes it. */
#ifndef CONTINUITY_H
#define CONTINUITY_H
#include "model/members.h"

/* Saved reports hold these bits. */
enum trait {
	TRAIT_JVM_START = 1 << 0,
	TRAIT_UPTIME = 1 << 1,        /* the run's clock is uptime */
	TRAIT_WRAPPER_TIME = 1 << 2,  /* dates come from a container runtime or syslog */
	TRAIT_PAUSES_HIDDEN = 1 << 3, /* in a sum: some run collected but logs no pauses */
	TRAIT_UNIFIED = 1 << 4,
	TRAIT_LEGACY = 1 << 5,
	TRAIT_PAUSES = 1 << 6, /* the log records pauses, whether or not any lie in the window */
	TRAIT_SAFEPOINTS = 1 << 7,
	TRAIT_STALLS = 1 << 8,
	TRAIT_COLLECTED = 1 << 9,   /* there is a sign of a collection */
	TRAIT_FILE_START = 1 << 11, /* the stretch begins where a file does */
	TRAIT_IN_WINDOW = 1 << 12,
	TRAIT_CLIPPED = 1 << 13,            /* a window was asked for */
	TRAIT_TICKS = 1 << 14,              /* the run's clock is System.nanoTime */
	TRAIT_WALL_CLOCK = 1 << 15,         /* the run's clock is its dates */
	TRAIT_UNNAMED_SAFEPOINTS = 1 << 16, /* which may or may not be collections */
	TRAIT_INTERLEAVED = 1 << 20,     /* it holds several JVMs' lines, which cannot be told apart */
	TRAIT_PARTIAL = 1 << 21,         /* it was read from one page of a longer answer */
	TRAIT_SOME_LACK_ZONE = 1 << 24,  /* in a sum */
	TRAIT_OUTPUT_LEFT_OUT = 1 << 25, /* another output of its JVM, not counted, goes beyond it */
	TRAIT_YOUNG_PAUSES = 1 << 26,
	TRAIT_YOUNG_IMPLIED = 1 << 27, /* by the sizes of two full collections in a row */
};

/* Times whose keys end in _at_ns are on the run's own clock. An origin is the wall-clock time at
 * which that clock read 0. A clock other than uptime first read `clock_start`. `cut_at` is the end
 * of the stretch that this one was read straight on from, if only a long silence parted them. */
#define CONTINUITY(X) \
	X(traits, "traits", MERGE_BITS) \
	X(begin, "log_begin_at_ns", MERGE_MIN) \
	X(end, "log_end_at_ns", MERGE_MAX) \
	X(clock_start, "clock_start_at_ns", MERGE_MIN) \
	X(cut_at, "cut_at_ns", MERGE_FIRST) \
	X(last_pause, "last_pause_at_ns", MERGE_MAX) \
	X(first_collection, "first_collection_at_ns", MERGE_FIRST) \
	X(last_collection, "last_collection_at_ns", MERGE_MAX) \
	X(longest_silence, "longest_silence_ns", MERGE_MAX) \
	X(first_origin, "first_origin_ns", MERGE_FIRST) \
	X(last_origin, "last_origin_ns", MERGE_LAST) \
	X(first_zone, "first_zone_ns", MERGE_FIRST) \
	X(last_zone, "last_zone_ns", MERGE_LAST) \
	X(zone_change, "zone_change_time_ns", MERGE_LAST) \
	X(decorators, "decorators", MERGE_LAST) \
	X(first_id, "first_gc_id", MERGE_MIN) \
	X(last_id, "last_gc_id", MERGE_MAX) \
	X(family, "file_family", MERGE_LAST) \
	X(first_file, "first_file_number", MERGE_FIRST) \
	X(last_file, "last_file_number", MERGE_LAST) \
	X(opened_time, "file_opened_time_ns", MERGE_FIRST) \
	X(opened_number, "file_opened_number", MERGE_FIRST) \
	X(closed_time, "file_closed_time_ns", MERGE_LAST) \
	X(closed_number, "file_closed_number", MERGE_LAST)

struct continuity {
	CONTINUITY(DECLARE_MEMBER)
};
extern const struct member continuity_members[];

static inline bool continuity_has(const struct continuity *continuity, int64_t any_traits)
{
	return (continuity->traits & any_traits) != 0;
}
#endif
