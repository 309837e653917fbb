#include "parse/grammar/grammar.h"

#include "base/choice.h"
#include "base/memory.h"

#define X(id, name) name,
static const char *const role_names[RULE_ROLE_COUNT] = { ID_ROLES(X) FREE_ROLES(X) };
#undef X
#define X(id, name) [ROLE_##id] = true,
static const bool needs_id[RULE_ROLE_COUNT] = { ID_ROLES(X) };
#undef X
static const char *const dialect_names[] = { "unified", "legacy", "openj9" };
const char *const text_role_names[TEXT_ROLES] = { "name", "cause", "qualifier", "thread" };

static unsigned read_dialects(const char *const *words, struct failure *failure)
{
	unsigned bits = words ? 0 : 1U << DIALECT_NAMES;
	for (; words && *words; words++) {
		bits |= 1U << choose("dialect", *words, dialect_names, COUNT_OF(dialect_names), failure);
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

static struct meaning read_meaning(const struct rule_source *source, struct failure *failure)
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
		.kind = (uint8_t)choose("kind", source->kind, kind_words, KIND_COUNT, failure),
		.collector = (uint8_t)choose("collector", source->collector, collector_words,
		                             COLLECTOR_COUNT, failure),
		.reason = (uint8_t)choose("reason", source->reason, reason_names, REASON_COUNT, failure),
	};
	for (const char *const *word = source->marks; word && *word; word++) {
		if (!meaning_add_named(&meaning, *word)) {
			fail(failure, "unknown mark \"%s\"; gcsift-grammar(5) lists them", *word);
		}
	}
	return meaning;
}

static bool add_rule(struct grammar *grammar, const struct rule_source *source, bool from_user,
                     struct failure *failure)
{
	struct rule *rule = memory_zeroed(1, sizeof *rule);
	*rule = (struct rule){ .index = grammar->count, .source = source, .from_user = from_user };
	APPEND(grammar->rules, grammar->count, rule);
	if (!source->role && source->dialects) {
		fail(failure, "it has no \"role\"");
	}
	rule->dialects = read_dialects(source->dialects, failure);
	rule->role = choose("role", source->role, role_names, RULE_ROLE_COUNT, failure);
	rule->space = choose("space", source->space, space_names, SPACE_COUNT, failure);
	rule->needs_id = needs_id[rule->role];
	rule->meaning = read_meaning(source, failure);
	rule->reads_digits = has_literal_digit(source->pattern);
	rule->prefix = text_copy(span_of(source->prefix ? source->prefix : ""));
	rule->prefix_length = strlen(rule->prefix);
	for (char *at = rule->prefix; *at; at++) {
		*at = (char)(is_digit(*at) ? '0' : *at);
	}
	return !failure->failed || failure_locate(failure, "rule \"%s\"", source->name);
}

static bool add_file(struct grammar *grammar, const char *path, struct failure *failure)
{
	struct grammar_file *file = &grammar->files[grammar->file_count++];
	bool added = grammar_file_read(file, path, failure);
	if (added) {
		read_dialects(file->dialects, failure);
		added = !failure->failed;
	}
	for (size_t i = 0; added && i < file->count; i++) {
		added = add_rule(grammar, &file->rules[i], true, failure);
	}
	return added || failure_locate(failure, "%s", path);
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
	grammar->files = memory_zeroed(count, sizeof *grammar->files);
	for (const struct rule_source *source = built_in_rules; source->name && !failure->failed;
	     source++) {
		add_rule(grammar, source, false, failure);
	}
	for (size_t i = 0; i < count && !failure->failed; i++) {
		add_file(grammar, paths[i], failure);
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
	for (size_t i = 0; i < grammar->file_count; i++) {
		grammar_file_free(&grammar->files[i]);
	}
	free(grammar->files);
	free(grammar);
}
