/* How much input there was, and what in it could not be read. */
#ifndef INPUT_COUNTS_H
#define INPUT_COUNTS_H
#include "base/text.h"

enum { UNREAD_SHOWN = 5, UNREAD_EXCERPT_BYTES = 160 };

/* Zeroed counts are empty. */
struct input_counts {
	int64_t files, bytes, lines, unread_lines;
	struct unread_line {
		const char *file; /* not owned */
		int64_t line;
		char text[UNREAD_EXCERPT_BYTES + 1];
	} unread[UNREAD_SHOWN];
	size_t unread_shown;
};

void input_counts_add_unread(struct input_counts *counts, const char *file, int64_t line,
                             struct span text);
/* True if the line is among those that are shown. */
bool input_counts_show(const struct input_counts *counts, const struct unread_line *line);
void input_counts_merge(struct input_counts *into, const struct input_counts *from);
#endif
