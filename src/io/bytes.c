#include "io/bytes.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/date.h"
#include "base/memory.h"

enum { COPY_BYTES = 1 << 16, IDLE_MS = 200 };

void *bytes_layer(size_t size, struct bytes *inner, ssize_t (*read)(struct bytes *, char *, size_t),
                  void (*release)(struct bytes *))
{
	struct bytes *layer = memory_zeroed(1, size);
	*layer = (struct bytes){ .read = read, .release = release, .inner = inner };
	if (inner) {
		layer->failure = inner->failure;
		layer->is_live = inner->is_live;
		layer->is_snapshot = inner->is_snapshot;
	}
	return layer;
}

ssize_t bytes_damaged(struct bytes *bytes, const char *format_name, const char *cause)
{
	fail(bytes->failure, "damaged %s data: %s", format_name, cause ? cause : "it ends too soon");
	return -1;
}

struct descriptor_bytes {
	struct bytes bytes;
	int descriptor;
	int64_t offset, left;
	const struct waiting *waiting;
	int64_t next_idle, give_up;
};

/* False when the input is to end. Ctrl-C also reaches the writer, which then needs a moment. */
static bool wait_for_input(struct descriptor_bytes *self)
{
	const struct waiting *waiting = self->waiting;
	for (;;) {
		int64_t now = date_monotonic();
		if (waiting->idle && now >= self->next_idle) {
			self->next_idle = now + IDLE_MS * MILLISECOND;
			waiting->idle(waiting->context);
		}
		if (waiting->stop && *waiting->stop && !self->give_up) {
			self->give_up = now + IDLE_MS * MILLISECOND;
		}
		if ((self->give_up && now >= self->give_up) || self->bytes.failure->failed) {
			return false;
		}
		if (poll(&(struct pollfd){ .fd = self->descriptor, .events = POLLIN }, 1, IDLE_MS) > 0) {
			return true;
		}
	}
}

static ssize_t read_descriptor(struct bytes *bytes, char *into, size_t size)
{
	struct descriptor_bytes *self = (struct descriptor_bytes *)bytes;
	ssize_t got = 0;
	do {
		if (known(self->left)) {
			got = pread(self->descriptor, into, (size_t)value_min((int64_t)size, self->left),
			            self->offset + bytes->position);
		} else if (!self->waiting || wait_for_input(self)) {
			got = read(self->descriptor, into, size);
		} else {
			return 0;
		}
	} while (got < 0 && (errno == EINTR || errno == EAGAIN));
	if (got < 0) {
		fail(bytes->failure, "%s", strerror(errno));
		return -1;
	}
	bytes->position += got;
	self->left = value_minus(self->left, got);
	return got;
}

struct bytes *bytes_from_descriptor(int descriptor, int64_t offset, int64_t length,
                                    const struct waiting *waiting, struct failure *failure)
{
	struct descriptor_bytes *self = bytes_layer(sizeof *self, NULL, read_descriptor, NULL);
	struct stat status;
	self->bytes.failure = failure;
	self->bytes.is_live =
	    !known(length) && fstat(descriptor, &status) == 0 && !S_ISREG(status.st_mode);
	self->descriptor = descriptor;
	self->offset = offset;
	self->left = length;
	self->waiting = waiting;
	return &self->bytes;
}

ssize_t bytes_read(struct bytes *bytes, char *into, size_t size)
{
	size_t left = bytes->peeked.length - bytes->peeked_used;
	if (bytes->failure->failed) {
		return -1;
	}
	if (!left) {
		return bytes->read(bytes, into, size);
	}
	size = size < left ? size : left;
	memcpy(into, bytes->peeked.text + bytes->peeked_used, size);
	bytes->peeked_used += size;
	return (ssize_t)size;
}

struct span bytes_peeked(const struct bytes *bytes)
{
	struct span all = buffer_span(&bytes->peeked);
	return (struct span){ all.text + bytes->peeked_used, all.length - bytes->peeked_used };
}

bool bytes_peek_more(struct bytes *bytes, size_t most)
{
	struct buffer *peeked = &bytes->peeked;
	if (bytes->failure->failed) {
		return false;
	}
	if (bytes->peeked_used) {
		peeked->length -= bytes->peeked_used;
		memmove(peeked->text, peeked->text + bytes->peeked_used, peeked->length);
		bytes->peeked_used = 0;
	}
	ssize_t got = bytes->read(bytes, buffer_reserve(peeked, most), most);
	peeked->length += got > 0 ? (size_t)got : 0;
	peeked->text[peeked->length] = '\0';
	return got > 0;
}

void bytes_skip(struct bytes *bytes, size_t count)
{
	bytes->peeked_used += count;
}

bool bytes_arrive_by(struct bytes *bytes, int64_t deadline)
{
	for (; bytes->inner; bytes = bytes->inner) {
		if (bytes->arrives_by) {
			return bytes->arrives_by(bytes, deadline);
		}
	}
	int64_t wait_ms = value_not_negative(deadline - date_monotonic()) / MILLISECOND;
	struct pollfd input = { ((const struct descriptor_bytes *)bytes)->descriptor, POLLIN };
	return !bytes->is_live || poll(&input, 1, (int)wait_ms) > 0;
}

bool bytes_are_plain(const struct bytes *bytes)
{
	return !bytes->inner || (bytes->passes_text && bytes_are_plain(bytes->inner));
}

int64_t bytes_copy(struct bytes *bytes, int descriptor)
{
	char block[COPY_BYTES];
	int64_t length = 0;
	ssize_t got = 0;
	while ((got = bytes_read(bytes, block, sizeof block)) > 0) {
		/* A write to a file falls short only when there is no room. */
		errno = ENOSPC;
		if (write(descriptor, block, (size_t)got) != got) {
			fail(bytes->failure, "cannot write a temporary file: %s", strerror(errno));
			return UNKNOWN;
		}
		length += got;
	}
	return got < 0 ? UNKNOWN : length;
}

void bytes_close(struct bytes *bytes)
{
	while (bytes) {
		struct bytes *inner = bytes->inner;
		if (bytes->release) {
			bytes->release(bytes);
		}
		free(bytes->peeked.text);
		free(bytes);
		bytes = inner;
	}
}

int temporary_file(struct failure *failure)
{
	const char *folder = getenv("TMPDIR");
	char *path = text_format("%s/gcsift-XXXXXX", folder && *folder ? folder : "/tmp");
	int descriptor = mkstemp(path);
	if (descriptor < 0) {
		fail(failure, "cannot create %s (set TMPDIR): %s", path, strerror(errno));
	} else {
		unlink(path);
	}
	free(path);
	return descriptor;
}
