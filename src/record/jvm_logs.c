#include "record/jvm_logs.h"

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/value.h"

enum { HEAD_BYTES = 1 << 20, LONGEST_ROLE = 60, GRACE_MS = 5000, POLL_MS = 50 };

/* Of the characters that need no quotes in any JDK's options. */
static bool is_plain_path(const char *path)
{
	return *path == '/' && !*skip_name(path, "/._-");
}

bool jvm_logs_open(struct jvm_logs *logs, enum reach reach, struct failure *failure)
{
	const char *parent = getenv("TMPDIR");
	parent = parent && is_plain_path(parent) ? parent : "/tmp";
	*logs = (struct jvm_logs){ text_format("%s/gcsift-XXXXXX", parent) };
	if (!mkdtemp(logs->folder)) {
		return fail(failure, "cannot make a folder in %s: %s", parent, strerror(errno));
	}
	const char *folder = logs->folder;
	struct buffer every = { 0 };
	buffer_format(&every, "-XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput -XX:LogFile=%s/vm-%%p",
	              folder);
	char *unified =
	    text_format("-Xlog:gc*,gc+phases=debug,gc+phases+ref=debug,safepoint=debug:file=%s/"
	                "unified-%%p:time,uptime,level,tags:filecount=0",
	                folder);
	if (reach == REACH_OLD_JVMS_TOO || reach == REACH_OLD_JVMS_ONLY) {
		buffer_format(&every, " -Xloggc:%s/gc-%%p -XX:+PrintGCDetails%s", folder,
		              reach == REACH_OLD_JVMS_ONLY
		                  ? " -XX:+PrintReferenceGC -XX:+PrintGCApplicationStoppedTime"
		                  : "");
		logs->options[FOR_JAVA_9_ON] =
		    text_format("-XX:-PrintGCDetails %s%s", unified,
		                reach == REACH_OLD_JVMS_ONLY ? " -XX:+IgnoreUnrecognizedVMOptions" : "");
		free(unified);
	} else if (reach == REACH_OTHER_LAUNCHERS_TOO) {
		buffer_format(&every, " %s", unified);
		free(unified);
	} else {
		logs->options[FOR_JAVA_9_ON] = unified;
	}
	logs->options[FOR_EVERY_JVM] = every.text;
	return true;
}

static const char *after(const char *text, const char *mark)
{
	const char *found = strstr(text, mark);
	return found ? found + strlen(mark) : "";
}

/* Digits are dropped: they are versions, or the time stamps in the names of temporary jars. */
static char *role_of_command(const char *command)
{
	const char *end = command + strcspn(command, "\n");
	const char *jar = text_find(command, end, ".jar");
	const char *word_end = command + strcspn(command, " \n");
	/* The path of a jar may hold spaces. */
	bool is_jar = jar && (jar < word_end || *command == '/');
	const char *start = end = is_jar ? jar : word_end;
	if (!is_jar && end - command > 5 && skip_word(end - 5, end, ".java")) {
		start = end -= 5;
	}
	while (start > command && start[-1] != '/' && (is_jar || start[-1] != '.')) {
		start--;
	}
	struct buffer role = { 0 };
	for (; start < end && role.length < LONGEST_ROLE; start++) {
		if (is_letter(*start)) {
			buffer_add(&role, (struct span){ start, 1 });
		}
	}
	return role.length ? role.text : text_format("java");
}

/* Takes over `path`. A file that is older than the JVM is another's; -Xlog:disable leaves an empty
 * one. */
static char *if_written(char *path, const struct started_jvm *jvm)
{
	struct stat status;
	if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
	    status.st_mtime + 1 >= jvm->start_ms / 1000) {
		return path;
	}
	free(path);
	return NULL;
}

/* The last -Xloggc holds. */
static void find_old_log(struct started_jvm *jvm, const char *arguments, const char *folder)
{
	const char *end = arguments + strcspn(arguments, "\n");
	const char *name = NULL;
	for (const char *at = arguments; (at = text_find(at, end, "-Xloggc:"));) {
		name = at += strlen("-Xloggc:");
	}
	if (name) {
		const char *next = text_find(name, end, " -");
		for (end = next ? next : end; end > name && end[-1] == ' ';) {
			end--;
		}
		const char *pid = text_find(name, end, "%p");
		jvm->logs_by_itself = !skip_word(name, end, folder);
		jvm->log = if_written(pid ? text_format("%.*spid%" PRId64 "%.*s", (int)(pid - name), name,
		                                        jvm->pid, (int)(end - pid - 2), pid + 2)
		                          : text_copy(span_between(name, end)),
		                      jvm);
	}
}

static struct started_jvm read_jvm(const char *path, const char *folder)
{
	char *text = text_of_file(path, HEAD_BYTES);
	struct started_jvm jvm = {
		.pid = strtoll(after(text, " process='"), NULL, 10),
		.start_ms = strtoll(after(text, " time_ms='"), NULL, 10),
		.role = role_of_command(after(text, "<command>\n")),
		.is_old = strtol(after(text, "java.vm.specification.version="), NULL, 10) == 1,
	};
	if (jvm.is_old) {
		find_old_log(&jvm, after(text, "<args>\n"), folder);
	} else {
		jvm.log = if_written(text_format("%s/unified-%" PRId64, folder, jvm.pid), &jvm);
		jvm.was_passed_over = !strstr(text, "/unified-%p");
	}
	free(text);
	return jvm;
}

static int by_start(const void *left, const void *right)
{
	const struct started_jvm *a = left;
	const struct started_jvm *b = right;
	int order = value_compare(a->start_ms, b->start_ms);
	return order ? order : value_compare(a->pid, b->pid);
}

static glob_t files_of(const struct jvm_logs *logs, const char *names)
{
	glob_t found = { 0 };
	char *pattern = text_format("%s/%s", logs->folder, names);
	glob(pattern, 0, NULL, &found);
	free(pattern);
	return found;
}

void jvm_logs_find(struct jvm_logs *logs)
{
	glob_t found = files_of(logs, "vm-*");
	for (size_t i = 0; i < found.gl_pathc; i++) {
		APPEND(logs->jvms, logs->count, read_jvm(found.gl_pathv[i], logs->folder));
	}
	globfree(&found);
	memory_sort(logs->jvms, logs->count, sizeof *logs->jvms, by_start);
	for (size_t i = logs->count; i-- > 0;) {
		char *role = logs->jvms[i].role;
		size_t earlier = 0;
		for (size_t other = 0; other < i; other++) {
			earlier += text_same(logs->jvms[other].role, role);
		}
		if (earlier) {
			logs->jvms[i].role = text_format("%s-%zu", role, earlier + 1);
			free(role);
		}
	}
}

enum reach jvm_logs_reach_needed(const struct jvm_logs *logs, enum reach had)
{
	size_t old = 0;
	bool old_lacks_log = false;
	bool has_passed_over = false;
	for (const struct started_jvm *jvm = logs->jvms; jvm != END_OF(logs->jvms, logs->count);
	     jvm++) {
		old += jvm->is_old;
		old_lacks_log |= jvm->is_old && !jvm->log && !jvm->logs_by_itself;
		has_passed_over |= jvm->was_passed_over;
	}
	if ((old_lacks_log && had != REACH_OLD_JVMS_TOO) || had == REACH_OLD_JVMS_ONLY) {
		return old == logs->count ? REACH_OLD_JVMS_ONLY : REACH_OLD_JVMS_TOO;
	}
	return has_passed_over && !old && had == REACH_JAVA_9_ON ? REACH_OTHER_LAUNCHERS_TOO : had;
}

/* Where nothing reaps orphans, as in many containers, an ended process keeps its pid. */
static bool is_running(const struct started_jvm *jvm)
{
	char *path = text_format("/proc/%" PRId64 "/stat", jvm->pid);
	char *status = text_of_file(path, HEAD_BYTES);
	const char *name_end = strrchr(status, ')');
	/* Only /proc tells a zombie from a live process, and not every system has it. */
	bool running = name_end ? !strstr(name_end, " Z ") : kill((pid_t)jvm->pid, 0) == 0;
	free(status);
	free(path);
	return running;
}

const struct started_jvm *jvm_logs_await(const struct jvm_logs *logs)
{
	int waited_ms = 0;
	for (size_t i = 0; i < logs->count; i++) {
		for (; is_running(&logs->jvms[i]); waited_ms += POLL_MS) {
			if (waited_ms >= GRACE_MS) {
				return &logs->jvms[i];
			}
			poll(NULL, 0, POLL_MS);
		}
	}
	return NULL;
}

void jvm_logs_close(struct jvm_logs *logs)
{
	if (logs->options[FOR_EVERY_JVM]) {
		glob_t found = files_of(logs, "*");
		for (size_t i = 0; i < found.gl_pathc; i++) {
			unlink(found.gl_pathv[i]);
		}
		globfree(&found);
		rmdir(logs->folder);
	}
	for (size_t i = 0; i < logs->count; i++) {
		free(logs->jvms[i].role);
		free(logs->jvms[i].log);
	}
	for (size_t i = 0; i < OPTION_VARIABLES; i++) {
		free(logs->options[i]);
	}
	free(logs->jvms);
	free(logs->folder);
}
