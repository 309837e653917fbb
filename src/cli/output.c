#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

static _Atomic(const char *) unfinished;

void output_abandon(void)
{
	const char *path = unfinished;
	if (path) {
		unlink(path);
	}
}

static mode_t mode_for_new_file(void)
{
	mode_t mask = umask(0);
	umask(mask);
	return 0666 & ~mask;
}

/* Signals wait until the new file is one that output_abandon knows of. */
static int create_unfinished(char *template)
{
	sigset_t all;
	sigset_t before;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	int descriptor = mkstemp(template);
	unfinished = descriptor < 0 ? NULL : template;
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return descriptor;
}

/* The name is hidden, so that neither node_exporter nor a later gcsift reads half a file. */
static FILE *open_temporary(struct output *output, mode_t mode)
{
	output->path = realpath(output->name, NULL);
	output->path = output->path ? output->path : text_copy(span_of(output->name));
	const char *slash = strrchr(output->path, '/');
	output->temporary = text_format("%.*s.gcsift-XXXXXX",
	                                slash ? (int)(slash + 1 - output->path) : 0, output->path);
	int descriptor = create_unfinished(output->temporary);
	if (descriptor < 0) {
		return NULL;
	}
	fchmod(descriptor, mode);
	return fdopen(descriptor, "w");
}

bool output_open(struct output *output, const char *path, bool in_place, struct failure *failure)
{
	*output = (struct output){ stdout, "standard output" };
	struct stat status;
	if (!path || text_same(path, "-") || text_same(path, "/dev/stdout")) {
		return true;
	}
	output->name = path;
	bool exists = stat(path, &status) == 0;
	if (in_place || (exists && !S_ISREG(status.st_mode))) {
		output->stream = fopen(path, "a");
	} else {
		output->stream =
		    open_temporary(output, exists ? status.st_mode & 0777 : mode_for_new_file());
	}
	return output->stream || fail(failure, "cannot write %s: %s", path, strerror(errno));
}

bool output_check(struct output *output, struct failure *failure)
{
	if (ferror(output->stream) && errno == EPIPE) {
		_exit(0);
	}
	return !ferror(output->stream) ||
	       fail(failure, "cannot write %s: %s", output->name, strerror(errno));
}

bool output_close(struct output *output, struct failure *failure)
{
	if (output->stream) {
		bool written = fflush(output->stream) == 0 && !ferror(output->stream);
		written = (output->stream == stdout || fclose(output->stream) == 0) && written;
		if (!written && errno != EPIPE) {
			fail(failure, "cannot write %s: %s", output->name, strerror(errno));
		}
	}
	if (output->temporary && !failure->failed && rename(output->temporary, output->path) != 0) {
		fail(failure, "cannot write %s: %s", output->name, strerror(errno));
	}
	if (failure->failed) {
		output_abandon();
	}
	unfinished = NULL;
	free(output->temporary);
	free(output->path);
	*output = (struct output){ 0 };
	return !failure->failed;
}

bool output_has_colour(const struct output *output)
{
	const char *no_colour = getenv("NO_COLOR");
	return isatty(fileno(output->stream)) && !(no_colour && *no_colour) &&
	       !text_same(getenv("TERM"), "dumb");
}
