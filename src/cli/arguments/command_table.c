#include "cli/arguments/command_table.h"

#include "base/choice.h"
#include "base/memory.h"
#include "cli/commands.h"

static const struct format report_formats[] = {
	{ "text", .write_report = report_write_text, .is_default = true, .is_text = true },
	{ "json", .write_report = report_write_json, .answers_json = true, .saves_runs = true },
	{ "markdown", .write_report = report_write_markdown },
	{ "html", .write_report = report_write_html, .has_charts = true },
	{ "prometheus", .write_report = report_write_prometheus, .is_series = true },
};

static const struct format events_formats[] = {
	{ "text", .is_text = true },
	{ "ndjson", .rows = ROWS_NDJSON, .is_default = true, .answers_json = true },
	{ "csv", .rows = ROWS_CSV },
};

static const struct format timeline_formats[] = {
	{ "text", .is_default = true, .is_text = true },
	{ "json", .rows = ROWS_JSON, .answers_json = true, .is_one_document = true },
	{ "ndjson", .rows = ROWS_NDJSON },
	{ "csv", .rows = ROWS_CSV },
	{ "openmetrics", .is_series = true, .is_one_document = true },
};

static const struct format check_formats[] = {
	{ "text", .write_verdicts = check_write_text, .is_default = true, .is_text = true },
	{ "json", .write_verdicts = check_write_json, .answers_json = true },
	{ "markdown", .write_verdicts = check_write_markdown },
};

static const struct format compare_formats[] = {
	{ "text", .write_comparison = comparison_write_text, .is_default = true, .is_text = true },
	{ "json", .write_comparison = comparison_write_json, .answers_json = true },
	{ "markdown", .write_comparison = comparison_write_markdown },
};

static const struct format size_formats[] = {
	{ "text", .write_sizes = size_write_text, .is_default = true, .is_text = true },
	{ "json", .write_sizes = size_write_json, .answers_json = true },
	{ "markdown", .write_sizes = size_write_markdown },
};

#define FORMATS(list) .formats = (list), .format_count = COUNT_OF(list)

const struct command commands[COMMAND_COUNT] = {
	[COMMAND_REPORT] = { "report", "[INPUT...]", "findings, throughput, pauses and heap",
	                     command_report, FORMATS(report_formats), .takes_reports = true,
	                     .finishes_on_interrupt = true },
	[COMMAND_EVENTS] = { "events", "[INPUT...]", "a row for each pause, phase, stall and safepoint",
	                     command_events, FORMATS(events_formats), .finishes_on_interrupt = true },
	[COMMAND_TIMELINE] = { "timeline", "[INPUT...]", "a row for each step of time",
	                       command_timeline, FORMATS(timeline_formats),
	                       .finishes_on_interrupt = true },
	[COMMAND_CHECK] = { "check", "[INPUT...]", "hold the input to budgets or to a baseline",
	                    command_check, FORMATS(check_formats), .takes_reports = true },
	[COMMAND_COMPARE] = { "compare", "INPUT INPUT...", "several inputs side by side",
	                      command_compare, FORMATS(compare_formats), .takes_reports = true },
	[COMMAND_RECORD] = { "record", "NAME=COMMAND...",
	                     "run commands in turns, and keep their GC logs", command_record },
	[COMMAND_SIZE] = { "size", "[INPUT...]", "how much heap the logged work needs", command_size,
	                   FORMATS(size_formats), .takes_reports = true },
	[COMMAND_SERVE] = { "serve", "PATH...",
	                    "live metrics and a report for every JVM that logs there", command_serve },
};

const struct command *command_find(const char *name)
{
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		if (text_same(commands[i].name, name)) {
			return &commands[i];
		}
	}
	return NULL;
}

static const struct format *format_named(const struct command *command, const char *name,
                                         struct failure *failure)
{
	const char **names = memory_zeroed(command->format_count, sizeof *names);
	for (size_t i = 0; i < command->format_count; i++) {
		names[i] = command->formats[i].name;
	}
	size_t index = choose(NULL, name, names, command->format_count, failure);
	free(names);
	if (failure->failed) {
		failure_locate(failure, "%s --format", command->name);
		return NULL;
	}
	return &command->formats[index];
}

const struct format *command_choose_format(const struct command *command, const char *name,
                                           bool wants_json, struct failure *failure)
{
	if (name && command->format_count) {
		return format_named(command, name, failure);
	}
	const struct format *fallback = NULL;
	for (size_t i = 0; i < command->format_count; i++) {
		const struct format *format = &command->formats[i];
		if (wants_json && format->answers_json) {
			return format;
		}
		fallback = format->is_default ? format : fallback;
	}
	return fallback;
}

char *command_list_formats(const struct command *command, const char *separator)
{
	const char **names = memory_zeroed(1 + command->format_count, sizeof *names);
	for (size_t i = 0; i < command->format_count; i++) {
		names[command->formats[i].is_default ? 0 : 1 + i] = command->formats[i].name;
	}
	char *list = choices_join(names, 1 + command->format_count, separator);
	free(names);
	return list;
}
