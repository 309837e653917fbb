/* Rules in the words of a grammar file, which docs/grammars.md describes. */
#ifndef RULE_SOURCE_H
#define RULE_SOURCE_H
#include <stddef.h>

/* What the file leaves out is NULL. A list ends with NULL. */
struct rule_source {
	const char *name, *pattern, *prefix, *role, *kind, *collector, *space, *reason, *message;
	const char *const *dialects; /* NULL in a rule for names */
	const char *const *marks;
	const char *const
	    *clues;          /* one of them, or else the prefix, is in any line that it matters in */
	const char *samples; /* as JSON */
};

/* The build makes these from grammars/. The last has no name. */
extern const struct rule_source built_in_rules[];
#endif
