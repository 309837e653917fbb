#include "saved/saved.h"

#include <stdio.h>

#include "base/date.h"
#include "base/memory.h"
#include "saved/keys.h"

const char *const saved_histogram_keys[DISTRIBUTION_COUNT] = {
	"outside_window", "young", "mixed", "cycle", "degenerated", "full", "safepoints", "stalls",
};
const char *const saved_table_keys[TABLE_COUNT] = {
	"causes", "pause_phases", "concurrent_phases", "safepoint_operations", "stall_kinds",
};
const char *const saved_worst_keys[WORST_LIST_COUNT] = {
	"worst_pauses",
	"worst_times_to_safepoint",
	"worst_safepoints_outside_pauses",
	"worst_stalls",
};

const char *saved_snapshot_key(enum snapshot_value value)
{
	if (value == SNAP_AT || value == SNAP_ZONE) {
		return value == SNAP_AT ? "run_clock" : "zone";
	}
	return fields[snapshot_fields[value]].name;
}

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
	json_object_set_new(object, key,
	                    unit == UNIT_DATE && known(value) ? json_string(date_iso(value).text)
	                                                      : saved_number(unit, real_of(value)));
}

json_t *saved_snapshot(const struct event_snapshot *snapshot)
{
	json_t *object =
	    json_pack("{s:s* s:s* s:s* s:s* s:s* s:I}", "kind", kind_names[snapshot->kind], "name",
	              snapshot->name, "cause", snapshot->cause, "thread", snapshot->thread, "file",
	              snapshot->file, "line", (json_int_t)snapshot->line);
	for (enum snapshot_value i = 0; i < SNAPSHOT_VALUES; i++) {
		if (known(snapshot->value[i])) {
			saved_set(object, saved_snapshot_key(i), fields[snapshot_fields[i]].unit,
			          snapshot->value[i]);
		}
	}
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

void saved_add_tables(json_t *object, const struct run *run)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		json_object_set_new(object, saved_table_keys[i], tally_to_json(&run->tables[i]));
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		json_t *snapshots = json_array();
		for (size_t place = 0; place < run->worst[i].count; place++) {
			json_array_append_new(snapshots, saved_snapshot(&run->worst[i].snapshots[place]));
		}
		json_object_set_new(object, saved_worst_keys[i], snapshots);
	}
}

/* A large one becomes a string: jq and JavaScript would round nanoseconds since 1970. */
static json_t *exact(int64_t value)
{
	if (!known(value)) {
		return json_null();
	}
	return value_near(value, 0, INT64_C(1) << 53)
	           ? json_integer(value)
	           : json_sprintf("%" JSON_INTEGER_FORMAT, (json_int_t)value);
}

static json_t *histogram_to_json(const struct histogram *histogram)
{
	struct ranking ranking = histogram_rank(histogram);
	json_t *buckets = json_array();
	for (size_t i = 0; i < ranking.count; i++) {
		json_array_append_new(buckets, json_integer(ranking.buckets[i].upper_ns));
		json_array_append_new(buckets, json_integer(ranking.buckets[i].count));
	}
	free(ranking.buckets);
	return json_pack("{s:I s:I s:I s:I s:o}", "count", (json_int_t)histogram->count, "total_ns",
	                 (json_int_t)histogram->total_ns, "min_ns", (json_int_t)histogram->min_ns,
	                 "max_ns", (json_int_t)histogram->max_ns, "buckets", buckets);
}

static json_t *series_to_json(const struct series *series)
{
	json_t *columns = json_object();
	for (size_t column = 0; column < STEP_VALUE_COUNT; column++) {
		json_t *values = json_array();
		bool any = false;
		for (size_t i = 0; i < series->count; i++) {
			any |= known(series->points[i].value[column]);
			json_array_append_new(values, exact(series->points[i].value[column]));
		}
		if (any) {
			json_object_set(columns, step_fields[column].name, values);
		}
		json_decref(values);
	}
	return json_pack("{s:I s:o}", "width_ns", (json_int_t)series->width_ns, "columns", columns);
}

static json_t *occurrences_to_json(const struct run *run)
{
	json_t *marked = json_object();
	for (size_t mark = 0; mark < MARK_INCIDENTS; mark++) {
		const struct occurrences *seen = run->marked[mark];
		if (seen) {
			json_object_set_new(marked, mark_names[mark],
			                    json_pack("{s:I s:o s:o}", "count", (json_int_t)seen->count,
			                              "total_ns", exact(seen->total_ns), "worst",
			                              saved_snapshot(&seen->worst)));
		}
	}
	return marked;
}

void saved_add_state(json_t *object, const struct run *run)
{
	json_t *histograms = json_object();
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		if (run->histograms[i].count) {
			json_object_set_new(histograms, saved_histogram_keys[i],
			                    histogram_to_json(&run->histograms[i]));
		}
	}
	json_t *values = json_object();
	for (size_t i = 0; i < RUN_VALUE_COUNT; i++) {
		if (known(run->value[i])) {
			json_object_set_new(values, run_value_keys[i], exact(run->value[i]));
		}
	}
	json_t *ages = json_array();
	for (size_t age = 0; age < EVENT_AGES && run->value[R_AGE_TABLES] > 0; age++) {
		json_array_append_new(ages, exact(run->age_bytes[age]));
	}
	json_t *live = json_array();
	for (size_t i = 0; i < run->live.count; i++) {
		json_array_append_new(live, exact(run->live.points[i].at));
		json_array_append_new(live, exact(run->live.points[i].bytes));
		json_array_append_new(live, json_integer(run->live.points[i].exact));
	}
	json_object_set_new(object, "histograms", histograms);
	json_object_set_new(object, "state",
	                    json_pack("{s:o s:o s:o s:o s:o}", "values", values, "incidents",
	                              occurrences_to_json(run), "age_bytes", ages, "live_set", live,
	                              "series", series_to_json(&run->series)));
}
