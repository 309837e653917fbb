#include "parse/lex/shape_cache.h"

#include "base/limits.h"
#include "base/memory.h"

enum {
	BLOCK = 16,
	FOLLOWERS = 8,
	INDEX_BITS = 14,
	ARENA_BYTES = 1 << 21,
	LONGEST_REMEMBERED = 4096
};

typedef unsigned char block __attribute__((vector_size(BLOCK)));
typedef uint64_t lanes __attribute__((vector_size(BLOCK)));

/* Followed by the shape, padded with zeros to a whole block, and then by the tokens with their
 * slots and labels. */
struct entry {
	struct entry *followers[FOLLOWERS]; /* by their length */
	char apart[CACHE_LINE]; /* another thread reads what follows while the followers change */
	struct lexed lexed;
	size_t length;
	char shape[];
};

struct shapes {
	size_t length, padded_length; /* of the current shape */
	size_t used;
	struct entry *last;
	uint32_t index[1 << INDEX_BITS]; /* offsets into the arena; each shape has two places */
	char shape[LIMIT_LINE_BYTES + TEXT_SLACK];
	_Alignas(BLOCK) char arena[ARENA_BYTES];
};

/* The entry at offset 0, where unused places point, fits no line. */
void shapes_forget_all(struct shapes *shapes)
{
	memset(shapes->index, 0, sizeof shapes->index);
	shapes->last = (void *)shapes->arena;
	*shapes->last = (struct entry){ .length = SIZE_MAX };
	shapes->used = sizeof *shapes->last;
}

struct shapes *shapes_new(void)
{
	struct shapes *shapes = memory_zeroed(1, sizeof *shapes);
	shapes_forget_all(shapes);
	return shapes;
}

void shapes_free(struct shapes *shapes)
{
	free(shapes);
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

static struct entry *entry_at(struct shapes *shapes, size_t offset)
{
	return (void *)(shapes->arena + offset);
}

static bool fits(const struct entry *entry, const char *line, size_t length)
{
	if (entry->length != length) {
		return false;
	}
	block difference = { 0 };
	size_t at = 0;
	for (; at + BLOCK < length; at += BLOCK) {
		difference |= without_digits(load(line + at)) ^ load(entry->shape + at);
	}
	lanes all = (lanes)(difference |
	                    (without_digits(last_block(line, at, length)) ^ load(entry->shape + at)));
	return !(all[0] | all[1]);
}

const struct lexed *shapes_find(struct shapes *shapes, const char *line, size_t length)
{
	/* Logs repeat themselves, so what followed the last shape before is likely to again. */
	struct entry *last = shapes->last;
	struct entry *entry = last->followers[length % FOLLOWERS];
	if (!entry || !fits(entry, line, length)) {
		size_t place = place_of(line, length);
		entry = entry_at(shapes, shapes->index[place]);
		if (!fits(entry, line, length)) {
			entry = entry_at(shapes, shapes->index[place ^ 1]);
			if (!fits(entry, line, length)) {
				return NULL;
			}
		}
		last->followers[length % FOLLOWERS] = entry;
	}
	shapes->last = entry;
	return &entry->lexed;
}

void shapes_retire_last(struct shapes *shapes)
{
	shapes->last->length = SIZE_MAX;
}

const char *shapes_make(struct shapes *shapes, const char *line, size_t length)
{
	size_t at = 0;
	for (; at + BLOCK < length; at += BLOCK) {
		block bytes = without_digits(load(line + at));
		memcpy(shapes->shape + at, &bytes, BLOCK);
	}
	block last = without_digits(last_block(line, at, length));
	memcpy(shapes->shape + at, &last, BLOCK);
	memset(shapes->shape + at + BLOCK, 0, BLOCK);
	shapes->length = length;
	shapes->padded_length = at + BLOCK;
	return shapes->shape;
}

static void *store(struct shapes *shapes, const void *source, size_t size)
{
	void *copy = memcpy(shapes->arena + shapes->used, source, size);
	shapes->used += (size + 7) & ~(size_t)7;
	return copy;
}

bool shapes_is_full(const struct shapes *shapes)
{
	enum { LARGEST_ENTRY = 1 << 16 };
	return shapes->used > ARENA_BYTES - LARGEST_ENTRY;
}

static void store_slots(struct shapes *shapes, struct lexed *lexed)
{
	lexed->slots = (void *)(shapes->arena + shapes->used);
	for (struct token *token = lexed->tokens; token < lexed->tokens + lexed->token_count; token++) {
		token->slots = store(shapes, token->slots, token->slot_count * sizeof *token->slots);
		for (struct slot *slot = token->slots; slot < token->slots + token->slot_count; slot++) {
			slot->index = lexed->value_count;
			lexed->value_count = (uint16_t)(slot->index + (slot->form == SLOT_DATE ? 2 : 1));
			lexed->slot_count++;
		}
	}
}

const struct lexed *shapes_keep(struct shapes *shapes, const struct lexed *lexed, bool findable)
{
	shapes->used += CACHE_LINE;
	uint32_t offset = (uint32_t)shapes->used;
	struct entry *entry =
	    store(shapes, &(struct entry){ .lexed = *lexed, .length = shapes->length }, sizeof *entry);
	if (findable && shapes->length <= LONGEST_REMEMBERED) {
		uint32_t *index = shapes->index;
		size_t place = place_of(shapes->shape, shapes->length);
		index[place ^ 1] = index[place] ? index[place] : index[place ^ 1];
		index[place] = offset;
		store(shapes, shapes->shape, shapes->padded_length);
	}
	struct token *tokens = entry->lexed.tokens =
	    store(shapes, lexed->tokens, lexed->token_count * sizeof *tokens);
	store_slots(shapes, &entry->lexed);
	for (struct token *token = tokens; token < tokens + lexed->token_count; token++) {
		token->labels = store(shapes, token->labels, token->label_count * sizeof *token->labels);
	}
	return &entry->lexed;
}
