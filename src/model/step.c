#include "model/step.h"

#define X(id, name, unit, merge) { name, unit },
#define STOPPED(id, name, words) { "stopped_" name, UNIT_MS },
const struct field_info step_fields[STEP_VALUE_COUNT] = { STEP_VALUES(X) REASONS(STOPPED) };
#undef STOPPED
#undef X

void step_reset(struct step *step, int64_t at)
{
	values_forget(step->value, STEP_VALUE_COUNT);
	step->value[S_AT] = at;
}

bool step_takes(const struct event *event)
{
	return event->type != EVENT_NOTICE && known(event->value[F_AT]) &&
	       (event->type != EVENT_CONCURRENT || known(event->value[F_HEAP_AFTER]));
}

static void add_sizes(int64_t *step, const int64_t *event)
{
	step[S_HEAP_PEAK] = value_max(step[S_HEAP_PEAK], event_peak(event, SPACE_HEAP));
	step[S_HEAP_PEAK] = value_max(step[S_HEAP_PEAK], event[F_HEAP_USED]);
	step[S_HEAP_AFTER] = value_or(event[F_HEAP_AFTER], step[S_HEAP_AFTER]);
	step[S_HEAP_CAPACITY] = value_max(step[S_HEAP_CAPACITY], event[F_HEAP_CAPACITY]);
	if (!event_has_spaces(event)) {
		return;
	}
	step[S_PROMOTED] = value_sum(step[S_PROMOTED], event[F_PROMOTED]);
	step[S_YOUNG_PEAK] = value_max(step[S_YOUNG_PEAK], event_peak(event, SPACE_YOUNG));
	step[S_YOUNG_AFTER] = value_or(event[F_YOUNG_AFTER], step[S_YOUNG_AFTER]);
	step[S_OLD_PEAK] = value_max(step[S_OLD_PEAK], event_peak(event, SPACE_OLD));
	step[S_OLD_AFTER] = value_or(event[F_OLD_AFTER], step[S_OLD_AFTER]);
	step[S_METASPACE] = value_max(step[S_METASPACE], event_peak(event, SPACE_METASPACE));
}

void step_add_flow(struct step *step, const struct event *event)
{
	step->value[S_ALLOCATED] = value_sum(step->value[S_ALLOCATED], event->value[F_ALLOCATED]);
	step->value[S_ALLOCATION_SPAN] =
	    value_sum(step->value[S_ALLOCATION_SPAN], event->value[F_ALLOCATION_SPAN]);
	step->value[S_LIVE] = value_or(event->value[F_LIVE], step->value[S_LIVE]);
}

static void count_one(int64_t *count, int64_t *longest, int64_t duration)
{
	*count = value_or(*count, 0) + 1;
	*longest = value_max(*longest, duration);
}

void step_add(struct step *step, const struct event *event)
{
	int64_t *value = step->value;
	int64_t duration = event->value[F_DURATION];
	if (event->type == EVENT_SAFEPOINT) {
		count_one(&value[S_SAFEPOINT_COUNT], &value[S_SAFEPOINT_MAX], duration);
		return;
	}
	if (event->type == EVENT_STALL) {
		if (event_has(event, MARK(ALLOCATION_STALL))) {
			count_one(&value[S_STALL_COUNT], &value[S_STALL_MAX], duration);
		}
		return;
	}
	if (event->type == EVENT_PAUSE) {
		if (duration > value[S_PAUSE_MAX]) {
			value[S_WORST_KIND] = event->meaning.kind;
		}
		count_one(&value[S_PAUSE_COUNT], &value[S_PAUSE_MAX], duration);
		value[S_PAUSE_TOTAL] = value_sum(value[S_PAUSE_TOTAL], duration);
		value[S_FULL_COUNT] = value_or(value[S_FULL_COUNT], 0) + (event->meaning.kind == KIND_FULL);
	}
	add_sizes(value, event->value);
}

void step_add_charges(struct step *step, const struct charges *charges)
{
	for (int i = 0; i < charges->count; i++) {
		int64_t *stopped = &step->value[step_stopped(charges->reasons[i])];
		*stopped = value_sum(*stopped, charges->ns[i]);
	}
}

void step_merge(struct step *earlier, const struct step *later)
{
	if (later->value[S_PAUSE_MAX] > earlier->value[S_PAUSE_MAX]) {
		earlier->value[S_WORST_KIND] = later->value[S_WORST_KIND];
	}
#define X(id, name, unit, merge) \
	earlier->value[S_##id] = value_merge(merge, earlier->value[S_##id], later->value[S_##id]);
	STEP_VALUES(X)
#undef X
	EACH_REASON (reason) {
		int64_t *stopped = &earlier->value[step_stopped(reason)];
		*stopped = value_sum(*stopped, later->value[step_stopped(reason)]);
	}
}
