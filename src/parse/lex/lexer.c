#include "parse/lex/lexer.h"

#include "base/limits.h"
#include "base/memory.h"
#include "parse/lex/scan.h"
#include "parse/lex/shape_cache.h"
#include "parse/lex/sieve.h"

struct lexer {
	struct names *names;
	struct failure *failure;
	struct shape_cache *cache;
	bool keeps_ignored; /* for checking rules */
	struct last_date dates;
	struct buffer tidied;
	struct sieve sieve;
	struct scan scan;
	int64_t values[FIXED_VALUES + LINE_MOST_VALUES];
};

struct lexer *lexer_new(const struct grammar *grammar, struct names *names, struct failure *failure)
{
	struct lexer *lexer = memory_zeroed(1, sizeof *lexer);
	lexer->names = names;
	lexer->values[FIXED_VALUES + NO_VALUE] = UNKNOWN;
	lexer->failure = failure;
	lexer->cache = shape_cache_new();
	sieve_build(&lexer->sieve, grammar);
	lexer->scan.grammar = grammar;
	lexer->scan.patterns = patterns_new(grammar, failure);
	return lexer;
}

void lexer_free(struct lexer *lexer)
{
	patterns_free(lexer->scan.patterns);
	shape_cache_free(lexer->cache);
	free(lexer->tidied.text);
	free(lexer);
}

void lexer_keep_ignored(struct lexer *lexer)
{
	lexer->keeps_ignored = true;
}

static struct name *intern(struct lexer *lexer, struct span text)
{
	struct name *name = names_intern(lexer->names, text);
	if (name->classified) {
		return name;
	}
	name->classified = true;
	if (lexer->names->by_text.count > LIMIT_NAMES) {
		fail(lexer->failure, "more than the limit of %d distinct causes and titles", LIMIT_NAMES);
	}
	const struct rule_list *rules = &lexer->scan.grammar->names;
	for (size_t i = 0; i < rules->count; i++) {
		struct match match;
		if (patterns_match(lexer->scan.patterns, rules->rules[i], text, 0, &match)) {
			meaning_add(&name->meaning, rules->rules[i]->meaning);
		}
	}
	return name;
}

/* A shape stands for any digits, but those of a name have to be the same in another line. */
static void pin_digits(struct scan *scan, const struct text_site *site)
{
	struct lexed *lexed = &scan->lexed;
	for (uint16_t at = site->offset; at < site->offset + site->length; at++) {
		if (!is_digit(scan->line[at])) {
			continue;
		}
		if (lexed->pinned_count == MOST_PINNED_DIGITS) {
			scan->cacheable = false;
			return;
		}
		lexed->pinned[lexed->pinned_count++] = (struct pinned_digit){ at, scan->line[at] };
	}
}

static void intern_texts(struct lexer *lexer, struct scan *scan)
{
	for (struct text_site *site = scan->texts; site < scan->texts + scan->text_count; site++) {
		if (site->kind != TEXT_THREAD) {
			site->name = intern(lexer, (struct span){ scan->line + site->offset, site->length });
			pin_digits(scan, site);
		}
	}
}

/* What editors, web pages, markup and East Asian keyboards make of the JVM's ASCII. None grows. */
static const struct {
	const char *typed, *meant;
} look_alikes[] = {
	{ "\t", " " },      { "\u00a0", " " },  { "\u202f", " " },  { "\u3000", " " },
	{ "\ufeff", "" },   { "\uff0c", ", " }, { "\uff1a", ": " }, { "\uff08", "(" },
	{ "\uff09", ")" },  { "\uff3b", "[" },  { "\uff3d", "]" },  { "\u2192", "->" },
	{ "\uff0d", "-" },  { "\u2013", "-" },  { "\uff1e", ">" },  { "\u201c", "\"" },
	{ "\u201d", "\"" }, { "*", "" },        { "`", "" },        { "\\[", "[" },
	{ "\\]", "]" },     { "&gt;", ">" },    { "&quot;", "\"" }, { "&nbsp;", " " },
	{ "<b>", "" },      { "</b>", "" },     { "<strong>", "" }, { "</strong>", "" },
	{ "<em>", "" },     { "</em>", "" },    { "<code>", "" },   { "</code>", "" },
	{ "<br>", "" },
};

static bool may_begin_look_alike(char c)
{
	return ((signed char)c <= '\t') | (c == '*') | (c == '`') | (c == '\\') | (c == '&') |
	       (c == '<');
}

static bool is_plain(const struct line *line)
{
	bool odd = false;
	for (size_t i = 0; i < line->length; i++) {
		odd |= may_begin_look_alike(line->text[i]);
	}
	return !odd;
}

/* False if there was nothing to tidy. */
static bool tidy(struct lexer *lexer, struct line *line)
{
	const char *end = line->text + line->length;
	struct buffer tidied = { 0 };
	const char *copied = line->text;
	int parentheses = 0;
	for (const char *at = line->text; at < end; at++) {
		/* A cause or a thread's name may hold what looks like markup. */
		parentheses += (*at == '(') - (*at == ')' && parentheses);
		bool is_candidate = may_begin_look_alike(*at) && (!parentheses || (signed char)*at <= '\t');
		for (size_t i = 0; is_candidate && at >= copied && i < COUNT_OF(look_alikes); i++) {
			const char *next = skip_word(at, end, look_alikes[i].typed);
			if (next) {
				buffer_add(&tidied, span_between(copied, at));
				buffer_add(&tidied, span_of(look_alikes[i].meant));
				copied = next;
			}
		}
	}
	if (!tidied.text) {
		return false;
	}
	buffer_add(&tidied, span_between(copied, end));
	while (tidied.length && tidied.text[tidied.length - 1] == ' ') {
		tidied.length--;
	}
	free(lexer->tidied.text);
	lexer->tidied = tidied;
	line->text = tidied.text;
	line->length = tidied.length;
	return true;
}

static void drop_ignored(struct lexed *lexed)
{
	uint16_t kept = 0;
	for (size_t i = 0; i < lexed->token_count; i++) {
		if (lexed->tokens[i].role != ROLE_IGNORE) {
			lexed->tokens[kept++] = lexed->tokens[i];
		}
	}
	lexed->token_count = kept;
}

static bool has_same_names(const struct lexed *lexed, const char *line)
{
	for (size_t i = 0; i < lexed->pinned_count; i++) {
		if (line[lexed->pinned[i].offset] != lexed->pinned[i].digit) {
			return false;
		}
	}
	return true;
}

static const struct lexed *look_up(struct lexer *lexer, const struct line *line)
{
	const struct lexed *lexed = shape_cache_find(lexer->cache, line->text, line->length);
	if (lexed && !has_same_names(lexed, line->text)) {
		shape_cache_retire_last(lexer->cache);
		return NULL;
	}
	return lexed;
}

static const struct lexed *keep(struct lexer *lexer, const struct lexed *lexed, bool findable)
{
	if (shape_cache_is_full(lexer->cache)) {
		shape_cache_forget_all(lexer->cache);
	}
	return shape_cache_keep(lexer->cache, lexed, findable);
}

__attribute__((noinline)) static const struct lexed *read_new_shape(struct lexer *lexer,
                                                                    struct line *line)
{
	static const struct lexed foreign = { 0 };
	struct scan *scan = &lexer->scan;
	scan->shape = shape_cache_make(lexer->cache, line->text, line->length);
	if (!sieve_passes(&lexer->sieve, scan->shape, line->length)) {
		/* An application's lines would crowd the cache, but the details of a legacy pause recur. */
		const char *first = skip_spaces(line->text, line->text + line->length);
		return first > line->text && *first == '['
		           ? keep(lexer, &(struct lexed){ .tokens = scan->tokens }, true)
		           : &foreign;
	}
	if (!is_plain(line) && tidy(lexer, line)) {
		return lexer_read(lexer, line);
	}
	scan->line = line->text;
	scan->end = line->text + line->length;
	scan->cacheable = true;
	if (!scan_openj9(scan) && !scan_unified(scan)) {
		scan_legacy(scan);
	}
	if (!lexer->keeps_ignored) {
		drop_ignored(&scan->lexed);
	}
	intern_texts(lexer, scan);
	return keep(lexer, &scan->lexed, scan->cacheable);
}

void lexer_read_values(struct lexer *lexer, const struct lexed *lexed, struct line *line)
{
	number_sites_read(lexed->numbers, lexed->number_count, line->text, &lexer->dates,
	                  lexer->values + FIXED_VALUES);
	line->values = lexer->values + FIXED_VALUES;
}

const struct lexed *lexer_read(struct lexer *lexer, struct line *line)
{
	const struct lexed *lexed = look_up(lexer, line);
	return lexed ? lexed : read_new_shape(lexer, line);
}

const struct lexed *lexer_next_familiar(struct lexer *lexer, struct span *text, struct line *line)
{
	struct span rest = *text;
	const struct lexed *lexed = shape_cache_find_first(lexer->cache, &rest, &line->length);
	if (!lexed || lexed->rest || !has_same_names(lexed, text->text)) {
		return NULL;
	}
	line->text = text->text;
	*text = rest;
	lexer_read_values(lexer, lexed, line);
	return lexed;
}

const struct lexed *lexer_next_record(struct lexer *lexer, struct span *rest, bool torn,
                                      struct line *line)
{
	while (rest->length && !lexer->failure->failed) {
		line->text = rest->text;
		line->length = rest->length;
		while (line->length && (unsigned char)line->text[line->length - 1] <= ' ') {
			line->length--;
		}
		const struct lexed *lexed = lexer_read(lexer, line);
		line->torn = torn && !lexed->rest;
		*rest =
		    (struct span){ line->text + lexed->rest, lexed->rest ? line->length - lexed->rest : 0 };
		if (lexed->token_count) {
			lexer_read_values(lexer, lexed, line);
			return lexed;
		}
	}
	return NULL;
}

void lexer_visit_kept(struct lexer *lexer, const struct kept_line *kept, bool torn,
                      void (*visit)(void *, const struct line *, const struct lexed *),
                      void *context)
{
	struct span text = kept_line_text(kept);
	struct line line = { .file = kept->file,
		                 .number = kept->number,
		                 .wrapper_date = kept->wrapper_date };
	for (const struct lexed *lexed = NULL;
	     (lexed = lexer_next_record(lexer, &text, torn, &line));) {
		visit(context, &line, lexed);
	}
}
