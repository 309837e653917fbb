#include "cli/arguments/options.h"

#include <getopt.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/arguments/option_table.h"

/* getopt_long gives an operand as 1, a letter as itself, and a long option as FIRST_LONG + row. */
enum { OPERAND = 1, FIRST_LONG = 256 };

struct parser {
	struct options *options;
	struct failure *failure;
	bool *given; /* for each row of the option table */
};

static void *member_for(struct options *options, const struct option_spec *option)
{
	return (char *)options + option->offset;
}

static void add_input(struct options *options, const char *path)
{
	APPEND(options->inputs.items, options->inputs.count, path);
}

static void take_option(struct parser *parser, int code, const char *value)
{
	for (size_t row = 0; row < option_spec_count; row++) {
		const struct option_spec *option = &option_specs[row];
		if (code == option->letter || code == FIRST_LONG + (int)row) {
			parser->given[row] = true;
			option->type->read(value, member_for(parser->options, option), parser->failure);
			if (parser->failure->failed) {
				failure_locate(parser->failure, "--%s", option->name);
			} else if (option->type == &pid_type) {
				add_input(parser->options, value);
			}
		}
	}
}

static void read_arguments(struct parser *parser, int argc, char **argv)
{
	struct option *long_options = memory_zeroed(option_spec_count + 1, sizeof *long_options);
	struct buffer letters = { 0 };
	buffer_add(&letters, span_of("-:"));
	for (size_t row = 0; row < option_spec_count; row++) {
		const struct option_spec *option = &option_specs[row];
		long_options[row] =
		    (struct option){ option->name, option->placeholder ? required_argument : no_argument,
			                 NULL, FIRST_LONG + (int)row };
		if (option->letter) {
			buffer_format(&letters, "%c%s", option->letter, option->placeholder ? ":" : "");
		}
	}
	int code = 0;
	opterr = 0;
	while (!parser->failure->failed &&
	       (code = getopt_long(argc, argv, letters.text, long_options, NULL)) != -1) {
		if (code == OPERAND) {
			add_input(parser->options, optarg);
		} else if (code == ':') {
			fail(parser->failure, "%s needs a value", argv[optind - 1]);
		} else if (code == '?' && optopt > 0 && optopt < FIRST_LONG) {
			fail(parser->failure, "there is no option -%c; see gcsift --help", optopt);
		} else if (code == '?') {
			fail(parser->failure, "there is no option %s; see gcsift --help", argv[optind - 1]);
		} else {
			take_option(parser, code, optarg);
		}
	}
	for (; optind < argc; optind++) {
		add_input(parser->options, argv[optind]);
	}
	free(letters.text);
	free(long_options);
}

bool options_input_is_pid(const struct options *options, const char *input)
{
	for (size_t i = 0; i < options->pids.count; i++) {
		if (options->pids.items[i] == input) {
			return true;
		}
	}
	return false;
}

static bool choose_command_and_format(struct options *options, struct failure *failure)
{
	struct words *inputs = &options->inputs;
	size_t first = 0;
	while (first < inputs->count && options_input_is_pid(options, inputs->items[first])) {
		first++;
	}
	const struct command *named = first < inputs->count ? command_find(inputs->items[first]) : NULL;
	if (named) {
		options->command = named;
		memmove(inputs->items + first, inputs->items + first + 1,
		        (--inputs->count - first) * sizeof *inputs->items);
	}
	options->format =
	    command_choose_format(options->command, options->format_name, options->json, failure);
	return !failure->failed;
}

static bool options_fit_command(const struct parser *parser)
{
	const struct command *command = parser->options->command;
	for (size_t row = 0; row < option_spec_count; row++) {
		const struct option_spec *option = &option_specs[row];
		if (parser->given[row] && !option_belongs_to(option, command)) {
			return fail(parser->failure, "--%s is an option of \"gcsift %s\", not of \"gcsift %s\"",
			            option->name, commands[__builtin_ctz(option->commands)].name,
			            command->name);
		}
	}
	return true;
}

static bool labels_fit_format(const struct options *options, struct failure *failure)
{
	static const char *const series_labels[] = { "kind", "le", "run", "source" };
	bool is_series = options->format && options->format->is_series;
	for (size_t i = 0; is_series && i < COUNT_OF(series_labels); i++) {
		if (json_object_get(options->labels, series_labels[i])) {
			return fail(failure, "--label %s: the series use that label themselves",
			            series_labels[i]);
		}
	}
	return true;
}

/* True if an option has set `member` of the parser's options. */
static bool was_set(const struct parser *parser, const void *member)
{
	for (size_t row = 0; row < option_spec_count; row++) {
		if (parser->given[row] && member_for(parser->options, &option_specs[row]) == member) {
			return true;
		}
	}
	return false;
}

static bool options_fit_each_other(const struct parser *parser)
{
	const struct options *options = parser->options;
	const struct window *window = &options->window;
	struct failure *failure = parser->failure;
	if (window->around.kind ? window->since.kind || window->until.kind
	                        : was_set(parser, &window->width_ns)) {
		return fail(failure, "--around goes with --width, and not with --since or --until");
	}
	if (window->split.kind && window->around.kind) {
		return fail(failure, "--split-at goes with --since and --until, and not with --around");
	}
	if (was_set(parser, &options->tolerances) && !options->baselines.count) {
		return fail(failure, "--tolerance and --floor go with --baseline");
	}
	if (options->follow && window_needs_survey(window)) {
		return fail(failure, "with --follow, a time of day needs its date");
	}
	return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct failure *failure)
{
	*options = (struct options){ .command = DEFAULT_COMMAND,
		                         .labels = json_object(),
		                         .window.width_ns = MINUTE,
		                         .listen = DEFAULT_LISTEN,
		                         .runs = 5,
		                         .silence_ns = HOUR,
		                         .recent_ns = 30 * MINUTE,
		                         .step_ns = UNKNOWN,
		                         .min_duration_ns = UNKNOWN,
		                         .threads = (size_t)value_min(
		                             value_max(sysconf(_SC_NPROCESSORS_ONLN), 1), MOST_THREADS) };
	tolerances_init(&options->tolerances);
	struct parser parser = { options, failure, memory_zeroed(option_spec_count, sizeof(bool)) };
	read_arguments(&parser, argc, argv);
	options->types = options->types ? options->types : ~0U;
	bool valid = !failure->failed && choose_command_and_format(options, failure) &&
	             options_fit_command(&parser) && labels_fit_format(options, failure) &&
	             options_fit_each_other(&parser);
	free(parser.given);
	return valid;
}

void options_free(struct options *options)
{
	free(options->inputs.items);
	for (size_t row = 0; row < option_spec_count; row++) {
		const struct option_spec *option = &option_specs[row];
		if (option->type->release) {
			option->type->release(member_for(options, option));
		}
	}
}
