/* The JSON of `size`. schemas/size.schema.json describes it. */
#include "report/render.h"
#include "report/size/size_sections.h"
#include "saved/saved.h"

static json_t *row_to_json(const struct prediction *row)
{
	const struct {
		const char *key;
		enum unit unit;
		double value;
	} figures[] = {
		{ "collection_count", UNIT_COUNT, row->collections },
		{ "pause_count", UNIT_COUNT, row->pause_count },
		{ "paused_ms", UNIT_MS, round(row->paused_ns) },
		{ "stalled_ms", UNIT_MS, round(row->stalled_ns) },
		{ "stopped_ms", UNIT_MS, round(row->stopped_ns) },
		{ "stopped_low_ms", UNIT_MS, round(row->stopped_low_ns) },
		{ "stopped_high_ms", UNIT_MS, round(row->stopped_high_ns) },
		{ "stopped_pct", UNIT_PCT, row->stopped_pct },
		{ "stopped_busiest_pct", UNIT_PCT, row->busiest_pct },
		{ "in_cycles_busiest_pct", UNIT_PCT, row->duty_pct },
	};
	json_t *object =
	    json_pack("{s:I s:s}", "heap_bytes", (json_int_t)row->heap, "verdict", fit_names[row->fit]);
	for (size_t i = 0; i < COUNT_OF(figures); i++) {
		json_object_set_new(object, figures[i].key,
		                    saved_number(figures[i].unit, figures[i].value));
	}
	return object;
}

static void add_note(void *context, const char *text)
{
	json_array_append_new(context, json_string(text));
}

static json_t *choice_to_json(const struct heap_choice *choice)
{
	const struct run *run = choice->analysed->run;
	const struct sizing *sizing = &choice->analysed->sizing;
	const struct obstacle_info *obstacle = &obstacles[sizing->obstacle];
	const struct workload *work = &sizing->work;
	json_t *object = json_pack(
	    "{s:I s:s? s:s? s:s? s:o?}", "run", (json_int_t)run->number, "source", run->source, "file",
	    run->file, "collector", run_collector(run)->name, "cannot_tell",
	    sizing->obstacle ? json_pack("{s:s s:s s:s}", "id", obstacle->name, "message",
	                                 obstacle->cause, "advice", obstacle->remedy)
	                     : NULL);
	saved_set(object, "heap", UNIT_BYTES, sizing->heap);
	saved_set(object, "live_set", UNIT_BYTES, sizing->live);
	json_object_set_new(object, "live_set_basis",
	                    saved_text(sizing->obstacle ? NULL : live_basis_names[work->live_basis]));
	json_object_set_new(object, "busiest_load",
	                    saved_number(UNIT_PCT, sizing->obstacle ? NAN : work->busiest.load));
	saved_set(object, "least_ok_heap", UNIT_BYTES, sizing->least_ok);
	saved_set(object, "recommended_heap", UNIT_BYTES, choice->chosen.heap);
	saved_set(object, "saving", UNIT_BYTES, choice->saving);
	saved_set(object, "metaspace", UNIT_BYTES, choice->metaspace);
	saved_set(object, "container_floor", UNIT_BYTES, choice->container);
	json_t *flags = json_array();
	json_t *rows = json_array();
	json_t *notes = json_array();
	for (size_t i = 0; i < choice->flag_count; i++) {
		json_array_append_new(flags, json_string(choice->flags[i].text));
	}
	for (size_t i = 0; i < choice->row_count; i++) {
		json_array_append_new(rows, row_to_json(&choice->rows[i]));
	}
	size_each_note(choice, add_note, notes);
	json_object_set_new(object, "flags", flags);
	json_object_set_new(object, "sizes", rows);
	json_object_set_new(object, "with_equal_xms",
	                    known(choice->pinned.heap) ? row_to_json(&choice->pinned) : json_null());
	json_object_set_new(object, "notes", notes);
	return object;
}

void size_write_json(const struct heap_choices *choices, FILE *out)
{
	json_t *runs = json_array();
	for (size_t i = 0; i < choices->count; i++) {
		json_array_append_new(runs, choice_to_json(&choices->items[i]));
	}
	/* One run's keys also stand at the top. No one answer holds for several. */
	json_t *top = json_copy(json_array_get(runs, 0));
	for (void *at = json_object_iter(top); at && choices->count > 1;
	     at = json_object_iter_next(top, at)) {
		bool is_list = json_is_array(json_object_iter_value(at));
		json_object_iter_set_new(top, at, is_list ? json_array() : json_null());
	}
	json_object_set_new(top, "runs", runs);
	json_object_set(top, "window", choices->summary->window);
	json_object_set(top, "labels", choices->summary->labels);
	write_json(top, out);
}
