#include "pipeline/load.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/memory.h"
#include "pipeline/seam.h"
#include "pipeline/workers.h"
#include "saved/saved.h"
#include "track/identity/overlaps.h"

enum { MOST_NOTES = 10 };

void reading_note(const struct reading *reading, const char *format, ...)
{
	char message[sizeof(struct failure)];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(message, sizeof message, format, arguments);
	va_end(arguments);
	if (reading->note) {
		reading->note(message);
	}
}

struct vocabulary *loaded_new_vocabulary(struct loaded *loaded)
{
	struct vocabulary *vocabulary = memory_zeroed(1, sizeof *vocabulary);
	APPEND(loaded->vocabularies, loaded->vocabulary_count, vocabulary);
	return vocabulary;
}

static bool agree_on_window(struct loaded *loaded, json_t *window, struct failure *failure)
{
	window = window ? window : json_null();
	if (!loaded->window) {
		loaded->window = json_incref(window);
	}
	return window_match(window, loaded->window, failure);
}

static void agree_on_labels(struct loaded *loaded, json_t *labels)
{
	if (!loaded->labels) {
		loaded->labels = json_is_object(labels) ? json_deep_copy(labels) : json_object();
	}
	for (void *at = json_object_iter(loaded->labels); at;) {
		const char *key = json_object_iter_key(at);
		const json_t *value = json_object_iter_value(at);
		at = json_object_iter_next(loaded->labels, at);
		if (!label_key_is_valid(key) || !json_is_string(value) ||
		    !json_equal(value, json_object_get(labels, key))) {
			json_object_del(loaded->labels, key);
		}
	}
}

static void add_skipped_whole(struct loaded *loaded, const char *title)
{
	char *printable = text_printable(span_of(title ? title : ""));
	loaded->skipped_whole = loaded->skipped_whole ? loaded->skipped_whole : json_array();
	json_array_append_new(loaded->skipped_whole, json_string(printable));
	free(printable);
}

/* Jansson reads ahead, but says where a document ended: `cat *.json` gives several. */
static bool restore_documents(struct loaded *loaded, const char *name, const struct buffer *text,
                              const struct reading *reading, struct failure *failure)
{
	struct names *names = &loaded->vocabularies[0]->origins;
	for (size_t at = 0;
	     !failure->failed && (at += strspn(text->text + at, " \t\r\n")) < text->length;) {
		json_error_t error;
		json_t *report =
		    json_loadb(text->text + at, text->length - at, JSON_DISABLE_EOF_CHECK, &error);
		if (!report) {
			return fail(failure, "damaged report: line %d: %s", error.line, error.text);
		}
		at += (size_t)error.position;
		if (saved_restore(report, name, &loaded->runs, &loaded->counts, names, failure) &&
		    !reading->recording.is_survey) {
			agree_on_window(loaded, json_object_get(report, "window"), failure);
			agree_on_labels(loaded, json_object_get(report, "labels"));
			const json_t *skipped =
			    json_object_get(json_object_get(report, "input"), "ended_before_skip");
			for (size_t i = 0; i < json_array_size(skipped); i++) {
				add_skipped_whole(loaded, json_string_value(json_array_get(skipped, i)));
			}
		}
		json_decref(report);
	}
	return !failure->failed;
}

static bool read_report(struct loaded *loaded, const struct input_files *inputs,
                        struct input_file *input, const struct reading *reading,
                        struct failure *failure)
{
	enum { STEP = 1 << 16 };
	struct opened opened;
	struct buffer text = { 0 };
	ssize_t got = input_file_open(inputs, input, &opened, failure) ? 1 : -1;
	while (got > 0 && (got = bytes_read(opened.bytes, buffer_reserve(&text, STEP), STEP)) > 0) {
		text.length += (size_t)got;
		if (text.length > LIMIT_REPORT_BYTES) {
			fail(failure, "a saved report is larger than the limit of %s",
			     format_size(LIMIT_REPORT_BYTES).text);
		}
	}
	input_file_close(&opened);
	buffer_add(&text, span_of(""));
	bool restored =
	    !failure->failed && restore_documents(loaded, input->name, &text, reading, failure);
	free(text.text);
	return restored || failure_locate(failure, "%s", input->name);
}

static bool read_reports(struct loaded *loaded, const struct input_files *inputs,
                         const struct reading *reading, struct failure *failure)
{
	for (struct input_file *input = inputs->all;
	     input != END_OF(inputs->all, inputs->count) && !failure->failed; input++) {
		if (input->payload != PAYLOAD_REPORT) {
			continue;
		}
		if (reading->takes_reports) {
			read_report(loaded, inputs, input, reading, failure);
		} else if (input->named) {
			fail(failure, "%s: a saved report keeps no events; give the logs instead", input->name);
		} else {
			reading_note(reading, "%s: skipped: a saved report keeps no events", input->name);
		}
	}
	return !failure->failed;
}

static bool has_recognised_sibling(const struct file_order *order, const struct ordered_file *file)
{
	for (size_t i = 0; file->in_set && i < order->count; i++) {
		if (order->files[i].recognised && order->files[i].family == file->family) {
			return true;
		}
	}
	return false;
}

static bool fail_unrecognised(const struct loaded *loaded, const struct ordered_file *file,
                              struct failure *failure)
{
	const struct unread_line *unread = loaded->counts.unread;
	if (file->input->remarks.resembles) {
		return fail(failure, "%s: this is %s", file->input->name, file->input->remarks.resembles);
	}
	if (loaded->counts.unread_shown && !loaded->runs.count) {
		return fail(failure,
		            "%s:%" PRId64 ": no GC event could be read; this line looks like one: %s",
		            unread->file, unread->line, unread->text);
	}
	return fail(failure, "%s: %s", file->input->name,
	            file->is_empty ? "it is empty"
	                           : "no GC log found in it (the JVM writes one with "
	                             "-Xlog:gc*:file=gc.log from JDK 9 on, or "
	                             "up to JDK 8 with -Xloggc:gc.log -XX:+PrintGCDetails)");
}

static bool account_for_files(const struct loaded *loaded, const struct file_order *order,
                              const struct reading *reading, struct failure *failure)
{
	size_t skipped = 0;
	for (const struct ordered_file *file = order->files; file != END_OF(order->files, order->count);
	     file++) {
		const struct remarks *remarks = &file->input->remarks;
		if (file->recognised || has_recognised_sibling(order, file)) {
			continue;
		}
		if (file->input->named) {
			return fail_unrecognised(loaded, file, failure);
		}
		if (skipped++ < MOST_NOTES) {
			reading_note(reading, "%s: skipped: %s", file->input->name,
			             remarks->resembles ? remarks->resembles
			             : file->is_empty   ? "it is empty"
			                                : "not a GC log");
		}
	}
	for (size_t i = 0; i < order->copy_count; i++) {
		if (skipped++ < MOST_NOTES) {
			reading_note(reading, "%s: skipped: another file holds the same lines",
			             order->copies[i]->name);
		}
	}
	if (skipped > MOST_NOTES) {
		reading_note(reading, "%zu more files were skipped", skipped - MOST_NOTES);
	}
	return true;
}

/* Every page but the last says that there is more, so one that does not completes the answer. */
static void mark_partial_answers(struct loaded *loaded, const struct file_order *order,
                                 const struct reading *reading)
{
	const struct ordered_file *end = END_OF(order->files, order->count);
	for (const struct ordered_file *first = order->files, *next = first; first != end;
	     first = next) {
		bool has_last_page = false;
		do {
			has_last_page |= next->recognised && !next->input->remarks.partial;
		} while (++next != end && !next->begins_batch);
		for (const struct ordered_file *file = first; file != next && !has_last_page; file++) {
			if (file->input->remarks.partial && file->recognised) {
				reading_note(reading, "%s: %s", file->input->name, file->input->remarks.partial);
				stretches_mark_partial(&loaded->runs, file->family, file->input->name);
			}
		}
	}
}

static void note_left_out(void *reading, const struct run *fuller, const struct run *lesser)
{
	reading_note(reading, "%s: left out: %s is a fuller output of the same JVM",
	             run_file_name(lesser), run_file_name(fuller));
}

/* Other bounds are meant to leave runs out, but --skip only to trim them. */
static void note_if_skipped_whole(struct loaded *loaded, const struct reading *reading,
                                  const struct run *run)
{
	struct window bounds = reading->recording.window;
	bounds.skip_ns = 0;
	if (reading->recording.window.skip_ns && window_is_open(&bounds)) {
		if (json_array_size(loaded->skipped_whole) < MOST_NOTES) {
			reading_note(reading, "%s: a run is left out: nothing of it lies after --skip",
			             run_title(run));
		}
		add_skipped_whole(loaded, run_title(run));
	}
}

bool load_conclude(struct loaded *loaded, const struct reading *reading, struct failure *failure)
{
	const struct window *window = &reading->recording.window;
	struct run_list *list = &loaded->runs;
	if (reading->recording.follows) {
		runs_keep_fuller_outputs(list, note_left_out, (void *)reading);
	}
	size_t collecting = 0;
	for (size_t i = 0; i < list->count; i++) {
		run_settle(list->runs[i]);
		collecting +=
		    totals_pause_count(&list->runs[i]->totals) || list->runs[i]->totals.cycles > 0;
	}
	if (!jvms_are_within_limit(list->count, failure) ||
	    !runs_are_within_limit(collecting, &reading->recording, failure)) {
		return false;
	}
	/* Saved reports alone bring their own window. */
	struct window saved_window = window_from_json(loaded->window);
	saved_window.zone = window->zone;
	struct seam seam = { reading->grammar, &loaded_new_vocabulary(loaded)->titles,
		                 window_is_open(window) ? &saved_window : window, &loaded->counts };
	size_t copies = join_stretches(list, seam_mender(&seam));
	seam_free(&seam);
	if (copies) {
		reading_note(reading, "%zu saved runs were given twice, and count once", copies);
	}
	if (!window_is_unambiguous(window, list, failure)) {
		return false;
	}
	size_t covered = 0;
	size_t unplaced = 0;
	for (size_t i = 0; i < list->count; i++) {
		covered += run_has(list->runs[i], TRAIT_IN_WINDOW);
		unplaced += !list->runs[i]->saved && !window_applies_to(window, list->runs[i]);
	}
	if (list->count && !covered) {
		return window_fail_uncovered(window, list, failure);
	}
	if (unplaced) {
		reading_note(reading, "%zu runs are left out: they lack the clock that the window needs",
		             unplaced);
	}
	covered = 0;
	for (size_t i = 0; i < list->count; i++) {
		if (run_has(list->runs[i], TRAIT_IN_WINDOW)) {
			if (!reading->keeps_edges) {
				run_drop_edges(list->runs[i]);
			}
			list->runs[covered++] = list->runs[i];
		} else {
			note_if_skipped_whole(loaded, reading, list->runs[i]);
			run_free(list->runs[i]);
		}
	}
	list->count = covered;
	return true;
}

bool load_files(struct loaded *loaded, const struct input_files *inputs,
                const struct reading *reading, struct failure *failure)
{
	struct file_order order;
	file_order_make(&order, inputs, reading->grammar, reading->threads);
	bool read = workers_read(loaded, &order, inputs, reading, failure) &&
	            account_for_files(loaded, &order, reading, failure);
	if (read) {
		mark_partial_answers(loaded, &order, reading);
	}
	file_order_free(&order);
	/* Saved reports alone bring their own window, unless one is asked for. */
	if (loaded->runs.count || !window_is_open(&reading->recording.window)) {
		loaded->window = window_to_json(&reading->recording.window);
	}
	if (loaded->runs.count) {
		loaded->labels = json_object();
	}
	return read && read_reports(loaded, inputs, reading, failure) &&
	       runs_are_apart(&loaded->runs, failure) && load_conclude(loaded, reading, failure);
}

bool load_so_far(struct loaded *loaded, const struct run_list *stretches,
                 const struct input_counts *counts, const struct reading *reading)
{
	struct reading quietly = *reading;
	quietly.note = NULL;
	loaded->counts = *counts;
	loaded->window = window_to_json(&reading->recording.window);
	for (size_t i = 0; i < stretches->count; i++) {
		run_list_add(&loaded->runs, run_copy(stretches->runs[i]));
	}
	return load_conclude(loaded, &quietly, &(struct failure){ 0 }) && loaded->runs.count;
}

void loaded_free(struct loaded *loaded)
{
	json_decref(loaded->skipped_whole);
	run_list_free(&loaded->runs);
	for (size_t i = 0; i < loaded->vocabulary_count; i++) {
		vocabulary_free(loaded->vocabularies[i]);
		free(loaded->vocabularies[i]);
	}
	free(loaded->vocabularies);
	json_decref(loaded->window);
	json_decref(loaded->labels);
	*loaded = (struct loaded){ 0 };
}
