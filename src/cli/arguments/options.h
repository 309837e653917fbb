/* The command line, parsed. */
#ifndef OPTIONS_H
#define OPTIONS_H
#include "check/gate.h"
#include "cli/arguments/command_table.h"
#include "cli/arguments/completions.h"
#include "track/window.h"

/* The strings are the arguments themselves. */
struct words {
	const char **items;
	size_t count;
};

struct heap_sizes {
	int64_t *items;
	size_t count;
};

#define DEFAULT_LISTEN "127.0.0.1:9464"

/* Each option's row in option_table.c names the member that it sets. */
struct options {
	const struct command *command;
	const struct format *format; /* NULL if the command has none */
	bool help, version, json, follow, details, list_metrics;
	struct words inputs, grammars, baselines, requirements, budget_files;
	struct words pids; /* each is among the inputs too, where it was given */
	const char *listen;
	int64_t silence_ns, recent_ns;
	const char *format_name, *output, *junit;
	enum shell shell; /* whose completions to print */
	struct window window;
	json_t *labels;
	size_t threads, runs;
	int64_t step_ns, min_duration_ns; /* unknown if not given */
	unsigned types;                   /* bits of enum event_type */
	enum severity fail_on;
	struct tolerances tolerances;
	struct heap_sizes heaps;
};

/* The options have to be freed even after a failure. */
bool options_parse(struct options *options, int argc, char **argv, struct failure *failure);
/* True if this very word of the inputs came with --pid. */
bool options_input_is_pid(const struct options *options, const char *input);
void options_free(struct options *options);
#endif
