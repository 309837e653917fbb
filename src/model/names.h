/* One shared copy of each distinct piece of text: titles, causes, files and the like. */
#ifndef NAMES_H
#define NAMES_H
#include "base/map.h"
#include "model/meaning.h"

struct name {
	char *text; /* printable */
	struct meaning meaning;
	bool classified;
	size_t tally_hint; /* where a tally last found it */
	char *row_cell;    /* escaped for the row format in use, once it has been written */
	size_t row_cell_length;
	size_t length;
	char raw[];
};

/* A zeroed pool is empty. Only one thread at a time may use a pool or its names. */
struct names {
	struct map by_text;
};

/* The name lives as long as the pool. */
struct name *names_intern(struct names *names, struct span raw);
void names_free(struct names *names);

static inline const char *name_text(const struct name *name)
{
	return name ? name->text : NULL;
}
#endif
