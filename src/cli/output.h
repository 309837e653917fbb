/* Standard output, or a file that appears whole or not at all. */
#ifndef OUTPUT_H
#define OUTPUT_H
#include <stdio.h>

#include "base/failure.h"

struct output {
	FILE *stream;
	const char *name;
	char *path, *temporary; /* NULL when writing in place */
};

/* `path` may be NULL or "-". `in_place` is for rows that someone is waiting to read. */
bool output_open(struct output *output, const char *path, bool in_place, struct failure *failure);
/* Fails if a write has failed. Ends the program quietly if the reader has closed its pipe. */
bool output_check(struct output *output, struct failure *failure);
/* Puts the file in place, unless `failure` has already failed. */
bool output_close(struct output *output, struct failure *failure);
bool output_has_colour(const struct output *output);
/* Removes an unfinished file. Safe in a signal handler. */
void output_abandon(void);
#endif
