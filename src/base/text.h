/* Small operations on bytes and strings. None depends on the locale. */
#ifndef TEXT_H
#define TEXT_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Bytes that need not end in a NUL. */
struct span {
	const char *text;
	size_t length;
};

/* A growing string, NUL-terminated once anything has been added. */
struct buffer {
	char *text;
	size_t length, capacity;
};

/* Lines and buffers are followed by this many readable bytes, so scanners can load whole words. */
enum { TEXT_SLACK = 64 };

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline const char *skip_digits(const char *at, const char *end)
{
	while (at < end && is_digit(*at)) {
		at++;
	}
	return at;
}

static inline const char *skip_spaces(const char *at, const char *end)
{
	while (at < end && *at == ' ') {
		at++;
	}
	return at;
}

/* Passes over letters, digits and the `others`, in text that ends in a NUL. */
static inline const char *skip_name(const char *at, const char *others)
{
	while (is_letter(*at) || is_digit(*at) || (*at && strchr(others, *at))) {
		at++;
	}
	return at;
}

/* The position after `word` if it stands at `at`, else NULL. */
static inline const char *skip_word(const char *at, const char *end, const char *word)
{
	size_t length = strlen(word);
	return (size_t)(end - at) >= length && memcmp(at, word, length) == 0 ? at + length : NULL;
}

static inline struct span span_of(const char *text)
{
	return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *start, const char *end)
{
	return (struct span){ start, (size_t)(end - start) };
}

static inline bool span_equal(struct span a, struct span b)
{
	return a.length == b.length && (!a.length || memcmp(a.text, b.text, a.length) == 0);
}

/* Returns the end of the copy, which has no NUL. */
static inline char *span_put(char *out, struct span span)
{
	return (char *)memcpy(out, span.text, span.length) + span.length;
}

static inline struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){ buffer->length ? buffer->text : "", buffer->length };
}

/* The first place where `word` stands, or NULL. */
const char *text_find(const char *at, const char *end, const char *word);
bool text_ends_with(const char *text, const char *ending);
/* Equality of strings that may be NULL. */
bool text_same(const char *a, const char *b);
/* The index of `text` among `count` choices, some of which may be NULL; `count` if absent. */
size_t text_index(const char *const *choices, size_t count, const char *text);
uint64_t text_hash(struct span span);
/* The number of characters in UTF-8 text. */
size_t text_width(const char *text);

/* These return strings that the caller frees. */
char *text_copy(struct span span);
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Up to `most` bytes of a file, with its NULs made spaces; "" if it cannot be read. */
char *text_of_file(const char *path, size_t most);
/* Valid UTF-8 that is safe on a terminal: control characters and undecodable bytes become '?'. */
char *text_printable(struct span span);

void buffer_add(struct buffer *buffer, struct span span);
void buffer_format(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* For buffer_reserve. */
void buffer_grow(struct buffer *buffer, size_t needed);

/* Makes room for `more` bytes and the slack, and returns where they go. */
static inline char *buffer_reserve(struct buffer *buffer, size_t more)
{
	size_t needed = buffer->length + more + TEXT_SLACK;
	if (needed > buffer->capacity) {
		buffer_grow(buffer, needed);
	}
	return buffer->text + buffer->length;
}
#endif
