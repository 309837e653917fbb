#include "track/charging.h"

/* In a shorter pause, waking the GC threads takes much of the time, and uses no processor. */
#define SHORTEST_JUDGED_NS (2 * MILLISECOND)
/* User and sys time can each be off by a tick. */
#define CPU_ERROR_NS (2 * TICK_NS)
#define LONGEST_BOOKKEEPING_NS (10 * MILLISECOND)
enum { MANY_WORKERS = 4 };

/* The reason to which the whole pause goes, if there is one. */
static enum reason trigger_of(const struct event *event, const struct settings *settings)
{
	if (!event->meaning.marks) {
		return REASON_NONE;
	}
	enum reason trigger = meaning_trigger(event->meaning);
	if (trigger) {
		return trigger;
	}
	if (event_has(event, MARK(UNFORCED_FULL))) {
		return REASON_UNKNOWN;
	}
	if (event_has(event, MARK(FORCED_FULL)) &&
	    heap_could_grow(event_heap_size(event), settings->heap_max)) {
		return REASON_HEAP_GROWTH;
	}
	return event_has(event, MARK(FORCED_FULL) | FAILURE_MARKS) ? REASON_HEAP_FULL : REASON_NONE;
}

/* A young pause may have the title of a cycle's pause that it does the work of, beside its own. */
static enum reason reason_of_title(const struct event *event)
{
	return event->meaning.kind == KIND_CYCLE ? (enum reason)event->meaning.reason : REASON_NONE;
}

/* What the phases of a pause add up to. */
struct itemised {
	struct charges named;
	int64_t busy_ns; /* of each worker, on average */
	enum reason rest;
};

/* An enclosing phase holds the others of its reason, so those are summed first. */
static void add_phase(struct charges *named, const struct phase *phase)
{
	const struct meaning *meaning = &phase->name->meaning;
	for (int i = 0; i < named->count; i++) {
		if (named->reasons[i] == meaning->reason) {
			named->ns[i] = (meaning->hints & HINT(ENCLOSES) ? value_max : value_sum)(
			    named->ns[i], phase->duration_ns);
			return;
		}
	}
	charges_add(named, meaning->reason, phase->duration_ns);
}

static void itemise(const struct event *event, struct itemised *sums)
{
	const struct phase *end = event->phases + event->phase_count;
	uint32_t hints = 0;
	sums->named.count = 0;
	sums->busy_ns = 0;
	for (const struct phase *phase = event->phases; phase < end; phase++) {
		const struct meaning *meaning = &phase->name->meaning;
		hints |= meaning->hints;
		if (meaning->reason && !(meaning->hints & HINT(ENCLOSES))) {
			add_phase(&sums->named, phase);
			sums->busy_ns += meaning->hints & HINT(PER_WORKER) ? phase->duration_ns : 0;
		}
	}
	for (const struct phase *phase = event->phases; hints & HINT(ENCLOSES) && phase < end;
	     phase++) {
		if (phase->name->meaning.reason && phase->name->meaning.hints & HINT(ENCLOSES)) {
			add_phase(&sums->named, phase);
		}
	}
	sums->rest = hints & HINT(ITEMISES) ? REASON_OTHER : reason_of_title(event);
}

/* The least CPU time that the pause takes if it has the processors it wants. */
static int64_t cpu_due(const struct event *event, int64_t workers, int64_t busy_ns)
{
	const int64_t *value = event->value;
	/* A step of the clock can lengthen the logged duration, but not the real time. */
	int64_t elapsed = value_min(value[F_DURATION], value_plus(value[F_REAL], TICK_NS));
	if (busy_ns > 0 && workers > 1) {
		/* Workers also wait for each other's locks, so only half of their time is counted on. */
		int64_t together = value_times(value_min(busy_ns, elapsed), workers) / 2;
		return value_max(elapsed, together);
	}
	/* Only evacuation is sure to keep more than one worker busy. */
	bool parallel = workers >= MANY_WORKERS && kinds[event->meaning.kind].evacuates;
	return parallel ? value_sum(elapsed, elapsed / 4) : elapsed;
}

static int64_t part_of(int64_t whole, int64_t part, int64_t of)
{
	return (int64_t)((double)whole * ((double)part / (double)of));
}

/* Charges the time off the processor and in the kernel, and returns what is left. */
static int64_t charge_machine(struct event *event, const struct settings *settings, int64_t busy_ns)
{
	int64_t *value = event->value;
	int64_t left = value[F_DURATION];
	int64_t used = value_plus(value[F_USER], value[F_SYS]);
	if (!known(used) || left < SHORTEST_JUDGED_NS) {
		return left;
	}
	int64_t workers = value_or(value[F_WORKERS], settings->parallel_workers);
	int64_t due = value[F_CPU_DUE] = cpu_due(event, workers, busy_ns);
	if (due - used > value_max(CPU_ERROR_NS, due / 10)) {
		int64_t waited = part_of(left, due - used, due);
		charges_add(&event->charges, REASON_WAITING, waited);
		left -= waited;
		event->meaning.marks |= MARK(STARVED);
		value[F_WORKERS] = workers;
	}
	if (value[F_SYS] > CPU_ERROR_NS) {
		int64_t in_kernel = part_of(left, value[F_SYS], used);
		charges_add(&event->charges, REASON_KERNEL, in_kernel);
		left -= in_kernel;
	}
	event->charges.is_pooled = !event->charges.count;
	return left;
}

/* Each phase is taken to have lost the same share of its time to the machine. */
static void charge_phases(struct event *event, const struct itemised *sums, int64_t on_cpu)
{
	const struct charges *named = &sums->named;
	int64_t whole = 0;
	for (int i = 0; i < named->count; i++) {
		whole = value_sum(whole, named->ns[i]);
	}
	whole = value_max(whole, event->value[F_DURATION]);
	int64_t left = on_cpu;
	enum reason rest = sums->rest ? sums->rest : REASON_UNKNOWN;
	for (int i = 0; i < named->count && event->charges.count < MOST_CHARGES - 1; i++) {
		if (named->reasons[i] != rest) {
			int64_t ns = on_cpu == whole ? named->ns[i] : part_of(on_cpu, named->ns[i], whole);
			charges_add(&event->charges, named->reasons[i], ns);
			left -= ns;
		}
	}
	charges_add(&event->charges, rest, left);
}

static void charge_pause(struct event *event, const struct settings *settings)
{
	enum reason trigger = trigger_of(event, settings);
	enum reason whole = trigger ? trigger : reason_of_title(event);
	if (!event->phase_count) {
		int64_t on_cpu = charge_machine(event, settings, 0);
		charges_add(&event->charges, whole ? whole : REASON_UNKNOWN, on_cpu);
		return;
	}
	struct itemised sums;
	itemise(event, &sums);
	int64_t on_cpu = charge_machine(event, settings, sums.busy_ns);
	if (trigger) {
		charges_add(&event->charges, trigger, on_cpu);
	} else {
		charge_phases(event, &sums, on_cpu);
	}
}

static enum reason reason_at_safepoint(const struct event *event)
{
	/* Up to JDK 7 the time to stop the threads is lumped in. */
	if (!known(event->value[F_REACH])) {
		return REASON_UNKNOWN;
	}
	if (event_has(event, MARK(NOT_GC))) {
		return REASON_VM_OPERATION;
	}
	/* What surrounds a pause is the collector's doing, unless it is far more than that needs. */
	return event->value[F_BEYOND_PAUSES] < LONGEST_BOOKKEEPING_NS ? REASON_OTHER : REASON_UNKNOWN;
}

void charge_event(struct event *event, const struct settings *settings)
{
	const int64_t *value = event->value;
	struct charges *charges = &event->charges;
	int64_t stopped = value[F_DURATION];
	if (event->type == EVENT_PAUSE) {
		charge_pause(event, settings);
	} else if (event->type == EVENT_SAFEPOINT) {
		charges_add(charges, REASON_TIME_TO_SAFEPOINT, value[F_REACH]);
		charges_add(charges, reason_at_safepoint(event), value[F_BEYOND_PAUSES]);
		stopped = value_sum(value[F_REACH], value[F_BEYOND_PAUSES]);
	} else if (event->type == EVENT_STALL) {
		charges_add(charges, REASON_ALLOCATION_STALL, stopped);
	}
	charges->is_long = charges->count && settings_is_long(settings, stopped);
}
