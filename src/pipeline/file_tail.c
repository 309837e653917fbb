#include "pipeline/file_tail.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/rotation.h"
#include "pipeline/file_order.h"

void tail_open(struct tail *tail, const char *path, struct reader *reader)
{
	int64_t number = 0;
	*tail = (struct tail){ .reader = reader,
		                   .path = text_copy(span_of(path)),
		                   .stem = rotation_stem(path, &number),
		                   .descriptor = -1 };
}

void tail_close(struct tail *tail)
{
	if (tail->descriptor >= 0) {
		close(tail->descriptor);
	}
	free(tail->path);
	free(tail->stem);
}

static int64_t modified(const struct stat *status)
{
	return status->st_mtim.tv_sec * SECOND + status->st_mtim.tv_nsec;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Inode numbers are reused, so the size and the time have to match as well. */
static bool was_read(const struct tail *tail, const struct stat *status)
{
	for (size_t i = 0; i < tail->finished_count && i < TAIL_REMEMBERED; i++) {
		const struct stat *done = &tail->finished[i];
		if (same_file(done, status) && done->st_size == status->st_size &&
		    modified(done) == modified(status)) {
			return true;
		}
	}
	return tail->descriptor >= 0 && same_file(&tail->status, status);
}

static bool has_mark(const struct tail *tail, int descriptor)
{
	char bytes[TAIL_MARK_BYTES];
	ssize_t length = (ssize_t)tail->mark_length;
	return pread(descriptor, bytes, tail->mark_length, tail->offset - length) == length &&
	       memcmp(bytes, tail->mark, tail->mark_length) == 0;
}

static bool read_some(struct tail *tail, int descriptor)
{
	size_t room = 0;
	char *space = reader_space(tail->reader, &room);
	ssize_t got = pread(descriptor, space, room, tail->offset);
	if (got < 0) {
		return fail(tail->reader->failure, "%s", strerror(errno));
	}
	/* Checked after the read, so that bytes of a file rewritten meanwhile are never taken. */
	if (!got || !has_mark(tail, descriptor)) {
		return false;
	}
	size_t fresh = (size_t)got < TAIL_MARK_BYTES ? (size_t)got : TAIL_MARK_BYTES;
	size_t old =
	    tail->mark_length < TAIL_MARK_BYTES - fresh ? tail->mark_length : TAIL_MARK_BYTES - fresh;
	memmove(tail->mark, tail->mark + tail->mark_length - old, old);
	memcpy(tail->mark + old, space + got - fresh, fresh);
	tail->mark_length = old + fresh;
	tail->offset += got;
	return reader_add(tail->reader, (size_t)got);
}

struct sibling {
	char *path;
	int descriptor;
	struct stat status;
	int64_t rank; /* among files of the same time: rotated ones first, and the live one last */
};

static void sibling_close(struct sibling *sibling)
{
	if (sibling->descriptor >= 0) {
		close(sibling->descriptor);
	}
	free(sibling->path);
}

/* Opens each uncompressed file of the set in turn. `visit` returns true to keep it open. */
static void visit_siblings(struct tail *tail,
                           bool (*visit)(struct tail *, struct sibling *, void *), void *context)
{
	const char *slash = strrchr(tail->stem, '/');
	char *folder = text_copy(span_between(tail->stem, slash ? slash + 1 : tail->stem));
	DIR *listing = opendir(*folder ? folder : ".");
	for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
		struct sibling sibling = { text_format("%s%s", folder, entry->d_name), -1 };
		char *stem = rotation_stem(sibling.path, &sibling.rank);
		if (text_same(stem, tail->stem) && !rotation_is_compressed(sibling.path)) {
			sibling.descriptor = open(sibling.path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
			sibling.rank = text_same(stem, sibling.path) || text_ends_with(sibling.path, ".current")
			                   ? INT64_MAX
			                   : sibling.rank;
		}
		bool kept = sibling.descriptor >= 0 && fstat(sibling.descriptor, &sibling.status) == 0 &&
		            S_ISREG(sibling.status.st_mode) && visit(tail, &sibling, context);
		if (!kept) {
			sibling_close(&sibling);
		}
		free(stem);
	}
	if (listing) {
		closedir(listing);
	}
	free(folder);
}

/* logrotate's copytruncate leaves the lines that we had not reached in a copy. */
static bool finish_from_copy(struct tail *tail, struct sibling *sibling, void *context)
{
	(void)context;
	if (!same_file(&sibling->status, &tail->status)) {
		while (read_some(tail, sibling->descriptor)) {
		}
	}
	return false;
}

static void begin_file(struct tail *tail)
{
	tail->offset = 0;
	tail->mark_length = 0;
	reader_begin_file(tail->reader, tail->path, rotation_family(tail->stem), UNKNOWN);
}

struct search {
	struct sibling best;
	bool live_only;
};

/* The oldest file written since the open one; before the first file, the newest live one. */
static bool keep_if_next(struct tail *tail, struct sibling *sibling, void *context)
{
	struct search *search = context;
	struct sibling *best = &search->best;
	bool first = tail->descriptor < 0;
	bool live = sibling->rank == INT64_MAX;
	if (was_read(tail, &sibling->status) || (search->live_only && !live) ||
	    (!first && modified(&sibling->status) < modified(&tail->status) &&
	     !text_same(sibling->path, tail->path))) {
		return false;
	}
	if (best->path) {
		int order = value_compare(modified(&sibling->status), modified(&best->status));
		order = order ? order : value_compare(sibling->rank, best->rank);
		if (first ? order < 0 : order > 0) {
			return false;
		}
		sibling_close(best);
	}
	*best = *sibling;
	return true;
}

/* The JVM may have filled several files since the last look. */
static bool move_on(struct tail *tail, bool live_only)
{
	struct search search = { { .descriptor = -1 }, live_only };
	if (tail->descriptor >= 0) {
		fstat(tail->descriptor, &tail->status);
	}
	visit_siblings(tail, keep_if_next, &search);
	/* Until the new file has been written to, the writer may still be using the old one. */
	if (!search.best.path || !search.best.status.st_size) {
		sibling_close(&search.best);
		return false;
	}
	if (tail->descriptor >= 0) {
		while (read_some(tail, tail->descriptor)) {
		}
		fstat(tail->descriptor, &tail->finished[tail->finished_count++ % TAIL_REMEMBERED]);
		close(tail->descriptor);
	}
	free(tail->path);
	tail->path = search.best.path;
	tail->descriptor = search.best.descriptor;
	tail->status = search.best.status;
	tail->is_live = search.best.rank == INT64_MAX;
	begin_file(tail);
	return true;
}

static bool open_first(struct tail *tail)
{
	tail->descriptor = open(tail->path, O_RDONLY | O_CLOEXEC);
	if (tail->descriptor < 0) {
		/* JDK 8 writes to "name.0.current" rather than to the name that it was given. */
		return errno == ENOENT ? move_on(tail, true)
		                       : fail(tail->reader->failure, "%s", strerror(errno));
	}
	fstat(tail->descriptor, &tail->status);
	tail->is_live = true;
	begin_file(tail);
	return true;
}

bool tail_poll(struct tail *tail)
{
	if (tail->descriptor < 0) {
		return open_first(tail);
	}
	if (read_some(tail, tail->descriptor)) {
		return true;
	}
	if (tail->reader->failure->failed) {
		return false;
	}
	if (!has_mark(tail, tail->descriptor)) {
		visit_siblings(tail, finish_from_copy, NULL);
		begin_file(tail);
		return true;
	}
	struct stat status;
	if (!tail->is_live || stat(tail->path, &status) != 0 || !same_file(&status, &tail->status)) {
		return move_on(tail, false);
	}
	/* A restarted JDK 8 leaves its old ".current" file in place. */
	return text_ends_with(tail->path, ".current") && move_on(tail, true);
}
