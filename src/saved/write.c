#include "saved/saved.h"

#include <stdio.h>

#include "base/date.h"
#include "base/memory.h"
#include "saved/keys.h"

json_t *saved_number(enum unit unit, double value)
{
	if (!isfinite(value)) {
		return json_null();
	}
	bool whole =
	    (unit == UNIT_COUNT || unit == UNIT_BYTES) && value == floor(value) && fabs(value) < 9e18;
	return whole ? json_integer((json_int_t)value) : json_real(unit_express(unit, value));
}

json_t *saved_text(const char *text)
{
	return text ? json_string(text) : json_null();
}

void saved_set(json_t *object, const char *name, enum unit unit, int64_t value)
{
	char key[64];
	snprintf(key, sizeof key, "%s%s", name, unit_suffix(unit));
	json_object_set_new(object, key, saved_number(unit, real_of(value)));
}

void saved_set_date(json_t *object, const char *key, int64_t utc_ns, int64_t zone_ns)
{
	json_object_set_new(
	    object, key, known(utc_ns) ? json_string(date_iso_in(utc_ns, zone_ns).text) : json_null());
}

json_t *saved_snapshot(const struct event_snapshot *snapshot)
{
	json_t *object =
	    json_pack("{s:s* s:s* s:s* s:s* s:s* s:I}", "kind", kinds[snapshot->kind].name, "name",
	              snapshot->name, "cause", snapshot->cause, "thread", snapshot->thread, "file",
	              snapshot->file, "line", (json_int_t)snapshot->line);
	for (enum snapshot_value i = 0; i < SNAPSHOT_VALUES; i++) {
		if (i == SNAP_TIME && known(snapshot->value[i])) {
			saved_set_date(object, saved_snapshot_key(i), snapshot->value[i],
			               snapshot->value[SNAP_ZONE]);
		} else if (known(snapshot->value[i])) {
			saved_set(object, saved_snapshot_key(i), fields[snapshot_fields[i]].unit,
			          snapshot->value[i]);
		}
	}
	if (snapshot->reason) {
		json_object_set_new(object, "reason", json_string(reason_names[snapshot->reason]));
		saved_set(object, "reason", UNIT_MS, snapshot->reason_ns);
	}
	json_t *phases = snapshot->phases->name ? json_array() : NULL;
	for (size_t i = 0; i < SNAPSHOT_PHASES && snapshot->phases[i].name; i++) {
		json_t *phase = json_pack("{s:s}", "name", snapshot->phases[i].name);
		saved_set(phase, "duration", UNIT_MS, snapshot->phases[i].duration_ns);
		json_array_append_new(phases, phase);
	}
	json_object_set_new(object, "phases", phases);
	return object;
}

json_t *saved_input_counts(const struct input_counts *counts)
{
	json_t *unread = json_array();
	for (const struct unread_line *line = counts->unread;
	     line < counts->unread + counts->unread_shown; line++) {
		json_array_append_new(unread, json_pack("{s:s s:I s:s}", "file", line->file, "line",
		                                        (json_int_t)line->line, "text", line->text));
	}
	return json_pack("{s:I s:I s:I s:I s:o}", "files", (json_int_t)counts->files, "bytes",
	                 (json_int_t)counts->bytes, "lines", (json_int_t)counts->lines, "unread_lines",
	                 (json_int_t)counts->unread_lines, "unread", unread);
}

static json_t *tally_to_json(const struct tally *tally)
{
	json_t *rows = json_array();
	for (const struct tally_row *row = tally->rows; row != END_OF(tally->rows, tally->count);
	     row++) {
		json_t *object = json_pack("{s:s s:I}", "name", row->name, "count", (json_int_t)row->count);
		saved_set(object, "total", UNIT_MS, row->total_ns);
		saved_set(object, "max", UNIT_MS, row->max_ns);
		json_array_append_new(rows, object);
	}
	return rows;
}

void saved_add_tables(json_t *object, const struct totals *totals)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		json_object_set_new(object, saved_table_keys[i], tally_to_json(&totals->tables[i]));
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		json_t *snapshots = json_array();
		for (size_t place = 0; place < totals->worst[i].count; place++) {
			json_array_append_new(snapshots, saved_snapshot(&totals->worst[i].snapshots[place]));
		}
		json_object_set_new(object, saved_worst_keys[i], snapshots);
	}
}
