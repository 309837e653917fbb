/* The one record that every dialect is assembled into, and the table of its fields. */
#ifndef EVENT_H
#define EVENT_H
#include "base/units.h"
#include "model/names.h"

/* Samples (a reading of the heap) and notices (a warning) feed the model but are not rows. */
enum event_type {
	EVENT_PAUSE,
	EVENT_CONCURRENT,
	EVENT_STALL,
	EVENT_SAFEPOINT,
	EVENT_SAMPLE,
	EVENT_NOTICE,
	EVENT_TYPE_COUNT
};
/* NULL for the types that are not rows. */
extern const char *const event_type_names[EVENT_TYPE_COUNT];

/* A field's name is its capture in a grammar; with its unit's suffix, it is its key in a row. */
#define START_FIELDS(X) \
	X(TIME, "time", UNIT_DATE) \
	X(UPTIME, "uptime", UNIT_S) \
	X(GC_ID, "gc_id", UNIT_COUNT)
#define TIMING_FIELDS(X) \
	X(DURATION, "duration", UNIT_MS) \
	X(USER, "user", UNIT_S) \
	X(SYS, "sys", UNIT_S) \
	X(REAL, "real", UNIT_S)
#define DETAIL_FIELDS(X) \
	X(HEAP_BEFORE, "heap_before", UNIT_BYTES) \
	X(HEAP_AFTER, "heap_after", UNIT_BYTES) \
	X(HEAP_CAPACITY, "heap_capacity", UNIT_BYTES) \
	X(YOUNG_BEFORE, "young_before", UNIT_BYTES) \
	X(YOUNG_AFTER, "young_after", UNIT_BYTES) \
	X(YOUNG_CAPACITY, "young_capacity", UNIT_BYTES) \
	X(OLD_BEFORE, "old_before", UNIT_BYTES) \
	X(OLD_AFTER, "old_after", UNIT_BYTES) \
	X(OLD_CAPACITY, "old_capacity", UNIT_BYTES) \
	X(METASPACE_BEFORE, "metaspace_before", UNIT_BYTES) \
	X(METASPACE_AFTER, "metaspace_after", UNIT_BYTES) \
	X(METASPACE_CAPACITY, "metaspace_capacity", UNIT_BYTES) \
	X(ALLOCATED, "allocated", UNIT_BYTES) \
	X(PROMOTED, "promoted", UNIT_BYTES) \
	X(LIVE, "live", UNIT_BYTES) \
	X(HUMONGOUS_BEFORE, "humongous_regions_before", UNIT_COUNT) \
	X(HUMONGOUS_AFTER, "humongous_regions_after", UNIT_COUNT) \
	X(WORKERS, "workers", UNIT_COUNT) \
	X(TENURING_THRESHOLD, "tenuring_threshold", UNIT_COUNT) \
	X(REACH, "time_to_safepoint", UNIT_MS)
#define ROW_FIELDS(X) START_FIELDS(X) TIMING_FIELDS(X) DETAIL_FIELDS(X)
/* Steps on the way to the fields above. */
#define WORKING_FIELDS(X) \
	X(AT, "", UNIT_S) \
	X(PLACE, "", UNIT_S) \
	X(ZONE, "", UNIT_S) \
	X(WRAPPER_TIME, "", UNIT_DATE) \
	X(BEYOND_PAUSES, "", UNIT_MS) \
	X(CPU_DUE, "", UNIT_S) \
	X(HUMONGOUS_GROWTH, "", UNIT_COUNT) \
	X(ALLOCATION_SPAN, "", UNIT_S) \
	X(THREADS, "threads", UNIT_COUNT) \
	X(REFERENCES, "references", UNIT_COUNT) \
	X(HEAP_USED, "heap_used", UNIT_BYTES) \
	X(HEAP_PERCENT, "heap_after_percent", UNIT_COUNT) \
	X(ALLOCATED_DURING, "allocated_during", UNIT_BYTES) \
	X(RELOCATED, "relocated", UNIT_BYTES) \
	X(EDEN_BEFORE, "eden_before", UNIT_BYTES) \
	X(EDEN_AFTER, "eden_after", UNIT_BYTES) \
	X(EDEN_CAPACITY, "eden_capacity", UNIT_BYTES) \
	X(SURVIVOR_BEFORE, "survivor_before", UNIT_BYTES) \
	X(SURVIVOR_AFTER, "survivor_after", UNIT_BYTES) \
	X(EDEN_REGIONS_BEFORE, "eden_regions_before", UNIT_COUNT) \
	X(EDEN_REGIONS_AFTER, "eden_regions_after", UNIT_COUNT) \
	X(EDEN_REGIONS_TARGET, "eden_regions_target", UNIT_COUNT) \
	X(SURVIVOR_REGIONS_BEFORE, "survivor_regions_before", UNIT_COUNT) \
	X(SURVIVOR_REGIONS_AFTER, "survivor_regions_after", UNIT_COUNT) \
	X(OTHER_REGIONS_BEFORE, "other_regions_before", UNIT_COUNT) \
	X(OLD_REGIONS_BEFORE, "old_regions_before", UNIT_COUNT) \
	X(OLD_REGIONS_AFTER, "old_regions_after", UNIT_COUNT)
/* Captures that an assembler reads from the token itself; an event has no room for them. */
#define TOKEN_FIELDS(X) \
	X(BEFORE, "before", UNIT_BYTES) \
	X(AFTER, "after", UNIT_BYTES) \
	X(CAPACITY, "capacity", UNIT_BYTES) \
	X(FREE, "free", UNIT_BYTES) \
	X(BYTES, "bytes", UNIT_BYTES) \
	X(NUMBER, "number", UNIT_COUNT) \
	X(TICKS, "", UNIT_S) \
	X(PID, "", UNIT_COUNT) \
	X(PID_OR_TID, "", UNIT_COUNT) \
	X(HEAP_MAX, "heap_max", UNIT_BYTES) \
	X(HEAP_INITIAL, "heap_initial", UNIT_BYTES) \
	X(REGION_SIZE, "region_size", UNIT_BYTES) \
	X(CPUS, "cpus", UNIT_COUNT) \
	X(CPUS_INSTALLED, "cpus_installed", UNIT_COUNT) \
	X(MEMORY, "memory", UNIT_BYTES) \
	X(PARALLEL_WORKERS, "parallel_workers", UNIT_COUNT) \
	X(PAUSE_GOAL, "pause_goal", UNIT_MS)

#define X(id, name, unit) F_##id,
enum field { ROW_FIELDS(X) WORKING_FIELDS(X) TOKEN_FIELDS(X) FIELD_COUNT };
#undef X
#define X(id, name, unit) 1,
enum {
	ROW_FIELD_COUNT = sizeof(char[]){ ROW_FIELDS(X) },
	EVENT_FIELD_COUNT = sizeof(char[]){ ROW_FIELDS(X) WORKING_FIELDS(X) },
};
#undef X
_Static_assert(FIELD_COUNT <= UINT8_MAX, "the lexer keeps a field in a byte");

struct field_info {
	const char *name;
	enum unit unit;
};
extern const struct field_info fields[FIELD_COUNT];

enum space { SPACE_HEAP, SPACE_YOUNG, SPACE_OLD, SPACE_METASPACE, SPACE_SURVIVOR, SPACE_COUNT };
enum side { SIDE_BEFORE, SIDE_AFTER, SIDE_CAPACITY, SIDE_COUNT };
extern const char *const space_names[SPACE_COUNT];

/* FIELD_COUNT for the survivor space, which only serves to correct the others. */
static inline enum field space_field(enum space space, enum side side)
{
	static const uint8_t table[SPACE_COUNT][SIDE_COUNT] = {
		[SPACE_HEAP] = { F_HEAP_BEFORE, F_HEAP_AFTER, F_HEAP_CAPACITY },
		[SPACE_YOUNG] = { F_YOUNG_BEFORE, F_YOUNG_AFTER, F_YOUNG_CAPACITY },
		[SPACE_OLD] = { F_OLD_BEFORE, F_OLD_AFTER, F_OLD_CAPACITY },
		[SPACE_METASPACE] = { F_METASPACE_BEFORE, F_METASPACE_AFTER, F_METASPACE_CAPACITY },
		[SPACE_SURVIVOR] = { FIELD_COUNT, FIELD_COUNT, FIELD_COUNT },
	};
	return table[space][side];
}

enum { EVENT_PHASES = 24, EVENT_AGES = 16 };

/* F_TIME, F_UPTIME and F_AT are the event's start. F_AT is on the run's own clock: uptime where
 * the log has it. F_PLACE is where it goes in the run's series, which never runs backward.
 * F_BEYOND_PAUSES is the part of a safepoint that no other figure covers. F_CPU_DUE is the least
 * CPU time that a pause of this length uses when it has the processors it wants. */
struct event {
	int64_t value[EVENT_FIELD_COUNT];
	struct name *name, *cause, *file;
	struct span thread; /* points into the line, so it holds only while the event is delivered */
	int64_t line;
	struct meaning meaning;
	uint8_t type;
	bool is_outside_window;
	bool is_unstamped; /* F_AT is only that of the last line with a stamp */
	uint8_t phase_count;
	uint16_t ages_seen; /* a bit for each entry of age_bytes that is set */
	struct charges charges;
	struct phase {
		struct name *name;
		int64_t duration_ns;
	} phases[EVENT_PHASES];
	int64_t age_bytes[EVENT_AGES];
};

void event_reset(struct event *event, enum event_type type);
void event_add_phase(struct event *event, struct name *name, int64_t duration_ns);
void event_set_age(struct event *event, int64_t age, int64_t bytes);
/* Takes over the meaning of a pause that ran inside `outer`, and the fields that `outer` lacks. */
void event_absorb(struct event *outer, const struct event *inner);

/* Each kind of reference has a count of its own. */
static inline void event_add_references(struct event *event, int64_t count)
{
	event->value[F_REFERENCES] = value_sum(event->value[F_REFERENCES], count);
}

static inline bool event_has(const struct event *event, uint64_t any_marks)
{
	return (event->meaning.marks & any_marks) != 0;
}

static inline bool event_hints(const struct event *event, uint32_t any_hints)
{
	return (event->meaning.hints & any_hints) != 0;
}

static inline bool event_is_row(const struct event *event)
{
	return event_type_names[event->type] != NULL;
}

/* The largest. A pause too short to measure still has one. */
static inline enum reason event_reason(const struct event *event)
{
	enum reason reason = charges_reason(&event->charges);
	return !reason && event->type == EVENT_PAUSE ? REASON_UNKNOWN : reason;
}

static inline int64_t event_end(const struct event *event)
{
	return value_plus(event->value[F_AT], value_or(event->value[F_DURATION], 0));
}

/* The most that a space held. */
static inline int64_t event_peak(const int64_t *value, enum space space)
{
	return value_max(value[space_field(space, SIDE_BEFORE)], value[space_field(space, SIDE_AFTER)]);
}

/* G1 may shrink the heap in the collection that a full one forced. */
static inline int64_t event_heap_size(const struct event *event)
{
	int64_t capacity = event->value[F_HEAP_CAPACITY];
	return known(capacity) ? value_max(capacity, event->value[F_HEAP_BEFORE]) : UNKNOWN;
}

/* False if only the heap as a whole has figures, which spares the work on its parts. */
static inline bool event_has_spaces(const int64_t *value)
{
	return known(value[F_YOUNG_AFTER]) || known(value[F_OLD_AFTER]) ||
	       known(value[F_METASPACE_AFTER]) || known(value[F_HUMONGOUS_AFTER]) ||
	       known(value[F_PROMOTED]);
}
#endif
