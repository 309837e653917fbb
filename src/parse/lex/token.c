#include "parse/lex/token.h"

const char *const label_names[LABEL_KINDS] = { "name", "cause", "qualifier", "thread" };

int64_t token_value(const struct token *token, const struct line *line, enum field field)
{
	for (size_t i = 0; i < token->slot_count; i++) {
		if (token->slots[i].field == field) {
			return slot_value(&token->slots[i], line);
		}
	}
	return UNKNOWN;
}

const struct label *token_label(const struct token *token, enum label_kind kind)
{
	for (size_t i = 0; i < token->label_count; i++) {
		if (token->labels[i].kind == kind) {
			return &token->labels[i];
		}
	}
	return NULL;
}

struct name *token_name(const struct token *token)
{
	const struct label *label = token_label(token, LABEL_NAME);
	return label ? label->name : NULL;
}

struct meaning token_meaning(const struct token *token)
{
	struct meaning meaning = token->meaning;
	for (size_t i = 0; i < token->label_count; i++) {
		if (token->labels[i].name) {
			meaning_add(&meaning, token->labels[i].name->meaning);
		}
	}
	return meaning;
}
