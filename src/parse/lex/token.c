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

static void find_stamp(struct token *token)
{
	token->stamp.uptime = token->stamp.ticks = token->stamp.wall = token->stamp.zone =
	    token->stamp.id = NO_VALUE;
	for (const struct number_site *site = token->numbers;
	     site < token->numbers + token->number_count; site++) {
		int16_t index = (int16_t)site->index;
		if (site->field == F_UPTIME) {
			token->stamp.uptime = index;
		} else if (site->field == F_GC_ID) {
			token->stamp.id = index;
		} else if (site->field == F_TIME) {
			token->stamp.wall = index;
			token->stamp.zone = (int16_t)(site->form == SITE_DATE ? index + 1 : ZERO_VALUE);
		} else if (site->field == F_TICKS) {
			token->stamp.ticks = index;
		}
	}
}

void token_complete(struct token *token)
{
	find_stamp(token);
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
