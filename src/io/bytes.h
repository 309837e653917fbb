/* A stream of bytes from a file or a pipe, with any compression, encoding and export format taken
 * off. */
#ifndef BYTES_H
#define BYTES_H
#include <signal.h>
#include <sys/types.h>

#include "base/failure.h"
#include "base/text.h"

/* What reading has shown about an input, in words for the user. Each is static, or NULL. */
struct remarks {
	const char *resembles; /* what it is, should it turn out to hold no GC log */
	const char *partial;   /* why it is only part of the log that was asked for */
};

/* Layers embed this as their first member, and own the layer that they read from. */
struct bytes {
	/* Returns what is at hand, waiting only if that is nothing; 0 at the end, -1 on failure. */
	ssize_t (*read)(struct bytes *bytes, char *into, size_t size);
	void (*release)(struct bytes *bytes); /* may be NULL */
	/* For bytes_arrive_by, in a layer that may take input and yield nothing; else NULL. */
	bool (*arrives_by)(struct bytes *bytes, int64_t deadline);
	struct bytes *inner;
	struct failure *failure;
	struct buffer peeked;
	size_t peeked_used;
	int64_t position; /* of the layer at the bottom, in what it reads */
	bool is_live;     /* a read may wait for a writer */
	bool is_snapshot; /* a document, a table or lines newest first: it cannot be followed */
	bool passes_text; /* this layer changes nothing up to the first compressed member */
	struct remarks remarks;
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
/* Wraps the stream in the layers that it needs to yield ordinary lines, oldest first. */
struct bytes *bytes_decode(struct bytes *bytes, enum payload *payload);
/* True if the stream yields its stored bytes, unless a compressed member lies among them. */
bool bytes_are_plain(const struct bytes *bytes);
/* A quicker bytes_decode, for text that has been found to be plain. */
struct bytes *bytes_decode_plain(struct bytes *bytes);
/* True if a compressed member begins in the block, or may begin at its very end. */
bool bytes_hold_member(struct span block);
ssize_t bytes_read(struct bytes *bytes, char *into, size_t size);
/* Appends the rest to a file, and returns its length; unknown on failure. */
int64_t bytes_copy(struct bytes *bytes, int descriptor);
void bytes_close(struct bytes *bytes);

/* For the layers: zeroed memory of `size` that begins with a struct bytes over `inner`. */
void *bytes_layer(size_t size, struct bytes *inner, ssize_t (*read)(struct bytes *, char *, size_t),
                  void (*release)(struct bytes *));
/* Records the failure and returns -1. */
ssize_t bytes_damaged(struct bytes *bytes, const char *format_name, const char *cause);

/* What has been read ahead and not yet taken. It lasts until the next read or peek. */
struct span bytes_peeked(const struct bytes *bytes);
/* Reads ahead by up to `most` bytes. False at the end and on failure. */
bool bytes_peek_more(struct bytes *bytes, size_t most);
/* Takes bytes that have been peeked. */
void bytes_skip(struct bytes *bytes, size_t count);
/* False if a pipe yields nothing more until `deadline`, on date_monotonic()'s clock. */
bool bytes_arrive_by(struct bytes *bytes, int64_t deadline);

/* False if control characters come ahead of any compressed member, as in a heap dump. */
bool bytes_begin_as_text(struct span head);
/* Any sequence of compressed members and plain text. */
struct bytes *bytes_from_members(struct bytes *inner);
struct bytes *bytes_from_utf16(struct bytes *inner);

/* A nameless file under TMPDIR; -1 on failure. */
int temporary_file(struct failure *failure);
#endif
