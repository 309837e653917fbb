#include "parse/grammar/grammar_file.h"

#include "base/memory.h"

static void *own(struct grammar_file *file, void *block)
{
	APPEND(file->blocks, file->block_count, memory_checked(block));
	return block;
}

/* NULL if there is no array. */
static const char *const *read_list(struct grammar_file *file, const char *key, const json_t *array,
                                    struct failure *failure)
{
	if (!array) {
		return NULL;
	}
	const char **words = own(file, calloc(json_array_size(array) + 1, sizeof *words));
	bool is_list = json_is_array(array);
	for (size_t i = 0; i < json_array_size(array); i++) {
		words[i] = json_string_value(json_array_get(array, i));
		is_list &= words[i] != NULL;
	}
	if (!is_list) {
		fail(failure, "\"%s\" must be an array of strings", key);
	}
	return words;
}

static bool read_rule(struct grammar_file *file, struct rule_source *rule, json_t *object,
                      struct failure *failure)
{
	json_t *marks = NULL;
	json_t *clues = NULL;
	json_t *samples = NULL;
	json_error_t error;
	if (json_unpack_ex(object, &error, JSON_STRICT,
	                   "{s:s s:s s?s s?s s?s s?s s?s s?s s?s s?o s?o s?o}", "name", &rule->name,
	                   "pattern", &rule->pattern, "prefix", &rule->prefix, "role", &rule->role,
	                   "kind", &rule->kind, "collector", &rule->collector, "space", &rule->space,
	                   "reason", &rule->reason, "message", &rule->message, "marks", &marks, "clues",
	                   &clues, "samples", &samples)) {
		return fail(failure, "%s", error.text);
	}
	rule->marks = read_list(file, "marks", marks, failure);
	rule->clues = read_list(file, "clues", clues, failure);
	rule->samples = samples ? own(file, json_dumps(samples, JSON_ENCODE_ANY)) : NULL;
	return !failure->failed;
}

static bool read_rules(struct grammar_file *file, const json_t *array, const char *const *dialects,
                       struct failure *failure)
{
	if (array && !json_is_array(array)) {
		return fail(failure, "\"rules\" and \"names\" must be arrays");
	}
	for (size_t i = 0; i < json_array_size(array); i++) {
		struct rule_source rule = { .dialects = dialects };
		if (!read_rule(file, &rule, json_array_get(array, i), failure)) {
			return rule.name ? failure_locate(failure, "rule \"%s\"", rule.name)
			                 : failure_locate(failure, "rule %zu", i + 1);
		}
		APPEND(file->rules, file->count, rule);
	}
	return true;
}

bool grammar_file_read(struct grammar_file *file, const char *path, struct failure *failure)
{
	json_t *dialect_words = NULL;
	json_t *rules = NULL;
	json_t *names = NULL;
	const char *about = NULL;
	json_error_t error;
	*file =
	    (struct grammar_file){ .document = json_load_file(path, JSON_REJECT_DUPLICATES, &error) };
	if (!file->document) {
		return error.line > 0 ? fail(failure, "line %d: %s", error.line, error.text)
		                      : fail(failure, "%s", error.text);
	}
	if (json_unpack_ex(file->document, &error, JSON_STRICT, "{s?s s?o s?o s?o}", "about", &about,
	                   "dialects", &dialect_words, "rules", &rules, "names", &names)) {
		return fail(failure, "not a grammar: %s", error.text);
	}
	file->dialects = read_list(file, "dialects", dialect_words, failure);
	if (rules ? !json_array_size(dialect_words) : !names) {
		fail(failure, "a grammar needs \"dialects\" and \"rules\", or \"names\"");
	}
	return !failure->failed && read_rules(file, rules, file->dialects, failure) &&
	       read_rules(file, names, NULL, failure);
}

void grammar_file_free(struct grammar_file *file)
{
	for (size_t i = 0; i < file->block_count; i++) {
		free(file->blocks[i]);
	}
	free(file->blocks);
	free(file->rules);
	json_decref(file->document);
}
