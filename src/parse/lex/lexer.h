/* Turns a line of any dialect into tokens. It keeps no state from one line to the next. */
#ifndef LEXER_H
#define LEXER_H
#include "parse/lex/token.h"

struct lexer;

/* Titles and causes are interned in `names`. */
struct lexer *lexer_new(const struct grammar *grammar, struct names *names,
                        struct failure *failure);
void lexer_free(struct lexer *lexer);

/* The line may be redirected to a tidied copy of itself, which holds until the next call. */
const struct lexed *lexer_read(struct lexer *lexer, struct line *line);
/* Reads the line's numbers into `values`, and points the line at them. */
void lexer_read_values(struct lexer *lexer, const struct lexed *lexed, struct line *line,
                       int64_t *values);
/* Results hold until some later read, which first makes this call. */
void lexer_before_forgetting(struct lexer *lexer, void (*call)(void *context), void *context);

/* Keeps the tokens of "ignore" rules too. Call it before the first line. */
void lexer_keep_ignored(struct lexer *lexer);
#endif
