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

struct name *token_name(const struct token *token)
{
	const struct text_site *text_site = token_text(token, TEXT_NAME);
	return text_site ? text_site->name : NULL;
}

struct meaning token_meaning(const struct token *token)
{
	struct meaning meaning = token->meaning;
	for (size_t i = 0; i < token->text_count; i++) {
		if (token->texts[i].name) {
			meaning_add(&meaning, token->texts[i].name->meaning);
		}
	}
	return meaning;
}
