#include "io/exports/json_records.h"

#include <math.h>

#include "base/memory.h"
#include "io/exports/field_times.h"
#include "io/exports/json_text.h"

static const struct field_name top_level = { 0 };
static const struct field_name as_message = { HOLDS_MESSAGE, 1, RANKS_PER_WORD };
static const struct field_name as_time = { HOLDS_TIME, 1, RANKS_PER_WORD };

static void take_value(struct harvest *harvest, const struct record *outer, json_t *value);

static struct span text_of(const json_t *string)
{
	return json_is_string(string)
	           ? (struct span){ json_string_value(string), json_string_length(string) }
	           : span_of("");
}

/* The key in {"key": k, "value": v} or {"field": k, "value": v}; else NULL. */
static json_t *pair_key(const json_t *item)
{
	if (json_object_size(item) != 2 || !json_object_get(item, "value")) {
		return NULL;
	}
	json_t *key = json_object_get(item, "key");
	return key ? key : json_object_get(item, "field");
}

/* journald gives a message with a control character in it as a list of numbers. */
static struct span decode_bytes(struct harvest *harvest, const json_t *list)
{
	size_t count = json_array_size(list);
	harvest->decoded.length = 0;
	char *out = buffer_reserve(&harvest->decoded, count);
	for (size_t i = 0; i < count; i++) {
		out[i] = (char)json_integer_value(json_array_get(list, i));
	}
	return (struct span){ out, count };
}

static bool offer(struct harvest *harvest, struct record *record, struct field_name name,
                  json_t *value);

static bool is_list_of_records(struct field_name name, const json_t *list)
{
	const json_t *first = json_array_get(list, 0);
	return json_is_array(first) || (json_is_object(first) && !pair_key(first)) ||
	       (json_is_string(first) && name.content == HOLDS_MESSAGE && json_array_size(list) > 1);
}

static void offer_list(struct harvest *harvest, struct record *record, struct field_name name,
                       json_t *list)
{
	json_t *first = json_array_get(list, 0);
	if (pair_key(first)) {
		for (size_t i = 0; i < json_array_size(list); i++) {
			json_t *pair = json_array_get(list, i);
			offer(harvest, record, field_name_extend(name, text_of(pair_key(pair))),
			      json_object_get(pair, "value"));
		}
	} else if (json_is_integer(first) && name.content == HOLDS_MESSAGE) {
		if (!record->ranks[HOLDS_MESSAGE]) {
			record_offer_text(record, name, decode_bytes(harvest, list));
		}
	} else if (json_array_size(list) == 1) {
		offer(harvest, record, name, first);
	}
}

/* Offers all that lies under the value. True if that includes lists of records, which it leaves. */
static bool offer(struct harvest *harvest, struct record *record, struct field_name name,
                  json_t *value)
{
	bool has_lists = false;
	if (json_is_string(value)) {
		record_offer_text(record, name, text_of(value));
	} else if (json_is_integer(value)) {
		record_offer_number(record, name, json_integer_value(value), 0);
	} else if (json_is_real(value) && json_real_value(value) > 0 && json_real_value(value) < 9e18) {
		/* A double holds seconds since 1970 only to the microsecond. */
		int64_t whole = (int64_t)json_real_value(value);
		double millionths = (json_real_value(value) - (double)whole) * 1e6;
		record_offer_number(record, name, whole, llround(millionths) * 1000);
	} else if (json_is_array(value)) {
		has_lists = is_list_of_records(name, value);
		if (!has_lists) {
			offer_list(harvest, record, name, value);
		}
	}
	for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
		has_lists |=
		    offer(harvest, record, field_name_extend(name, span_of(json_object_iter_key(at))),
		          json_object_iter_value(at));
	}
	return has_lists;
}

void harvest_fields(struct harvest *harvest, struct record *record, struct field_name name,
                    json_t *object)
{
	offer(harvest, record, name, object);
}

static bool take_nested(struct harvest *harvest, const struct record *record)
{
	json_error_t error;
	struct span message = record_message(record);
	json_t *nested = json_text_opens_object(message) ? json_text_load(message, &error) : NULL;
	if (!nested) {
		return false;
	}
	struct record outer = *record;
	outer.stored_ns = record_stored_time(record);
	take_value(harvest, &outer, nested);
	json_decref(nested);
	return true;
}

void harvest_record(struct harvest *harvest, const struct record *record)
{
	size_t start = harvest->lines.length;
	if (!record_message(record).length || take_nested(harvest, record)) {
		return;
	}
	record_write_lines(record, &harvest->lines);
	harvest->has_named_message |= record->ranks[HOLDS_MESSAGE] != 0;
	int64_t before = harvest->count ? harvest->records[harvest->count - 1].time : UNKNOWN;
	APPEND(harvest->records, harvest->count,
	       (struct harvested){ start, harvest->lines.length - start,
	                           value_or(record_stored_time(record), before), record->sequence });
}

/* A row's cells are named by the columns beside the list. Without those, as in Loki's
 * [time, line], the time comes first and the longest text after it is the message. */
static void take_row(struct harvest *harvest, const struct record *outer, json_t *row,
                     const json_t *columns)
{
	struct record record = record_within(outer);
	struct span longest = span_of("");
	bool has_names = json_array_size(columns) == json_array_size(row);
	for (size_t i = 0; i < json_array_size(row); i++) {
		json_t *cell = json_array_get(row, i);
		const json_t *column = json_array_get(columns, i);
		if (has_names) {
			column = json_is_object(column) ? json_object_get(column, "name") : column;
			offer(harvest, &record, field_name_extend(top_level, text_of(column)), cell);
		} else if (json_is_object(cell)) {
			offer(harvest, &record, top_level, cell);
		} else if (!i &&
		           (json_is_number(cell) || known(field_time_from_text(text_of(cell)).utc_ns))) {
			offer(harvest, &record, as_time, cell);
		} else if (text_of(cell).length > longest.length) {
			longest = text_of(cell);
		}
	}
	if (longest.length) {
		record.ranks[HOLDS_MESSAGE] = 0;
		record_offer_text(&record, as_message, longest);
	}
	harvest_record(harvest, &record);
}

static void take_list(struct harvest *harvest, const struct record *outer, json_t *list,
                      const json_t *columns)
{
	size_t listed = harvest->listed;
	size_t before = harvest->count;
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *item = json_array_get(list, i);
		const json_t *first = json_array_get(item, 0);
		if (first && !json_is_array(first) && !json_is_object(first)) {
			take_row(harvest, outer, item, columns);
		} else {
			take_value(harvest, outer, item);
		}
	}
	harvest->listed = listed + harvest->count - before;
}

static void take_lists_under(struct harvest *harvest, const struct record *outer,
                             struct field_name name, json_t *object)
{
	const json_t *columns = json_object_get(object, "columns");
	columns = columns ? columns : json_object_get(object, "fields");
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
		json_t *member = json_object_iter_value(at);
		struct field_name inner = field_name_extend(name, span_of(json_object_iter_key(at)));
		if (json_is_object(member)) {
			take_lists_under(harvest, outer, inner, member);
		} else if (!inner.is_ignored && is_list_of_records(inner, member)) {
			take_list(harvest, outer, member, columns);
		}
	}
}

/* An object is a record, an envelope whose fields hold for the records in its lists, or both. */
static void take_value(struct harvest *harvest, const struct record *outer, json_t *value)
{
	if (json_is_array(value) && is_list_of_records(as_message, value)) {
		take_list(harvest, outer, value, NULL);
		return;
	}
	struct record record = record_within(outer);
	bool has_lists = offer(harvest, &record, json_is_string(value) ? as_message : top_level, value);
	size_t before = harvest->count;
	if (record.ranks[HOLDS_MESSAGE]) {
		harvest_record(harvest, &record);
	}
	if (has_lists) {
		take_lists_under(harvest, &record, top_level, value);
	}
	if (!record.ranks[HOLDS_MESSAGE] && harvest->count == before) {
		harvest_record(harvest, &record);
	}
}

static int compare(const struct harvested *a, const struct harvested *b, int direction)
{
	int order = value_compare(a->time, b->time);
	order = order ? order : value_compare(a->sequence, b->sequence);
	return order ? order * direction : value_compare((int64_t)a->start, (int64_t)b->start);
}

static int rising(const void *a, const void *b)
{
	return compare(a, b, 1);
}

static int falling(const void *a, const void *b)
{
	return compare(a, b, -1);
}

static void sort_by_time(struct harvest *harvest)
{
	struct harvested *records = harvest->records;
	struct buffer sorted = { 0 };
	int64_t direction = 0;
	if (!known(records[harvest->count - 1].time)) {
		return;
	}
	for (size_t i = 1; i < harvest->count; i++) {
		direction +=
		    known(records[i - 1].time) ? value_compare(records[i].time, records[i - 1].time) : 0;
	}
	memory_sort(records, harvest->count, sizeof *records, direction < 0 ? falling : rising);
	for (struct harvested *record = records; record < records + harvest->count; record++) {
		buffer_add(&sorted, (struct span){ buffer_span(&harvest->lines).text + record->start,
		                                   record->length });
		record->start = sorted.length - record->length;
	}
	free(harvest->lines.text);
	harvest->lines = sorted;
}

void harvest_json(struct harvest *harvest, json_t *value)
{
	take_value(harvest, NULL, value);
	if (harvest->listed > 1) {
		sort_by_time(harvest);
	}
}

void harvest_clear(struct harvest *harvest)
{
	harvest->lines.length = harvest->count = harvest->listed = 0;
	harvest->has_named_message = false;
}

void harvest_free(struct harvest *harvest)
{
	free(harvest->lines.text);
	free(harvest->records);
	free(harvest->decoded.text);
}
