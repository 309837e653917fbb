#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "follow/follow.h"
#include "follow/jvm_process.h"
#include "io/file_status.h"

static bool is_same_file(const char *path, const struct stat *target)
{
	struct stat status;
	return (text_same(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
	       file_is_same(&status, target);
}

static bool is_gc_log(const struct input_set *set, const char *path)
{
	struct failure failure = { 0 };
	struct input_files inputs = { .failure = &failure };
	struct loaded loaded = { 0 };
	struct reading reading = { .grammar = set->reading.grammar };
	bool found = input_files_add(&inputs, path) &&
	             load_files(&loaded, &inputs, &reading, &failure) && loaded.runs.count;
	loaded_free(&loaded);
	input_files_free(&inputs);
	return found;
}

/* An output must not replace a log, and an earlier output in an input folder is not an input. */
static bool keep_apart(struct input_set *set, const char *output)
{
	struct stat target;
	if (!output || stat(output, &target) != 0 || !S_ISREG(target.st_mode)) {
		return true;
	}
	const struct options *options = set->invocation->options;
	const struct words read[] = { set->paths, options->budget_files, options->grammars };
	for (size_t list = 0; list < COUNT_OF(read); list++) {
		for (size_t i = 0; i < read[list].count; i++) {
			if (is_same_file(read[list].items[i], &target)) {
				return fail(set->invocation->failure, "%s is an input, and will not be overwritten",
				            output);
			}
		}
	}
	if (is_gc_log(set, output)) {
		return fail(set->invocation->failure, "%s is a GC log, and will not be overwritten",
		            output);
	}
	input_files_exclude(&set->inputs, &target);
	return true;
}

static bool is_regular(const char *path)
{
	struct stat status;
	return (text_same(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0 ||
	       S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
}

/* True if the input may keep us waiting: it is followed, or a pipe. */
static bool is_live(const struct input_set *set)
{
	return set->invocation->options->follow ||
	       (set->paths.count == 1 && !is_regular(set->paths.items[0]));
}

bool input_set_follows_files(const struct input_set *set)
{
	const char *first = set->paths.items[0];
	return set->invocation->options->follow &&
	       (set->paths.count > 1 || (is_regular(first) && !text_same(first, "-")));
}

static bool has_runs(const struct input_set *set, const struct loaded *loaded)
{
	return loaded->runs.count ||
	       fail(set->invocation->failure, "%s%s: no GC log found", set->paths.items[0],
	            set->paths.count > 1 ? " and the other inputs" : "");
}

static bool survey(struct input_set *set)
{
	struct reading reading = { .grammar = set->reading.grammar,
		                       .threads = set->reading.threads,
		                       .takes_reports = set->reading.takes_reports,
		                       .recording.is_survey = true,
		                       .recording.window.zone = set->reading.recording.window.zone,
		                       .progress = set->reading.progress };
	struct failure *failure = set->invocation->failure;
	struct window *window = &set->reading.recording.window;
	struct loaded loaded = { 0 };
	bool settled = load_files(&loaded, &set->inputs, &reading, failure) && has_runs(set, &loaded) &&
	               window_settle(window, &loaded.runs, failure);
	loaded_free(&loaded);
	return settled;
}

static void add_path(void *context, const char *path)
{
	struct words *paths = context;
	APPEND(paths->items, paths->count, text_copy(span_of(path)));
}

bool paths_of_inputs(struct words *paths, const struct invocation *invocation, struct words inputs)
{
	for (size_t i = 0; i < inputs.count && !invocation->failure->failed; i++) {
		if (options_input_is_pid(invocation->options, inputs.items[i])) {
			jvm_process_find_log(inputs.items[i], invocation->grammar, add_path, paths,
			                     invocation->failure);
		} else {
			add_path(paths, inputs.items[i]);
		}
	}
	return !invocation->failure->failed;
}

void paths_free(struct words *paths)
{
	for (size_t i = 0; i < paths->count; i++) {
		free((void *)paths->items[i]);
	}
	free(paths->items);
}

bool input_set_open(struct input_set *set, const struct invocation *invocation, struct words paths)
{
	static const char *standard_input[] = { "-" };
	const struct options *options = invocation->options;
	bool surveys = window_needs_survey(&options->window);
	*set = (struct input_set){
		.invocation = invocation,
		.inputs = { .failure = invocation->failure,
		            .waiting = &set->waiting,
		            .spools_pipes = surveys || options->window.split.kind },
		.reading = { .grammar = invocation->grammar,
		             .waiting = &set->waiting,
		             .threads = options->threads,
		             .recording = { .window = options->window, .follows = options->follow },
		             .takes_reports = options->command->takes_reports,
		             .keeps_edges = options->format->saves_runs,
		             .output = options->output,
		             .note = terminal_note,
		             .progress = options->follow ? NULL : terminal_progress },
	};
	if (!paths.count && isatty(STDIN_FILENO)) {
		return fail(invocation->failure, "give a GC log, or pipe one in; see gcsift --help");
	}
	if (!paths_of_inputs(&set->paths, invocation,
	                     paths.count ? paths : (struct words){ standard_input, 1 })) {
		return false;
	}
	if (!options->follow) {
		memory_expect_churn(); /* each chunk has totals of its own */
	}
	if (is_live(set) && options->command->finishes_on_interrupt) {
		set->waiting.stop = terminal_catch_interrupt();
	}
	if (!keep_apart(set, options->output) || !keep_apart(set, options->junit)) {
		return false;
	}
	for (size_t i = 0; i < set->paths.count && !input_set_follows_files(set); i++) {
		if (!input_files_add(&set->inputs, set->paths.items[i])) {
			return false;
		}
	}
	return !surveys || survey(set);
}

bool input_set_read(struct input_set *set)
{
	struct failure *failure = set->invocation->failure;
	bool read = input_set_follows_files(set)
	                ? load_following(&set->loaded, set->paths.items, set->paths.count,
	                                 &set->reading, failure)
	                : load_files(&set->loaded, &set->inputs, &set->reading, failure);
	terminal_end_progress();
	if (read && set->waiting.stop && *set->waiting.stop && !set->invocation->options->follow) {
		terminal_note("interrupted; this covers the input so far");
	}
	set->labels = set->loaded.labels ? json_copy(set->loaded.labels) : json_object();
	json_object_update(set->labels, set->invocation->options->labels);
	return read && !failure->failed && has_runs(set, &set->loaded);
}

bool input_set_summarise(struct input_set *set)
{
	if (!input_set_read(set)) {
		return false;
	}
	summary_build(&set->summary, &set->loaded.runs, &set->loaded.counts, set->loaded.window,
	              set->labels, set->reading.threads);
	set->summary.skipped_whole = set->loaded.skipped_whole;
	return true;
}

bool input_set_split(struct input_set *before, struct input_set *after)
{
	struct window *window = &before->reading.recording.window;
	struct failure *failure = before->invocation->failure;
	*after = (struct input_set){ .invocation = before->invocation, .reading = before->reading };
	after->reading.recording.window.since = window->until = window->split;
	if (!input_set_summarise(before) ||
	    !load_files(&after->loaded, &before->inputs, &after->reading, failure)) {
		return failure_locate(failure, "--split-at %s", window->split.text);
	}
	terminal_end_progress();
	summary_build(&after->summary, &after->loaded.runs, &after->loaded.counts, after->loaded.window,
	              before->labels, after->reading.threads);
	return true;
}

bool input_sets_agree(const struct input_set *one, const struct input_set *other)
{
	/* A time of day falls on each side's own date. */
	return window_needs_survey(&one->invocation->options->window) ||
	       window_match(one->loaded.window, other->loaded.window, one->invocation->failure);
}

void input_set_note_losses(const struct input_set *set)
{
	const struct input_counts *counts = &set->loaded.counts;
	for (const struct unread_line *line = counts->unread;
	     line < counts->unread + counts->unread_shown; line++) {
		reading_note(&set->reading, "%s:%" PRId64 ": unread (%" PRId64 " such lines in all): %s",
		             line->file, line->line, counts->unread_lines, line->text);
	}
	struct run *total = run_total(set->loaded.runs.runs, set->loaded.runs.count);
	struct caveats caveats = caveats_of(total);
	for (size_t i = 0; i < caveats.note_count; i++) {
		terminal_note(caveats.notes[i]);
	}
	if (!run_shows_pauses(total)) {
		terminal_note("this log does not record pauses; add -Xlog:gc*");
	}
	caveats_free(&caveats);
	run_free(total);
}

void input_set_close(struct input_set *set)
{
	summary_free(&set->summary);
	json_decref(set->labels);
	loaded_free(&set->loaded);
	input_files_free(&set->inputs);
	paths_free(&set->paths);
}
