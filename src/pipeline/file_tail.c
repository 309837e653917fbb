#include "pipeline/file_tail.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/file_status.h"
#include "io/rotation.h"
#include "pipeline/order/file_order.h"

bool tail_open(struct tail *tail, const char *path, const char *stem)
{
	*tail = (struct tail){ .path = text_copy(span_of(path)),
		                   .stem = text_copy(span_of(stem)),
		                   .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
		                   .is_live = rotation_is_live(path, stem) };
	return tail->descriptor >= 0 && fstat(tail->descriptor, &tail->status) == 0;
}

void tail_close(struct tail *tail)
{
	if (tail->descriptor >= 0) {
		close(tail->descriptor);
	}
	free(tail->path);
	free(tail->stem);
}

void tail_remember(struct tail *tail, const struct stat *status)
{
	tail->finished[tail->finished_count++ % TAIL_REMEMBERED] = *status;
}

/* Inode numbers are reused, so the size and the time have to match as well. */
bool tail_has_read(const struct tail *tail, const struct stat *status)
{
	for (size_t i = 0; i < tail->finished_count && i < TAIL_REMEMBERED; i++) {
		const struct stat *done = &tail->finished[i];
		if (file_is_same(done, status) && done->st_size == status->st_size &&
		    file_modified(done) == file_modified(status)) {
			return true;
		}
	}
	return tail->descriptor >= 0 && file_is_same(&tail->status, status);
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
	if (tail->offset < tail->pause_at) {
		room = (size_t)value_min((int64_t)room, tail->pause_at - tail->offset);
	}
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

struct visit {
	struct tail *tail;
	bool (*keeps)(struct tail *, struct sibling *, void *);
	void *context;
};

static void open_sibling(void *context, const char *path, int64_t number)
{
	const struct visit *visit = context;
	if (rotation_is_compressed(path)) {
		return;
	}
	struct sibling sibling = { text_copy(span_of(path)),
		                       open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
		                       .rank =
		                           rotation_is_live(path, visit->tail->stem) ? INT64_MAX : number };
	if (sibling.descriptor < 0 || fstat(sibling.descriptor, &sibling.status) != 0 ||
	    !S_ISREG(sibling.status.st_mode) || !visit->keeps(visit->tail, &sibling, visit->context)) {
		sibling_close(&sibling);
	}
}

/* Opens each uncompressed file of the set in turn. `visit` returns true to keep it open. */
static void visit_siblings(struct tail *tail,
                           bool (*visit)(struct tail *, struct sibling *, void *), void *context)
{
	rotation_visit(tail->stem, open_sibling, &(struct visit){ tail, visit, context });
}

/* logrotate's copytruncate leaves the lines that we had not reached in a copy. */
static bool finish_from_copy(struct tail *tail, struct sibling *sibling, void *context)
{
	(void)context;
	if (!file_is_same(&sibling->status, &tail->status)) {
		while (read_some(tail, sibling->descriptor)) {
		}
	}
	return false;
}

void tail_attach(struct tail *tail, struct reader *reader)
{
	tail->reader = reader;
	reader_begin_file(reader, tail->path, rotation_family(tail->stem), UNKNOWN);
}

static void begin_file(struct tail *tail)
{
	tail->offset = tail->pause_at = 0;
	tail->mark_length = 0;
	tail_attach(tail, tail->reader);
}

static void leave_file(struct tail *tail)
{
	if (tail->descriptor >= 0) {
		while (read_some(tail, tail->descriptor)) {
		}
		fstat(tail->descriptor, &tail->status);
		tail_remember(tail, &tail->status);
		close(tail->descriptor);
		tail->descriptor = -1;
	}
}

struct search {
	struct sibling best;
	bool live_only;
};

/* The oldest file written since the last one. */
static bool keep_if_next(struct tail *tail, struct sibling *sibling, void *context)
{
	struct search *search = context;
	struct sibling *best = &search->best;
	bool live = sibling->rank == INT64_MAX;
	if (tail_has_read(tail, &sibling->status) || (search->live_only && !live) ||
	    (file_modified(&sibling->status) < file_modified(&tail->status) &&
	     !text_same(sibling->path, tail->path))) {
		return false;
	}
	if (best->path) {
		int order = value_compare(file_modified(&sibling->status), file_modified(&best->status));
		order = order ? order : value_compare(sibling->rank, best->rank);
		if (order > 0) {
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
	leave_file(tail);
	free(tail->path);
	tail->path = search.best.path;
	tail->descriptor = search.best.descriptor;
	tail->status = search.best.status;
	tail->is_live = search.best.rank == INT64_MAX;
	begin_file(tail);
	return true;
}

bool tail_may_have_more(const struct tail *tail)
{
	struct stat status;
	return tail->descriptor < 0 || !tail->is_live ||
	       (stat(tail->path, &status) != 0 || !file_is_same(&status, &tail->status) ||
	        status.st_size != tail->offset ||
	        file_modified(&status) != file_modified(&tail->status));
}

void tail_let_go_if_deleted(struct tail *tail)
{
	if (tail->descriptor >= 0 && !tail->status.st_nlink) {
		leave_file(tail);
	}
}

bool tail_poll(struct tail *tail)
{
	if (tail->descriptor < 0) {
		return move_on(tail, false);
	}
	fstat(tail->descriptor, &tail->status);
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
	if (!tail->is_live || stat(tail->path, &status) != 0 || !file_is_same(&status, &tail->status)) {
		return move_on(tail, false);
	}
	/* A restarted JDK 8 leaves its old ".current" file in place. */
	return text_ends_with(tail->path, ".current") && move_on(tail, true);
}
