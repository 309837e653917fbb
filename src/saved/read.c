#include "saved/saved.h"

#include <stdio.h>

#include "base/date.h"
#include "base/limits.h"
#include "base/memory.h"
#include "saved/keys.h"

/* Bounds that keep a doctored report from overflowing any sum. */
#define LARGEST_VALUE 4.3e18
#define LARGEST_COUNT (INT64_C(1) << 40)
enum { MOST_POINTS = 4096 };

struct restorer {
	struct names *names;
	struct failure *failure;
};

static int64_t damaged(const struct restorer *restorer, const char *key)
{
	fail(restorer->failure, "damaged report: \"%s\" is missing or not as gcsift wrote it", key);
	return UNKNOWN;
}

static json_t *member(const struct restorer *restorer, const json_t *object, const char *key,
                      json_type type)
{
	json_t *value = json_object_get(object, key);
	if (!value || json_typeof(value) != type) {
		damaged(restorer, key);
		return NULL;
	}
	return value;
}

static int64_t scaled(const struct restorer *restorer, const json_t *value, const char *key,
                      double scale)
{
	if (!value || json_is_null(value)) {
		return UNKNOWN;
	}
	if (json_is_string(value)) {
		char *end = NULL;
		long long exact = strtoll(json_string_value(value), &end, 10);
		return *end || fabs((double)exact) > LARGEST_VALUE ? damaged(restorer, key) : exact;
	}
	double number = json_number_value(value) * scale;
	return json_is_number(value) && fabs(number) <= LARGEST_VALUE ? llround(number)
	                                                              : damaged(restorer, key);
}

static int64_t integer_at(const struct restorer *restorer, const json_t *array, size_t index)
{
	return scaled(restorer, json_array_get(array, index), "state", 1);
}

static int64_t quantity(const struct restorer *restorer, const json_t *object, const char *name,
                        enum unit unit)
{
	char key[64];
	snprintf(key, sizeof key, "%s%s", name, unit_suffix(unit));
	const json_t *value = json_object_get(object, key);
	if (unit != UNIT_DATE || !json_is_string(value)) {
		return scaled(restorer, value, key, round(1 / unit_express(unit, 1)));
	}
	const char *text = json_string_value(value);
	struct date_layout layout = date_scan(text, text + strlen(text));
	return layout.length ? date_read(text, layout, &(struct date_memo){ 0 }).utc_ns
	                     : damaged(restorer, key);
}

static int64_t amount(const struct restorer *restorer, const json_t *object, const char *key,
                      int64_t most)
{
	int64_t value = quantity(restorer, object, key, UNIT_COUNT);
	return value >= 0 && value <= most ? value : value_or(damaged(restorer, key), 0);
}

static const char *text_of(const struct restorer *restorer, const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));
	return text ? names_intern(restorer->names, span_of(text))->text : NULL;
}

static struct event_snapshot read_snapshot(const struct restorer *restorer, const json_t *object)
{
	struct event_snapshot snapshot = {
		.line = amount(restorer, object, "line", INT64_MAX),
		.name = text_of(restorer, object, "name"),
		.cause = text_of(restorer, object, "cause"),
		.thread = text_of(restorer, object, "thread"),
		.file = text_of(restorer, object, "file"),
		.kind = text_index(kind_names, KIND_COUNT, text_of(restorer, object, "kind")) % KIND_COUNT,
	};
	for (enum snapshot_value i = 0; i < SNAPSHOT_VALUES; i++) {
		snapshot.value[i] =
		    quantity(restorer, object, saved_snapshot_key(i), fields[snapshot_fields[i]].unit);
	}
	return snapshot;
}

static void read_histogram(const struct restorer *restorer, const json_t *object,
                           struct histogram *histogram)
{
	const json_t *buckets = member(restorer, object, "buckets", JSON_ARRAY);
	for (size_t i = 0; i < json_array_size(buckets); i += 2) {
		struct bucket bucket = { integer_at(restorer, buckets, i),
			                     integer_at(restorer, buckets, i + 1) };
		if (bucket.upper_ns < 0 || bucket.count <= 0 ||
		    bucket.count > LARGEST_COUNT - histogram->count) {
			damaged(restorer, "buckets");
			return;
		}
		histogram_add_bucket(histogram, bucket);
		histogram->count += bucket.count;
	}
	if (histogram->count != amount(restorer, object, "count", LARGEST_COUNT)) {
		damaged(restorer, "buckets");
	}
	histogram->total_ns = amount(restorer, object, "total_ns", INT64_MAX);
	histogram->min_ns = amount(restorer, object, "min_ns", INT64_MAX);
	histogram->max_ns = amount(restorer, object, "max_ns", INT64_MAX);
}

static void read_tables(const struct restorer *restorer, const json_t *object, struct run *run)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		const json_t *rows = member(restorer, object, saved_table_keys[i], JSON_ARRAY);
		for (size_t n = 0; n < json_array_size(rows); n++) {
			const json_t *row = json_array_get(rows, n);
			if (!member(restorer, row, "name", JSON_STRING) || n > LIMIT_NAMES) {
				damaged(restorer, saved_table_keys[i]);
				return;
			}
			tally_add_row(&run->tables[i],
			              &(struct tally_row){ text_of(restorer, row, "name"),
			                                   amount(restorer, row, "count", LARGEST_COUNT),
			                                   quantity(restorer, row, "total", UNIT_MS),
			                                   quantity(restorer, row, "max", UNIT_MS) });
		}
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		const json_t *snapshots = member(restorer, object, saved_worst_keys[i], JSON_ARRAY);
		for (size_t n = 0; n < json_array_size(snapshots); n++) {
			struct event_snapshot snapshot = read_snapshot(restorer, json_array_get(snapshots, n));
			worst_add(&run->worst[i], &snapshot);
		}
	}
}

static void read_series(const struct restorer *restorer, const json_t *object,
                        struct series *series)
{
	const json_t *columns = member(restorer, object, "columns", JSON_OBJECT);
	size_t count = json_array_size(json_object_get(columns, step_fields[S_AT].name));
	int64_t width = amount(restorer, object, "width_ns", INT64_MAX);
	series_start(series, count > MOST_POINTS ? MOST_POINTS : count + 2);
	for (size_t i = 0; i < count; i++) {
		struct step point;
		for (size_t column = 0; column < STEP_VALUE_COUNT; column++) {
			point.value[column] =
			    integer_at(restorer, json_object_get(columns, step_fields[column].name), i);
		}
		if (!known(point.value[S_AT]) || point.value[S_WORST_KIND] >= KIND_COUNT) {
			damaged(restorer, "series");
			return;
		}
		series_append(series, &point, width);
	}
}

static void read_values(const struct restorer *restorer, const json_t *values, struct run *run)
{
	int64_t *value = run->value;
	for (size_t i = 0; i < RUN_VALUE_COUNT; i++) {
		value[i] = quantity(restorer, values, run_value_keys[i], UNIT_COUNT);
	}
	value[R_TRAITS] = amount(restorer, values, run_value_keys[R_TRAITS], INT32_MAX);
	value[R_COLLECTOR] = amount(restorer, values, run_value_keys[R_COLLECTOR], COLLECTOR_MIXED);
	if (value[R_ALLOCATION_QUALITY] >= QUALITY_COUNT ||
	    value[R_PROMOTION_QUALITY] >= QUALITY_COUNT) {
		damaged(restorer, "values");
	}
}

static void read_state(const struct restorer *restorer, const json_t *state, struct run *run)
{
	read_values(restorer, member(restorer, state, "values", JSON_OBJECT), run);
	read_series(restorer, member(restorer, state, "series", JSON_OBJECT), &run->series);
	const json_t *marked = member(restorer, state, "incidents", JSON_OBJECT);
	for (enum mark mark = 0; mark < MARK_INCIDENTS; mark++) {
		const json_t *object = json_object_get(marked, mark_names[mark]);
		if (object) {
			run_add_occurrences(
			    run, mark,
			    &(struct occurrences){ amount(restorer, object, "count", LARGEST_COUNT),
			                           quantity(restorer, object, "total_ns", UNIT_COUNT),
			                           read_snapshot(restorer, json_object_get(object, "worst")) });
		}
	}
	for (size_t age = 0; age < EVENT_AGES; age++) {
		run->age_bytes[age] = integer_at(restorer, json_object_get(state, "age_bytes"), age);
	}
	const json_t *live = member(restorer, state, "live_set", JSON_ARRAY);
	for (size_t i = 0; i < json_array_size(live); i += 3) {
		struct trend_point point = { integer_at(restorer, live, i),
			                         integer_at(restorer, live, i + 1),
			                         integer_at(restorer, live, i + 2) > 0 };
		if (known(point.at) && point.bytes >= 0) {
			trend_add(&run->live, point);
		}
	}
}

static struct run *read_run(const struct restorer *restorer, const json_t *object)
{
	struct run *run = run_new(2);
	run->saved = true;
	run->source = text_of(restorer, object, "source");
	run->file = text_of(restorer, object, "file");
	run->version = text_of(restorer, json_object_get(object, "jvm"), "version");
	read_state(restorer, member(restorer, object, "state", JSON_OBJECT), run);
	read_tables(restorer, object, run);
	const json_t *histograms = member(restorer, object, "histograms", JSON_OBJECT);
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		const json_t *histogram = json_object_get(histograms, saved_histogram_keys[i]);
		if (histogram) {
			read_histogram(restorer, histogram, &run->histograms[i]);
		}
	}
	/* The histograms hold the figures, so they must agree with those that a reader sees. */
	const json_t *pauses = json_object_get(object, "pauses");
	if (json_is_object(pauses) &&
	    amount(restorer, pauses, "count", LARGEST_COUNT) != run_pause_count(run)) {
		damaged(restorer, "histograms");
	}
	return run;
}

static void read_input_counts(const struct restorer *restorer, const json_t *input,
                              struct input_counts *counts)
{
	struct input_counts saved = { .files = amount(restorer, input, "files", INT64_MAX),
		                          .bytes = amount(restorer, input, "bytes", INT64_MAX),
		                          .lines = amount(restorer, input, "lines", INT64_MAX) };
	const json_t *unread = json_object_get(input, "unread");
	for (size_t i = 0; i < json_array_size(unread); i++) {
		const json_t *line = json_array_get(unread, i);
		if (member(restorer, line, "file", JSON_STRING) &&
		    member(restorer, line, "text", JSON_STRING)) {
			input_counts_add_unread(&saved, text_of(restorer, line, "file"),
			                        amount(restorer, line, "line", INT64_MAX),
			                        span_of(text_of(restorer, line, "text")));
		}
	}
	saved.unread_lines = amount(restorer, input, "unread_lines", INT64_MAX);
	input_counts_merge(counts, &saved);
}

bool label_key_is_valid(const char *key)
{
	const char *at = key;
	while (is_letter(*at) || (at > key && (is_digit(*at) || *at == '_'))) {
		at++;
	}
	return at > key && !*at;
}

bool saved_restore(json_t *report, struct run_list *runs, struct input_counts *counts,
                   struct names *names, struct failure *failure)
{
	struct restorer restorer = { names, failure };
	int64_t schema = amount(&restorer, report, "schema", INT64_MAX);
	if (schema > REPORT_SCHEMA) {
		return fail(
		    failure,
		    "this report has schema %lld, and this gcsift reads up to schema %d; upgrade gcsift",
		    (long long)schema, REPORT_SCHEMA);
	}
	const json_t *saved_runs = member(&restorer, report, "runs", JSON_ARRAY);
	if (schema < 1 || !json_array_size(saved_runs)) {
		damaged(&restorer, schema < 1 ? "schema" : "runs");
	}
	read_input_counts(&restorer, member(&restorer, report, "input", JSON_OBJECT), counts);
	for (size_t i = 0; i < json_array_size(saved_runs) && !failure->failed; i++) {
		run_list_add(runs, read_run(&restorer, json_array_get(saved_runs, i)));
	}
	return !failure->failed;
}
