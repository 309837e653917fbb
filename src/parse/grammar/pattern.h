/* A rule's pattern, compiled with PCRE2. */
#ifndef PATTERN_H
#define PATTERN_H
#include "parse/grammar/grammar.h"

enum { PATTERN_CAPTURES = 24 };

struct capture {
	struct span text;
	bool is_text;
	unsigned target; /* a field, or a text role */
	int64_t scale;   /* of a number that has no unit; 0 if it must have one */
};

struct match {
	size_t end;
	size_t count;
	struct capture captures[PATTERN_CAPTURES]; /* those that matched some text */
};

/* Compiles each rule when it is first needed. One thread at a time may use it. */
struct patterns;

struct patterns *patterns_new(const struct grammar *grammar, struct failure *failure);
void patterns_free(struct patterns *patterns);
bool patterns_compile(struct patterns *patterns, const struct rule *rule);
/* Matches at `start`; a name rule matches anywhere. False on failure too. */
bool patterns_match(struct patterns *patterns, const struct rule *rule, struct span subject,
                    size_t start, struct match *match);
/* The field that a capture of this name fills; FIELD_COUNT if none. */
enum field field_named(struct span name);
#endif
