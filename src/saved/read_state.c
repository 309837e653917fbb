/* Restores a run from the state that a report holds. What an older report lacks stays unknown. */
#include "base/limits.h"
#include "base/memory.h"
#include "saved/restorer.h"
#include "track/join/edge_keeper.h"

static void read_histogram(const struct restorer *restorer, const json_t *object,
                           struct histogram *histogram)
{
	const json_t *buckets = restore_member(restorer, object, "buckets", JSON_ARRAY);
	for (size_t i = 0; i < json_array_size(buckets); i += 2) {
		struct bucket bucket = { restore_item(restorer, buckets, i),
			                     restore_item(restorer, buckets, i + 1) };
		if (bucket.upper_ns < 0 || bucket.count <= 0 ||
		    bucket.count > LARGEST_COUNT - histogram->count) {
			restore_damaged(restorer, "buckets");
			return;
		}
		histogram_add_bucket(histogram, bucket);
		histogram->count += bucket.count;
	}
	if (histogram->count != restore_amount(restorer, object, "count", LARGEST_COUNT)) {
		restore_damaged(restorer, "buckets");
	}
	histogram->total_ns = restore_amount(restorer, object, "total_ns", INT64_MAX);
	histogram->min_ns = restore_amount(restorer, object, "min_ns", INT64_MAX);
	histogram->max_ns = restore_amount(restorer, object, "max_ns", INT64_MAX);
}

static void read_tables(const struct restorer *restorer, const json_t *object,
                        struct totals *totals)
{
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		const json_t *rows = restore_member(restorer, object, saved_table_keys[i], JSON_ARRAY);
		for (size_t n = 0; n < json_array_size(rows); n++) {
			const json_t *row = json_array_get(rows, n);
			if (!restore_member(restorer, row, "name", JSON_STRING) || n > LIMIT_NAMES) {
				restore_damaged(restorer, saved_table_keys[i]);
				return;
			}
			tally_add_row(
			    &totals->tables[i],
			    &(struct tally_row){ name_text(restore_name(restorer, row, "name")),
			                         restore_amount(restorer, row, "count", LARGEST_COUNT),
			                         restore_quantity(restorer, row, "total", UNIT_MS),
			                         restore_quantity(restorer, row, "max", UNIT_MS) });
		}
	}
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		const json_t *snapshots = restore_member(restorer, object, saved_worst_keys[i], JSON_ARRAY);
		for (size_t n = 0; n < json_array_size(snapshots); n++) {
			struct event_snapshot snapshot =
			    restore_snapshot(restorer, json_array_get(snapshots, n));
			worst_add(&totals->worst[i], &snapshot);
		}
	}
}

static int64_t read_value(const struct restorer *restorer, const json_t *values, const char *key)
{
	return restore_quantity(restorer, values, key, UNIT_COUNT);
}

static void read_members(const struct restorer *restorer, const json_t *values, void *record,
                         const struct member *member)
{
	for (; member->key; member++) {
		*member_in(record, member) = read_value(restorer, values, member->key);
	}
}

static void read_series(const struct restorer *restorer, const json_t *object,
                        struct series *series)
{
	const json_t *columns = restore_member(restorer, object, "columns", JSON_OBJECT);
	size_t count = json_array_size(json_object_get(columns, step_fields[S_AT].name));
	struct step point;
	struct series one = { &point, 1, 1, restore_amount(restorer, object, "width_ns", INT64_MAX) };
	for (size_t i = 0; i < count; i++) {
		for (size_t column = 0; column < STEP_VALUE_COUNT; column++) {
			point.value[column] =
			    restore_item(restorer, json_object_get(columns, step_fields[column].name), i);
		}
		if (!known(point.value[S_AT]) || point.value[S_WORST_KIND] >= KIND_COUNT) {
			restore_damaged(restorer, "series");
			return;
		}
		series_append(series, &one);
	}
}

static void read_trend(const struct restorer *restorer, const json_t *live, int64_t width_ns,
                       struct trend *trend)
{
	trend->width_ns = value_max(width_ns, 1);
	for (size_t i = 0; i < json_array_size(live); i += 3) {
		struct trend_point point = { restore_item(restorer, live, i),
			                         restore_item(restorer, live, i + 1),
			                         restore_item(restorer, live, i + 2) > 0 };
		if (known(point.at) && point.bytes >= 0) {
			trend_add(trend, point);
		}
	}
}

static void read_stops(const struct restorer *restorer, const json_t *string,
                       struct stop_list *list)
{
	uint64_t numbers[2] = { 0 };
	uint64_t start = 0;
	unsigned which = 0;
	unsigned shift = 0;
	for (const char *at = json_string_value(string); at && *at; at++) {
		const char *digit = strchr(saved_stop_alphabet, *at);
		if (!digit || shift >= 64) {
			restore_damaged(restorer, "pause_windows");
			return;
		}
		uint64_t bits = (uint64_t)(digit - saved_stop_alphabet);
		numbers[which] |= bits % 32 << shift;
		shift = bits >= 32 ? shift + 5 : 0;
		if (shift || !which++) {
			continue;
		}
		struct stop stop = { (int64_t)(start += numbers[0]), (int64_t)numbers[1] };
		if (fabs((double)stop.start) > LARGEST_VALUE || (double)numbers[1] > LARGEST_VALUE) {
			restore_damaged(restorer, "pause_windows");
			return;
		}
		stop_list_add(list, stop);
		numbers[0] = numbers[1] = which = 0;
	}
}

static struct stop_chain read_chain(const struct restorer *restorer, const json_t *array)
{
	return (struct stop_chain){ restore_item(restorer, array, 0), restore_item(restorer, array, 1),
		                        restore_item(restorer, array, 2) };
}

static void read_windows(const struct restorer *restorer, const json_t *object,
                         struct stop_windows *windows)
{
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		windows->most[i] = restore_item(restorer, json_object_get(object, "most"), i);
	}
	windows->first_chain = read_chain(restorer, json_object_get(object, "first_chain"));
	windows->last_chain = read_chain(restorer, json_object_get(object, "last_chain"));
	windows->is_split = json_is_true(json_object_get(object, "is_split"));
	read_stops(restorer, json_object_get(object, "first"), &windows->first);
	read_stops(restorer, json_object_get(object, "recent"), &windows->recent);
	windows->measured =
	    (size_t)restore_amount(restorer, object, "measured", (int64_t)windows->recent.count);
}

static void read_deferred(const struct restorer *restorer, const json_t *object,
                          struct totals *totals)
{
	struct event event;
	const char *type = json_string_value(json_object_get(object, "type"));
	event_reset(&event,
	            type ? text_index(event_type_names, EVENT_TYPE_COUNT, type) % EVENT_TYPE_COUNT
	                 : EVENT_SAMPLE);
	const json_t *hints = json_object_get(object, "hints");
	for (size_t i = 0; i < json_array_size(hints); i++) {
		meaning_add_named(&event.meaning, json_string_value(json_array_get(hints, i)));
	}
	event.meaning.kind = (uint8_t)kind_named(json_string_value(json_object_get(object, "kind")));
	event.name = restore_name(restorer, object, "name");
	event.cause = restore_name(restorer, object, "cause");
	event.file = restore_name(restorer, object, "file");
	event.line = restore_amount(restorer, object, "line", LARGEST_COUNT);
	event.is_outside_window = json_is_true(json_object_get(object, "outside_window"));
	for (const struct saved_field *saved = saved_event_fields; saved->key; saved++) {
		event.value[saved->field] = read_value(restorer, object, saved->key);
	}
	totals_defer(totals, &event);
}

static void read_open_ends(const struct restorer *restorer, const json_t *state,
                           struct totals *totals)
{
	const json_t *deferred = json_object_get(state, "deferred");
	const json_t *first_full = json_object_get(state, "first_full");
	for (size_t i = 0; i < json_array_size(deferred) && totals->defers; i++) {
		read_deferred(restorer, json_array_get(deferred, i), totals);
	}
	totals->defers = json_is_true(json_object_get(state, "defers"));
	read_windows(restorer, restore_member(restorer, state, "pause_windows", JSON_OBJECT),
	             &totals->pause_windows);
	if (json_object_get(state, "safepoint_windows")) {
		read_windows(restorer, restore_member(restorer, state, "safepoint_windows", JSON_OBJECT),
		             &totals->safepoint_windows);
	}
	if (first_full) {
		totals->first_full = memory_zeroed(1, sizeof *totals->first_full);
		*totals->first_full = restore_snapshot(restorer, first_full);
	}
}

/* Settled totals keep only the figures of their windows. Those of release 1.0 also have the first
 * reading of the heap, which gives the allocation across a join. */
static void read_closed_ends(const struct restorer *restorer, const json_t *values,
                             struct totals *totals)
{
	struct event reading;
	event_reset(&reading, EVENT_SAMPLE);
	reading.value[F_HEAP_USED] = read_value(restorer, values, "head_used_bytes");
	reading.value[F_AT] = read_value(restorer, values, "head_used_at_ns");
	reading.line = 0;
	if (known(reading.value[F_HEAP_USED])) {
		totals_defer(totals, &reading);
	}
	totals->defers = false;
	totals->cycle_trigger = value_or(totals->cycle_trigger, REASON_NONE);
	stop_windows_have_no_past(&totals->pause_windows);
	stop_windows_have_no_past(&totals->safepoint_windows);
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		totals->pause_windows.most[i] = read_value(restorer, values, saved_window_keys[i]);
		totals->safepoint_windows.most[i] =
		    read_value(restorer, values, saved_safepoint_window_keys[i]);
	}
}

static void read_dating(const struct restorer *restorer, const json_t *array, struct dating *dating)
{
	for (size_t i = 0; i + 3 < json_array_size(array); i += 3) {
		dating_set(dating, (struct clock_setting){ restore_item(restorer, array, i),
		                                           restore_item(restorer, array, i + 1),
		                                           restore_item(restorer, array, i + 2) });
	}
	if (dating->count) {
		dating->last_origin = restore_item(restorer, array, json_array_size(array) - 1);
	}
}

static void read_totals(const struct restorer *restorer, const json_t *object,
                        struct totals *totals)
{
	const json_t *state = restore_member(restorer, object, "state", JSON_OBJECT);
	const json_t *values = restore_member(restorer, state, "values", JSON_OBJECT);
	const json_t *marked = restore_member(restorer, state, "incidents", JSON_OBJECT);
	const json_t *histograms = restore_member(restorer, object, "histograms", JSON_OBJECT);
	read_members(restorer, values, totals, totals_members);
	read_members(restorer, values, &totals->occupancy, occupancy_members);
	if (totals->allocation_quality >= QUALITY_COUNT || totals->promotion_quality >= QUALITY_COUNT ||
	    totals->live_quality >= QUALITY_COUNT ||
	    (known(totals->live_quality) && totals->live_quality < 0) ||
	    totals->cycle_trigger >= REASON_COUNT || value_or(totals->cycle_trigger, 0) < 0) {
		restore_damaged(restorer, "values");
	}
	totals->pause_windows.longest_chain = read_value(restorer, values, "longest_stop_ns");
	totals->safepoint_windows.longest_chain =
	    read_value(restorer, values, "longest_safepoint_chain_ns");
	read_series(restorer, restore_member(restorer, state, "series", JSON_OBJECT), &totals->series);
	read_trend(restorer, restore_member(restorer, state, "live_set", JSON_ARRAY),
	           read_value(restorer, values, "live_set_width_ns"), &totals->live);
	read_dating(restorer, json_object_get(state, "clock_settings"), &totals->dating);
	read_tables(restorer, object, totals);
	for (enum mark mark = 0; mark < MARK_COUNT; mark++) {
		restore_occurrences(restorer, json_object_get(marked, marks[mark].name), totals, mark);
	}
	restore_account(restorer, json_object_get(state, "account"), totals);
	for (size_t age = 0; age < EVENT_AGES; age++) {
		totals->age_bytes[age] = restore_item(restorer, json_object_get(state, "age_bytes"), age);
	}
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		const json_t *histogram = json_object_get(histograms, saved_histogram_keys[i]);
		if (histogram) {
			read_histogram(restorer, histogram, &totals->histograms[i]);
		}
	}
	if (json_object_get(state, "deferred")) {
		read_open_ends(restorer, state, totals);
	} else {
		read_closed_ends(restorer, values, totals);
	}
}

static struct totals *read_part(const struct restorer *restorer, const json_t *edges,
                                const char *key)
{
	const json_t *object = json_object_get(edges, key);
	struct totals *part = object ? memory_zeroed(1, sizeof *part) : NULL;
	if (part) {
		totals_start(part, SERIES_POINTS);
		read_totals(restorer, object, part);
	}
	return part;
}

static struct kept_lines read_lines(const struct restorer *restorer, const json_t *edges,
                                    const char *key)
{
	struct kept_lines lines = { 0 };
	const json_t *array = restore_member(restorer, edges, key, JSON_ARRAY);
	for (size_t i = 0; i < json_array_size(array); i++) {
		const json_t *object = json_array_get(array, i);
		const json_t *text = restore_member(restorer, object, "text", JSON_STRING);
		struct kept_line line = { restore_name(restorer, object, "file"),
			                      restore_amount(restorer, object, "line", LARGEST_COUNT),
			                      { read_value(restorer, object, "time"),
			                        read_value(restorer, object, "zone") },
			                      (uint32_t)json_string_length(text),
			                      json_is_true(json_object_get(object, "has_rule")) };
		if (!text || json_string_length(text) > LIMIT_LINE_BYTES) {
			restore_damaged(restorer, key);
			break;
		}
		kept_lines_add(&lines, line, json_string_value(text));
	}
	return lines;
}

static struct edges *read_edges(const struct restorer *restorer, const json_t *object)
{
	struct edges *edges = memory_zeroed(1, sizeof *edges);
	*edges = (struct edges){
		.head = read_lines(restorer, object, "head"),
		.tail = read_lines(restorer, object, "tail"),
		.first_line = read_lines(restorer, object, "first_line"),
		.torn_line = read_lines(restorer, object, "torn_line"),
		.head_weight = (int)restore_amount(restorer, object, "head_weight", EDGE_WEIGHT),
		.holds_pause = json_is_true(json_object_get(object, "holds_pause")),
		.opening = read_part(restorer, object, "opening"),
		.closing = read_part(restorer, object, "closing"),
		.inner = read_part(restorer, object, "inner"),
	};
	if (edges->opening && edges->head_weight) {
		restore_damaged(restorer, "edges");
	}
	return edges;
}

void restore_run(const struct restorer *restorer, const json_t *object, struct run *run)
{
	/* Release 1.0 marked a region size as inferred with this trait. */
	enum { REGION_INFERRED = 1 << 10 };
	const json_t *state = restore_member(restorer, object, "state", JSON_OBJECT);
	const json_t *values = restore_member(restorer, state, "values", JSON_OBJECT);
	const json_t *edges = json_object_get(state, "edges");
	struct settings *settings = &run->settings;
	read_totals(restorer, object, &run->totals);
	read_members(restorer, values, &run->continuity, continuity_members);
	read_members(restorer, values, settings, settings_members);
	run->continuity.traits = restore_amount(restorer, values, "traits", INT32_MAX);
	settings->collector =
	    (enum collector)restore_amount(restorer, values, "collector", COLLECTOR_COUNT - 1);
	settings->version =
	    name_text(restore_name(restorer, json_object_get(object, "jvm"), "version"));
	if (run_has(run, REGION_INFERRED)) {
		run->continuity.traits &= ~REGION_INFERRED;
		settings->inferred_region_size = settings->region_size;
		settings->region_size = UNKNOWN;
	}
	run->edges = edges ? read_edges(restorer, edges) : NULL;
}
