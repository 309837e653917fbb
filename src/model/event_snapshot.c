#include "model/event_snapshot.h"

#include <inttypes.h>

#include "base/date.h"
#include "base/memory.h"

#define X(id) F_##id,
const enum field moment_fields[MOMENT_VALUES] = { MOMENT_FIELDS(X) };
#undef X

struct moment moment_of(const struct event *event, int64_t duration_ns)
{
	struct moment moment = { .line = event->line,
		                     .name = name_text(event->name),
		                     .cause = name_text(event->cause),
		                     .file = name_text(event->file),
		                     .kind = event->type == EVENT_PAUSE ? event->meaning.kind : KIND_NONE };
	for (size_t i = 0; i < MOMENT_VALUES; i++) {
		moment.value[i] = event->value[moment_fields[i]];
	}
	moment.value[M_DURATION] = duration_ns;
	return moment;
}

void worst_add(struct worst *worst, const struct moment *moment)
{
	if (!worst_admits(worst, moment->value[M_DURATION])) {
		return;
	}
	if (worst->count < WORST_KEPT) {
		worst->moments = memory_resize(worst->moments, ++worst->count, sizeof *moment);
	}
	size_t place = worst->count - 1;
	for (; place && worst->moments[place - 1].value[M_DURATION] < moment->value[M_DURATION];
	     place--) {
		worst->moments[place] = worst->moments[place - 1];
	}
	worst->moments[place] = *moment;
}

void incident_merge(struct incident *into, const struct incident *from)
{
	if (!into->count || from->worst.value[M_DURATION] > into->worst.value[M_DURATION]) {
		into->worst = from->worst;
	}
	into->total_ns = into->count ? value_sum(into->total_ns, from->total_ns) : from->total_ns;
	into->count = value_sum(into->count, from->count);
}

char *moment_place(const struct moment *moment)
{
	struct buffer place = { 0 };
	const int64_t *value = moment->value;
	if (known(value[M_TIME])) {
		buffer_format(&place, "%s, ", date_local(value[M_TIME], value[M_ZONE]).text);
	} else if (known(value[M_UPTIME])) {
		buffer_format(&place, "+%.3fs, ", unit_express(UNIT_S, (double)value[M_UPTIME]));
	}
	buffer_format(&place, "%s:%" PRId64, moment->file ? moment->file : "", moment->line);
	return place.text;
}

char *moment_title(const struct moment *moment)
{
	const char *name = moment->name ? moment->name : "unnamed";
	const char *detail = moment->cause ? moment->cause : moment->thread;
	return detail ? text_format("%s (%s)", name, detail) : text_copy(span_of(name));
}
