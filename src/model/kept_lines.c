#include "model/kept_lines.h"

#include "base/memory.h"

struct kept_lines kept_lines_copy(const struct kept_lines *lines, size_t offset)
{
	size_t length = lines->bytes.length - offset;
	if (!length) {
		return (struct kept_lines){ 0 };
	}
	char *copy = memory_zeroed(length + TEXT_SLACK, 1);
	memcpy(copy, lines->bytes.text + offset, length);
	return (struct kept_lines){ { copy, length, length + TEXT_SLACK } };
}

void kept_lines_drop_before(struct kept_lines *lines, size_t offset)
{
	if (offset) {
		lines->bytes.length -= offset;
		memmove(lines->bytes.text, lines->bytes.text + offset, lines->bytes.length);
	}
}

void kept_lines_free(struct kept_lines *lines)
{
	free(lines->bytes.text);
	*lines = (struct kept_lines){ 0 };
}
