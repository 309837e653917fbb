#include "saved/restorer.h"

static struct run *read_run(const struct restorer *restorer, const json_t *object)
{
	struct run *run = run_new(SERIES_POINTS);
	run->number = 1;
	run->source = name_text(restore_name(restorer, object, "source"));
	run->file = name_text(restore_name(restorer, object, "file"));
	restore_run(restorer, object, run);
	/* The histograms hold the figures, so they must agree with those that a reader sees. */
	const json_t *pauses = json_object_get(object, "pauses");
	if (json_is_object(pauses) && restore_amount(restorer, pauses, "count", LARGEST_COUNT) !=
	                                  totals_pause_count(&run->totals)) {
		restore_damaged(restorer, "histograms");
	}
	return run;
}

static void read_input_counts(const struct restorer *restorer, const json_t *input,
                              struct input_counts *counts)
{
	struct input_counts saved = { .files = restore_amount(restorer, input, "files", INT64_MAX),
		                          .bytes = restore_amount(restorer, input, "bytes", INT64_MAX),
		                          .lines = restore_amount(restorer, input, "lines", INT64_MAX) };
	const json_t *unread = json_object_get(input, "unread");
	for (size_t i = 0; i < json_array_size(unread); i++) {
		const json_t *line = json_array_get(unread, i);
		if (restore_member(restorer, line, "file", JSON_STRING) &&
		    restore_member(restorer, line, "text", JSON_STRING)) {
			input_counts_add_unread(&saved, name_text(restore_name(restorer, line, "file")),
			                        restore_amount(restorer, line, "line", INT64_MAX),
			                        span_of(name_text(restore_name(restorer, line, "text"))));
		}
	}
	saved.unread_lines = restore_amount(restorer, input, "unread_lines", INT64_MAX);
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

bool saved_restore(json_t *report, const char *name, struct run_list *runs,
                   struct input_counts *counts, struct names *names, struct failure *failure)
{
	struct restorer restorer = { names, failure };
	int64_t schema = restore_amount(&restorer, report, "schema", INT64_MAX);
	if (schema > REPORT_SCHEMA) {
		return fail(
		    failure,
		    "this report has schema %lld, and this gcsift reads up to schema %d; upgrade gcsift",
		    (long long)schema, REPORT_SCHEMA);
	}
	const json_t *saved_runs = restore_member(&restorer, report, "runs", JSON_ARRAY);
	if (schema < 1 || !json_array_size(saved_runs)) {
		restore_damaged(&restorer, schema < 1 ? "schema" : "runs");
	}
	read_input_counts(&restorer, restore_member(&restorer, report, "input", JSON_OBJECT), counts);
	for (size_t i = 0; i < json_array_size(saved_runs) && !failure->failed; i++) {
		struct run *run = read_run(&restorer, json_array_get(saved_runs, i));
		run->saved = names_intern(names, span_of(name))->text;
		run_list_add(runs, run);
	}
	return !failure->failed;
}
