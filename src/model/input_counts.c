#include "model/input_counts.h"

#include <stdlib.h>

#include "base/value.h"

void intake_add_unread(struct intake *intake, const char *file, int64_t line, struct span text)
{
	intake->unread_lines++;
	if (intake->unread_shown == UNREAD_SHOWN) {
		return;
	}
	struct unread_line *unread = &intake->unread[intake->unread_shown++];
	text.length = text.length < UNREAD_EXCERPT_BYTES ? text.length : UNREAD_EXCERPT_BYTES;
	char *printable = text_printable(text);
	*unread = (struct unread_line){ .file = file, .line = line };
	memcpy(unread->text, printable, text.length);
	free(printable);
}

void intake_merge(struct intake *into, const struct intake *from)
{
	into->files = value_sum(into->files, from->files);
	into->bytes = value_sum(into->bytes, from->bytes);
	into->lines = value_sum(into->lines, from->lines);
	into->unread_lines = value_sum(into->unread_lines, from->unread_lines);
	for (size_t i = 0; i < from->unread_shown && into->unread_shown < UNREAD_SHOWN; i++) {
		into->unread[into->unread_shown++] = from->unread[i];
	}
}
