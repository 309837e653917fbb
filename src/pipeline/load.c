#include "pipeline/load.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/limits.h"
#include "base/memory.h"
#include "pipeline/workers.h"
#include "saved/saved.h"
#include "track/join.h"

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

struct vocabulary *corpus_new_vocabulary(struct corpus *corpus)
{
	struct vocabulary *vocabulary = memory_zeroed(1, sizeof *vocabulary);
	APPEND(corpus->vocabularies, corpus->vocabulary_count, vocabulary);
	return vocabulary;
}

static bool agree_on_window(struct corpus *corpus, json_t *window, struct failure *failure)
{
	window = window ? window : json_null();
	if (!corpus->window) {
		corpus->window = json_incref(window);
	}
	return window_match(window, corpus->window, failure);
}

static void agree_on_labels(struct corpus *corpus, json_t *labels)
{
	if (!corpus->labels) {
		corpus->labels = json_is_object(labels) ? json_deep_copy(labels) : json_object();
	}
	for (void *at = json_object_iter(corpus->labels); at;) {
		const char *key = json_object_iter_key(at);
		const json_t *value = json_object_iter_value(at);
		at = json_object_iter_next(corpus->labels, at);
		if (!label_key_is_valid(key) || !json_is_string(value) ||
		    !json_equal(value, json_object_get(labels, key))) {
			json_object_del(corpus->labels, key);
		}
	}
}

/* Jansson reads ahead, but says where a document ended: `cat *.json` gives several. */
static bool restore_documents(struct corpus *corpus, const struct buffer *text,
                              const struct reading *reading, struct failure *failure)
{
	struct names *names = &corpus->vocabularies[0]->labels;
	for (size_t at = 0;
	     !failure->failed && (at += strspn(text->text + at, " \t\r\n")) < text->length;) {
		json_error_t error;
		json_t *report =
		    json_loadb(text->text + at, text->length - at, JSON_DISABLE_EOF_CHECK, &error);
		if (!report) {
			return fail(failure, "damaged report: line %d: %s", error.line, error.text);
		}
		at += (size_t)error.position;
		if (saved_restore(report, &corpus->runs, &corpus->intake, names, failure) &&
		    !reading->is_survey) {
			agree_on_window(corpus, json_object_get(report, "window"), failure);
			agree_on_labels(corpus, json_object_get(report, "labels"));
		}
		json_decref(report);
	}
	return !failure->failed;
}

static bool read_report(struct corpus *corpus, const struct sources *sources, struct source *source,
                        const struct reading *reading, struct failure *failure)
{
	enum { STEP = 1 << 16 };
	struct opened opened;
	struct buffer text = { 0 };
	ssize_t got = source_open(sources, source, &opened, failure) ? 1 : -1;
	while (got > 0 && (got = bytes_read(opened.bytes, buffer_reserve(&text, STEP), STEP)) > 0) {
		text.length += (size_t)got;
		if (text.length > LIMIT_REPORT_BYTES) {
			fail(failure, "a saved report is larger than the limit of %s",
			     format_size(LIMIT_REPORT_BYTES).text);
		}
	}
	source_close(&opened);
	buffer_add(&text, span_of(""));
	bool restored = !failure->failed && restore_documents(corpus, &text, reading, failure);
	free(text.text);
	return restored || failure_locate(failure, "%s", source->name);
}

static bool read_reports(struct corpus *corpus, const struct sources *sources,
                         const struct reading *reading, struct failure *failure)
{
	for (struct source *source = sources->all;
	     source != END_OF(sources->all, sources->count) && !failure->failed; source++) {
		if (source->content != CONTENT_REPORT) {
			continue;
		}
		if (reading->takes_reports) {
			read_report(corpus, sources, source, reading, failure);
		} else if (source->named) {
			fail(failure, "%s: a saved report keeps no events; give the logs instead",
			     source->name);
		} else {
			reading_note(reading, "%s: skipped: a saved report keeps no events", source->name);
		}
	}
	return !failure->failed;
}

static bool has_recognised_sibling(const struct plan *plan, const struct planned_file *file)
{
	for (size_t i = 0; file->in_set && i < plan->count; i++) {
		if (plan->files[i].recognised && plan->files[i].family == file->family) {
			return true;
		}
	}
	return false;
}

static bool fail_unrecognised(const struct corpus *corpus, const struct planned_file *file,
                              struct failure *failure)
{
	const struct unread_line *unread = corpus->intake.unread;
	if (corpus->intake.unread_shown && !corpus->runs.count) {
		return fail(failure,
		            "%s:%" PRId64 ": no GC event could be read; this line looks like one: %s",
		            unread->file, unread->line, unread->text);
	}
	return fail(failure, "%s: %s", file->source->name,
	            file->is_empty
	                ? "it is empty"
	                : "no GC log found in it (the JVM writes one with -Xlog:gc*:file=gc.log, or "
	                  "up to JDK 8 with -Xloggc:gc.log -XX:+PrintGCDetails)");
}

static bool account_for_files(const struct corpus *corpus, const struct plan *plan,
                              const struct reading *reading, struct failure *failure)
{
	size_t skipped = 0;
	for (const struct planned_file *file = plan->files; file != END_OF(plan->files, plan->count);
	     file++) {
		if (file->recognised || has_recognised_sibling(plan, file)) {
			continue;
		}
		if (file->source->named) {
			return fail_unrecognised(corpus, file, failure);
		}
		if (skipped++ < MOST_NOTES) {
			reading_note(reading, "%s: skipped: %s", file->source->name,
			             file->is_empty ? "it is empty" : "not a GC log");
		}
	}
	for (size_t i = 0; i < plan->copy_count; i++) {
		if (skipped++ < MOST_NOTES) {
			reading_note(reading, "%s: skipped: another file holds the same lines",
			             plan->copies[i]->name);
		}
	}
	if (skipped > MOST_NOTES) {
		reading_note(reading, "%zu more files were skipped", skipped - MOST_NOTES);
	}
	return true;
}

bool corpus_conclude(struct corpus *corpus, const struct reading *reading, struct failure *failure)
{
	const struct window *window = &reading->recording.window;
	struct run_list *list = &corpus->runs;
	if (list->count > LIMIT_RUNS) {
		return fail(failure, "more than the limit of %d runs", LIMIT_RUNS);
	}
	size_t copies = join_stretches(list);
	if (copies) {
		reading_note(reading, "%zu saved runs were given twice, and count once", copies);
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
			list->runs[covered++] = list->runs[i];
		} else {
			run_free(list->runs[i]);
		}
	}
	list->count = covered;
	return true;
}

bool corpus_read(struct corpus *corpus, const struct sources *sources,
                 const struct reading *reading, struct failure *failure)
{
	struct plan plan;
	plan_make(&plan, sources, reading->grammar);
	bool read = logs_read(corpus, &plan, sources, reading, failure) &&
	            account_for_files(corpus, &plan, reading, failure);
	plan_free(&plan);
	/* Saved reports alone bring their own window, unless one is asked for. */
	if (corpus->runs.count || !window_is_open(&reading->recording.window)) {
		corpus->window = window_to_json(&reading->recording.window);
	}
	if (corpus->runs.count) {
		corpus->labels = json_object();
	}
	return read && read_reports(corpus, sources, reading, failure) &&
	       corpus_conclude(corpus, reading, failure);
}

void corpus_free(struct corpus *corpus)
{
	run_list_free(&corpus->runs);
	for (size_t i = 0; i < corpus->vocabulary_count; i++) {
		vocabulary_free(corpus->vocabularies[i]);
		free(corpus->vocabularies[i]);
	}
	free(corpus->vocabularies);
	json_decref(corpus->window);
	json_decref(corpus->labels);
	*corpus = (struct corpus){ 0 };
}
