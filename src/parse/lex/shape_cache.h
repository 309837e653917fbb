/* Remembers how lines were lexed, by their shape: the line with every digit made 0. A log of
 * millions of lines has a few hundred shapes, so the rules seldom have to run. */
#ifndef SHAPE_CACHE_H
#define SHAPE_CACHE_H
#include "parse/lex/token.h"

struct shapes;

struct shapes *shapes_new(void);
void shapes_free(struct shapes *shapes);
/* What is remembered for the line's shape, or NULL. */
const struct lexed *shapes_find(struct shapes *shapes, const char *line, size_t length);
/* What was just found will not be found again. */
void shapes_retire_last(struct shapes *shapes);
/* Returns the line's shape, padded with zeros, and makes it the current one. */
const char *shapes_make(struct shapes *shapes, const char *line, size_t length);
/* Returns a copy that holds until all is forgotten; if `findable`, it is the current shape's. */
const struct lexed *shapes_keep(struct shapes *shapes, const struct lexed *lexed, bool findable);
/* When it is full, all has to be forgotten before more is kept. */
bool shapes_is_full(const struct shapes *shapes);
void shapes_forget_all(struct shapes *shapes);
#endif
