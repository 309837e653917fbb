/* Reads a user's grammar file. */
#ifndef GRAMMAR_FILE_H
#define GRAMMAR_FILE_H
#include <jansson.h>

#include "base/failure.h"
#include "parse/grammar/rule_source.h"

/* It owns all that its rules point to. */
struct grammar_file {
	struct rule_source *rules;
	size_t count;
	const char *const *dialects; /* NULL if it names none */
	json_t *document;
	void **blocks;
	size_t block_count;
};

/* Checks the file's form, but not its words. Free it even after a failure. */
bool grammar_file_read(struct grammar_file *file, const char *path, struct failure *failure);
void grammar_file_free(struct grammar_file *file);
#endif
