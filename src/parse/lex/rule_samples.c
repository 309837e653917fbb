#include "parse/lex/rule_samples.h"

#include "base/limits.h"
#include "parse/grammar/pattern.h"
#include "parse/lex/lexer.h"

static bool gives(const struct token *token, const struct line *line, const char *key,
                  const char *wanted)
{
	size_t text_role = text_index(text_role_names, TEXT_ROLES, key);
	enum field field = field_named(span_of(key));
	if (text_role < TEXT_ROLES) {
		const struct text_site *text_site = token_text(token, (enum text_role)text_role);
		return text_site &&
		       span_equal((struct span){ line->text + text_site->offset, text_site->length },
		                  span_of(wanted));
	}
	if (field == FIELD_COUNT) {
		struct meaning meaning = token->meaning;
		struct meaning mark = { 0 };
		return (text_same(key, "kind") && text_same(kinds[meaning.kind].name, wanted)) ||
		       (text_same(key, "reason") && text_same(reason_names[meaning.reason], wanted)) ||
		       (text_same(key, "collector") &&
		        text_same(collectors[meaning.collector].name, wanted)) ||
		       (text_same(key, "mark") && meaning_add_named(&mark, wanted) &&
		        (meaning.marks & mark.marks || meaning.hints & mark.hints));
	}
	int64_t value = token_value(token, line, field);
	double number = 0;
	if (field == F_TIME) {
		return known(value) && text_same(date_iso(value).text, wanted);
	}
	/* A fraction of a size is rounded down to a whole byte. */
	return unit_parse(fields[field].unit, wanted, &number) &&
	       value_near(value, (int64_t)number, fields[field].unit == UNIT_BYTES);
}

static bool check_values(const struct token *token, const struct line *line, json_t *sample,
                         struct failure *failure)
{
	for (void *at = json_object_iter(sample); at; at = json_object_iter_next(sample, at)) {
		const char *key = json_object_iter_key(at);
		const char *wanted = json_string_value(json_object_iter_value(at));
		if (!wanted) {
			return fail(failure, "\"%s\" must be a string", key);
		}
		if (!text_same(key, "text") && !gives(token, line, key, wanted)) {
			return fail(failure, "it does not give %s \"%s\"", key, wanted);
		}
	}
	return true;
}

static bool check_line(struct lexer *lexer, const struct rule *rule, json_t *sample,
                       struct span text, struct failure *failure)
{
	struct buffer padded = { 0 };
	buffer_add(&padded, text);
	struct line line = { .text = padded.text, .length = padded.length };
	const struct lexed *lexed = lexer_read(lexer, &line);
	lexer_read_values(lexer, lexed, &line);
	const struct token *found = NULL;
	for (size_t i = 0; !found && i < lexed->token_count; i++) {
		/* A prefix leaves no token of its own, only its meaning in the next. */
		if (lexed->tokens[i].rule == rule || (rule->role == ROLE_PREFIX && i == 1)) {
			found = &lexed->tokens[i];
		}
	}
	bool passed = found ? check_values(found, &line, sample, failure)
	                    : fail(failure, "the rule does not read it");
	free(padded.text);
	return passed;
}

static bool check_sample(struct lexer *lexer, struct patterns *patterns, const struct rule *rule,
                         json_t *sample, struct failure *failure)
{
	const char *text = json_string_value(json_object_get(sample, "text"));
	struct match match;
	if (!text || strlen(text) > LIMIT_LINE_BYTES) {
		return fail(failure, "it needs a \"text\" of one line");
	}
	if (!(rule->dialects >> DIALECT_NAMES)) {
		return check_line(lexer, rule, sample, span_of(text), failure);
	}
	if (!patterns_match(patterns, rule, span_of(text), 0, &match)) {
		return fail(failure, "the rule does not match it");
	}
	return check_values(&(struct token){ .meaning = rule->meaning }, &(struct line){ .text = text },
	                    sample, failure);
}

bool samples_check(const struct grammar *grammar, bool users, struct failure *failure)
{
	struct names names = { 0 };
	struct patterns *patterns = patterns_new(grammar, failure);
	struct lexer *lexer = lexer_new(grammar, &names, failure);
	lexer_keep_ignored(lexer);
	for (size_t i = 0; i < grammar->count && !failure->failed; i++) {
		const struct rule *rule = grammar->rules[i];
		if (rule->from_user != users || !patterns_compile(patterns, rule)) {
			continue;
		}
		json_t *samples = json_loads(rule->source->samples ? rule->source->samples : "[]", 0, NULL);
		for (size_t n = 0; n < json_array_size(samples) && !failure->failed; n++) {
			if (!check_sample(lexer, patterns, rule, json_array_get(samples, n), failure)) {
				failure_locate(failure, "rule \"%s\", sample %zu", rule->source->name, n + 1);
			}
		}
		json_decref(samples);
	}
	lexer_free(lexer);
	patterns_free(patterns);
	names_free(&names);
	return !failure->failed;
}
