#include "saved/restorer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/date.h"

int64_t restore_damaged(const struct restorer *restorer, const char *key)
{
	fail(restorer->failure, "damaged report: \"%s\" is missing or not as gcsift wrote it", key);
	return UNKNOWN;
}

json_t *restore_member(const struct restorer *restorer, const json_t *object, const char *key,
                       json_type type)
{
	json_t *value = json_object_get(object, key);
	if (!value || json_typeof(value) != type) {
		restore_damaged(restorer, key);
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
		return *end || fabs((double)exact) > LARGEST_VALUE ? restore_damaged(restorer, key) : exact;
	}
	double number = json_number_value(value) * scale;
	return json_is_number(value) && fabs(number) <= LARGEST_VALUE ? llround(number)
	                                                              : restore_damaged(restorer, key);
}

int64_t restore_item(const struct restorer *restorer, const json_t *array, size_t index)
{
	return scaled(restorer, json_array_get(array, index), "state", 1);
}

int64_t restore_quantity(const struct restorer *restorer, const json_t *object, const char *name,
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
	                     : restore_damaged(restorer, key);
}

int64_t restore_amount(const struct restorer *restorer, const json_t *object, const char *key,
                       int64_t most)
{
	int64_t value = restore_quantity(restorer, object, key, UNIT_COUNT);
	return value >= 0 && value <= most ? value : value_or(restore_damaged(restorer, key), 0);
}

struct name *restore_name(const struct restorer *restorer, const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));
	return text ? names_intern(restorer->names, span_of(text)) : NULL;
}

struct event_snapshot restore_snapshot(const struct restorer *restorer, const json_t *object)
{
	struct event_snapshot snapshot = {
		.line = restore_amount(restorer, object, "line", INT64_MAX),
		.name = name_text(restore_name(restorer, object, "name")),
		.cause = name_text(restore_name(restorer, object, "cause")),
		.thread = name_text(restore_name(restorer, object, "thread")),
		.file = name_text(restore_name(restorer, object, "file")),
		.kind = kind_named(name_text(restore_name(restorer, object, "kind"))),
	};
	for (enum snapshot_value i = 0; i < SNAPSHOT_VALUES; i++) {
		snapshot.value[i] = restore_quantity(restorer, object, saved_snapshot_key(i),
		                                     fields[snapshot_fields[i]].unit);
	}
	snapshot.reason = reason_named(json_string_value(json_object_get(object, "reason")));
	snapshot.reason_ns = restore_quantity(restorer, object, "reason", UNIT_MS);
	for (size_t i = 0; i < SNAPSHOT_PHASES; i++) {
		const json_t *phase = json_array_get(json_object_get(object, "phases"), i);
		snapshot.phases[i] =
		    (struct named_time){ name_text(restore_name(restorer, phase, "name")),
			                     restore_quantity(restorer, phase, "duration", UNIT_MS) };
	}
	return snapshot;
}
