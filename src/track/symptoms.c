#include "track/symptoms.h"

#define SHORTEST_JUDGED_NS (TICK_NS / 2)
enum { MANY_WORKERS = 4 };

static int64_t cpu_due(const struct event *event, int64_t workers)
{
	const int64_t *value = event->value;
	if (value[F_DURATION] < SHORTEST_JUDGED_NS || !known(value[F_USER]) || !known(value[F_SYS])) {
		return UNKNOWN;
	}
	/* Only evacuation is sure to keep its workers busy. */
	bool parallel = workers >= MANY_WORKERS && kinds[event->meaning.kind].evacuates;
	/* A step of the clock can lengthen the logged duration, but not the real time. */
	int64_t elapsed = value_min(value[F_DURATION], value_plus(value[F_REAL], TICK_NS));
	return parallel ? elapsed + elapsed / 4 : elapsed / 2;
}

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
static bool is_futile(const struct event *event)
{
	const int64_t *value = event->value;
	if (event->meaning.kind != KIND_FULL || !known(value[F_HEAP_AFTER])) {
		return false;
	}
	double capacity = real_of(value[F_HEAP_CAPACITY]);
	double fullness = real_of(value[F_HEAP_AFTER]) / capacity;
	double freed = real_of(value_minus(value[F_HEAP_BEFORE], value[F_HEAP_AFTER])) / capacity;
	/* Generational heaps count an empty survivor space in their capacity. */
	return (fullness >= 0.95 || (fullness >= 0.8 && freed < 0.02)) &&
	       !event_has(event, MARK(EXPLICIT) | MARK(METASPACE));
}

static uint64_t pause_marks(struct symptoms *symptoms, const struct settings *settings,
                            struct event *event)
{
	const int64_t *value = event->value;
	uint64_t found = 0;
	symptoms->paused_ns = value_sum(symptoms->paused_ns, value[F_DURATION]);
	if (event->meaning.kind == KIND_FULL && !event_has(event, MARK(EXPLICIT) | MARK(METASPACE))) {
		found |= MARK(FORCED_FULL);
	}
	found |= value[F_DURATION] >= LONG_PAUSE_NS ? MARK(LONG) : 0;
	found |= is_futile(event) ? MARK(FUTILE) : 0;
	found |= was_in_kernel(value) ? MARK(HIGH_SYS) : 0;
	found |= promoted_early(event) ? MARK(EARLY_PROMOTION) : 0;
	int64_t workers = value_or(value[F_WORKERS], settings->parallel_workers);
	event->value[F_CPU_DUE] = cpu_due(event, workers);
	if (value_minus(value[F_CPU_DUE], value_plus(value[F_USER], value[F_SYS])) > 2 * TICK_NS) {
		found |= MARK(STARVED);
		event->value[F_WORKERS] = workers;
	}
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
	if (event->type == EVENT_PAUSE) {
		event->meaning.marks |= pause_marks(symptoms, settings, event);
	} else if (event->type == EVENT_SAFEPOINT) {
		event->meaning.marks |= safepoint_marks(symptoms, settings, event);
	}
}
