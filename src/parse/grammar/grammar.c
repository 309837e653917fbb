#include "parse/grammar/grammar.h"

#include "base/choice.h"
#include "base/embedded.h"
#include "base/memory.h"

#define X(id, name) name,
static const char *const role_names[RULE_ROLE_COUNT] = { ID_ROLES(X) FREE_ROLES(X) };
#undef X
#define X(id, name) [ROLE_##id] = true,
static const bool needs_id[RULE_ROLE_COUNT] = { ID_ROLES(X) };
#undef X
static const char *const dialect_names[] = { "unified", "legacy", "openj9" };
const char *const text_role_names[TEXT_ROLES] = { "name", "cause", "qualifier", "thread" };

static unsigned choose_bits(const char *what, const json_t *words, const char *const *choices,
                            size_t count, struct failure *failure)
{
	unsigned bits = 0;
	if (words && !json_is_array(words)) {
		fail(failure, "\"%ss\" must be an array", what);
	}
	for (size_t i = 0; i < json_array_size(words); i++) {
		const char *word = json_string_value(json_array_get(words, i));
		bits |= 1U << choose(what, word ? word : "", choices, count, failure);
	}
	return bits;
}

/* Digits in {2,3} or %{...} are not matched against the line. */
static bool has_literal_digit(const char *pattern)
{
	bool in_braces = false;
	for (; *pattern; pattern++) {
		in_braces = *pattern == '{' || (in_braces && *pattern != '}');
		if (!in_braces && is_digit(*pattern)) {
			return true;
		}
	}
	return false;
}

static struct meaning read_meaning(const json_t *mark_words, const char *kind,
                                   const char *collector, struct failure *failure)
{
	const char *kind_words[KIND_COUNT];
	const char *collector_words[COLLECTOR_COUNT];
	for (size_t i = 0; i < KIND_COUNT; i++) {
		kind_words[i] = kinds[i].name;
	}
	for (size_t i = 0; i < COLLECTOR_COUNT; i++) {
		collector_words[i] = i == COLLECTOR_MIXED ? NULL : collectors[i].name;
	}
	struct meaning meaning = {
		.kind = (uint8_t)choose("kind", kind, kind_words, KIND_COUNT, failure),
		.collector =
		    (uint8_t)choose("collector", collector, collector_words, COLLECTOR_COUNT, failure),
	};
	if (mark_words && !json_is_array(mark_words)) {
		fail(failure, "\"marks\" must be an array");
	}
	for (size_t i = 0; i < json_array_size(mark_words); i++) {
		const char *word = json_string_value(json_array_get(mark_words, i));
		if (!meaning_add_named(&meaning, word)) {
			fail(failure, "unknown mark \"%s\"; gcsift-grammar(5) lists them", word ? word : "");
		}
	}
	return meaning;
}

static bool read_rule(struct rule *rule, json_t *source, struct failure *failure)
{
	const char *prefix = "";
	const char *role = NULL;
	const char *kind = NULL;
	const char *collector = NULL;
	const char *space = NULL;
	const char *reason = NULL;
	json_t *mark_words = NULL;
	json_error_t error;
	if (json_unpack_ex(source, &error, JSON_STRICT,
	                   "{s:s s:s s?s s?s s?s s?s s?s s?s s?s s?o s?o s?o}", "name", &rule->name,
	                   "pattern", &rule->pattern, "prefix", &prefix, "role", &role, "kind", &kind,
	                   "collector", &collector, "space", &space, "reason", &reason, "message",
	                   &rule->message, "marks", &mark_words, "clues", &rule->clues, "samples",
	                   &rule->samples)) {
		return fail(failure, "%s", error.text);
	}
	if (!role && rule->dialects != 1U << DIALECT_NAMES) {
		return fail(failure, "it has no \"role\"");
	}
	for (size_t i = 0;
	     rule->clues && (!json_is_array(rule->clues) || i < json_array_size(rule->clues)); i++) {
		if (!json_is_string(json_array_get(rule->clues, i))) {
			return fail(failure, "\"clues\" must be an array of strings");
		}
	}
	rule->role = choose("role", role, role_names, RULE_ROLE_COUNT, failure);
	rule->space = choose("space", space, space_names, SPACE_COUNT, failure);
	rule->needs_id = needs_id[rule->role];
	rule->meaning = read_meaning(mark_words, kind, collector, failure);
	rule->meaning.reason = (uint8_t)choose("reason", reason, reason_names, REASON_COUNT, failure);
	rule->reads_digits = has_literal_digit(rule->pattern);
	rule->prefix = text_copy(span_of(prefix));
	rule->prefix_length = strlen(prefix);
	for (char *at = rule->prefix; *at; at++) {
		*at = (char)(is_digit(*at) ? '0' : *at);
	}
	return !failure->failed;
}

static bool read_rules(struct grammar *grammar, const json_t *inputs, struct rule defaults,
                       struct failure *failure)
{
	if (inputs && !json_is_array(inputs)) {
		return fail(failure, "\"rules\" and \"names\" must be arrays");
	}
	for (size_t i = 0; i < json_array_size(inputs); i++) {
		struct rule *rule = memory_zeroed(1, sizeof *rule);
		*rule = defaults;
		rule->index = grammar->count;
		APPEND(grammar->rules, grammar->count, rule);
		if (!read_rule(rule, json_array_get(inputs, i), failure)) {
			return rule->name ? failure_locate(failure, "rule \"%s\"", rule->name)
			                  : failure_locate(failure, "rule %zu", i + 1);
		}
	}
	return true;
}

static bool read_document(struct grammar *grammar, json_t *document, json_error_t *error,
                          bool from_user, struct failure *failure)
{
	json_t *dialects = NULL;
	json_t *rules = NULL;
	json_t *names = NULL;
	const char *about = NULL;
	if (!document) {
		return error->line > 0 ? fail(failure, "line %d: %s", error->line, error->text)
		                       : fail(failure, "%s", error->text);
	}
	json_array_append_new(grammar->documents, document);
	if (json_unpack_ex(document, error, JSON_STRICT, "{s?s s?o s?o s?o}", "about", &about,
	                   "dialects", &dialects, "rules", &rules, "names", &names)) {
		return fail(failure, "not a grammar: %s", error->text);
	}
	struct rule defaults = { .from_user = from_user };
	defaults.dialects =
	    choose_bits("dialect", dialects, dialect_names, COUNT_OF(dialect_names), failure);
	if (rules ? !defaults.dialects : !names) {
		return fail(failure, "a grammar needs \"dialects\" and \"rules\", or \"names\"");
	}
	read_rules(grammar, rules, defaults, failure);
	defaults.dialects = 1U << DIALECT_NAMES;
	return !failure->failed && read_rules(grammar, names, defaults, failure);
}

static int by_precedence(const void *left, const void *right)
{
	const struct rule *a = *(const struct rule *const *)left;
	const struct rule *b = *(const struct rule *const *)right;
	if (a->from_user != b->from_user) {
		return a->from_user ? -1 : 1;
	}
	int order = value_compare((int64_t)b->prefix_length, (int64_t)a->prefix_length);
	return order ? order : value_compare((int64_t)a->index, (int64_t)b->index);
}

static void index_rule(struct rule_list *lists, const struct rule *rule)
{
	unsigned first = (unsigned char)rule->prefix[0];
	for (unsigned byte = first; byte <= (first ? first : 255); byte++) {
		APPEND(lists[byte].rules, lists[byte].count, rule);
	}
}

static void index_rules(struct grammar *grammar)
{
	memory_sort(grammar->rules, grammar->count, sizeof(struct rule *), by_precedence);
	for (size_t i = 0; i < grammar->count; i++) {
		const struct rule *rule = grammar->rules[i];
		for (unsigned dialect = 0; dialect < DIALECT_NAMES; dialect++) {
			if (rule->dialects >> dialect & 1) {
				index_rule(grammar->by_first_byte[dialect], rule);
			}
		}
		if (rule->dialects >> DIALECT_NAMES) {
			APPEND(grammar->names.rules, grammar->names.count, rule);
		}
	}
}

struct grammar *grammar_load(const char *const *paths, size_t count, struct failure *failure)
{
	struct grammar *grammar = memory_zeroed(1, sizeof *grammar);
	grammar->documents = json_array();
	json_error_t error;
	for (const struct embedded_file *file = embedded_grammars; file->name && !failure->failed;
	     file++) {
		json_t *document = json_loadb((const char *)file->bytes, file->length, 0, &error);
		if (!read_document(grammar, document, &error, false, failure)) {
			failure_locate(failure, "%s", file->name);
		}
	}
	for (size_t i = 0; i < count && !failure->failed; i++) {
		json_t *document = json_load_file(paths[i], JSON_REJECT_DUPLICATES, &error);
		if (!read_document(grammar, document, &error, true, failure)) {
			failure_locate(failure, "%s", paths[i]);
		}
	}
	if (failure->failed) {
		grammar_free(grammar);
		return NULL;
	}
	index_rules(grammar);
	return grammar;
}

void grammar_free(struct grammar *grammar)
{
	if (!grammar) {
		return;
	}
	for (size_t i = 0; i < grammar->count; i++) {
		free(grammar->rules[i]->prefix);
		free(grammar->rules[i]);
	}
	for (size_t dialect = 0; dialect < DIALECT_NAMES; dialect++) {
		for (size_t byte = 0; byte < COUNT_OF(grammar->by_first_byte[0]); byte++) {
			free(grammar->by_first_byte[dialect][byte].rules);
		}
	}
	free(grammar->names.rules);
	free(grammar->rules);
	json_decref(grammar->documents);
	free(grammar);
}
