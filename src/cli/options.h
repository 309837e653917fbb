/* The command line. */
#ifndef OPTIONS_H
#define OPTIONS_H
#include "check/gate.h"
#include "track/window.h"

enum command {
	COMMAND_REPORT,
	COMMAND_EVENTS,
	COMMAND_TIMELINE,
	COMMAND_CHECK,
	COMMAND_COMPARE,
	COMMAND_COUNT
};

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
	FORMAT_NDJSON,
	FORMAT_CSV,
	FORMAT_MARKDOWN,
	FORMAT_HTML,
	FORMAT_PROMETHEUS,
	FORMAT_OPENMETRICS,
	FORMAT_COUNT,
};

/* The strings are the arguments themselves. */
struct words {
	const char **items;
	size_t count;
};

struct options {
	enum command command;
	enum format format;
	bool help, version, follow, details, list_metrics;
	struct words inputs, grammars, baselines, requirements, budget_files;
	const char *output, *junit;
	struct window window;
	json_t *labels;
	size_t threads;
	int64_t step_ns, min_duration_ns; /* unknown if not given */
	unsigned types;                   /* bits of enum event_type */
	enum severity fail_on;
	struct tolerances tolerances;
};

/* The options have to be freed even after a failure. */
bool options_parse(struct options *options, int argc, char **argv, struct failure *failure);
void options_free(struct options *options);
extern const char help_text[];
#endif
