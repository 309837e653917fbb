#include "io/bytes.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "base/date.h"
#include "base/limits.h"
#include "base/memory.h"

enum { PEEK_BYTES = 512, TAR_MAGIC_OFFSET = 257, COPY_BYTES = 1 << 16, IDLE_MS = 200 };

void *bytes_layer(size_t size, struct bytes *inner, ssize_t (*read)(struct bytes *, char *, size_t),
                  void (*release)(struct bytes *))
{
	struct bytes *layer = memory_zeroed(1, size);
	*layer = (struct bytes){
		.read = read, .release = release, .inner = inner, .failure = inner ? inner->failure : NULL
	};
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
	self->bytes.failure = failure;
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

/* A whole line of text is enough to tell, so that a live pipe is not kept waiting. */
static bool has_peeked_enough(const struct buffer *peeked)
{
	return peeked->length >= PEEK_BYTES ||
	       (peeked->length > 16 && memchr(peeked->text + 16, '\n', peeked->length - 16));
}

static struct span peek(struct bytes *bytes)
{
	struct buffer *peeked = &bytes->peeked;
	ssize_t got = 1;
	while (got > 0 && !has_peeked_enough(peeked) && !bytes->failure->failed) {
		got = bytes->read(bytes, buffer_reserve(peeked, PEEK_BYTES), PEEK_BYTES);
		peeked->length += got > 0 ? (size_t)got : 0;
	}
	return (struct span){ buffer_reserve(peeked, 0) - peeked->length, peeked->length };
}

static const struct magic {
	size_t offset, length;
	const char *bytes;
	struct bytes *(*decode)(struct bytes *inner);
	enum payload payload;
} magics[] = {
	{ 0, 3, "\x1f\x8b\x08", bytes_from_gzip, PAYLOAD_TEXT },
	{ 0, 4, "\x28\xb5\x2f\xfd", bytes_from_zstd, PAYLOAD_TEXT },
	{ 0, 4, "\x50\x2a\x4d\x18", bytes_from_zstd, PAYLOAD_TEXT },
	{ 0, 6, "\3757zXZ\0", bytes_from_xz, PAYLOAD_TEXT },
	{ 4, 6, "1AY&SY", bytes_from_bzip2, PAYLOAD_TEXT },
	{ 0, 2, "\xff\xfe", bytes_from_utf16, PAYLOAD_TEXT },
	{ 0, 2, "\xfe\xff", bytes_from_utf16, PAYLOAD_TEXT },
	{ 0, 4, "PK\3\4", NULL, PAYLOAD_ZIP },
	{ TAR_MAGIC_OFFSET, 6, "ustar\0", NULL, PAYLOAD_TAR },
	{ TAR_MAGIC_OFFSET, 8, "ustar  \0", NULL, PAYLOAD_TAR },
};

static const struct magic *find_magic(struct span head)
{
	for (const struct magic *magic = magics; magic < magics + COUNT_OF(magics); magic++) {
		if (head.length >= magic->offset + magic->length &&
		    memcmp(head.text + magic->offset, magic->bytes, magic->length) == 0) {
			return magic;
		}
	}
	return NULL;
}

/* A report's first key is "schema", or "allocation" once a tool has sorted the keys. */
static bool is_report(const char *head)
{
	static const char blank[] = " \t\r\n";
	head += strspn(head, blank);
	if (*head++ != '{') {
		return false;
	}
	head += strspn(head, blank);
	const char *end = head + strlen(head);
	return skip_word(head, end, "\"schema\"") || skip_word(head, end, "\"allocation\"");
}

struct bytes *bytes_decode(struct bytes *bytes, enum payload *payload)
{
	for (int depth = 0;; depth++) {
		struct span head = peek(bytes);
		const struct magic *magic = find_magic(head);
		if (!magic) {
			bytes->peeked_used =
			    skip_word(head.text, head.text + head.length, "\xef\xbb\xbf") ? 3 : 0;
			*payload = is_report(head.text + bytes->peeked_used) ? PAYLOAD_REPORT : PAYLOAD_TEXT;
			return bytes;
		}
		*payload = magic->payload;
		if (depth == LIMIT_ARCHIVE_DEPTH) {
			fail(bytes->failure, "compressed more than the limit of %d times over",
			     LIMIT_ARCHIVE_DEPTH);
		}
		if (!magic->decode || bytes->failure->failed) {
			return bytes;
		}
		bytes = magic->decode(bytes);
	}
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
