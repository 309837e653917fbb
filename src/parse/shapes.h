/* Remembers how lines were lexed, by their shape: the line with every digit made 0. A log of
 * millions of lines has a few hundred shapes, so the rules seldom have to run. */
#ifndef SHAPES_H
#define SHAPES_H
#include "parse/token.h"

struct shapes;

struct shapes *shapes_new(void);
void shapes_free(struct shapes *shapes);
/* What is remembered for the line's shape, or NULL. */
struct lexed *shapes_find(struct shapes *shapes, const char *line, size_t length);
/* Returns the line's shape, and makes it the current one. */
const char *shapes_make(struct shapes *shapes, const char *line, size_t length);
/* Remembers a copy for the current shape. Earlier results may be forgotten. */
void shapes_remember(struct shapes *shapes, const struct lexed *lexed);
#endif
