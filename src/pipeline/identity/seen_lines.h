/* A bounded memory of the lines that one stream has passed on, by which a repeat is known. Only
 * lines that are unique are remembered: the latest few, and an even sample of all. */
#ifndef SEEN_LINES_H
#define SEEN_LINES_H
#include "parse/lex/fingerprint.h"

/* Threads that race to log are seldom further out of order than this. */
#define USUAL_DISORDER_NS (5 * MILLISECOND)
enum { SEEN_RECENT = 512, SEEN_PIECES = 1024 };

/* Lines that came one after another with no step back in time, and no silence that may hide more.
 */
struct piece_seen {
	int64_t first_at, latest, longest_step;
	int64_t least_birth, most_birth;
	uint64_t first_hash, last_unique; /* of its first stamped line, and of its last unique one */
	int64_t lines_after;              /* that one, counting those with a hash */
	uint64_t sum_after;               /* of their hashes */
	bool follows;                     /* only a silence parts it from the one before */
};

struct seen_lines {
	struct piece_seen open, *closed;
	size_t closed_count; /* which is also the open piece's number */
	int64_t next_first; /* the earliest start of a closed piece that the open one has yet to pass */
	/* An entry is a hash whose lowest bits have been replaced by the number of its piece. */
	uint64_t *recent, *sample;
	size_t unique_count, sample_count, stride;
	uint64_t *sieve; /* of a log without a clock: two bits for each entry; may be NULL */
	int64_t last_unique_at;
	size_t unique_then;  /* how many had that stamp */
	uint64_t last_start; /* the hash of the line that began the latest pause */
	bool has_safepoints;
};

void seen_lines_start(struct seen_lines *seen);
void seen_lines_free(struct seen_lines *seen);
/* The next line does not carry on from the last. */
void seen_lines_break(struct seen_lines *seen);
/* For seen_lines_add. */
void seen_lines_step(struct seen_lines *seen, const struct fingerprint *print, bool is_ordered);
void seen_lines_remember(struct seen_lines *seen, const struct fingerprint *print);

/* True if a line of this known time is plainly the open piece's next. */
static inline bool seen_lines_carry_on(const struct seen_lines *seen, int64_t at)
{
	return known(seen->open.latest) &&
	       (uint64_t)at - (uint64_t)seen->open.latest <= (uint64_t)seen->open.longest_step;
}

static inline void seen_lines_add(struct seen_lines *seen, const struct fingerprint *print,
                                  const struct line *line, const struct lexed *lexed)
{
	if (known(print->at) && !seen_lines_carry_on(seen, print->at)) {
		seen_lines_step(seen, print, lexed->print.is_ordered);
	}
	seen->open.latest = value_max(seen->open.latest, print->at);
	seen->open.lines_after += print->hash != 0;
	seen->open.sum_after += print->hash;
	if (lexed->print.role == ROLE_PAUSE_START) {
		seen->last_start = print->hash;
	}
	if (fingerprint_is_unique(line, lexed)) {
		seen->has_safepoints |= lexed->print.role == ROLE_SAFEPOINT;
		seen->last_start = fingerprint_is_brief(line, lexed) ? 0 : seen->last_start;
		seen_lines_remember(seen, print);
	}
}

static inline const struct piece_seen *seen_piece(const struct seen_lines *seen, size_t number)
{
	return number < seen->closed_count ? &seen->closed[number] : &seen->open;
}

/* Where a unique line was seen. Both are unknown if it is not remembered. */
struct sighted {
	int64_t piece;
	int64_t place; /* among the unique lines; may be unknown by itself */
};
struct sighted seen_lines_find(const struct seen_lines *seen, const struct fingerprint *print);
/* Sets `*sighted` if the unique line at this place was the same. False if that is forgotten. */
bool seen_lines_compare(const struct seen_lines *seen, int64_t place,
                        const struct fingerprint *print, struct sighted *sighted);
/* True if it is among the last few unique lines. */
bool seen_lines_just_had(const struct seen_lines *seen, const struct fingerprint *print);
/* True if a line of this time and birth may have been seen. */
bool seen_lines_cover(const struct seen_lines *seen, const struct fingerprint *print);
/* True if a closed piece began with this line. Call it once `next_first` has been reached. */
bool seen_lines_reach(struct seen_lines *seen, const struct fingerprint *print);
/* True if the line's birth is known, and is the piece's. */
bool piece_has_birth(const struct piece_seen *piece, const struct fingerprint *print);
#endif
