#include "parse/grammar/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/limits.h"
#include "base/memory.h"

enum { MOST_GROUPS = 100, HEAP_LIMIT_KIB = 8192 };
/* Compiling to machine code costs as much as this many matches, and a small log needs fewer. */
enum { USES_BEFORE_JIT = 100 };

struct compiled {
	pcre2_code *code;
	size_t uses;
	size_t count;
	struct group {
		size_t number;
		struct capture capture;
	} * groups;
};

struct patterns {
	struct compiled *by_rule;
	size_t count;
	pcre2_match_data *data;
	pcre2_match_context *limits;
	struct failure *failure;
};

#define NUMBER "\\d++(?:[.,]\\d++)?+"
#define SIZE NUMBER " ?(?:[KMGT]B?|B)\\b"
#define DURATION NUMBER " ?(?:[num]?s|secs?|seconds|msec)\\b"
#define DATE "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d++)?+(?:Z|[+-]\\d\\d:?\\d\\d)?+"
#define PARENTHESISED "(?:[^()]++|\\([^()]*+\\))*+"

/* %{SIZE} and the like match without capturing. */
static const char *const plain_names[] = { "NUMBER", "SIZE", "DURATION", "TEXT" };
static const char *const plain_patterns[] = { NUMBER, SIZE, DURATION, PARENTHESISED };

enum field field_named(struct span name)
{
	enum field field = 0;
	while (field < FIELD_COUNT && !(name.length && span_equal(name, span_of(fields[field].name)))) {
		field++;
	}
	return field;
}

static const char *pattern_of_field(enum field field, bool bare)
{
	switch (fields[field].unit) {
	case UNIT_DATE:
		return DATE;
	case UNIT_BYTES:
		return bare ? "0x[[:xdigit:]]++|\\d++" : SIZE;
	case UNIT_COUNT:
		return "\\d++";
	default:
		return bare ? NUMBER : DURATION;
	}
}

/* %{duration} becomes (?<duration>...), and %{duration:ms} becomes (?<duration__ms>...). */
static bool expand_macro(struct buffer *out, struct span macro)
{
	char *name = text_copy(macro);
	char *unit = strchr(name, ':');
	if (unit) {
		*unit++ = '\0';
	}
	size_t plain = text_index(plain_names, COUNT_OF(plain_names), name);
	enum field field = field_named(span_of(name));
	bool valid = true;
	if (plain < COUNT_OF(plain_names)) {
		buffer_format(out, "(?:%s)", plain_patterns[plain]);
	} else if (text_index(text_role_names, TEXT_ROLES, name) < TEXT_ROLES) {
		buffer_format(out, "(?<%s>%s)", name, PARENTHESISED);
	} else if (field < FIELD_COUNT) {
		buffer_format(out, "(?<%s%s%s>%s)", name, unit ? "__" : "", unit ? unit : "",
		              pattern_of_field(field, unit != NULL));
	} else {
		valid = false;
	}
	free(name);
	return valid;
}

static bool expand(struct buffer *out, const char *pattern, struct failure *failure)
{
	const char *open = NULL;
	const char *close = NULL;
	while ((open = strstr(pattern, "%{")) && (close = strchr(open, '}'))) {
		buffer_add(out, span_between(pattern, open));
		if (!expand_macro(out, span_between(open + 2, close))) {
			return fail(failure, "%.*s names no field", (int)(close + 1 - open), open);
		}
		pattern = close + 1;
	}
	buffer_add(out, span_of(pattern));
	return true;
}

static bool describe_capture(struct capture *capture, const char *name, struct failure *failure)
{
	const char *unit = strstr(name, "__");
	size_t text_site = text_index(text_role_names, TEXT_ROLES, name);
	enum field field = field_named(unit ? span_between(name, unit) : span_of(name));
	*capture = (struct capture){ .is_text = text_site < TEXT_ROLES };
	capture->target = capture->is_text ? (unsigned)text_site : field;
	if (!capture->is_text && field == FIELD_COUNT) {
		return fail(failure, "the capture \"%s\" names no field", name);
	}
	if (unit) {
		capture->scale = unit_scale(fields[field].unit, span_of(unit + 2));
		return capture->scale ||
		       fail(failure, "\"%s\" is not a unit of %s", unit + 2, fields[field].name);
	}
	return true;
}

static bool describe_groups(struct compiled *compiled, struct failure *failure)
{
	uint32_t groups = 0;
	uint32_t named = 0;
	uint32_t entry_size = 0;
	PCRE2_SPTR entry = NULL;
	pcre2_pattern_info(compiled->code, PCRE2_INFO_CAPTURECOUNT, &groups);
	pcre2_pattern_info(compiled->code, PCRE2_INFO_NAMECOUNT, &named);
	pcre2_pattern_info(compiled->code, PCRE2_INFO_NAMEENTRYSIZE, &entry_size);
	pcre2_pattern_info(compiled->code, PCRE2_INFO_NAMETABLE, &entry);
	if (groups >= MOST_GROUPS || named > PATTERN_CAPTURES) {
		return fail(failure, "more than %d named captures or %d groups", PATTERN_CAPTURES,
		            MOST_GROUPS - 1);
	}
	compiled->groups = memory_zeroed(named, sizeof *compiled->groups);
	for (; compiled->count < named; compiled->count++, entry += entry_size) {
		struct group *group = &compiled->groups[compiled->count];
		group->number = (size_t)entry[0] << 8 | entry[1];
		if (!describe_capture(&group->capture, (const char *)entry + 2, failure)) {
			return false;
		}
	}
	return true;
}

static bool fail_with_code(struct failure *failure, const char *what, int code)
{
	PCRE2_UCHAR message[160];
	pcre2_get_error_message(code, message, sizeof message);
	return fail(failure, "%s: %s", what, (const char *)message);
}

bool patterns_compile(struct patterns *patterns, const struct rule *rule)
{
	struct compiled *compiled = &patterns->by_rule[rule->index];
	if (compiled->code) {
		return true;
	}
	bool for_names = rule->dialects >> DIALECT_NAMES;
	struct buffer source = { 0 };
	int error = 0;
	PCRE2_SIZE offset = 0;
	if (expand(&source, rule->source->pattern, patterns->failure)) {
		uint32_t options = PCRE2_DUPNAMES | PCRE2_NEVER_UTF | (for_names ? 0 : PCRE2_ANCHORED);
		compiled->code =
		    pcre2_compile((PCRE2_SPTR)source.text, source.length, options, &error, &offset, NULL);
		if (!compiled->code) {
			fail_with_code(patterns->failure, "bad pattern", error);
		}
	}
	free(source.text);
	if (!compiled->code || !describe_groups(compiled, patterns->failure)) {
		return failure_locate(patterns->failure, "rule \"%s\"", rule->source->name);
	}
	return true;
}

bool patterns_match(struct patterns *patterns, const struct rule *rule, struct span subject,
                    size_t start, struct match *match)
{
	if (patterns->failure->failed || !patterns_compile(patterns, rule)) {
		return false;
	}
	struct compiled *compiled = &patterns->by_rule[rule->index];
	if (++compiled->uses == USES_BEFORE_JIT) {
		pcre2_jit_compile(compiled->code, PCRE2_JIT_COMPLETE);
	}
	int groups = pcre2_match(compiled->code, (PCRE2_SPTR)subject.text, subject.length, start, 0,
	                         patterns->data, patterns->limits);
	if (groups < PCRE2_ERROR_NOMATCH) {
		fail_with_code(patterns->failure, "its pattern backtracks too much", groups);
		return failure_locate(patterns->failure, "rule \"%s\"", rule->source->name);
	}
	if (groups <= 0) {
		return false;
	}
	const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(patterns->data);
	match->end = offsets[1];
	match->count = 0;
	for (const struct group *group = compiled->groups; group < compiled->groups + compiled->count;
	     group++) {
		const PCRE2_SIZE *range = &offsets[group->number * 2];
		if (group->number < (size_t)groups && range[1] > range[0]) {
			struct capture *capture = &match->captures[match->count++];
			*capture = group->capture;
			capture->text = (struct span){ subject.text + range[0], range[1] - range[0] };
		}
	}
	return true;
}

struct patterns *patterns_new(const struct grammar *grammar, struct failure *failure)
{
	struct patterns *patterns = memory_zeroed(1, sizeof *patterns);
	patterns->by_rule = memory_zeroed(grammar->count, sizeof *patterns->by_rule);
	patterns->count = grammar->count;
	patterns->data = memory_checked(pcre2_match_data_create(MOST_GROUPS, NULL));
	patterns->limits = memory_checked(pcre2_match_context_create(NULL));
	patterns->failure = failure;
	pcre2_set_match_limit(patterns->limits, LIMIT_MATCH_STEPS);
	pcre2_set_heap_limit(patterns->limits, HEAP_LIMIT_KIB);
	return patterns;
}

void patterns_free(struct patterns *patterns)
{
	for (size_t i = 0; i < patterns->count; i++) {
		pcre2_code_free(patterns->by_rule[i].code);
		free(patterns->by_rule[i].groups);
	}
	pcre2_match_data_free(patterns->data);
	pcre2_match_context_free(patterns->limits);
	free(patterns->by_rule);
	free(patterns);
}
