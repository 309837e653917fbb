#include "parse/lex/scan.h"

#include "base/limits.h"

void scan_begin(struct scan *scan, enum dialect dialect)
{
	scan->lexed = (struct lexed){ .dialect = (uint8_t)dialect, .tokens = scan->tokens };
	scan->number_count = scan->text_count = 0;
}

static bool has_room_for(const struct scan *scan, size_t tokens)
{
	return scan->lexed.token_count + tokens <= SCAN_TOKENS &&
	       scan->number_count + tokens * PATTERN_CAPTURES <= SCAN_NUMBERS &&
	       scan->text_count + tokens * PATTERN_CAPTURES <= SCAN_TEXTS;
}

bool scan_has_room(struct scan *scan, const char *at)
{
	if (has_room_for(scan, 4)) {
		return true;
	}
	scan->lexed.rest = (uint16_t)(at - scan->line);
	return false;
}

struct token *scan_add_token(struct scan *scan, enum role role)
{
	struct token *token = &scan->tokens[scan->lexed.token_count++];
	*token = (struct token){ .role = (uint8_t)role,
		                     .numbers = &scan->numbers[scan->number_count],
		                     .texts = &scan->texts[scan->text_count] };
	return token;
}

void scan_truncate(struct scan *scan, size_t count)
{
	if (count < scan->lexed.token_count) {
		scan->number_count = (size_t)(scan->tokens[count].numbers - scan->numbers);
		scan->text_count = (size_t)(scan->tokens[count].texts - scan->texts);
		scan->lexed.token_count = (uint16_t)count;
	}
}

void scan_add_site(struct scan *scan, struct number_site site)
{
	scan->numbers[scan->number_count++] = site;
	scan->tokens[scan->lexed.token_count - 1].number_count++;
}

bool scan_add_number(struct scan *scan, struct number number, enum field field, int64_t scale)
{
	struct number_site site;
	if (!site_for_number(&site, scan->line, number, field, scale)) {
		return false;
	}
	scan_add_site(scan, site);
	return true;
}

void scan_add_text(struct scan *scan, struct span text, enum text_role kind)
{
	size_t offset = (size_t)(text.text - scan->line);
	size_t length = text.length < LIMIT_NAME_BYTES ? text.length : LIMIT_NAME_BYTES;
	scan->texts[scan->text_count++] = (struct text_site){
		(uint16_t)offset,
		(uint16_t)length,
		(uint8_t)kind,
		NULL,
	};
	scan->tokens[scan->lexed.token_count - 1].text_count++;
}

/* False, and no token, if a captured number cannot be read. */
static bool add_match(struct scan *scan, const struct rule *rule, const struct match *match)
{
	struct token *token = scan_add_token(scan, rule->role);
	token->rule = rule;
	token->space = (uint8_t)rule->space;
	token->meaning = rule->meaning;
	for (const struct capture *capture = match->captures; capture < match->captures + match->count;
	     capture++) {
		struct number_site site;
		if (capture->is_text) {
			scan_add_text(scan, capture->text, capture->target);
		} else if (site_for_text(&site, scan->line, capture->text, capture->target,
		                         capture->scale)) {
			scan_add_site(scan, site);
		} else {
			scan_truncate(scan, scan->lexed.token_count - 1U);
			return false;
		}
	}
	scan->lexed.has_rule |= rule->role != ROLE_IGNORE;
	return true;
}

const char *scan_rules(struct scan *scan, const char *at, bool lacks_id)
{
	size_t start = (size_t)(at - scan->line);
	size_t left = (size_t)(scan->end - at);
	const char *shape = scan->shape + start;
	const struct rule_list *list =
	    &scan->grammar->by_first_byte[scan->lexed.dialect][(unsigned char)*shape];
	for (size_t i = 0; left && i < list->count; i++) {
		const struct rule *rule = list->rules[i];
		if ((rule->prefix_length > 1 && shape[1] != rule->prefix[1]) ||
		    rule->prefix_length > left || (lacks_id && rule->needs_id) ||
		    memcmp(shape, rule->prefix, rule->prefix_length) != 0) {
			continue;
		}
		struct match match;
		scan->cacheable &= !rule->reads_digits;
		if (has_room_for(scan, 2) &&
		    patterns_match(scan->patterns, rule, span_between(scan->line, scan->end), start,
		                   &match) &&
		    add_match(scan, rule, &match) && match.end > start) {
			return scan->line + match.end;
		}
	}
	return NULL;
}
