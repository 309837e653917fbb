/* What tells a line from every other of its JVM's, whatever decorators or wrapper it came with. */
#ifndef FINGERPRINT_H
#define FINGERPRINT_H
#include "parse/lex/token.h"

struct fingerprint {
	int64_t at;    /* uptime, or else the date; may be unknown */
	int64_t birth; /* the date less the uptime; unknown without both */
	uint64_t hash; /* of `at`, the GC id and the message; 0 if the message says nothing */
};

/* Sets `lexed->print`, once its values have their indexes. */
void fingerprint_plan(struct lexed *lexed);

static inline uint64_t fingerprint_mix(uint64_t hash, uint64_t value)
{
	return (hash << 23 | hash >> 41) * UINT64_C(0x9e3779b97f4a7c15) + value;
}

/* The hash, with `at` for the line's time. */
static inline uint64_t fingerprint_hash(const struct line *line, const struct lexed *lexed,
                                        int64_t at)
{
	const struct print_plan *plan = &lexed->print;
	if (!plan->seed) {
		return 0;
	}
	uint64_t sum = (uint64_t)at + (uint64_t)line->values[plan->id] * 1000003;
	for (size_t i = plan->message; i < lexed->value_count; i++) {
		sum = (sum << 13 | sum >> 51) + (uint64_t)line->values[i];
	}
	return fingerprint_mix(sum, plan->seed) | 1;
}

static inline struct fingerprint fingerprint_of(const struct line *line, const struct lexed *lexed)
{
	int64_t at = line->values[lexed->print.at];
	return (struct fingerprint){ at, value_minus(line->values[lexed->print.date], at),
		                         fingerprint_hash(line, lexed, at) };
}

/* True if the line ends a record, and a JVM would never write it twice. Threads may well stall, or
 * be stopped briefly, for the same time within one millisecond. */
static inline bool fingerprint_is_unique(const struct line *line, const struct lexed *lexed)
{
	const struct print_plan *plan = &lexed->print;
	return plan->duration >= 0 && (!plan->may_recur || line->values[plan->duration] >= MILLISECOND);
}

/* JDK 8 has no ids, and in a steady state it may collect twice in a millisecond to the same effect.
 * So such a line, though unique as a rule, is no repeat merely for being the same as the last. */
static inline bool fingerprint_is_brief(const struct line *line, const struct lexed *lexed)
{
	return lexed->dialect != DIALECT_UNIFIED && line->values[lexed->print.duration] < MILLISECOND &&
	       !lexed->print.takes_turns;
}
#endif
