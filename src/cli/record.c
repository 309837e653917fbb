#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "check/roles.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "record/jvm_logs.h"

/* One NAME=COMMAND. */
struct named_command {
	char *name, *folder;
	const char *text;
	enum reach reach;
};

struct turn {
	struct named_command *command;
	size_t number;
	const struct options *options;
	const volatile sig_atomic_t *stop;
	struct failure *failure;
};

static void note(char *text)
{
	terminal_note(text);
	free(text);
}

static bool is_empty_or_absent(const char *path)
{
	DIR *folder = opendir(path);
	size_t entries = 0;
	while (folder && readdir(folder)) {
		entries++;
	}
	if (folder) {
		closedir(folder);
	}
	return entries <= 2;
}

static bool make_folders(char *path, struct failure *failure)
{
	for (char *at = path + 1; !failure->failed && at[-1]; at++) {
		char was = *at;
		if (was == '/' || !was) {
			*at = '\0';
			struct stat status;
			if (mkdir(path, 0777) != 0 && (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))) {
				fail(failure, "cannot make the folder %s: %s", path, strerror(errno));
			}
			*at = was;
		}
	}
	return !failure->failed;
}

static bool parse_command(struct named_command *named, size_t index, const char *word,
                          const char *output, struct failure *failure)
{
	const char *at = is_letter(*word) || is_digit(*word) ? skip_name(word, "._-") : word;
	if (at == word || *at != '=' || !at[1]) {
		return fail(failure,
		            "\"%s\": write NAME=COMMAND, as in pr='java -jar app.jar', with a name of "
		            "letters, digits and . _ -",
		            word);
	}
	struct named_command *command = &named[index];
	command->name = text_copy(span_between(word, at));
	command->folder = text_format("%s/%s", output, command->name);
	command->text = at + 1;
	for (size_t i = 0; i < index; i++) {
		if (text_same(named[i].name, command->name)) {
			return fail(failure, "the name %s is given twice", command->name);
		}
	}
	return is_empty_or_absent(command->folder) ||
	       fail(failure, "%s is not empty; remove it, so that old runs are not mixed with new ones",
	            command->folder);
}

static bool copy_file(const char *from, const char *to, struct failure *failure)
{
	FILE *source = fopen(from, "re");
	if (!source) {
		return fail(failure, "%s: %s", from, strerror(errno));
	}
	struct output output;
	if (output_open(&output, to, false, failure)) {
		char block[BUFSIZ];
		for (size_t got = 0; (got = fread(block, 1, sizeof block, source)) > 0;) {
			fwrite(block, 1, got, output.stream);
		}
	}
	if (ferror(source)) {
		fail(failure, "%s could not be read", from);
	}
	fclose(source);
	return output_close(&output, failure);
}

/* Returns how many there were. */
static size_t keep_logs(const struct turn *turn, const struct jvm_logs *logs, char *folder,
                        struct failure *failure)
{
	size_t kept = 0;
	for (const struct started_jvm *jvm = logs->jvms; jvm != END_OF(logs->jvms, logs->count);
	     jvm++) {
		char *path = text_format("%s/run%zu" ROLE_MARK "%s.log", folder, turn->number, jvm->role);
		kept += jvm->log && make_folders(folder, failure) && copy_file(jvm->log, path, failure);
		free(path);
	}
	return kept;
}

static bool jvms_have_ended(const struct jvm_logs *logs, struct failure *failure)
{
	const struct started_jvm *running = jvm_logs_await(logs);
	return !running || fail(failure,
	                        "the command left a JVM running (%s, pid %" PRId64 "), so its log is "
	                        "unfinished; have the command stop it (for Gradle, --no-daemon)",
	                        running->role, running->pid);
}

static bool logs_are_usable(const struct turn *turn, const struct jvm_logs *logs)
{
	bool any = false;
	for (const struct started_jvm *jvm = logs->jvms; jvm != END_OF(logs->jvms, logs->count);
	     jvm++) {
		bool is_shared = false;
		for (const struct started_jvm *other = logs->jvms; jvm->log && other < jvm; other++) {
			is_shared |= text_same(other->log, jvm->log);
		}
		if (is_shared || (jvm->logs_by_itself && !jvm->log)) {
			return fail(turn->failure,
			            "JDK 8 writes only one GC log, and the -Xloggc of %s names a file that "
			            "cannot be found or that two JVMs share; leave that flag out, or give an "
			            "absolute path with %%p and without %%t or rotation",
			            jvm->role);
		}
		if (jvm->is_old && !jvm->log) {
			return fail(turn->failure, "a JVM of JDK 8 or earlier wrote no GC log");
		}
		if (!jvm->log && turn->number == 1) {
			note(
			    text_format("%s: the JVM of %s wrote no GC log: %s", turn->command->name, jvm->role,
			                jvm->was_passed_over ? "beside JDK 8, only those that `java` starts can"
			                                     : "it has -Xlog:disable"));
		}
		any |= jvm->log != NULL;
	}
	return any || fail(turn->failure,
	                   logs->count ? "none of the command's JVMs wrote a GC log"
	                               : "the command started no HotSpot JVM that sees its "
	                                 "environment (one in a container or a daemon does not)");
}

/* The logs of a failed run are kept apart, where no check takes them for a whole run. */
static void keep_failed_logs(const struct turn *turn, const struct jvm_logs *logs)
{
	char *folder = text_format("%s.failed", turn->command->folder);
	if (keep_logs(turn, logs, folder, &(struct failure){ 0 })) {
		note(text_format("the logs of the failed run are in %s", folder));
	}
	free(folder);
	failure_locate(turn->failure, "%s, run %zu", turn->command->name, turn->number);
}

/* False if the turn has to be taken again. */
static bool take_turn(const struct turn *turn)
{
	struct named_command *command = turn->command;
	struct failure *failure = turn->failure;
	struct jvm_logs logs;
	bool is_done = true;
	note(text_format("run %zu of %zu: %s", turn->number, turn->options->runs, command->name));
	if (jvm_logs_open(&logs, command->reach, failure)) {
		relay_run(
		    &(struct relayed_command){
		        command->text, { logs.options[0], logs.options[1] }, logs.folder, turn->stop },
		    failure);
		jvm_logs_find(&logs);
		enum reach needed = jvm_logs_reach_needed(&logs, command->reach);
		is_done = failure->failed || !jvms_have_ended(&logs, failure) || needed == command->reach;
		command->reach = needed;
		if (is_done && !failure->failed && logs_are_usable(turn, &logs)) {
			keep_logs(turn, &logs, command->folder, failure);
		} else if (is_done) {
			keep_failed_logs(turn, &logs);
		}
	}
	jvm_logs_close(&logs);
	return is_done;
}

enum status command_record(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct failure *failure = invocation->failure;
	size_t count = options->inputs.count;
	struct named_command *named = memory_zeroed(count, sizeof *named);
	if (!options->output || !*options->output || text_same(options->output, "-") || !count) {
		fail(failure, "record needs -o FOLDER and a NAME=COMMAND, as in: gcsift record -o runs "
		              "main='java -jar old.jar' pr='java -jar new.jar'");
	}
	for (size_t i = 0; i < count && !failure->failed; i++) {
		parse_command(named, i, options->inputs.items[i], options->output, failure);
	}
	for (size_t i = 0; i < count && !failure->failed; i++) {
		make_folders(named[i].folder, failure);
	}
	const volatile sig_atomic_t *stop = terminal_catch_interrupt();
	for (size_t i = 0; i < count * options->runs && !failure->failed; i++) {
		struct turn turn = { &named[i % count], i / count + 1, options, stop, failure };
		while (!take_turn(&turn)) {
			static const char *const newcomers[] = { [REACH_OLD_JVMS_TOO] =
				                                         "JDK 8 or earlier beside a later one",
				                                     [REACH_OLD_JVMS_ONLY] = "JDK 8 or earlier",
				                                     [REACH_OTHER_LAUNCHERS_TOO] =
				                                         "a JVM without `java`" };
			note(text_format("%s starts %s, which needs other flags; so once more",
			                 turn.command->name, newcomers[turn.command->reach]));
		}
	}
	if (!failure->failed && count == 2) {
		note(text_format("next: gcsift check --baseline %s %s", named[0].folder, named[1].folder));
	}
	for (size_t i = 0; i < count; i++) {
		free(named[i].name);
		free(named[i].folder);
	}
	free(named);
	return STATUS_DONE;
}
