/* Finds where one piece of a log ends and another begins, when pieces were put together in the
 * wrong order. Only some lines show such a break, so those before them wait to learn their side. */
#ifndef LINE_ORDER_H
#define LINE_ORDER_H
#include "parse/assemble/assembler.h"

/* Set the first three members, and zero the rest. */
struct line_order {
	struct assembler *assembler;
	struct lexer *lexer;
	bool cuts_at_silences; /* so that a piece that comes later can still take its place */
	bool may_hold_gap;     /* another file has begun within a record: the next stamp will tell */
	struct kept_lines waiting;
	int64_t last_at;       /* of the waiting lines */
	size_t unstamped_from; /* where those since the last stamp begin */
	size_t break_offset;   /* where the time takes its longest step among them */
	int64_t break_step;
	int collections, cuts; /* the collections are those since the last cut, up to a few */
};

/* The lexer may be used, so `lexed` does not outlive the call. */
void line_order_take(struct line_order *order, const struct line *line, const struct lexed *lexed);
/* Passes on the waiting lines, as part of the open stretch. */
void line_order_flush(struct line_order *order);
/* The waiting lines after the last stamp are the start of a repeat. False if there are none. */
bool line_order_drop_unstamped(struct line_order *order);
void line_order_free(struct line_order *order);
#endif
