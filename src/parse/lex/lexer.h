/* Turns a line of any dialect into tokens. It keeps no state from one line to the next. */
#ifndef LEXER_H
#define LEXER_H
#include "model/kept_lines.h"
#include "parse/lex/token.h"

struct lexer;

/* Titles and causes are interned in `names`. */
struct lexer *lexer_new(const struct grammar *grammar, struct names *names,
                        struct failure *failure);
void lexer_free(struct lexer *lexer);

/* The result holds until the next call, as does the tidied copy to which the line may be
 * redirected. */
const struct lexed *lexer_read(struct lexer *lexer, struct line *line);
/* Reads the line's numbers and points the line at them until the next call. */
void lexer_read_values(struct lexer *lexer, const struct lexed *lexed, struct line *line);

/* Reads the next record of `rest` that has tokens into `line`, with its values, and takes it off;
 * NULL when there is none. Several records may share a line. `torn`: the input ends within it. */
const struct lexed *lexer_next_record(struct lexer *lexer, struct span *rest, bool torn,
                                      struct line *line);
/* Reads the first line of `text` into `line`, with its values, and takes it off; but only if it has
 * its newline, is one record, and is of a shape that has been seen. Otherwise NULL. */
const struct lexed *lexer_next_familiar(struct lexer *lexer, struct span *text, struct line *line);
/* Reads each record of a line that was set aside. `visit` may use the lexer. */
void lexer_visit_kept(struct lexer *lexer, const struct kept_line *kept, bool torn,
                      void (*visit)(void *, const struct line *, const struct lexed *),
                      void *context);

/* Keeps the tokens of "ignore" rules too. Call it before the first line. */
void lexer_keep_ignored(struct lexer *lexer);
#endif
