/* Turns a line of any dialect into tokens. It keeps no state from one line to the next. */
#ifndef LEXER_H
#define LEXER_H
#include "parse/token.h"

struct lexer;

/* Titles and causes are interned in `names`. */
struct lexer *lexer_new(const struct grammar *grammar, struct names *names,
                        struct failure *failure);
void lexer_free(struct lexer *lexer);

/* The result holds until the next call. The line may be redirected to a tidied copy of itself. */
const struct lexed *lexer_read(struct lexer *lexer, struct line *line);

/* Keeps the tokens of "ignore" rules too. Call it before the first line. */
void lexer_keep_ignored(struct lexer *lexer);
#endif
