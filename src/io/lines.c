#include "io/lines.h"

#include "base/limits.h"
#include "base/memory.h"
#include "io/bytes.h"
#include "io/wrapper.h"

/* Small enough to stay in the processor's cache between the read and the parse. */
enum { READ_BYTES = 1 << 17, ESCAPE = 0x1b };

char *lines_space(struct lines *lines, size_t *size)
{
	if (!lines->buffer) {
		lines->buffer = memory_zeroed(LIMIT_LINE_BYTES + READ_BYTES + TEXT_SLACK, 1);
	}
	*size = READ_BYTES;
	return lines->buffer + lines->kept;
}

/* Truncating a file under its writer leaves a run of NULs, and so can a crash. A run ends the
 * line that it interrupts. */
static size_t remove_nuls(struct lines *lines, char *fresh, size_t count)
{
	char *out = memchr(fresh, '\0', count);
	if (!out) {
		return count;
	}
	lines->saw_binary = true;
	for (const char *at = out; at < fresh + count; at++) {
		if (*at) {
			*out++ = *at;
		} else if (out > lines->buffer && out[-1] != '\n') {
			*out++ = '\n';
		}
	}
	return (size_t)(out - fresh);
}

/* A member that only begins in the last line is left to show by its NULs. */
static bool holds_member(const char *text, size_t length)
{
	while (length && text[length - 1] != '\n') {
		length--;
	}
	return bytes_hold_member((struct span){ text, length });
}

/* Moves `*at` past the lines that `take_many` takes. */
static bool deliver_many(struct lines *lines, char **at, char *end)
{
	if (!lines->take_many || lines->overlong) {
		return true;
	}
	struct span rest = span_between(*at, end);
	bool going = lines->take_many(lines->context, &rest);
	*at = end - rest.length;
	return going;
}

static bool deliver(struct lines *lines, char *text, size_t length, bool coloured,
                    enum line_end end)
{
	if (coloured) {
		length = wrapper_remove_colour(text, length);
	}
	if (lines->overlong && end != LINE_PIECE) {
		end = LINE_LAST_PIECE;
	}
	lines->overlong = end == LINE_PIECE;
	return lines->take(lines->context, (struct span){ text, length }, end);
}

/* A carriage return ends a line only where newlines are nowhere to be found. */
static char *last_resort_end(char *text, size_t length)
{
	char *end = memchr(text, '\r', length);
	return end && end + 1 < text + length ? end : NULL;
}

bool lines_add(struct lines *lines, size_t count)
{
	char *at = lines->buffer;
	char *end = at + lines->kept + count;
	/* As a rule this takes all but the last line, and so spares the scans below. */
	bool going = deliver_many(lines, &at, end);
	lines->saw_binary |= lines->seeks_members && holds_member(at, (size_t)(end - at));
	end = at + remove_nuls(lines, at, (size_t)(end - at));
	bool coloured = memchr(at, ESCAPE, (size_t)(end - at)) != NULL;
	while (going) {
		size_t left = (size_t)(end - at);
		char *newline = memchr(at, '\n', left > LIMIT_LINE_BYTES ? LIMIT_LINE_BYTES + 1 : left);
		if (!newline && left <= LIMIT_LINE_BYTES) {
			break;
		}
		newline = newline ? newline : last_resort_end(at, LIMIT_LINE_BYTES);
		size_t length = newline ? (size_t)(newline - at) : LIMIT_LINE_BYTES;
		going = deliver(lines, at, length, coloured, newline ? LINE_WHOLE : LINE_PIECE);
		at += length + (newline != NULL);
		going = going && (coloured || deliver_many(lines, &at, end));
	}
	lines->kept = going ? (size_t)(end - at) : 0;
	memmove(lines->buffer, at, lines->kept);
	return going;
}

void lines_flush(struct lines *lines, enum line_end end)
{
	char *at = lines->buffer;
	size_t left = lines->kept;
	lines->kept = 0;
	while (left) {
		char *stop = last_resort_end(at, left);
		size_t length = stop ? (size_t)(stop - at) : left;
		if (!deliver(lines, at, length, true, stop ? LINE_WHOLE : end) || !stop) {
			break;
		}
		at += length + 1;
		left -= length + 1;
	}
	lines->overlong = false;
}

void lines_rest(struct lines *lines)
{
	if (!lines->kept) {
		free(lines->buffer);
		lines->buffer = NULL;
	}
}

void lines_free(struct lines *lines)
{
	free(lines->buffer);
}
