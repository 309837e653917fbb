#include "record/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/value.h"
#include "io/file_status.h"

/* An unfinished line, such as a prompt, is passed on after this long, or at this length. */
enum { PATIENCE_MS = 100, BLOCK = 65536, STREAMS = 2 };

static const char *const variables[OPTION_VARIABLES] = { "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS" };

struct stream {
	int ends[2];
	FILE *out;
	struct buffer pending;
};

/* A build tool may have put a prefix of its own on the line. */
static void pass_line(const struct relayed_command *command, struct span line, FILE *out)
{
	const char *end = line.text + line.length;
	/* Later JDKs warn of the flags for JDK 8. */
	if ((text_find(line.text, end, "-Xloggc is deprecated") &&
	     text_find(line.text, end, command->folder)) ||
	    (text_find(line.text, end, "-XX:+PrintGCDetails is deprecated") &&
	     strstr(command->options[FOR_EVERY_JVM], "-Xloggc"))) {
		return;
	}
	for (size_t i = 0; i < OPTION_VARIABLES && text_find(line.text, end, "Picked up "); i++) {
		const char *ours =
		    command->options[i] ? text_find(line.text, end, command->options[i]) : NULL;
		if (ours) {
			const char *rest = skip_spaces(ours + strlen(command->options[i]), end);
			if (rest < end && *rest != '\n' && *rest != '\r') {
				fwrite(line.text, 1, (size_t)(ours - line.text), out);
				fwrite(rest, 1, (size_t)(end - rest), out);
			}
			return;
		}
	}
	fwrite(line.text, 1, line.length, out);
}

static void pass_lines(const struct relayed_command *command, struct stream *stream, bool all)
{
	struct buffer *pending = &stream->pending;
	if (!pending->length) {
		return;
	}
	const char *at = pending->text;
	const char *end = at + pending->length;
	while (at < end) {
		const char *newline = memchr(at, '\n', (size_t)(end - at));
		if (!newline && !all && end - at < BLOCK) {
			break;
		}
		const char *next = newline ? newline + 1 : end;
		pass_line(command, span_between(at, next), stream->out);
		at = next;
	}
	pending->length = (size_t)(end - at);
	memmove(pending->text, at, pending->length);
	fflush(stream->out);
}

/* False if nothing came in time. */
static bool pump(const struct relayed_command *command, struct stream *streams, int timeout_ms)
{
	struct pollfd polled[STREAMS];
	bool came = false;
	for (size_t i = 0; i < STREAMS; i++) {
		polled[i] = (struct pollfd){ streams[i].ends[0], POLLIN };
	}
	poll(polled, STREAMS, timeout_ms);
	for (size_t i = 0; i < STREAMS; i++) {
		struct stream *stream = &streams[i];
		ssize_t got = 0;
		if (polled[i].revents) {
			got = read(stream->ends[0], buffer_reserve(&stream->pending, BLOCK), BLOCK);
			stream->pending.length += got > 0 ? (size_t)got : 0;
			came = true;
		}
		if (polled[i].revents && got <= 0) {
			close(stream->ends[0]);
			stream->ends[0] = -1;
		}
		pass_lines(command, stream, got <= 0);
	}
	return came;
}

static bool are_one_file(int first, int second)
{
	struct stat a;
	struct stat b;
	return fstat(first, &a) == 0 && fstat(second, &b) == 0 && file_is_same(&a, &b);
}

static _Noreturn void become_command(const struct relayed_command *command,
                                     const struct stream *streams)
{
	/* One pipe keeps the two in order where they go to one place. */
	bool is_shared = are_one_file(STDOUT_FILENO, STDERR_FILENO);
	dup2(streams[0].ends[1], STDOUT_FILENO);
	dup2(streams[!is_shared].ends[1], STDERR_FILENO);
	for (size_t i = 0; i < OPTION_VARIABLES; i++) {
		if (!command->options[i]) {
			continue;
		}
		const char *own = getenv(variables[i]);
		char *value = text_format("%s%s%s", command->options[i], own ? " " : "", own ? own : "");
		setenv(variables[i], value, 1);
		free(value);
	}
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, SIG_DFL);
	execl("/bin/sh", "sh", "-c", command->text, (char *)NULL);
	_exit(127);
}

/* A process that the command left behind may hold the pipes open, so their end is not awaited. */
static int await(const struct relayed_command *command, struct stream *streams, pid_t child)
{
	enum { MOST_LAST_READS = 32 };
	int status = 0;
	bool was_told = false;
	while (waitpid(child, &status, WNOHANG) == 0) {
		bool are_closed = streams[0].ends[0] < 0 && streams[1].ends[0] < 0;
		pump(command, streams, are_closed ? 1 : PATIENCE_MS);
		if (*command->stop && !was_told) {
			was_told = kill(child, SIGTERM) == 0;
		}
	}
	for (int i = 0; i < MOST_LAST_READS && pump(command, streams, 0); i++) {
	}
	return status;
}

bool relay_run(const struct relayed_command *command, struct failure *failure)
{
	struct stream streams[STREAMS] = { { { -1, -1 }, stdout }, { { -1, -1 }, stderr } };
	bool has_pipes = pipe(streams[0].ends) == 0 && pipe(streams[1].ends) == 0;
	for (size_t i = 0; i < 2 * (size_t)STREAMS; i++) {
		fcntl(streams[i / 2].ends[i % 2], F_SETFD, FD_CLOEXEC);
	}
	signal(SIGCHLD, SIG_DFL); /* if it were ignored, the exit status would be lost */
	pid_t child = has_pipes ? fork() : -1;
	if (child == 0) {
		become_command(command, streams);
	}
	if (child < 0) {
		fail(failure, "cannot start the command: %s", strerror(errno));
	}
	close(streams[0].ends[1]);
	close(streams[1].ends[1]);
	int status = child > 0 ? await(command, streams, child) : 0;
	for (size_t i = 0; i < STREAMS; i++) {
		pass_lines(command, &streams[i], true);
		close(streams[i].ends[0]);
		free(streams[i].pending.text);
	}
	if (*command->stop) {
		fail(failure, "interrupted");
	} else if (WIFSIGNALED(status)) {
		fail(failure, "the command was ended by signal %d", WTERMSIG(status));
	} else if (WEXITSTATUS(status)) {
		fail(failure, "the command failed with exit status %d", WEXITSTATUS(status));
	}
	return !failure->failed;
}
