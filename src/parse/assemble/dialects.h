/* The assembler of each dialect. Its state is one block for free(), once it has been finished. */
#ifndef DIALECTS_H
#define DIALECTS_H
#include "parse/assemble/assembler.h"

void unified_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed);
/* False for a line with other decorators than the JVM's, as an application's may have. */
bool unified_is_the_jvms(const struct assembler *assembler, const struct lexed *lexed);
/* True for a line of the JVM's that may have been a pause's before it was cut or marked up. */
bool unified_is_damaged(const struct assembler *assembler, const struct lexed *lexed);
enum order unified_order_of(const struct token *token);
void unified_finish(struct assembler *assembler);
/* True if the held pause may turn out to lie inside one that has not ended yet. */
bool unified_may_nest(const struct assembler *assembler);

void legacy_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed);
/* True while a bracket is open. */
bool legacy_is_in_record(const struct assembler *assembler);
void legacy_finish(struct assembler *assembler);

void openj9_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed);
void openj9_finish(struct assembler *assembler);

/* The cycle roles, which only ZGC has. Its state is one block for free(). */
void zgc_take(struct assembler *assembler, const struct token *token, const struct place *place);
#endif
