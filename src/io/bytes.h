/* A stream of bytes from a file or a pipe, with any compression and encoding taken off. */
#ifndef BYTES_H
#define BYTES_H
#include <signal.h>
#include <sys/types.h>

#include "base/failure.h"
#include "base/text.h"

/* Layers embed this as their first member, and own the layer that they read from. */
struct bytes {
	/* Returns what is at hand, waiting only if that is nothing; 0 at the end, -1 on failure. */
	ssize_t (*read)(struct bytes *bytes, char *into, size_t size);
	void (*release)(struct bytes *bytes); /* may be NULL */
	struct bytes *inner;
	struct failure *failure;
	struct buffer peeked;
	size_t peeked_used;
	int64_t position; /* of the layer at the bottom, in what it reads */
};

/* What the bytes hold, going by their first few. */
enum payload { PAYLOAD_TEXT, PAYLOAD_REPORT, PAYLOAD_TAR, PAYLOAD_ZIP };

/* How to wait on a pipe. */
struct waiting {
	const volatile sig_atomic_t *stop; /* when set, the input ends; may be NULL */
	void (*idle)(void *context);       /* called a few times a second; may be NULL */
	void *context;
};

/* Reads `length` bytes from `offset`, or, if `length` is unknown, from the descriptor's position
 * to its end. `waiting`, which may be NULL, and the descriptor have to outlive the stream. */
struct bytes *bytes_from_descriptor(int descriptor, int64_t offset, int64_t length,
                                    const struct waiting *waiting, struct failure *failure);
/* Wraps the stream in a layer for each magic number that it shows. */
struct bytes *bytes_decode(struct bytes *bytes, enum payload *payload);
ssize_t bytes_read(struct bytes *bytes, char *into, size_t size);
/* Appends the rest to a file, and returns its length; unknown on failure. */
int64_t bytes_copy(struct bytes *bytes, int descriptor);
void bytes_close(struct bytes *bytes);

/* For the layers: zeroed memory of `size` that begins with a struct bytes over `inner`. */
void *bytes_layer(size_t size, struct bytes *inner, ssize_t (*read)(struct bytes *, char *, size_t),
                  void (*release)(struct bytes *));
/* Records the failure and returns -1. */
ssize_t bytes_damaged(struct bytes *bytes, const char *format_name, const char *cause);

struct bytes *bytes_from_gzip(struct bytes *inner);
struct bytes *bytes_from_zstd(struct bytes *inner);
struct bytes *bytes_from_xz(struct bytes *inner);
struct bytes *bytes_from_bzip2(struct bytes *inner);
struct bytes *bytes_from_utf16(struct bytes *inner);

/* A nameless file under TMPDIR; -1 on failure. */
int temporary_file(struct failure *failure);
#endif
