/* Picking a word from a fixed list. */
#ifndef CHOICE_H
#define CHOICE_H
#include <stddef.h>

#include "base/failure.h"

/* The index of `word` among `count` choices, some of which may be NULL. It is 0 for a NULL word,
 * and for an unknown one, which fails with the list. `what` names the word in that message; it is
 * NULL where the caller puts a place ahead of it. */
unsigned choose(const char *what, const char *word, const char *const *choices, size_t count,
                struct failure *failure);
/* The choices that are not NULL, joined by `separator`. The caller frees it. */
char *choices_join(const char *const *choices, size_t count, const char *separator);
#endif
