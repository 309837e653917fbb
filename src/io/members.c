/* `cat gc.log*` gives plain text and compressed members in any order. */
#include "base/value.h"
#include "io/bytes.h"
#include "io/codecs.h"

enum { PACKED_BYTES = 1 << 16, STRIDE = 256, TEXT_SAMPLE = 64 };

struct members {
	struct bytes bytes;
	const struct codec *codec; /* of the latest member, until text follows it */
	void *state;               /* NULL between members */
};

/* Every member has '&' or a byte past ASCII within its magic number, or the frame's after it. */
static bool may_hold_magic(const char *stride)
{
	typedef signed char block __attribute__((vector_size(16)));
	block found = { 0 };
#pragma GCC unroll 16
	for (size_t at = 0; at < STRIDE; at += sizeof found) {
		block next;
		memcpy(&next, stride + at, sizeof next);
		found |= next | (next == '&');
	}
	uint64_t halves[2];
	memcpy(halves, &found, sizeof halves);
	return (halves[0] | halves[1]) & UINT64_C(0x8080808080808080);
}

/* The length of the text ahead of the first place where a member begins, or may begin. */
static size_t plain_length(struct span text)
{
	for (size_t stride = 0; stride <= text.length; stride += STRIDE) {
		bool last = text.length - stride < STRIDE;
		if (!last && !may_hold_magic(text.text + stride)) {
			continue;
		}
		size_t end = last ? text.length : stride + STRIDE;
		for (size_t at = stride ? stride - CODEC_MAGIC_BYTES : 0; at < end; at++) {
			char c = text.text[at];
			bool undecided = false;
			if ((c == '\x1f' || c == '(' || c == 'P' || c == '\xfd' || c == 'B') &&
			    (codec_at((struct span){ text.text + at, text.length - at }, &undecided) ||
			     undecided)) {
				return at;
			}
		}
	}
	return text.length;
}

bool bytes_hold_member(struct span block)
{
	return plain_length(block) < block.length;
}

bool bytes_begin_as_text(struct span head)
{
	for (size_t i = 0; i < head.length && i < TEXT_SAMPLE; i++) {
		unsigned char c = (unsigned char)head.text[i];
		if (c && c < ' ' && !strchr("\a\b\t\n\v\f\r\x1b", c)) {
			return plain_length(head) <= i;
		}
	}
	return true;
}

/* Returns what comes out next, which is nothing only if the member has ended. */
static ssize_t read_member(struct members *self, char *into, size_t size)
{
	struct bytes *inner = self->bytes.inner;
	for (;;) {
		struct span packed = bytes_peeked(inner);
		struct transfer transfer = { packed, into, size };
		self->codec->step(self->state, &transfer);
		bytes_skip(inner, packed.length - transfer.in.length);
		if (transfer.damage) {
			return bytes_damaged(&self->bytes, self->codec->name, transfer.damage);
		}
		if (transfer.member_ended) {
			self->codec->close(self->state);
			self->state = NULL;
		}
		if (transfer.room < size || transfer.member_ended) {
			return (ssize_t)(size - transfer.room);
		}
		if (!transfer.in.length && !bytes_peek_more(inner, PACKED_BYTES)) {
			return bytes_damaged(&self->bytes, self->codec->name, NULL);
		}
	}
}

/* Tape tools and xz pad a member with zeros. */
static void skip_padding(struct bytes *inner)
{
	while ((bytes_peeked(inner).length || bytes_peek_more(inner, PACKED_BYTES)) &&
	       !*bytes_peeked(inner).text) {
		bytes_skip(inner, 1);
	}
}

/* Opens a member if one comes next. What follows a member is otherwise text, or damage. */
static bool open_member(struct members *self)
{
	struct bytes *inner = self->bytes.inner;
	const struct codec *codec = NULL;
	bool undecided = false;
	if (self->codec) {
		skip_padding(inner);
	}
	do {
		codec = codec_at(bytes_peeked(inner), &undecided);
	} while (!codec && undecided && bytes_peek_more(inner, PACKED_BYTES));
	struct span next = bytes_peeked(inner);
	if (self->codec && !codec && next.length && (undecided || !bytes_begin_as_text(next))) {
		bytes_damaged(&self->bytes, self->codec->name, "what follows it cannot be read");
	}
	self->codec = codec;
	self->state = codec ? codec->open() : NULL;
	return codec != NULL;
}

/* Reads straight into the caller's memory, and puts back what is not text. */
static ssize_t read_fresh_text(struct bytes *inner, char *into, size_t size, bool *ended)
{
	ssize_t got = bytes_read(inner, into, size);
	*ended = got <= 0;
	if (*ended) {
		return got;
	}
	size_t plain = plain_length((struct span){ into, (size_t)got });
	inner->peeked.length = inner->peeked_used = 0;
	if (plain < (size_t)got) {
		buffer_add(&inner->peeked, span_between(into + plain, into + got));
	}
	return (ssize_t)plain;
}

/* No member begins at the first byte. */
static ssize_t read_peeked_text(struct bytes *inner, char *into, size_t size)
{
	struct span text = bytes_peeked(inner);
	size_t seen = text.length < size + CODEC_MAGIC_BYTES ? text.length : size + CODEC_MAGIC_BYTES;
	size_t plain = seen ? 1 + plain_length((struct span){ text.text + 1, seen - 1 }) : 0;
	return bytes_read(inner, into, plain < size ? plain : size);
}

static ssize_t read_members(struct bytes *bytes, char *into, size_t size)
{
	struct members *self = (struct members *)bytes;
	ssize_t got = 0;
	for (bool ended = false; !got && !ended;) {
		if (self->state) {
			got = read_member(self, into, size);
		} else if (!self->codec && !bytes_peeked(bytes->inner).length) {
			got = read_fresh_text(bytes->inner, into, size, &ended);
		} else if (!open_member(self) && bytes_peeked(bytes->inner).length) {
			got = read_peeked_text(bytes->inner, into, size);
		}
	}
	return got;
}

static void release_members(struct bytes *bytes)
{
	struct members *self = (struct members *)bytes;
	if (self->state) {
		self->codec->close(self->state);
	}
}

struct bytes *bytes_from_members(struct bytes *inner)
{
	bool undecided = false;
	struct members *self = bytes_layer(sizeof *self, inner, read_members, release_members);
	self->bytes.passes_text = !codec_at(bytes_peeked(inner), &undecided);
	return &self->bytes;
}
