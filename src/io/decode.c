/* Chooses the layers for a stream, going by how it begins. */
#include "base/limits.h"
#include "base/value.h"
#include "io/bytes.h"
#include "io/codecs.h"
#include "io/exports/csv_rows.h"
#include "io/exports/documents.h"
#include "io/exports/json_text.h"
#include "io/gc_signs.h"
#include "io/order/oldest_first.h"

enum { HEAD_BYTES = 512, TAR_MAGIC_OFFSET = 257 };

/* A whole line of text is enough to tell, so that a live pipe is not kept waiting. */
static struct span peek_head(struct bytes *bytes)
{
	for (;;) {
		struct span head = bytes_peeked(bytes);
		if (head.length >= HEAD_BYTES ||
		    (head.length > 16 && memchr(head.text + 16, '\n', head.length - 16)) ||
		    !bytes_peek_more(bytes, HEAD_BYTES)) {
			return bytes_peeked(bytes);
		}
	}
}

static ssize_t read_nothing(struct bytes *bytes, char *into, size_t size)
{
	(void)bytes;
	(void)into;
	(void)size;
	return 0;
}

/* An hsperfdata file holds the JVM's name and version, which would pass for a log's banner. */
static struct bytes *pass_over_counters(struct bytes *inner)
{
	struct bytes *nothing = bytes_layer(sizeof *nothing, inner, read_nothing, NULL);
	nothing->remarks.resembles = gc_lookalike((struct span){ bytes_peeked(inner).text, 4 });
	nothing->is_snapshot = true;
	return nothing;
}

static const struct magic {
	size_t offset, length;
	const char *bytes;
	struct bytes *(*decode)(struct bytes *inner);
	enum payload payload;
} magics[] = {
	{ 0, 2, "\xff\xfe", bytes_from_utf16, PAYLOAD_TEXT },
	{ 0, 2, "\xfe\xff", bytes_from_utf16, PAYLOAD_TEXT },
	{ 0, 4, "\xca\xfe\xc0\xc0", pass_over_counters, PAYLOAD_TEXT },
	{ 0, 4, "PK\3\4", NULL, PAYLOAD_ZIP },
	{ TAR_MAGIC_OFFSET, 6, "ustar\0", NULL, PAYLOAD_TAR },
	{ TAR_MAGIC_OFFSET, 8, "ustar  \0", NULL, PAYLOAD_TAR },
};

static const struct magic *find_magic(struct span head)
{
	static const struct magic compressed = { .decode = bytes_from_members };
	bool undecided = false;
	if (codec_at(head, &undecided)) {
		return &compressed;
	}
	for (const struct magic *magic = magics; magic < magics + COUNT_OF(magics); magic++) {
		if (head.length >= magic->offset + magic->length &&
		    memcmp(head.text + magic->offset, magic->bytes, magic->length) == 0) {
			return magic;
		}
	}
	return NULL;
}

struct bytes *bytes_decode_plain(struct bytes *bytes)
{
	struct span head = peek_head(bytes);
	bytes_skip(bytes, skip_word(head.text, head.text + head.length, "\xef\xbb\xbf") ? 3 : 0);
	if (bytes_begin_as_text(head)) {
		return bytes_from_members(bytes);
	}
	return bytes;
}

static struct bytes *decode_text(struct bytes *bytes, enum payload *payload)
{
	*payload = PAYLOAD_TEXT;
	bytes = bytes_decode_plain(bytes);
	peek_head(bytes);
	struct json_extent first = json_text_measure(bytes);
	if (first.is_report) {
		*payload = PAYLOAD_REPORT;
		return bytes;
	}
	return oldest_first(first.length ? documents_to_lines(bytes, first) : csv_rows_to_lines(bytes));
}

struct bytes *bytes_decode(struct bytes *bytes, enum payload *payload)
{
	for (int depth = 0;; depth++) {
		const struct magic *magic = find_magic(peek_head(bytes));
		if (!magic) {
			return decode_text(bytes, payload);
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
