#include "model/event_snapshot.h"

#include <inttypes.h>

#include "base/date.h"
#include "base/memory.h"

#define X(id) F_##id,
const enum field snapshot_fields[SNAPSHOT_VALUES] = { SNAPSHOT_FIELDS(X) };
#undef X

void snapshot_take_reason(struct event_snapshot *snapshot, const struct charges *charges)
{
	snapshot->reason = charges_reason(charges);
	snapshot->reason_ns = charges->count ? charges->ns[charges_largest(charges)] : UNKNOWN;
}

static void keep_if_long(struct named_time *longest, struct named_time phase)
{
	for (size_t i = 0; i < SNAPSHOT_PHASES && phase.name; i++) {
		if (!longest[i].name || phase.duration_ns > longest[i].duration_ns) {
			struct named_time shorter = longest[i];
			longest[i] = phase;
			phase = shorter;
		}
	}
}

struct event_snapshot snapshot_of(const struct event *event, int64_t duration_ns)
{
	struct event_snapshot snapshot = { .line = event->line,
		                               .name = name_text(event->name),
		                               .cause = name_text(event->cause),
		                               .file = name_text(event->file),
		                               .kind = event->type == EVENT_PAUSE ? event->meaning.kind
		                                                                  : KIND_NONE };
	for (size_t i = 0; i < SNAPSHOT_VALUES; i++) {
		snapshot.value[i] = event->value[snapshot_fields[i]];
	}
	snapshot.value[SNAP_DURATION] = duration_ns;
	snapshot_take_reason(&snapshot, &event->charges);
	for (size_t i = 0; i < event->phase_count; i++) {
		keep_if_long(snapshot.phases, (struct named_time){ event->phases[i].name->text,
		                                                   event->phases[i].duration_ns });
	}
	return snapshot;
}

void worst_add(struct worst *worst, const struct event_snapshot *snapshot)
{
	if (!worst_admits(worst, snapshot->value[SNAP_DURATION])) {
		return;
	}
	if (worst->count < WORST_KEPT) {
		worst->snapshots = memory_resize(worst->snapshots, ++worst->count, sizeof *snapshot);
	}
	size_t place = worst->count - 1;
	for (;
	     place && worst->snapshots[place - 1].value[SNAP_DURATION] < snapshot->value[SNAP_DURATION];
	     place--) {
		worst->snapshots[place] = worst->snapshots[place - 1];
	}
	worst->snapshots[place] = *snapshot;
}

void occurrences_merge(struct occurrences *into, const struct occurrences *from)
{
	int order = value_compare(from->worst.value[SNAP_DURATION], into->worst.value[SNAP_DURATION]);
	if (!into->count || order > 0 ||
	    (!order && value_minus(into->worst.value[SNAP_AT], from->worst.value[SNAP_AT]) > 0)) {
		into->worst = from->worst;
	}
	episodes_merge(&into->episodes, &from->episodes);
	into->total_ns = into->count ? value_sum(into->total_ns, from->total_ns) : from->total_ns;
	into->count = value_sum(into->count, from->count);
}

void snapshot_say_when(const struct event_snapshot *snapshot, struct buffer *text)
{
	const int64_t *value = snapshot->value;
	if (known(value[SNAP_TIME])) {
		buffer_format(text, "%s, ", date_local(value[SNAP_TIME], value[SNAP_ZONE]).text);
	} else if (known(value[SNAP_UPTIME])) {
		buffer_format(text, "+%.3fs, ", unit_express(UNIT_S, (double)value[SNAP_UPTIME]));
	}
}

char *snapshot_place(const struct event_snapshot *snapshot)
{
	struct buffer place = { 0 };
	snapshot_say_when(snapshot, &place);
	buffer_format(&place, "%s:%" PRId64, snapshot->file ? snapshot->file : "", snapshot->line);
	return place.text;
}

char *snapshot_why(const struct event_snapshot *snapshot)
{
	struct buffer text = { 0 };
	if (!snapshot->reason) {
		return NULL;
	}
	buffer_format(&text, "%s %s", format_time(snapshot->reason_ns).text,
	              reason_names[snapshot->reason]);
	const char *lead = "; longest phases: ";
	for (size_t i = 0; i < SNAPSHOT_PHASES && snapshot->phases[i].name; i++) {
		if (snapshot->phases[i].duration_ns >= snapshot->value[SNAP_DURATION] / 20) {
			buffer_format(&text, "%s%s %s", lead, snapshot->phases[i].name,
			              format_time(snapshot->phases[i].duration_ns).text);
			lead = ", ";
		}
	}
	return text.text;
}

char *snapshot_title(const struct event_snapshot *snapshot)
{
	const char *name = snapshot->name ? snapshot->name : "unnamed";
	const char *detail = snapshot->cause ? snapshot->cause : snapshot->thread;
	return detail ? text_format("%s (%s)", name, detail) : text_copy(span_of(name));
}
