/* The lexer's reading of one line. It holds positions, not values, so it serves every line of the
 * same shape. */
#ifndef TOKEN_H
#define TOKEN_H
#include "parse/grammar/grammar.h"
#include "parse/lex/number_site.h"

struct text_site {
	uint16_t offset, length;
	uint8_t kind;
	struct name *name;
};

/* Ahead of a line's values stand two that are always the same: unknown, and zero. */
enum { NO_VALUE = -1, ZERO_VALUE = -2, FIXED_VALUES = 2 };

struct token {
	struct {
		int16_t uptime, ticks, wall, zone, id;
	} stamp; /* indexes among the line's values */
	uint8_t role, space;
	uint8_t number_count, text_count;
	struct meaning meaning;    /* the rule's own, and that of its texts */
	struct name *name, *cause; /* either may be NULL */
	const struct text_site *thread;
	const struct rule *rule;
	struct number_site *numbers;
	struct text_site *texts;
};

/* Bits for the decorators that a unified line has. */
enum decorator {
	HAS_DATE = 1 << 0,
	HAS_UPTIME = 1 << 1,
	HAS_TICKS = 1 << 2,
	HAS_LEVEL = 1 << 3,
	HAS_NUMBER = 1 << 4,
	HAS_WORD = 1 << 5,
};

/* How to take a line's fingerprint. The indexes are those of its values; negative where none. */
struct print_plan {
	uint64_t seed;    /* of its rules and names; 0 if it has only stamps */
	int16_t at, date; /* `date` only where there is an uptime beside it */
	int16_t id, duration;
	uint16_t message; /* the first value after the stamps */
	uint8_t role;     /* of the first token after them */
	bool is_ordered;  /* one thread writes all such lines, so their stamps never go back */
	bool heads_log;   /* a banner, or the first line of a rotated file */
	bool may_recur;   /* see fingerprint_is_unique */
	bool takes_turns; /* a JDK 8 cycle's pause, such as a remark: it cannot follow itself */
};
enum { MOST_PINNED_DIGITS = 4 };

/* A unified line is a ROLE_STAMP token and at most one other. */
struct lexed {
	uint8_t dialect, decorators;
	bool has_id;
	bool has_rule;  /* a rule matched: this is not just any text with numbers in it */
	bool names_jvm; /* it has a host, pid or tid decorator */
	uint8_t pinned_count;
	struct pinned_digit {
		uint16_t offset;
		char digit;
	} pinned[MOST_PINNED_DIGITS]; /* those within names */
	bool is_cut; /* no rule reads it, but it may be what is left of a pause's line */
	bool has_no_message;
	uint16_t rest; /* if not 0, another record begins at this offset */
	uint16_t token_count, number_count, value_count;
	struct token *tokens;
	const struct number_site *numbers; /* those of all the tokens */
	struct print_plan print;
};

enum { LINE_MOST_VALUES = 1024 };

/* One line of the log, or one record of several that share a line. */
struct line {
	const char *text; /* followed by TEXT_SLACK readable bytes */
	size_t length;
	const int64_t *values; /* of its numbers */
	struct name *file;
	int64_t number;
	struct date wrapper_date; /* when a container runtime or syslog received it, if known */
	bool torn;                /* the input ends before its newline */
};

static inline int64_t site_value(const struct number_site *site, const struct line *line)
{
	return line->values[site->index];
}

int64_t token_value(const struct token *token, const struct line *line, enum field field);
const struct text_site *token_text(const struct token *token, enum text_role kind);
/* Fills in what follows from its texts and numbers, once they will stay where they are. */
void token_complete(struct token *token);

/* A young, mixed or full pause: the VM thread runs these one after another, each with a new id. */
static inline bool token_is_whole_collection(const struct token *token)
{
	enum kind kind = token->meaning.kind;
	return (token->role == ROLE_PAUSE || token->role == ROLE_PAUSE_START) && kinds[kind].has_own_id;
}

/* Sets the event's fields, names and meaning from the token. */
static inline void token_apply(const struct token *token, const struct line *line,
                               struct event *event)
{
	for (const struct number_site *site = token->numbers;
	     site < token->numbers + token->number_count; site++) {
		if (site->field < EVENT_FIELD_COUNT) {
			event->value[site->field] = site_value(site, line);
		}
	}
	meaning_add(&event->meaning, token->meaning);
	event->name = token->name ? token->name : event->name;
	event->cause = token->cause ? token->cause : event->cause;
	if (token->thread) {
		event->thread = (struct span){ line->text + token->thread->offset, token->thread->length };
	}
}
#endif
