/* Lines of a log that are set aside, to be parsed later or again. */
#ifndef KEPT_LINES_H
#define KEPT_LINES_H
#include "base/date.h"
#include "model/names.h"

/* It is followed by its text and a NUL. */
struct kept_line {
	struct name *file; /* not owned */
	int64_t number;
	struct date wrapper_date;
	uint32_t length;
	bool has_rule; /* rather than only stamps, sizes or brackets */
};

/* A zeroed list is empty. */
struct kept_lines {
	struct buffer bytes;
};

static inline struct span kept_line_text(const struct kept_line *line)
{
	return (struct span){ (const char *)(line + 1), line->length };
}

static inline size_t kept_line_size(size_t length)
{
	return sizeof(struct kept_line) + (length + 8) / 8 * 8;
}

/* The line at a byte offset into the list; NULL at its end. */
static inline struct kept_line *kept_line_at(const struct kept_lines *lines, size_t offset)
{
	return offset < lines->bytes.length ? (void *)(lines->bytes.text + offset) : NULL;
}

static inline struct kept_line *kept_line_after(const struct kept_lines *lines,
                                                const struct kept_line *line)
{
	return kept_line_at(lines, (size_t)((const char *)line - lines->bytes.text) +
	                               kept_line_size(line->length));
}

// NOLINTBEGIN(bugprone-macro-parentheses): it declares the name
#define EACH_KEPT_LINE(name, lines) \
	for (struct kept_line *name = kept_line_at(lines, 0); (name); \
	     (name) = kept_line_after(lines, name))
// NOLINTEND(bugprone-macro-parentheses)

static inline void kept_lines_add(struct kept_lines *lines, struct kept_line line, const char *text)
{
	size_t size = kept_line_size(line.length);
	struct kept_line *copy = (void *)buffer_reserve(&lines->bytes, size);
	*copy = line;
	((char *)memcpy(copy + 1, text, line.length))[line.length] = '\0';
	lines->bytes.length += size;
}

/* The lines from a byte offset on, in no more memory than they need. */
struct kept_lines kept_lines_copy(const struct kept_lines *lines, size_t offset);
void kept_lines_drop_before(struct kept_lines *lines, size_t offset);
void kept_lines_free(struct kept_lines *lines);
#endif
