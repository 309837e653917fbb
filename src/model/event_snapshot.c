#include "model/event_snapshot.h"

#include <inttypes.h>

#include "base/date.h"
#include "base/memory.h"

#define X(id) F_##id,
const enum field snapshot_fields[SNAPSHOT_VALUES] = { SNAPSHOT_FIELDS(X) };
#undef X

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
	if (!into->count || from->worst.value[SNAP_DURATION] > into->worst.value[SNAP_DURATION]) {
		into->worst = from->worst;
	}
	into->total_ns = into->count ? value_sum(into->total_ns, from->total_ns) : from->total_ns;
	into->count = value_sum(into->count, from->count);
}

char *snapshot_place(const struct event_snapshot *snapshot)
{
	struct buffer place = { 0 };
	const int64_t *value = snapshot->value;
	if (known(value[SNAP_TIME])) {
		buffer_format(&place, "%s, ", date_local(value[SNAP_TIME], value[SNAP_ZONE]).text);
	} else if (known(value[SNAP_UPTIME])) {
		buffer_format(&place, "+%.3fs, ", unit_express(UNIT_S, (double)value[SNAP_UPTIME]));
	}
	buffer_format(&place, "%s:%" PRId64, snapshot->file ? snapshot->file : "", snapshot->line);
	return place.text;
}

char *snapshot_title(const struct event_snapshot *snapshot)
{
	const char *name = snapshot->name ? snapshot->name : "unnamed";
	const char *detail = snapshot->cause ? snapshot->cause : snapshot->thread;
	return detail ? text_format("%s (%s)", name, detail) : text_copy(span_of(name));
}
