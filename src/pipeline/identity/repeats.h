/* Drops the lines that a stream has had before: each line shipped twice, a shipper's retry, pieces
 * that overlap, a file read again. Lines that may begin a repeat are held until they show it. */
#ifndef REPEATS_H
#define REPEATS_H
#include "pipeline/identity/seen_lines.h"
#include "pipeline/order/line_order.h"

struct repeats {
	struct line_order *order; /* which takes the rest */
	struct seen_lines seen;
	enum { REPEATS_PASSING, REPEATS_HOLDING, REPEATS_SKIPPING } mode;
	bool is_calm;                /* lines are being passed on, and the last came once */
	int64_t taken_at, passed_at; /* the last stamp among the lines taken, and those passed on */
	uint64_t last_hash;
	int64_t last_birth;
	bool came_twice, is_doubling; /* the last line did; so did the one before it */
	/* The count of unique lines when a stall last came out of order. It may have begun a repeat. */
	size_t late_stall_after;
	/* While holding. */
	struct kept_lines held;
	size_t hits, misses;
	int64_t place; /* without a clock: where the next unique line was, if this is a repeat */
	int ticks;
	bool begins_file;
	bool holds_new_record; /* one that was certainly not seen, so a few hits may be chance */
	bool is_unrelated;     /* unless they are a repeat, the lines begin another stretch */
	/* The unfinished last line of a file, which the next file may have whole. */
	struct kept_lines torn;
	/* While skipping. */
	size_t piece;
	int64_t skipped_to, lines_left; /* the latter is known past the piece's last unique line */
	uint64_t sum_left;
	bool after_rotation;
	bool may_be_spliced; /* the repeat may have begun within a record, and inside an open one */
	bool is_elsewhere;   /* the lines skipped led away from the end of the open stretch */
};

void repeats_start(struct repeats *repeats, struct line_order *order);
/* For repeats_take. */
void repeats_examine(struct repeats *repeats, const struct line *line, const struct lexed *lexed,
                     const struct fingerprint *plain);

/* True for most lines of most logs: repeats_examine would only pass them on. */
static inline bool repeats_is_plainly_new(const struct repeats *repeats, const struct lexed *lexed,
                                          const struct fingerprint *print)
{
	const struct seen_lines *seen = &repeats->seen;
	if (!repeats->is_calm || lexed->print.heads_log ||
	    (print->hash && (print->hash == repeats->last_hash || print->hash == seen->last_start))) {
		return false;
	}
	if (!known(print->at)) {
		return lexed->print.duration < 0;
	}
	return seen_lines_carry_on(seen, print->at) && print->at < seen->next_first &&
	       (lexed->print.duration < 0 || print->at > seen->last_unique_at ||
	        !seen_lines_just_had(seen, print));
}

/* The lexer may be used, so `lexed` does not outlive the call. */
static inline void repeats_take(struct repeats *repeats, const struct line *line,
                                const struct lexed *lexed, const struct fingerprint *print)
{
	if (!repeats_is_plainly_new(repeats, lexed, print)) {
		repeats_examine(repeats, line, lexed, print);
		return;
	}
	if (print->hash) {
		repeats->last_hash = print->hash;
		repeats->last_birth = print->birth;
	}
	repeats->passed_at = repeats->taken_at = value_or(print->at, repeats->taken_at);
	seen_lines_add(&repeats->seen, print, line, lexed);
	line_order_take(repeats->order, line, lexed);
}

/* True if a file that begins like this may repeat lines that have been taken. */
bool repeats_may_include(const struct repeats *repeats, const struct run *head);
/* Such a file is about to begin. `is_unrelated`: if it repeats nothing, it does not carry on. */
void repeats_expect(struct repeats *repeats, bool is_unrelated);
/* Decides on the lines that are held, since no more are coming for now. */
void repeats_flush(struct repeats *repeats);
/* The input is live: lines are held for two ticks at most. */
void repeats_tick(struct repeats *repeats);
void repeats_close(struct repeats *repeats);
#endif
