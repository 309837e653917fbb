#include "follow/jvm_process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "follow/log_probe.h"
#include "io/file_status.h"
#include "io/rotation.h"

/* Going by the files that it has open, rather than by its flags, finds a log whatever set it up:
 * an argument file, the environment, jcmd, a relative path, %p or %t. */
struct process {
	const char *pid;
	struct log_probe probe;
	struct open_log {
		char *path;
		int64_t rank;
	} best;
	int64_t started;
	void (*add)(void *context, const char *path);
	void *context;
};

/* The caller frees it. */
static char *read_entry(const struct process *process, const char *name)
{
	enum { LONGEST_ENTRY = 1 << 24 };
	char *path = text_format("/proc/%s/%s", process->pid, name);
	char *text = text_of_file(path, LONGEST_ENTRY);
	free(path);
	return text;
}

static bool entry_has(const struct process *process, const char *name, const char *word)
{
	char *text = read_entry(process, name);
	bool has = strstr(text, word) != NULL;
	free(text);
	return has;
}

/* Of the uptime in /proc and of files' times, together. */
#define CLOCK_GRAIN_NS (20 * MILLISECOND)

/* By the wall clock, erring early; unknown if it cannot be told. */
static int64_t start_time(const struct process *process)
{
	enum { FIELDS_AFTER_NAME = 20 };
	char *status = read_entry(process, "stat");
	const char *at = strrchr(status, ')');
	for (int i = 0; at && i < FIELDS_AFTER_NAME; i++) {
		at = strchr(at + 1, ' ');
	}
	int64_t since_boot = at ? strtoll(at, NULL, 10) * (SECOND / sysconf(_SC_CLK_TCK)) : UNKNOWN;
	free(status);
	int64_t now = date_now() - CLOCK_GRAIN_NS;
	char *uptime = read_entry(process, "../uptime");
	int64_t boot = *uptime ? now - (int64_t)(strtod(uptime, NULL) * SECOND) : UNKNOWN;
	free(uptime);
	return value_plus(boot, since_boot);
}

/* A name for the file that lasts through rotation, if it has one. A container's files have other
 * names for us than for its processes, and a deleted file has none. */
static char *path_from_here(const struct process *process, const char *link,
                            const struct stat *status)
{
	char target[PATH_MAX] = "";
	if (readlink(link, target, sizeof target - 1) > 0) {
		char *in_root = text_format("/proc/%s/root%s", process->pid, target);
		if (!path_leads_to(target, status) && path_leads_to(in_root, status)) {
			return in_root;
		}
		free(in_root);
	}
	return text_copy(span_of(path_leads_to(target, status) ? target : link));
}

static bool holds_gc(struct process *process, const char *path, int64_t size)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	bool found = descriptor >= 0 && log_probe_finds_gc(&process->probe, descriptor, 0, size);
	if (descriptor >= 0) {
		close(descriptor);
	}
	return found;
}

struct set_look {
	struct process *process;
	const char *open_path; /* which is its own, whatever the clock has done */
	int64_t gc_bytes;
};

/* A restart leaves the last JVM's files in the same set. */
static bool is_its_own(const struct process *process, const char *path, struct stat *status)
{
	return stat(path, status) == 0 && S_ISREG(status->st_mode) &&
	       file_modified(status) >= process->started;
}

static void weigh_member(void *context, const char *path, int64_t number)
{
	struct set_look *look = context;
	struct stat status;
	(void)number;
	bool is_own = text_same(path, look->open_path) ? stat(path, &status) == 0
	                                               : is_its_own(look->process, path, &status);
	if (is_own && holds_gc(look->process, path, status.st_size)) {
		look->gc_bytes += status.st_size;
	}
}

/* Two logs of one JVM hold the same pauses, so only one is read: its own file rather than its
 * output, and then the fuller. A log that was just turned on is known only by its name. */
static void consider(struct process *process, char *path, bool is_output)
{
	int64_t number = 0;
	struct stat status;
	struct set_look look = { process, path };
	char *stem = rotation_stem(path, &number);
	rotation_visit(stem, weigh_member, &look);
	free(stem);
	bool awaits_gc =
	    !is_output && strstr(path_base(path), "gc") && stat(path, &status) == 0 && !status.st_size;
	int64_t rank = look.gc_bytes ? look.gc_bytes + (is_output ? 1 : INT64_MAX / 2) : awaits_gc;
	if (rank > process->best.rank) {
		free(process->best.path);
		process->best = (struct open_log){ path, rank };
	} else {
		free(path);
	}
}

static bool look_at_descriptors(struct process *process, struct failure *failure)
{
	char *folder = text_format("/proc/%s/fd", process->pid);
	DIR *listing = opendir(folder);
	int cause = errno;
	bool is_hidden = false;
	for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
		char *link = text_format("%s/%s", folder, entry->d_name);
		struct stat mode;
		struct stat status;
		/* The link's own permissions say how the file was opened. */
		bool is_written = lstat(link, &mode) == 0 && mode.st_mode & S_IWUSR;
		if (is_written && stat(link, &status) != 0) {
			is_hidden |= errno == EACCES;
		} else if (is_written && S_ISREG(status.st_mode)) {
			consider(process, path_from_here(process, link, &status),
			         strtol(entry->d_name, NULL, 10) <= STDERR_FILENO);
		}
		free(link);
	}
	free(folder);
	if (listing) {
		closedir(listing);
	} else if (cause == ENOENT) {
		return fail(failure, access("/proc/self", F_OK) == 0
		                         ? "there is no such process"
		                         : "this needs Linux's /proc; name the log file instead");
	}
	return (listing && !is_hidden) ||
	       fail(failure,
	            "its open files are hidden from this user; run gcsift as its user, or as root");
}

/* A container's output goes down a pipe, to a file that the runtime names after its id. */
static void look_at_container_logs(struct process *process)
{
	enum { ID_LENGTH = 64 };
	char *groups = read_entry(process, "cgroup");
	const char *id = NULL;
	for (const char *at = groups; *at; at += strspn(at, "0123456789abcdef") + 1) {
		id = strspn(at, "0123456789abcdef") == ID_LENGTH ? at : id;
		if (!at[strspn(at, "0123456789abcdef")]) {
			break;
		}
	}
	char *patterns[] = {
		text_format("/var/log/containers/*-%.*s.log", ID_LENGTH, id ? id : ""),
		text_format("/var/lib/docker/containers/%.*s/*-json.log", ID_LENGTH, id ? id : ""),
	};
	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		glob_t matches = { 0 };
		char *path = id && glob(patterns[i], 0, NULL, &matches) == 0
		                 ? realpath(*matches.gl_pathv, NULL)
		                 : NULL;
		if (path) {
			consider(process, path, true);
		}
		globfree(&matches);
		free(patterns[i]);
	}
	free(groups);
}

static bool logs_to_output(const struct process *process)
{
	static const char *const flags[] = { "-verbose:gc", "-Xlog:gc", "-XX:+PrintGC" };
	bool has_flag = false;
	for (size_t i = 0; i < COUNT_OF(flags); i++) {
		has_flag |=
		    entry_has(process, "cmdline", flags[i]) || entry_has(process, "environ", flags[i]);
	}
	return has_flag;
}

static bool fail_with_remedy(const struct process *process, struct failure *failure)
{
	const char *pid = process->pid;
	const char *state = logs_to_output(process) ? "this JVM has a GC logging flag, but no file of "
	                                              "its holds GC lines; they may be going "
	                                              "to a pipe or a terminal"
	                                            : "this JVM is not writing a GC log";
	if (entry_has(process, "maps", "/libj9vm")) {
		return fail(failure, "%s. It is OpenJ9; restart it with -Xverbosegclog:gc.xml", state);
	}
	if (!entry_has(process, "maps", "/libjvm.so")) {
		return fail(failure, "it is not a JVM, and has no GC log open; jcmd -l lists the JVMs");
	}
	/* Up to JDK 8 the classes are in rt.jar, and there is no VM.log. */
	if (entry_has(process, "maps", "/rt.jar")) {
		return fail(failure,
		            "%s. It is JDK 8 or older, which needs a restart with -Xloggc:gc.log "
		            "-XX:+PrintGCDetails to log to a file. Until then, this makes it log to its "
		            "standard output: for f in PrintGCDateStamps PrintGCTimeStamps PrintGCDetails "
		            "PrintGC; do jinfo -flag +$f %s; done",
		            state, pid);
	}
	return fail(failure,
	            "%s. To start one without a restart, run as its user: jcmd %s VM.log "
	            "output=/tmp/gc-%s.log 'what=gc*,safepoint' decorators=time,uptime,level,tags",
	            state, pid, pid);
}

static void add_member(void *context, const char *path, int64_t number)
{
	const struct process *process = context;
	struct stat status;
	(void)number;
	if (!text_same(path, process->best.path) && is_its_own(process, path, &status)) {
		process->add(process->context, path);
	}
}

bool jvm_process_find_log(const char *pid, const struct grammar *grammar,
                          void (*add)(void *context, const char *path), void *context,
                          struct failure *failure)
{
	struct process process = { pid, { grammar }, .add = add, .context = context };
	process.started = start_time(&process);
	if (look_at_descriptors(&process, failure) && !process.best.path) {
		look_at_container_logs(&process);
	}
	if (process.best.path && !failure->failed) {
		int64_t number = 0;
		char *stem = rotation_stem(process.best.path, &number);
		add(context, process.best.path);
		rotation_visit(stem, add_member, &process);
		free(stem);
	} else if (!failure->failed) {
		fail_with_remedy(&process, failure);
	}
	free(process.best.path);
	log_probe_free(&process.probe);
	return !failure->failed || failure_locate(failure, "--pid %s", pid);
}
