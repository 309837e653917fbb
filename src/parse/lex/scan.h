/* The work of lexing a line whose shape is new: what the three dialects' scanners share. */
#ifndef SCAN_H
#define SCAN_H
#include "parse/grammar/pattern.h"
#include "parse/lex/token.h"

/* A line with more tokens is continued as another record. */
enum { SCAN_TOKENS = 128, SCAN_NUMBERS = LINE_MOST_VALUES / 2, SCAN_TEXTS = 256 };

struct scan {
	const struct grammar *grammar;
	struct patterns *patterns;
	const char *line, *end;
	const char *shape;
	bool cacheable;
	struct lexed lexed;
	size_t number_count, text_count;
	struct token tokens[SCAN_TOKENS];
	struct number_site numbers[SCAN_NUMBERS];
	struct text_site texts[SCAN_TEXTS];
};

void scan_begin(struct scan *scan, enum dialect dialect);
/* If there is no room for a few more tokens, leaves what follows `at` as the rest. */
bool scan_has_room(struct scan *scan, const char *at);
struct token *scan_add_token(struct scan *scan, enum role role);
/* Forgets all but the first `count` tokens. */
void scan_truncate(struct scan *scan, size_t count);

/* These add to the last token. */
void scan_add_site(struct scan *scan, struct number_site site);
bool scan_add_number(struct scan *scan, struct number number, enum field field, int64_t scale);
void scan_add_text(struct scan *scan, struct span text, enum text_role kind);

/* Tries the dialect's rules at `at`, and returns the end of the first match that takes any text,
 * or NULL. A match that takes none still gives its token. `lacks_id` excludes the rules that need
 * one. */
const char *scan_rules(struct scan *scan, const char *at, bool lacks_id);

/* Each returns false if the line is not of its dialect. */
bool scan_unified(struct scan *scan);
bool scan_openj9(struct scan *scan);
bool scan_legacy(struct scan *scan);
#endif
