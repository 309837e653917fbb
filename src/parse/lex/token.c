#include "parse/lex/token.h"

int64_t token_value(const struct token *token, const struct line *line, enum field field)
{
	for (size_t i = 0; i < token->number_count; i++) {
		if (token->numbers[i].field == field) {
			return site_value(&token->numbers[i], line);
		}
	}
	return UNKNOWN;
}

const struct text_site *token_text(const struct token *token, enum text_role kind)
{
	for (size_t i = 0; i < token->text_count; i++) {
		if (token->texts[i].kind == kind) {
			return &token->texts[i];
		}
	}
	return NULL;
}

void token_take_texts(struct token *token)
{
	for (const struct text_site *site = token->texts; site < token->texts + token->text_count;
	     site++) {
		if (site->kind == TEXT_THREAD) {
			token->thread = site;
			continue;
		}
		meaning_add(&token->meaning, site->name->meaning);
		token->name = site->kind == TEXT_NAME ? site->name : token->name;
		token->cause = site->kind == TEXT_CAUSE ? site->name : token->cause;
	}
}
