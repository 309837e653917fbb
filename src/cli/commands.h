/* The commands, and what they all do: open their inputs, settle the window, and read. */
#ifndef COMMANDS_H
#define COMMANDS_H
#include "cli/arguments/options.h"
#include "cli/output.h"
#include "pipeline/load.h"

struct invocation {
	const struct options *options;
	const struct grammar *grammar;
	struct failure *failure;
};

/* One set of inputs. It must stay where it is once opened. */
struct input_set {
	const struct invocation *invocation;
	struct words paths; /* owned, with each pid replaced by its files */
	struct waiting waiting;
	struct input_files inputs;
	struct reading reading;
	struct loaded loaded;
	json_t *labels; /* the saved reports' and the command line's */
	struct summary summary;
};

/* Copies the inputs, with the files of each --pid in its place. Free them even after a failure. */
bool paths_of_inputs(struct words *paths, const struct invocation *invocation, struct words inputs);
void paths_free(struct words *paths);

/* The set has to be closed even after a failure. Adjust its reading between these two calls. */
bool input_set_open(struct input_set *set, const struct invocation *invocation, struct words paths);
/* False without --follow, and for a pipe. */
bool input_set_follows_files(const struct input_set *set);
bool input_set_read(struct input_set *set);
/* Reads, and builds the summary. */
bool input_set_summarise(struct input_set *set);
/* Summarises an open set up to --split-at, and into `after` from there on. Close both. */
bool input_set_split(struct input_set *before, struct input_set *after);
/* Fails if the two were not cut by the same window, which only a saved report can bring about. */
bool input_sets_agree(const struct input_set *one, const struct input_set *other);
/* For commands whose output has no place for it: says what could not be read. */
void input_set_note_losses(const struct input_set *set);
void input_set_close(struct input_set *set);

enum status command_report(const struct invocation *invocation);
enum status command_events(const struct invocation *invocation);
enum status command_timeline(const struct invocation *invocation);
enum status command_check(const struct invocation *invocation);
enum status command_compare(const struct invocation *invocation);
enum status command_record(const struct invocation *invocation);
enum status command_size(const struct invocation *invocation);
enum status command_serve(const struct invocation *invocation);
#endif
