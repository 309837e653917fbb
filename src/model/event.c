#include "model/event.h"

#define X(id, name, unit) { name, unit },
const struct field_info fields[FIELD_COUNT] = { ROW_FIELDS(X) WORKING_FIELDS(X) TOKEN_FIELDS(X) };
#undef X

const char *const event_type_names[EVENT_TYPE_COUNT] = {
	[EVENT_PAUSE] = "pause",
	[EVENT_CONCURRENT] = "concurrent",
	[EVENT_STALL] = "stall",
	[EVENT_SAFEPOINT] = "safepoint",
};
const char *const space_names[SPACE_COUNT] = {
	[SPACE_HEAP] = "heap",           [SPACE_YOUNG] = "young",       [SPACE_OLD] = "old",
	[SPACE_METASPACE] = "metaspace", [SPACE_SURVIVOR] = "survivor",
};

void event_reset(struct event *event, enum event_type type)
{
#define X(id, name, unit) event->value[F_##id] = UNKNOWN;
	ROW_FIELDS(X)
	WORKING_FIELDS(X)
#undef X
	event->name = event->cause = event->file = NULL;
	event->thread = (struct span){ 0 };
	event->line = UNKNOWN;
	event->meaning = (struct meaning){ 0 };
	event->type = (uint8_t)type;
	event->is_outside_window = event->is_unstamped = false;
	event->phase_count = event->charges.count = 0;
	event->charges.is_pooled = event->charges.is_long = false;
	event->ages_seen = 0;
}

void event_add_phase(struct event *event, struct name *name, int64_t duration_ns)
{
	if (name && known(duration_ns) && event->phase_count < EVENT_PHASES) {
		event->phases[event->phase_count].name = name;
		event->phases[event->phase_count++].duration_ns = duration_ns;
	}
}

void event_set_age(struct event *event, int64_t age, int64_t bytes)
{
	if (age >= 0 && age < EVENT_AGES && known(bytes)) {
		event->age_bytes[age] = bytes;
		event->ages_seen |= (uint16_t)(1U << age);
	}
}

void event_absorb(struct event *outer, const struct event *inner)
{
	meaning_add(&outer->meaning, inner->meaning);
	outer->meaning.reason = REASON_NONE; /* it is no longer one kind of work */
#define X(id, name, unit) \
	outer->value[F_##id] = value_or(outer->value[F_##id], inner->value[F_##id]);
	DETAIL_FIELDS(X)
#undef X
	event_add_references(outer, inner->value[F_REFERENCES]);
	for (size_t i = 0; i < inner->phase_count; i++) {
		event_add_phase(outer, inner->phases[i].name, inner->phases[i].duration_ns);
	}
}
