/* The lexer's reading of one line. It holds positions, not values, so it serves every line of the
 * same shape. */
#ifndef TOKEN_H
#define TOKEN_H
#include "parse/grammar/grammar.h"
#include "parse/lex/number_site.h"

/* The captures that are text. A qualifier only adds its meaning; a thread is never interned. */
enum label_kind { LABEL_NAME, LABEL_CAUSE, LABEL_QUALIFIER, LABEL_THREAD, LABEL_KINDS };
extern const char *const label_names[LABEL_KINDS];

struct label {
	uint16_t offset, length;
	uint8_t kind;
	bool has_digits; /* so another line of this shape may have another name here */
	struct name *name;
};

struct token {
	uint8_t role, space;
	uint8_t slot_count, label_count;
	struct meaning meaning; /* the rule's own; its labels add theirs */
	const struct rule *rule;
	struct slot *slots;
	struct label *labels;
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

/* A unified line is a ROLE_STAMP token and at most one other. */
struct lexed {
	uint8_t dialect, decorators;
	bool has_id;
	bool has_rule;   /* a rule matched: this is not just any text with numbers in it */
	bool names_jvm;  /* it has a host, pid or tid decorator */
	bool names_vary; /* some label has digits */
	uint16_t rest;   /* if not 0, another record begins at this offset */
	uint16_t token_count, slot_count, value_count;
	struct token *tokens;
	const struct slot *slots; /* those of all the tokens */
};

enum { LINE_MOST_VALUES = 1024 };

/* One line of the log, or one record of several that share a line. */
struct line {
	const char *text; /* followed by TEXT_SLACK readable bytes */
	size_t length;
	const int64_t *values; /* of its slots */
	struct name *file;
	int64_t number;
	struct date wrapper_date; /* when a container runtime or syslog received it, if known */
	bool torn;                /* the input ends before its newline */
};

static inline int64_t slot_value(const struct slot *slot, const struct line *line)
{
	return line->values[slot->index];
}

int64_t token_value(const struct token *token, const struct line *line, enum field field);
const struct label *token_label(const struct token *token, enum label_kind kind);
struct name *token_name(const struct token *token);
struct meaning token_meaning(const struct token *token);

/* A young, mixed or full pause: the VM thread runs these one after another, each with a new id. */
static inline bool token_is_whole_collection(const struct token *token)
{
	enum kind kind = token_meaning(token).kind;
	return (token->role == ROLE_PAUSE || token->role == ROLE_PAUSE_START) &&
	       (kind == KIND_YOUNG || kind == KIND_MIXED || kind == KIND_FULL);
}

/* Sets the event's fields, names and meaning from the token. */
static inline void token_apply(const struct token *token, const struct line *line,
                               struct event *event)
{
	for (const struct slot *slot = token->slots; slot < token->slots + token->slot_count; slot++) {
		if (slot->field < EVENT_FIELD_COUNT) {
			event->value[slot->field] = slot_value(slot, line);
		}
	}
	meaning_add(&event->meaning, token->meaning);
	for (const struct label *label = token->labels; label < token->labels + token->label_count;
	     label++) {
		if (label->kind == LABEL_THREAD) {
			event->thread = (struct span){ line->text + label->offset, label->length };
			continue;
		}
		meaning_add(&event->meaning, label->name->meaning);
		if (label->kind == LABEL_NAME) {
			event->name = label->name;
		} else if (label->kind == LABEL_CAUSE) {
			event->cause = label->name;
		}
	}
}
#endif
