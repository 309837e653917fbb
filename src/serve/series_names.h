/* The labels of a JVM's series, from its log's path. */
#ifndef SERIES_NAMES_H
#define SERIES_NAMES_H
#include <jansson.h>
#include <regex.h>

/* A restart may change a date or a pid in a name, and the series should go on. But the same parts
 * may be all that tells two JVMs apart. So a JVM has several names, the vaguest first. */
enum { NAME_WITHOUT_NUMBERS, NAME_WITHOUT_DATES, NAME_OF_FILE, NAME_IN_FULL, NAME_COUNT };

enum path_pattern {
	PATTERN_POD,
	PATTERN_CONTAINER,
	PATTERN_DATE,
	PATTERN_PID,
	PATTERN_NUMBER,
	PATTERN_COUNT
};

struct namer {
	json_t *labels; /* the user's; not owned */
	regex_t patterns[PATTERN_COUNT];
};

void namer_open(struct namer *namer, json_t *labels);
/* Each name is a list of labels as it stands between braces, which the caller frees. `source` is
 * what the lines themselves call the JVM, or NULL. */
void namer_name(const struct namer *namer, const char *stem, const char *source,
                char *names[NAME_COUNT]);
void namer_close(struct namer *namer);
#endif
