/* Files that the build compiles into the program. */
#ifndef EMBEDDED_H
#define EMBEDDED_H
#include <stddef.h>

struct embedded_file {
	const char *name;
	const unsigned char *bytes; /* followed by a NUL */
	size_t length;
};

/* It ends with an entry that has no name. */
extern const struct embedded_file embedded_page[];
#endif
