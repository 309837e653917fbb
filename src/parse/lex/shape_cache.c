#include "parse/lex/shape_cache.h"

#include "base/limits.h"
#include "base/memory.h"
#include "parse/lex/fingerprint.h"

enum {
	BLOCK = 16,
	FOLLOWERS = 8,
	INDEX_BITS = 14,
	ARENA_BYTES = 1 << 21,
	LONGEST_REMEMBERED = 4096
};

typedef unsigned char block __attribute__((vector_size(BLOCK)));
typedef signed char signed_block __attribute__((vector_size(BLOCK)));
typedef uint64_t lanes __attribute__((vector_size(BLOCK)));

/* A line fits if each of its bytes, less `least`, is at most `most`: 9 for a digit, 0 for any other
 * byte, and 255 past the end. Both are offset by 128, since processors compare signed bytes. */
struct bounds {
	block least[2];
	signed_block most[2];
};

/* Followed by the tokens, with their numbers and texts. */
struct entry {
	struct entry *followers[FOLLOWERS]; /* by their length */
	struct entry *next;                 /* the latest of them */
	struct lexed lexed;
	size_t length;
	struct bounds bounds[];
};

struct shape_cache {
	size_t length; /* of the current shape */
	size_t used;
	struct entry *last;
	uint32_t index[1 << INDEX_BITS]; /* offsets into the arena; each shape has two places */
	char shape[LIMIT_LINE_BYTES + TEXT_SLACK];
	_Alignas(BLOCK) char arena[ARENA_BYTES];
};

/* The entry at offset 0, where unused places point, fits no line. */
void shape_cache_forget_all(struct shape_cache *cache)
{
	memset(cache->index, 0, sizeof cache->index);
	cache->last = (void *)cache->arena;
	*cache->last = (struct entry){ .length = SIZE_MAX };
	cache->used = sizeof *cache->last;
}

struct shape_cache *shape_cache_new(void)
{
	/* Clearing it would touch pages that most logs never need. */
	struct shape_cache *cache = memory_resize(NULL, 1, sizeof *cache);
	shape_cache_forget_all(cache);
	return cache;
}

void shape_cache_free(struct shape_cache *cache)
{
	free(cache);
}

static block load(const void *bytes)
{
	block loaded;
	memcpy(&loaded, bytes, sizeof loaded);
	return loaded;
}

static block without_digits(block bytes)
{
	block digit = (block)((block)(bytes - '0') < 10);
	return bytes & ~(digit & 0x0f);
}

/* The block at `at`, with zeros in place of what lies past the end of the line. */
static block last_block(const char *line, size_t at, size_t length)
{
	static const unsigned char ramp[2 * BLOCK] = { 255, 255, 255, 255, 255, 255, 255, 255,
		                                           255, 255, 255, 255, 255, 255, 255, 255 };
	return load(line + at) & load(ramp + BLOCK - (length - at));
}

static size_t place_of(const char *line, size_t length)
{
	lanes hash = { length, 0 };
	size_t at = 0;
	for (; at + BLOCK < length; at += BLOCK) {
		hash = (hash << 3) + hash + (lanes)without_digits(load(line + at));
	}
	hash = (hash << 3) + hash + (lanes)without_digits(last_block(line, at, length));
	uint64_t mixed = (hash[0] ^ hash[0] >> 32) * UINT64_C(0x9e3779b97f4a7c15) + hash[1];
	return (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >> (64 - INDEX_BITS);
}

static struct entry *entry_at(struct shape_cache *cache, size_t offset)
{
	return (void *)(cache->arena + offset);
}

static inline bool fits(const struct entry *entry, const char *line, size_t length)
{
	if (entry->length != length) {
		return false;
	}
	signed_block beyond = { 0 };
	const struct bounds *bounds = entry->bounds;
	for (const char *at = line; at < line + length; at += 2 * BLOCK, bounds++) {
		beyond |= ((signed_block)(load(at) - bounds->least[0]) > bounds->most[0]) |
		          ((signed_block)(load(at + BLOCK) - bounds->least[1]) > bounds->most[1]);
	}
	return !(((lanes)beyond)[0] | ((lanes)beyond)[1]);
}

const struct lexed *shape_cache_find(struct shape_cache *cache, const char *line, size_t length)
{
	/* Logs repeat themselves, so what followed the last shape before is likely to again. */
	struct entry *last = cache->last;
	struct entry *entry = last->followers[length % FOLLOWERS];
	if (!entry || !fits(entry, line, length)) {
		size_t place = place_of(line, length);
		entry = entry_at(cache, cache->index[place]);
		if (!fits(entry, line, length)) {
			entry = entry_at(cache, cache->index[place ^ 1]);
			if (!fits(entry, line, length)) {
				return NULL;
			}
		}
		last->followers[length % FOLLOWERS] = entry;
	}
	cache->last = last->next = entry;
	return &entry->lexed;
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\r';
}

/* The newline, if only blanks lie between `at` and it; else NULL. */
static const char *newline_after_blanks(const char *at, const char *end)
{
	while (at < end && is_blank(*at)) {
		at++;
	}
	return at < end && *at == '\n' ? at : NULL;
}

const struct lexed *shape_cache_find_first(struct shape_cache *cache, struct span *text,
                                           size_t *length)
{
	const char *line = text->text;
	const char *end = line + text->length;
	struct entry *entry = cache->last->next;
	const char *newline = NULL;
	const struct lexed *lexed = NULL;
	/* If the guess is right, the line's end need not be looked for. */
	if (entry && entry->length < text->length &&
	    (newline = newline_after_blanks(line + entry->length, end)) &&
	    fits(entry, line, entry->length)) {
		*length = entry->length;
		cache->last = entry;
		lexed = &entry->lexed;
	} else if ((newline = memchr(line, '\n', text->length))) {
		for (*length = (size_t)(newline - line); *length && is_blank(line[*length - 1]);) {
			--*length;
		}
		lexed = *length ? shape_cache_find(cache, line, *length) : NULL;
	}
	if (lexed) {
		*text = span_between(newline + 1, end);
	}
	return lexed;
}

void shape_cache_retire_last(struct shape_cache *cache)
{
	cache->last->length = SIZE_MAX;
}

const char *shape_cache_make(struct shape_cache *cache, const char *line, size_t length)
{
	size_t at = 0;
	for (; at + BLOCK < length; at += BLOCK) {
		block bytes = without_digits(load(line + at));
		memcpy(cache->shape + at, &bytes, BLOCK);
	}
	block last = without_digits(last_block(line, at, length));
	memcpy(cache->shape + at, &last, BLOCK);
	memset(cache->shape + at + BLOCK, 0, BLOCK);
	cache->length = length;
	return cache->shape;
}

static void *store(struct shape_cache *cache, const void *source, size_t size)
{
	void *copy = memcpy(cache->arena + cache->used, source, size);
	cache->used += (size + BLOCK - 1) & ~(size_t)(BLOCK - 1);
	return copy;
}

bool shape_cache_is_full(const struct shape_cache *cache)
{
	enum { LARGEST_ENTRY = 1 << 17 };
	return cache->used > ARENA_BYTES - LARGEST_ENTRY;
}

static void store_bounds(struct shape_cache *cache)
{
	for (size_t from = 0; from < cache->length; from += 2 * BLOCK) {
		struct bounds bounds;
		for (size_t i = 0; i < 2 * BLOCK; i++) {
			bool is_past = from + i >= cache->length;
			unsigned char byte = is_past ? 0 : (unsigned char)cache->shape[from + i];
			bounds.least[i / BLOCK][i % BLOCK] = byte ^ 128;
			bounds.most[i / BLOCK][i % BLOCK] =
			    (signed char)(is_past ? 127 : -128 + 9 * (byte == '0'));
		}
		store(cache, &bounds, sizeof bounds);
	}
}

static void store_numbers(struct shape_cache *cache, struct lexed *lexed)
{
	lexed->numbers = (void *)(cache->arena + cache->used);
	_Static_assert(sizeof(struct number_site) % BLOCK == 0, "the tokens' numbers lie in one row");
	for (struct token *token = lexed->tokens; token < lexed->tokens + lexed->token_count; token++) {
		token->numbers = store(cache, token->numbers, token->number_count * sizeof *token->numbers);
		for (struct number_site *site = token->numbers; site < token->numbers + token->number_count;
		     site++) {
			site->index = lexed->value_count;
			lexed->value_count = (uint16_t)(site->index + (site->form == SITE_DATE ? 2 : 1));
			lexed->number_count++;
		}
	}
}

const struct lexed *shape_cache_keep(struct shape_cache *cache, const struct lexed *lexed,
                                     bool findable)
{
	uint32_t offset = (uint32_t)cache->used;
	struct entry *entry =
	    store(cache, &(struct entry){ .lexed = *lexed, .length = cache->length }, sizeof *entry);
	if (findable && cache->length <= LONGEST_REMEMBERED) {
		uint32_t *index = cache->index;
		size_t place = place_of(cache->shape, cache->length);
		index[place ^ 1] = index[place] ? index[place] : index[place ^ 1];
		index[place] = offset;
		store_bounds(cache);
	}
	struct token *tokens = entry->lexed.tokens =
	    store(cache, lexed->tokens, lexed->token_count * sizeof *tokens);
	store_numbers(cache, &entry->lexed);
	for (struct token *token = tokens; token < tokens + lexed->token_count; token++) {
		token->texts = store(cache, token->texts, token->text_count * sizeof *token->texts);
		token_complete(token);
	}
	fingerprint_plan(&entry->lexed);
	return &entry->lexed;
}
