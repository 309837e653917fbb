#include "track/symptoms.h"

#define SHORTEST_SERIAL_NS (100 * MILLISECOND)
#define ASKED_FOR (MARK(EXPLICIT) | MARK(METASPACE) | MARK(CODE_CACHE) | MARK(IDLE))

static bool was_in_kernel(const int64_t *value)
{
	return value[F_SYS] >= 5 * TICK_NS && value_minus(value[F_SYS], value[F_USER]) > 2 * TICK_NS;
}

static bool promoted_early(const struct event *event)
{
	const int64_t *value = event->value;
	return event->meaning.kind == KIND_YOUNG && value[F_YOUNG_BEFORE] > 0 &&
	       value[F_PROMOTED] > value[F_YOUNG_BEFORE] / 5;
}

/* A collection of the whole heap that left it full. */
static bool is_futile(const struct event *event, const struct settings *settings)
{
	const int64_t *value = event->value;
	double capacity = real_of(value[F_HEAP_CAPACITY]);
	double fullness = real_of(value[F_HEAP_AFTER]) / capacity;
	double freed = real_of(value_minus(value[F_HEAP_BEFORE], value[F_HEAP_AFTER])) / capacity;
	/* Generational heaps count an empty survivor space in their capacity. */
	return (fullness >= 0.95 || (fullness >= 0.8 && freed < 0.02)) &&
	       !heap_could_grow(value[F_HEAP_CAPACITY], settings->heap_max);
}

/* True if the old generation could have taken all of the young one. */
static bool had_room(const int64_t *value)
{
	int64_t free = value_minus(value[F_OLD_CAPACITY], value[F_OLD_BEFORE]);
	if (known(free)) {
		return free > value_max(value_or(value[F_YOUNG_CAPACITY], value[F_OLD_BEFORE]),
		                        value[F_OLD_CAPACITY] / 3);
	}
	return known(value[F_HEAP_BEFORE]) && value[F_HEAP_BEFORE] < value[F_HEAP_CAPACITY] / 3;
}

static bool perm_was_full(const struct event *event)
{
	int64_t capacity = event->value[F_METASPACE_CAPACITY];
	return event_hints(event, HINT(COMMITTED_METASPACE)) && capacity > 0 &&
	       event->value[F_METASPACE_BEFORE] >= capacity - capacity / 50;
}

static uint64_t full_marks(const struct symptoms *symptoms, const struct settings *settings,
                           const struct event *event)
{
	bool failed = symptoms->failed || event_has(event, FAILURE_MARKS);
	if (event_has(event, ASKED_FOR)) {
		return 0;
	}
	if (perm_was_full(event) && had_room(event->value) &&
	    !event_has(event, MARK(PROMOTION_FAILURE))) {
		return MARK(METASPACE);
	}
	/* Up to JDK 7 a collection has no cause unless the JVM is told to log it. */
	if (!event->cause && !failed && had_room(event->value) &&
	    !collectors[settings->collector].is_concurrent) {
		return MARK(UNFORCED_FULL);
	}
	return MARK(FORCED_FULL) | (failed ? MARK(AFTER_FAILURE) : 0) |
	       (is_futile(event, settings) ? MARK(FUTILE) : 0);
}

/* Eden was full, so the rest of the young generation's capacity is one survivor space. */
static bool survivors_overflowed(const struct symptoms *symptoms, const int64_t *value)
{
	int64_t eden = value_minus(value[F_YOUNG_BEFORE], symptoms->young_bytes);
	int64_t space = value_minus(value[F_YOUNG_CAPACITY], eden);
	return symptoms->has_paused && space > 0 &&
	       value_near(value[F_YOUNG_AFTER], space, space / 16) && value[F_PROMOTED] > space / 20;
}

static bool used_one_thread(const int64_t *value)
{
	return value[F_DURATION] >= SHORTEST_SERIAL_NS &&
	       value_near(value_plus(value[F_USER], value[F_SYS]), value[F_DURATION],
	                  value[F_DURATION] / 4);
}

static uint64_t generation_marks(const struct symptoms *symptoms, const struct settings *settings,
                                 struct event *event)
{
	int64_t *value = event->value;
	uint64_t found = promoted_early(event) ? MARK(EARLY_PROMOTION) : 0;
	if (event->meaning.kind == KIND_YOUNG && collectors[settings->collector].has_survivor_spaces &&
	    survivors_overflowed(symptoms, value)) {
		found |= MARK(OVERFLOW);
	}
	if (event_has(event, MARK(PROMOTION_FAILURE)) && settings->collector == COLLECTOR_CMS &&
	    known(value[F_OLD_BEFORE]) && had_room(value)) {
		found |= MARK(FRAGMENTED);
	}
	if (event_has(event, MARK(HUMONGOUS)) && symptoms->has_paused) {
		value[F_HUMONGOUS_GROWTH] =
		    value_minus(value[F_HUMONGOUS_BEFORE], symptoms->humongous_regions);
	}
	return found;
}

static uint64_t pause_marks(struct symptoms *symptoms, const struct settings *settings,
                            struct event *event)
{
	const int64_t *value = event->value;
	enum kind kind = event->meaning.kind;
	int64_t goal = settings_pause_goal(settings);
	uint64_t found = kind == KIND_FULL ? full_marks(symptoms, settings, event) : 0;
	found |= settings_is_long(settings, value[F_DURATION]) ? MARK(LONG) : 0;
	found |=
	    known(goal) && value[F_DURATION] > goal && kinds[kind].evacuates ? MARK(MISSED_GOAL) : 0;
	if (known(value[F_USER])) {
		found |= was_in_kernel(value) ? MARK(HIGH_SYS) : 0;
		found |= used_one_thread(value) ? MARK(ONE_THREAD) : 0;
	}
	if (known(value[F_YOUNG_BEFORE]) || event->meaning.marks) {
		found |= generation_marks(symptoms, settings, event);
	}
	symptoms->paused_ns = value_sum(symptoms->paused_ns, value[F_DURATION]);
	symptoms->has_paused = true;
	symptoms->failed = event_has(event, FAILURE_MARKS) && kind != KIND_FULL;
	symptoms->young_bytes = value[F_YOUNG_AFTER];
	symptoms->humongous_regions = value[F_HUMONGOUS_AFTER];
	return found;
}

/* Splits a safepoint into the time to reach it, the pauses inside it, and the rest. */
static uint64_t safepoint_marks(struct symptoms *symptoms, const struct settings *settings,
                                struct event *event)
{
	int64_t *value = event->value;
	/* These collectors may log a pause after its safepoint, so only the name can tell. */
	bool by_name = event->name && collectors[settings->collector].is_concurrent;
	int64_t paused = by_name ? 0 : symptoms->paused_ns;
	/* The first safepoint of a stretch may be that of a pause that was cut off. */
	bool not_gc = !paused && !event_hints(event, HINT(GC_OPERATION)) &&
	              (event->name || symptoms->seen_safepoint);
	if (paused || not_gc) {
		int64_t stopped = value_minus(value[F_DURATION], value_or(value[F_REACH], 0));
		value[F_BEYOND_PAUSES] = value_not_negative(value_minus(stopped, paused));
	}
	symptoms->paused_ns = 0;
	symptoms->seen_safepoint = true;
	return (not_gc ? MARK(NOT_GC) : 0) |
	       (value[F_REACH] >= SLOW_SAFEPOINT_NS ? MARK(SLOW_TO_REACH) : 0);
}

void symptoms_mark(struct symptoms *symptoms, const struct settings *settings, struct event *event)
{
	if ((event->meaning.marks & (MARK(EXPLICIT) | MARK(TOOL))) == MARK(EXPLICIT)) {
		event->meaning.marks |= MARK(SYSTEM_GC);
	}
	if (event->type == EVENT_PAUSE) {
		event->meaning.marks |= pause_marks(symptoms, settings, event);
	} else if (event->type == EVENT_SAFEPOINT) {
		event->meaning.marks |= safepoint_marks(symptoms, settings, event);
	}
}
