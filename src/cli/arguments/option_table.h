/* The options. Parsing, --help and the completions all read this table. */
#ifndef OPTION_TABLE_H
#define OPTION_TABLE_H
#include <limits.h>

#include "cli/arguments/option_values.h"

/* A set of commands. */
#define IN(command) (1U << COMMAND_##command)
#define EVERY_COMMAND ((1U << COMMAND_COUNT) - 1)
_Static_assert(COMMAND_COUNT < sizeof(unsigned) * CHAR_BIT, "each command needs a bit");

struct option_spec {
	const char *name;
	const char *placeholder; /* for its value in --help; NULL if it takes none */
	unsigned commands;
	const char *summary; /* for --help and the completions */
	const char *detail;  /* for --help alone; may be NULL */
	const struct value_type *type;
	unsigned offset; /* of its member in struct options */
	char letter;
};

extern const struct option_spec option_specs[];
extern const size_t option_spec_count;

bool option_belongs_to(const struct option_spec *option, const struct command *command);
#endif
