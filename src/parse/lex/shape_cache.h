/* Remembers how lines were lexed, by their shape: the line with every digit made 0. A log of
 * millions of lines has a few hundred shapes, so the rules seldom have to run. */
#ifndef SHAPE_CACHE_H
#define SHAPE_CACHE_H
#include "parse/lex/token.h"

struct shape_cache;

struct shape_cache *shape_cache_new(void);
void shape_cache_free(struct shape_cache *cache);
/* What is remembered for the line's shape, or NULL. */
const struct lexed *shape_cache_find(struct shape_cache *cache, const char *line, size_t length);
/* The same for the first line of a text, which must have its newline. If it is found, it is taken
 * off the text, and `length` is its own without blanks at the end. */
const struct lexed *shape_cache_find_first(struct shape_cache *cache, struct span *text,
                                           size_t *length);
/* What was just found will not be found again. */
void shape_cache_retire_last(struct shape_cache *cache);
/* Returns the line's shape, padded with zeros, and makes it the current one. */
const char *shape_cache_make(struct shape_cache *cache, const char *line, size_t length);
/* Returns a copy that holds until all is forgotten; if `findable`, it is the current shape's. */
const struct lexed *shape_cache_keep(struct shape_cache *cache, const struct lexed *lexed,
                                     bool findable);
/* When it is full, all has to be forgotten before more is kept. */
bool shape_cache_is_full(const struct shape_cache *cache);
void shape_cache_forget_all(struct shape_cache *cache);
#endif
