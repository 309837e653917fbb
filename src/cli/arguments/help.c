#include "cli/arguments/help.h"

#include <stdlib.h>

#include "base/choice.h"
#include "cli/arguments/option_table.h"

enum { LINE_WIDTH = 80, TEXT_COLUMN = 28 };

static const char introduction[] =
    "gcsift reads JVM garbage-collection logs, and says how long the application\n"
    "was stopped, why, and whether that got worse.\n"
    "\n"
    "Usage: gcsift [COMMAND] [OPTION...] [INPUT...]\n";

static const char terms_and_examples[] =
    "\n"
    "An INPUT is a log, a folder, an archive, a saved JSON report, or - (the\n"
    "default) for standard input. The first format listed is the default. A TIME\n"
    "is 2026-05-01T02:47:10, 02:47:10, +90s (uptime) or 10m (before now).\n"
    "\n"
    "Examples:\n"
    "  cat gc.log | gcsift\n"
    "  kubectl logs -l app=api --prefix --tail=-1 | gcsift\n"
    "  gcsift --around 02:47:10 logs/\n"
    "  gcsift --format html -o report.html gc.log*\n"
    "  gcsift events --type pause --min-duration 100ms gc.log\n"
    "  gcsift record -o runs main='./test old.jar' pr='./test new.jar'\n"
    "  gcsift check --require 'pauses.p99<50ms' --baseline main/ pr/\n"
    "  gcsift --pid 4242\n"
    "  gcsift serve /var/log/pods\n"
    "\n";

static const char exit_statuses[] =
    "\n"
    "Exit status: 0 done; 1 a check failed; 2 bad usage, input or output;\n"
    "3 a check cannot tell. See gcsift(1).\n";

/* Writes a term, and its text wrapped in the column beside it. */
static void write_entry(const char *term, const char *text, FILE *out)
{
	int column = fprintf(out, "  %s", term);
	while (*text) {
		int length = (int)strcspn(text, " ");
		if (column + 1 + length > LINE_WIDTH) {
			fputc('\n', out);
			column = 0;
		}
		int gap = column < TEXT_COLUMN ? TEXT_COLUMN - column : 1;
		column += fprintf(out, "%*s%.*s", gap, "", length, text);
		text += length + strspn(text + length, " ");
	}
	fputc('\n', out);
}

static void write_command(const struct command *command, FILE *out)
{
	char *term = text_format(command == DEFAULT_COMMAND ? "[%s] %s" : "%s %s", command->name,
	                         command->operands);
	write_entry(term, command->summary, out);
	free(term);
	if (command->format_count) {
		char *formats = command_list_formats(command, "|");
		char *text = text_format("--format %s", formats);
		write_entry("", text, out);
		free(text);
		free(formats);
	}
}

static void write_option(const struct option_spec *option, FILE *out)
{
	struct buffer term = { 0 };
	struct buffer text = { 0 };
	if (option->letter) {
		buffer_format(&term, "-%c, ", option->letter);
	}
	buffer_format(&term, "--%s", option->name);
	if (option->placeholder) {
		buffer_format(&term, " %s", option->placeholder);
	}
	buffer_format(&text, "%s", option->summary);
	if (option->type->choices) {
		char *choices = choices_join(option->type->choices, option->type->choice_count,
		                             option->type->offer == OFFER_CHOICE_LIST ? "," : "|");
		buffer_format(&text, ": %s", choices);
		free(choices);
	}
	if (option->detail) {
		buffer_format(&text, "; %s", option->detail);
	}
	write_entry(term.text, text.text, out);
	free(text.text);
	free(term.text);
}

/* Writes `first` and the later options that belong to the same commands. */
static void write_group(const struct option_spec *first, FILE *out)
{
	const char *names[COMMAND_COUNT];
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		names[i] = option_belongs_to(first, &commands[i]) ? commands[i].name : NULL;
	}
	char *heading = choices_join(names, COMMAND_COUNT, ", ");
	fprintf(out, "%s:\n", first->commands == EVERY_COMMAND ? "For every command" : heading);
	free(heading);
	for (const struct option_spec *option = first; option < option_specs + option_spec_count;
	     option++) {
		if (option->commands == first->commands) {
			write_option(option, out);
		}
	}
}

static bool starts_group(const struct option_spec *option)
{
	const struct option_spec *first = option_specs;
	while (first->commands != option->commands) {
		first++;
	}
	return first == option;
}

void help_write(FILE *out)
{
	fputs(introduction, out);
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		write_command(&commands[i], out);
	}
	fputs(terms_and_examples, out);
	for (size_t row = 0; row < option_spec_count; row++) {
		if (starts_group(&option_specs[row])) {
			write_group(&option_specs[row], out);
		}
	}
	fputs(exit_statuses, out);
}
