/* Decides the order in which log files are read, from a look at their first lines. */
#ifndef FILE_ORDER_H
#define FILE_ORDER_H
#include "io/input_files.h"
#include "pipeline/reader.h"

struct planned_file {
	struct source *source;
	int64_t family;            /* the same for the files of one rotated set */
	struct run *head;          /* its first few events; NULL if none were found or looked for */
	bool begins_record;        /* its first line starts with a stamp */
	bool begins_batch;         /* nothing that is read before it can run on into it */
	bool in_set;               /* it has rotated siblings */
	bool recognised, is_empty; /* set by whoever reads it */
};

struct plan {
	struct planned_file *files;
	size_t count;
	struct source **copies; /* left out, because another file holds all that they do */
	size_t copy_count;
	struct vocabulary vocabulary;
};

/* Plans the sources that are logs. Failures are left for the real reading to find. */
void plan_make(struct plan *plan, const struct sources *sources, const struct grammar *grammar);
void plan_free(struct plan *plan);
/* The family of the files that have this stem. */
int64_t plan_family(const char *stem);
#endif
