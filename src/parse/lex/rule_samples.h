/* Holds grammar rules to their own samples. */
#ifndef RULE_SAMPLES_H
#define RULE_SAMPLES_H
#include "parse/grammar/grammar.h"

/* Checks that each of the user's rules, or of the built-in ones, compiles, is the rule that reads
 * each of its samples, and gives the values that they state. */
bool samples_check(const struct grammar *grammar, bool users, struct failure *failure);
#endif
