#include "model/input_counts.h"

#include <stdlib.h>

#include "base/value.h"

void input_counts_add_unread(struct input_counts *counts, const char *file, int64_t line,
                             struct span text)
{
	counts->unread_lines++;
	if (counts->unread_shown == UNREAD_SHOWN) {
		return;
	}
	struct unread_line *unread = &counts->unread[counts->unread_shown++];
	text.length = text.length < UNREAD_EXCERPT_BYTES ? text.length : UNREAD_EXCERPT_BYTES;
	char *printable = text_printable(text);
	*unread = (struct unread_line){ .file = file, .line = line };
	memcpy(unread->text, printable, text.length);
	free(printable);
}

bool input_counts_show(const struct input_counts *counts, const struct unread_line *line)
{
	for (size_t i = 0; i < counts->unread_shown; i++) {
		if (counts->unread[i].line == line->line && text_same(counts->unread[i].file, line->file)) {
			return true;
		}
	}
	return false;
}

void input_counts_merge(struct input_counts *into, const struct input_counts *from)
{
	into->files = value_sum(into->files, from->files);
	into->bytes = value_sum(into->bytes, from->bytes);
	into->lines = value_sum(into->lines, from->lines);
	into->unread_lines = value_sum(into->unread_lines, from->unread_lines);
	for (size_t i = 0; i < from->unread_shown && into->unread_shown < UNREAD_SHOWN; i++) {
		into->unread[into->unread_shown++] = from->unread[i];
	}
}
