/* Splits bytes into lines, however the reads cut them. */
#ifndef LINES_H
#define LINES_H
#include "base/text.h"

enum line_end {
	LINE_WHOLE,
	LINE_TORN,  /* by the end of the input */
	LINE_PIECE, /* of a line that is over the limit; more follows */
	LINE_LAST_PIECE,
};

/* Set `take` and `context`, and zero the rest. Both takers return false to stop. */
struct lines {
	bool (*take)(void *context, struct span line, enum line_end end);
	/* May be NULL. Takes as many whole lines off the start of a text as it can at less cost than
	 * `take`; they hold no NUL or escape sequence. */
	bool (*take_many)(void *context, struct span *text);
	void *context;
	char *buffer;
	size_t kept; /* the start of a line, at the start of the buffer */
	bool overlong;
	bool saw_nul;
};

/* Where the next bytes go, and how many fit. */
char *lines_space(struct lines *lines, size_t *size);
bool lines_add(struct lines *lines, size_t count);
/* Delivers what is left as a last line. */
void lines_flush(struct lines *lines, enum line_end end);
/* Gives back the buffer, unless it holds the start of a line. */
void lines_rest(struct lines *lines);
void lines_free(struct lines *lines);
#endif
