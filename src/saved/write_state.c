/* What a report holds for gcsift's own use: the state from which a run can be restored and joined.
 */
#include "base/memory.h"
#include "parse/grammar/rule_source.h"
#include "saved/bulk.h"
#include "saved/keys.h"

static json_t *exact(int64_t value)
{
	if (!known(value)) {
		return json_null();
	}
	return value_near(value, 0, LARGEST_JSON_NUMBER)
	           ? json_integer(value)
	           : json_sprintf("%" JSON_INTEGER_FORMAT, (json_int_t)value);
}

static void set_known(json_t *object, const char *key, int64_t value)
{
	if (known(value)) {
		json_object_set_new(object, key, exact(value));
	}
}

static void set_members(json_t *object, const void *record, const struct member *member)
{
	for (; member->key; member++) {
		set_known(object, member->key, member_value(record, member));
	}
}

static json_t *histogram_to_json(struct bulk *bulk, const struct histogram *histogram)
{
	struct ranking ranking = histogram_rank(histogram);
	for (size_t i = 0; i < ranking.count; i++) {
		bulk_add(bulk, ranking.buckets[i].upper_ns);
		bulk_add(bulk, ranking.buckets[i].count);
	}
	free(ranking.buckets);
	return json_pack("{s:I s:I s:I s:I s:o}", "count", (json_int_t)histogram->count, "total_ns",
	                 (json_int_t)histogram->total_ns, "min_ns", (json_int_t)histogram->min_ns,
	                 "max_ns", (json_int_t)histogram->max_ns, "buckets", bulk_end_array(bulk));
}

static json_t *series_to_json(struct bulk *bulk, const struct series *kept)
{
	const struct series plain = series_unpacked(kept);
	const struct series *series = &plain;
	json_t *columns = json_object();
	for (size_t column = 0; column < STEP_VALUE_COUNT; column++) {
		bool any = false;
		for (size_t i = 0; i < series->count; i++) {
			any |= known(series->points[i].value[column]);
		}
		for (size_t i = 0; any && i < series->count; i++) {
			bulk_add(bulk, series->points[i].value[column]);
		}
		json_object_set_new(columns, step_fields[column].name, any ? bulk_end_array(bulk) : NULL);
	}
	free(plain.points);
	return json_pack("{s:I s:o}", "width_ns", (json_int_t)series->width_ns, "columns", columns);
}

/* A flat array of the whole numbers that the records consist of. */
static json_t *records_to_json(struct bulk *bulk, const void *records, size_t count, size_t size)
{
	for (size_t offset = 0; offset < count * size; offset += sizeof(int64_t)) {
		bulk_add(bulk, member_value(records, &(struct member){ .offset = offset }));
	}
	return bulk_end_array(bulk);
}

static json_t *occurrences_to_json(struct bulk *bulk, const struct occurrences *seen)
{
	const struct episodes *episodes = &seen->episodes;
	return json_pack(
	    "{s:I s:o s:o s:i s:o}", "count", (json_int_t)seen->count, "total_ns",
	    exact(seen->total_ns), "worst", saved_snapshot(&seen->worst), "episode_bits",
	    episodes->width_bits, "episodes",
	    records_to_json(bulk, episodes->items, episodes->count, sizeof(struct episode)));
}

static json_t *marks_to_json(struct bulk *bulk, const struct totals *totals)
{
	json_t *object = json_object();
	for (size_t mark = 0; mark < MARK_COUNT; mark++) {
		if (totals->marked[mark]) {
			json_object_set_new(object, marks[mark].name,
			                    occurrences_to_json(bulk, totals->marked[mark]));
		}
	}
	return object;
}

static json_t *orphan_to_json(const struct orphan *orphan)
{
	const struct charges *charges = &orphan->charges;
	json_t *list = json_array();
	for (int i = 0; i < charges->count; i++) {
		json_array_append_new(list, json_string(reason_names[charges->reasons[i]]));
		json_array_append_new(list, exact(charges->ns[i]));
	}
	return json_pack("{s:o s:b s:b s:o s:o}", "charges", list, "is_long", charges->is_long,
	                 "is_pooled", charges->is_pooled, "place", exact(orphan->place), "pause",
	                 saved_snapshot(&orphan->snapshot));
}

static json_t *account_to_json(struct bulk *bulk, const struct totals *totals)
{
	const struct account *account = &totals->account;
	json_t *rows = json_object();
	json_t *orphans = json_array();
	EACH_REASON (reason) {
		const struct occurrences *led = totals->marked[topic_of(reason)];
		if (account->rows[reason].total) {
			json_t *row = json_pack("{s:o*}", "led", led ? occurrences_to_json(bulk, led) : NULL);
			set_members(row, &account->rows[reason], account_row_members);
			json_object_set_new(rows, reason_names[reason], row);
		}
	}
	for (size_t i = 0; i < account->orphan_count; i++) {
		json_array_append_new(orphans, orphan_to_json(&account->orphans[i]));
	}
	return json_pack(
	    "{s:o s:o s:o}", "reasons", rows, "orphans", orphans, "full_by_heap_size",
	    records_to_json(bulk, account->sizes, account->size_count, sizeof *account->sizes));
}

static char *put_stop_number(char *out, uint64_t number)
{
	for (; number >= 32; number >>= 5) {
		*out++ = saved_stop_alphabet[32 + number % 32];
	}
	*out = saved_stop_alphabet[number];
	return out + 1;
}

static json_t *stops_to_json(struct bulk *bulk, const struct stop_list *list)
{
	enum { LONGEST_NUMBER = 13 };
	uint64_t last = 0;
	for (const struct stop *stop = list->stops; stop != END_OF(list->stops, list->count); stop++) {
		char *out = buffer_reserve(&bulk->text, (size_t)2 * LONGEST_NUMBER);
		out = put_stop_number(out, (uint64_t)stop->start - last);
		out = put_stop_number(out, (uint64_t)stop->length);
		bulk->text.length = (size_t)(out - bulk->text.text);
		last = (uint64_t)stop->start;
	}
	return bulk_end_string(bulk);
}

static json_t *chain_to_json(struct stop_chain chain)
{
	return json_pack("[o o o]", exact(chain.start), exact(chain.end), exact(chain.length));
}

static json_t *windows_to_json(struct bulk *bulk, const struct stop_windows *windows)
{
	if (stop_windows_are_packed(windows)) {
		struct stop_windows plain;
		stop_windows_copy(&plain, windows);
		json_t *object = windows_to_json(bulk, &plain);
		stop_windows_free(&plain);
		return object;
	}
	return json_pack("{s:[o o o] s:o s:o s:b s:I s:o s:o}", "most", exact(windows->most[0]),
	                 exact(windows->most[1]), exact(windows->most[2]), "first_chain",
	                 chain_to_json(windows->first_chain), "last_chain",
	                 chain_to_json(windows->last_chain), "is_split", windows->is_split, "measured",
	                 (json_int_t)windows->measured, "first", stops_to_json(bulk, &windows->first),
	                 "recent", stops_to_json(bulk, &windows->recent));
}

static json_t *event_to_json(const struct event *event)
{
	json_t *hints = json_array();
	for (size_t hint = 0; hint < HINT_COUNT; hint++) {
		if (event->meaning.hints >> hint & 1) {
			json_array_append_new(hints, json_string(hint_names[hint]));
		}
	}
	json_t *object = json_pack(
	    "{s:s* s:s* s:o s:s* s:s* s:s* s:I s:b}", "type", event_type_names[event->type], "kind",
	    kinds[event->meaning.kind].name, "hints", hints, "name", name_text(event->name), "cause",
	    name_text(event->cause), "file", name_text(event->file), "line", (json_int_t)event->line,
	    "outside_window", event->is_outside_window);
	for (const struct saved_field *saved = saved_event_fields; saved->key; saved++) {
		set_known(object, saved->key, event->value[saved->field]);
	}
	return object;
}

/* What only totals that may yet be joined need. */
static void add_open_ends(struct bulk *bulk, json_t *state, const struct totals *totals)
{
	json_t *deferred = json_array();
	for (size_t i = 0; i < totals->deferred_count; i++) {
		json_array_append_new(deferred, event_to_json(&totals->deferred[i]));
	}
	json_object_set_new(state, "deferred", deferred);
	json_object_set_new(state, "defers", json_boolean(totals->defers));
	json_object_set_new(state, "pause_windows", windows_to_json(bulk, &totals->pause_windows));
	if (known(totals->timed_safepoints) || totals->safepoint_windows.is_split) {
		json_object_set_new(state, "safepoint_windows",
		                    windows_to_json(bulk, &totals->safepoint_windows));
	}
	if (totals->first_full) {
		json_object_set_new(state, "first_full", saved_snapshot(totals->first_full));
	}
}

/* Three numbers for each setting, and then the last origin. */
static json_t *dating_to_json(const struct dating *dating)
{
	json_t *array = json_array();
	for (size_t i = 0; i < dating->count; i++) {
		json_array_append_new(array, exact(dating->settings[i].at));
		json_array_append_new(array, exact(dating->settings[i].origin));
		json_array_append_new(array, exact(dating->settings[i].zone));
	}
	if (dating->count) {
		json_array_append_new(array, exact(dating->last_origin));
	}
	return array;
}

/* Adds "histograms" and "state", and returns the state. */
static json_t *add_totals(struct bulk *bulk, json_t *object, const struct totals *totals)
{
	json_t *histograms = json_object();
	for (size_t i = 0; i < DISTRIBUTION_COUNT; i++) {
		if (totals->histograms[i].count) {
			json_object_set_new(histograms, saved_histogram_keys[i],
			                    histogram_to_json(bulk, &totals->histograms[i]));
		}
	}
	json_t *values = json_object();
	int64_t most[STOP_WINDOWS];
	set_members(values, totals, totals_members);
	set_members(values, &totals->occupancy, occupancy_members);
	set_known(values, "longest_stop_ns", totals->pause_windows.longest_chain);
	stop_windows_measure(&totals->pause_windows, most);
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		set_known(values, saved_window_keys[i], most[i]);
	}
	set_known(values, "longest_safepoint_chain_ns", totals->safepoint_windows.longest_chain);
	stop_windows_measure(&totals->safepoint_windows, most);
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		set_known(values, saved_safepoint_window_keys[i], most[i]);
	}
	json_t *ages = json_array();
	for (size_t age = 0; age < EVENT_AGES && totals->age_tables > 0; age++) {
		json_array_append_new(ages, exact(totals->age_bytes[age]));
	}
	json_t *live = json_array();
	for (size_t i = 0; i < totals->live.count; i++) {
		json_array_append_new(live, exact(totals->live.points[i].at));
		json_array_append_new(live, exact(totals->live.points[i].bytes));
		json_array_append_new(live, json_integer(totals->live.points[i].exact));
	}
	set_known(values, "live_set_width_ns",
	          totals->live.width_ns > 1 ? totals->live.width_ns : UNKNOWN);
	json_t *state = json_pack("{s:o s:o s:o s:o s:o}", "values", values, "incidents",
	                          marks_to_json(bulk, totals), "age_bytes", ages, "live_set", live,
	                          "series", series_to_json(bulk, &totals->series));
	json_object_set_new(state, "account", account_to_json(bulk, totals));
	json_object_set_new(state, "clock_settings", dating_to_json(&totals->dating));
	json_object_set_new(object, "histograms", histograms);
	json_object_set_new(object, "state", state);
	return state;
}

static json_t *part_to_json(struct bulk *bulk, struct totals *part)
{
	if (!part) {
		return NULL;
	}
	json_t *object = json_object();
	totals_sort_tables(part);
	totals_compact(part);
	saved_add_tables(object, part);
	add_open_ends(bulk, add_totals(bulk, object, part), part);
	return object;
}

/* A word at either end of a line may have been cut, and so may match a part of one. */
struct word {
	char *text;
	bool may_be_cut;
};

static bool holds_word(const char *text, struct word word)
{
	for (const char *at = text; (at = strstr(at, word.text)); at++) {
		if (word.may_be_cut ||
		    !((at > text && is_letter(at[-1])) || is_letter(at[strlen(word.text)]))) {
			return true;
		}
	}
	return false;
}

/* True if the word is in a grammar, or in what the report holds anyway. */
static bool is_the_jvms_word(const struct run *run, struct word word)
{
	const struct kept_lines *lists[] = { &run->edges->head, &run->edges->tail };
	bool found = false;
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		EACH_KEPT_LINE (line, lists[i]) {
			found = found || (line->has_rule && holds_word(kept_line_text(line).text, word));
		}
	}
	for (size_t i = 0; i < TABLE_COUNT; i++) {
		for (size_t row = 0; row < run->totals.tables[i].count && !found; row++) {
			found = holds_word(run->totals.tables[i].rows[row].name, word);
		}
	}
	for (const struct rule_source *rule = built_in_rules; rule->name && !found; rule++) {
		found = holds_word(rule->pattern, word) || holds_word(rule->samples, word);
	}
	free(word.text);
	return found;
}

/* A line that no rule has read may be the application's, which has no place in a report. With other
 * words than the JVM's, it is left out; or if it has sizes or a duration, they are. NULL for none.
 */
static char *text_to_save(const struct run *run, const struct kept_line *line)
{
	char *text = text_printable(kept_line_text(line));
	bool has_figures = strstr(text, "->") || strstr(text, "secs]");
	for (char *at = text; !line->has_rule && *at; at += *at != '\0') {
		char *word = at;
		while (is_letter(*at) || (signed char)*at < 0) {
			at++;
		}
		if (at > word && !is_the_jvms_word(run, (struct word){ text_copy(span_between(word, at)),
		                                                       word == text || !*at })) {
			if (!has_figures) {
				free(text);
				return NULL;
			}
			memset(word, 'x', (size_t)(at - word));
		}
	}
	return text;
}

static json_t *lines_to_json(const struct run *run, const struct kept_lines *lines)
{
	json_t *array = json_array();
	EACH_KEPT_LINE (line, lines) {
		char *text = text_to_save(run, line);
		if (text) {
			json_t *object =
			    json_pack("{s:s* s:I s:s s:b}", "file", name_text(line->file), "line",
			              (json_int_t)line->number, "text", text, "has_rule", line->has_rule);
			if (known(line->wrapper_date.utc_ns)) {
				set_known(object, "time", line->wrapper_date.utc_ns);
				set_known(object, "zone", line->wrapper_date.zone_ns);
			}
			json_array_append_new(array, object);
			free(text);
		}
	}
	return array;
}

static void add_state(struct bulk *bulk, json_t *object, const struct run *run)
{
	const struct edges *edges = run->edges;
	json_t *state = add_totals(bulk, object, &run->totals);
	json_t *values = json_object_get(state, "values");
	set_known(values, "collector", run->settings.collector);
	set_members(values, &run->settings, settings_members);
	set_members(values, &run->continuity, continuity_members);
	if (!edges || !edges->inner) {
		add_open_ends(bulk, state, &run->totals);
	}
	if (edges) {
		json_object_set_new(
		    state, "edges",
		    json_pack("{s:o s:o s:o s:o s:i s:b s:o* s:o* s:o*}", "head",
		              lines_to_json(run, &edges->head), "tail", lines_to_json(run, &edges->tail),
		              "first_line", lines_to_json(run, &edges->first_line), "torn_line",
		              lines_to_json(run, &edges->torn_line), "head_weight", edges->head_weight,
		              "holds_pause", edges->holds_pause, "opening",
		              part_to_json(bulk, edges->opening), "inner", part_to_json(bulk, edges->inner),
		              "closing", part_to_json(bulk, edges->closing)));
	}
}

void saved_write_run(json_t *object, const struct run *run, size_t flags, FILE *out)
{
	struct bulk bulk = { 0 };
	add_state(&bulk, object, run);
	bulk_dump(&bulk, object, JSON_COMPACT | flags, out);
}
