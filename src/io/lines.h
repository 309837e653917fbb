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
	 * `take`; it leaves any that has a NUL, an escape sequence or the like. */
	bool (*take_many)(void *context, struct span *text);
	void *context;
	char *buffer;
	size_t kept; /* the start of a line, at the start of the buffer */
	bool overlong;
	bool seeks_members; /* the bytes have not been searched for compressed ones */
	bool saw_binary;    /* such a member, or a NUL */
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
