/* Tells whether a growing file has become a GC log, at a cost that does not grow with the file. */
#ifndef LOG_PROBE_H
#define LOG_PROBE_H
#include "pipeline/reader.h"

/* Set the grammar, and zero the rest. It must stay where it is. */
struct log_probe {
	const struct grammar *grammar;
	struct reader *reader;
	struct vocabulary vocabulary;
	struct failure failure;
	char *block;
};

/* Looks at the first and the last of the bytes between two offsets. */
bool log_probe_finds_gc(struct log_probe *probe, int descriptor, int64_t from, int64_t to);
void log_probe_free(struct log_probe *probe);
#endif
