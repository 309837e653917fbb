/* Decides the order in which log files are read, from a look at their first lines. */
#ifndef FILE_ORDER_H
#define FILE_ORDER_H
#include "io/input_files.h"
#include "pipeline/reader.h"

struct ordered_file {
	struct input_file *input;
	int64_t family;            /* the same for the files of one rotated set */
	struct run *head;          /* its first few events, until it has been read; may be NULL */
	int64_t detail;            /* about how many lines it has for each collection */
	size_t output;             /* from 1, if its batch is one JVM's outputs side by side; else 0 */
	bool begins_record;        /* its first line starts with a stamp */
	bool begins_batch;         /* nothing that is read before it can run on into it */
	bool in_set;               /* it has rotated siblings */
	bool recognised, is_empty; /* set by whoever reads it */
};

struct file_order {
	struct ordered_file *files;
	size_t count;
	struct input_file **copies; /* left out, because another file holds all that they do */
	size_t copy_count;
	struct vocabulary *vocabularies; /* of the heads: one for each thread that looked */
	size_t vocabulary_count;
};

/* Orders the inputs that are logs. Failures are left for the real reading to find. */
void file_order_make(struct file_order *order, const struct input_files *inputs,
                     const struct grammar *grammar, size_t threads);
void file_order_free(struct file_order *order);
/* The family of the files that have this stem. */
int64_t rotation_family(const char *stem);
#endif
