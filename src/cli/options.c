#include "cli/options.h"

#include <getopt.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/date.h"
#include "base/memory.h"
#include "saved/saved.h"

enum { MOST_THREADS = 64 };

static const char *const command_names[COMMAND_COUNT] = { "report", "events", "timeline", "check",
	                                                      "compare" };
static const char *const format_names[FORMAT_COUNT] = { "text",       "json",       "ndjson",
	                                                    "csv",        "markdown",   "html",
	                                                    "prometheus", "openmetrics" };

#define AS(format) (1U << FORMAT_##format)
static const unsigned formats_of[COMMAND_COUNT] = {
	AS(TEXT) | AS(JSON) | AS(MARKDOWN) | AS(HTML) | AS(PROMETHEUS),
	AS(NDJSON) | AS(CSV) | AS(TEXT),
	AS(TEXT) | AS(JSON) | AS(NDJSON) | AS(CSV) | AS(OPENMETRICS),
	AS(TEXT) | AS(JSON) | AS(MARKDOWN),
	AS(TEXT) | AS(JSON) | AS(MARKDOWN),
};

#define IN(command) (1U << COMMAND_##command)
#define EVERY ((1U << COMMAND_COUNT) - 1)
#define OPTIONS(X) \
	X(FORMAT, "format", true, EVERY) \
	X(JSON, "json", false, EVERY) \
	X(OUTPUT, "output", true, EVERY) \
	X(SINCE, "since", true, EVERY) \
	X(UNTIL, "until", true, EVERY) \
	X(AROUND, "around", true, EVERY) \
	X(WIDTH, "width", true, EVERY) \
	X(SKIP, "skip", true, EVERY) \
	X(LABEL, "label", true, EVERY) \
	X(GRAMMAR, "grammar", true, EVERY) \
	X(THREADS, "threads", true, EVERY) \
	X(HELP, "help", false, EVERY) \
	X(VERSION, "version", false, EVERY) \
	X(FOLLOW, "follow", false, IN(REPORT) | IN(EVENTS) | IN(TIMELINE)) \
	X(DETAILS, "details", false, IN(REPORT)) \
	X(TYPE, "type", true, IN(EVENTS)) \
	X(MIN_DURATION, "min-duration", true, IN(EVENTS)) \
	X(STEP, "step", true, IN(TIMELINE)) \
	X(REQUIRE, "require", true, IN(CHECK)) \
	X(BUDGET, "budget", true, IN(CHECK)) \
	X(BASELINE, "baseline", true, IN(CHECK)) \
	X(TOLERANCE, "tolerance", true, IN(CHECK)) \
	X(FLOOR, "floor", true, IN(CHECK)) \
	X(FAIL_ON, "fail-on", true, IN(CHECK)) \
	X(JUNIT, "junit", true, IN(CHECK)) \
	X(LIST_METRICS, "list-metrics", false, IN(CHECK))

enum { FIRST_CODE = 256 };
#define X(id, name, has_value, commands) OPTION_##id,
enum option_id { OPTIONS(X) OPTION_COUNT };
#undef X
#define X(id, name, has_value, commands) { name, has_value, NULL, FIRST_CODE + OPTION_##id },
static const struct option long_options[] = { OPTIONS(X){ 0 } };
#undef X
#define X(id, name, has_value, commands) commands,
static const unsigned commands_of[OPTION_COUNT] = { OPTIONS(X) };
#undef X

struct parser {
	struct options *options;
	struct failure *failure;
	unsigned given; /* bits of enum option_id */
	const char *format;
};

static void parse_duration(const char *text, int64_t least, int64_t *ns, struct failure *failure)
{
	double value = 0;
	if (!unit_parse(UNIT_S, text, &value) || value > real_of(3650 * DAY)) {
		fail(failure, "\"%s\" is not a duration such as 100ms, 10s or 1h30m", text);
	} else if ((*ns = (int64_t)value) < least) {
		fail(failure, "it has to be at least %s", format_time(least).text);
	}
}

static void parse_bound(const char *text, struct bound *bound, struct failure *failure)
{
	if (!bound_parse(text, date_now(), bound)) {
		fail(failure,
		     "\"%s\" is not a time; write 2026-05-01T02:47:10, 02:47:10, +90s (uptime) or 10m "
		     "(before now)",
		     text);
	}
}

static void parse_label(json_t *labels, const char *text, struct failure *failure)
{
	const char *equals = strchr(text, '=');
	char *key = text_copy(span_between(text, equals ? equals : text));
	if (!equals || !label_key_is_valid(key)) {
		fail(failure, "write KEY=VALUE, with a key of letters, digits and underscores that starts "
		              "with a letter");
	} else {
		char *value = text_printable(span_of(equals + 1));
		json_object_set_new(labels, key, json_string(value));
		free(value);
	}
	free(key);
}

static void parse_types(unsigned *types, const char *text, struct failure *failure)
{
	do {
		char *type = text_copy((struct span){ text, strcspn(text, ", ") });
		*types |= 1U << choose(NULL, type, event_type_names, EVENT_ROW_TYPES, failure);
		text += strlen(type);
		text += strspn(text, ", ");
		free(type);
	} while (*text);
}

static void parse_threads(size_t *threads, const char *text, struct failure *failure)
{
	char *end = NULL;
	*threads = strtoul(text, &end, 10);
	if (*end || *threads < 1 || *threads > MOST_THREADS) {
		fail(failure, "give a number from 1 to %d", MOST_THREADS);
	}
}

static void add_word(struct words *words, const char *word)
{
	APPEND(words->items, words->count, word);
}

static void take_option(struct parser *parser, enum option_id id, const char *value)
{
	struct options *options = parser->options;
	struct failure *failure = parser->failure;
	struct window *window = &options->window;
	struct words *lists[OPTION_COUNT] = { [OPTION_GRAMMAR] = &options->grammars,
		                                  [OPTION_REQUIRE] = &options->requirements,
		                                  [OPTION_BUDGET] = &options->budget_files,
		                                  [OPTION_BASELINE] = &options->baselines };
	const char **texts[OPTION_COUNT] = { [OPTION_FORMAT] = &parser->format,
		                                 [OPTION_OUTPUT] = &options->output,
		                                 [OPTION_JUNIT] = &options->junit };
	struct bound *bounds[OPTION_COUNT] = { [OPTION_SINCE] = &window->since,
		                                   [OPTION_UNTIL] = &window->until,
		                                   [OPTION_AROUND] = &window->around };
	int64_t *durations[OPTION_COUNT] = { [OPTION_WIDTH] = &window->width_ns,
		                                 [OPTION_SKIP] = &window->skip_ns,
		                                 [OPTION_STEP] = &options->step_ns,
		                                 [OPTION_MIN_DURATION] = &options->min_duration_ns };
	parser->given |= 1U << id;
	if (lists[id]) {
		add_word(lists[id], value);
	} else if (texts[id]) {
		*texts[id] = value;
	} else if (bounds[id]) {
		parse_bound(value, bounds[id], failure);
	} else if (durations[id]) {
		parse_duration(value, id == OPTION_STEP || id == OPTION_WIDTH ? MILLISECOND : 0,
		               durations[id], failure);
	} else if (id == OPTION_LABEL) {
		parse_label(options->labels, value, failure);
	} else if (id == OPTION_TYPE) {
		parse_types(&options->types, value, failure);
	} else if (id == OPTION_THREADS) {
		parse_threads(&options->threads, value, failure);
	} else if (id == OPTION_TOLERANCE || id == OPTION_FLOOR) {
		tolerances_set(&options->tolerances, value, id == OPTION_FLOOR, failure);
	} else if (id == OPTION_FAIL_ON) {
		options->fail_on = choose(NULL, value, severity_names, SEVERITY_COUNT, failure);
	}
	if (failure->failed) {
		failure_locate(failure, "--%s", long_options[id].name);
	}
}

static void read_arguments(struct parser *parser, int argc, char **argv)
{
	static const char letters[] = "ofhV";
	static const enum option_id lettered[] = { OPTION_OUTPUT, OPTION_FOLLOW, OPTION_HELP,
		                                       OPTION_VERSION };
	int code = 0;
	opterr = 0;
	while (!parser->failure->failed &&
	       (code = getopt_long(argc, argv, "-:o:fhV", long_options, NULL)) != -1) {
		if (code == 1) {
			add_word(&parser->options->inputs, optarg);
		} else if (code == ':') {
			fail(parser->failure, "%s needs a value", argv[optind - 1]);
		} else if (code == '?' && optopt > 0 && optopt < FIRST_CODE) {
			fail(parser->failure, "there is no option -%c; see gcsift --help", optopt);
		} else if (code == '?') {
			fail(parser->failure, "there is no option %s; see gcsift --help", argv[optind - 1]);
		} else {
			take_option(parser,
			            code < FIRST_CODE ? lettered[strchr(letters, code) - letters]
			                              : (enum option_id)(code - FIRST_CODE),
			            optarg);
		}
	}
	for (; optind < argc; optind++) {
		add_word(&parser->options->inputs, argv[optind]);
	}
}

static bool was_given(const struct parser *parser, enum option_id id)
{
	return parser->given >> id & 1;
}

static void choose_command_and_format(struct parser *parser)
{
	struct options *options = parser->options;
	struct words *inputs = &options->inputs;
	size_t command =
	    inputs->count ? text_index(command_names, COMMAND_COUNT, inputs->items[0]) : COMMAND_COUNT;
	if (command < COMMAND_COUNT) {
		options->command = (enum command)command;
		memmove(inputs->items, inputs->items + 1, --inputs->count * sizeof *inputs->items);
	}
	options->format = options->command == COMMAND_EVENTS ? FORMAT_NDJSON : FORMAT_TEXT;
	if (was_given(parser, OPTION_JSON) && options->command != COMMAND_EVENTS) {
		options->format = FORMAT_JSON;
	}
	if (parser->format) {
		const char *offered[FORMAT_COUNT] = { 0 };
		for (size_t i = 0; i < FORMAT_COUNT; i++) {
			offered[i] = formats_of[options->command] >> i & 1 ? format_names[i] : NULL;
		}
		options->format = choose(NULL, parser->format, offered, FORMAT_COUNT, parser->failure);
	}
	if (parser->failure->failed) {
		failure_locate(parser->failure, "%s --format", command_names[options->command]);
	}
}

static bool check_combinations(const struct parser *parser)
{
	static const char *const own_labels[] = { "kind", "le", "run", "source" };
	const struct options *options = parser->options;
	const struct window *window = &options->window;
	struct failure *failure = parser->failure;
	for (enum option_id id = 0; id < OPTION_COUNT; id++) {
		if (was_given(parser, id) && !(commands_of[id] >> options->command & 1)) {
			return fail(failure, "--%s is an option of \"gcsift %s\", not of \"gcsift %s\"",
			            long_options[id].name, command_names[__builtin_ctz(commands_of[id])],
			            command_names[options->command]);
		}
	}
	for (size_t i = 0; i < COUNT_OF(own_labels) && options->format >= FORMAT_PROMETHEUS; i++) {
		if (json_object_get(options->labels, own_labels[i])) {
			return fail(failure, "--label %s: the series use that label themselves", own_labels[i]);
		}
	}
	if (window->around.kind ? window->since.kind || window->until.kind
	                        : was_given(parser, OPTION_WIDTH)) {
		return fail(failure, "--around goes with --width, and not with --since or --until");
	}
	if ((was_given(parser, OPTION_TOLERANCE) || was_given(parser, OPTION_FLOOR)) &&
	    !options->baselines.count) {
		return fail(failure, "--tolerance and --floor go with --baseline");
	}
	if (options->follow && window_needs_survey(window)) {
		return fail(failure, "with --follow, a time of day needs its date");
	}
	return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct failure *failure)
{
	*options = (struct options){ .labels = json_object(),
		                         .window.width_ns = MINUTE,
		                         .step_ns = UNKNOWN,
		                         .min_duration_ns = UNKNOWN,
		                         .threads = (size_t)value_min(
		                             value_max(sysconf(_SC_NPROCESSORS_ONLN), 1), MOST_THREADS) };
	tolerances_init(&options->tolerances);
	struct parser parser = { options, failure };
	read_arguments(&parser, argc, argv);
	if (!failure->failed) {
		choose_command_and_format(&parser);
	}
	options->help = was_given(&parser, OPTION_HELP);
	options->version = was_given(&parser, OPTION_VERSION);
	options->follow = was_given(&parser, OPTION_FOLLOW);
	options->details = was_given(&parser, OPTION_DETAILS);
	options->list_metrics = was_given(&parser, OPTION_LIST_METRICS);
	options->types = options->types ? options->types : ~0U;
	return !failure->failed && check_combinations(&parser);
}

void options_free(struct options *options)
{
	free(options->inputs.items);
	free(options->grammars.items);
	free(options->baselines.items);
	free(options->requirements.items);
	free(options->budget_files.items);
	json_decref(options->labels);
}
