#include "parse/shapes.h"

#include "base/limits.h"
#include "base/memory.h"

enum { BLOCK = 16, INDEX_BITS = 14, ARENA_BYTES = 1 << 21, LONGEST_REMEMBERED = 4096 };

typedef unsigned char block __attribute__((vector_size(BLOCK)));
typedef uint64_t lanes __attribute__((vector_size(BLOCK)));

/* Followed by the shape, and then by the tokens with their slots and labels. */
struct entry {
	struct lexed lexed;
	size_t length;
	char shape[];
};

struct shapes {
	size_t length, place;
	size_t used;
	uint32_t index[1 << INDEX_BITS]; /* offsets into the arena; each shape has two places */
	_Alignas(BLOCK) char shape[LIMIT_LINE_BYTES + TEXT_SLACK];
	_Alignas(BLOCK) char arena[ARENA_BYTES];
};

struct shapes *shapes_new(void)
{
	struct shapes *shapes = memory_zeroed(1, sizeof *shapes);
	shapes->used = BLOCK;
	return shapes;
}

void shapes_free(struct shapes *shapes)
{
	free(shapes);
}

const char *shapes_current(const struct shapes *shapes)
{
	return shapes->shape;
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

static lanes stir(lanes hash, block bytes)
{
	return (hash << 7 | hash >> 57) + (hash ^ (lanes)bytes);
}

/* Writes the shape, padded with zeros to a whole block, and returns its hash. */
static uint64_t make_shape(char *shape, const char *line, size_t length)
{
	static const unsigned char ramp[2 * BLOCK] = { 255, 255, 255, 255, 255, 255, 255, 255,
		                                           255, 255, 255, 255, 255, 255, 255, 255 };
	lanes hash = { length, 0 };
	size_t at = 0;
	for (; at + BLOCK < length; at += BLOCK) {
		block bytes = without_digits(load(line + at));
		memcpy(shape + at, &bytes, BLOCK);
		hash = stir(hash, bytes);
	}
	block last = without_digits(load(line + at)) & load(ramp + BLOCK - (length - at));
	memcpy(shape + at, &last, BLOCK);
	hash = stir(hash, last);
	uint64_t mixed = hash[0] * UINT64_C(0x9e3779b97f4a7c15) + hash[1];
	return (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

static struct entry *entry_at(struct shapes *shapes, size_t offset)
{
	return (void *)(shapes->arena + offset);
}

struct lexed *shapes_find(struct shapes *shapes, const char *line, size_t length)
{
	shapes->length = length;
	shapes->place = make_shape(shapes->shape, line, length) >> (64 - INDEX_BITS);
	for (size_t way = 0; way < 2; way++) {
		uint32_t offset = shapes->index[shapes->place ^ way];
		struct entry *entry = entry_at(shapes, offset);
		if (offset && entry->length == length && memcmp(entry->shape, shapes->shape, length) == 0) {
			return &entry->lexed;
		}
	}
	return NULL;
}

static void *store(struct shapes *shapes, const void *source, size_t size)
{
	void *copy = memcpy(shapes->arena + shapes->used, source, size);
	shapes->used += (size + 7) & ~(size_t)7;
	return copy;
}

void shapes_remember(struct shapes *shapes, const struct lexed *lexed)
{
	enum { LARGEST_ENTRY = 1 << 16 };
	if (shapes->length > LONGEST_REMEMBERED) {
		return;
	}
	if (shapes->used > ARENA_BYTES - LARGEST_ENTRY) {
		memset(shapes->index, 0, sizeof shapes->index);
		shapes->used = BLOCK;
	}
	shapes->index[shapes->place ^ 1] = shapes->index[shapes->place]
	                                       ? shapes->index[shapes->place]
	                                       : shapes->index[shapes->place ^ 1];
	shapes->index[shapes->place] = (uint32_t)shapes->used;
	struct entry *entry = store(shapes, &(struct entry){ *lexed, shapes->length }, sizeof *entry);
	store(shapes, shapes->shape, shapes->length);
	struct token *tokens = store(shapes, lexed->tokens, lexed->token_count * sizeof *tokens);
	entry->lexed.tokens = tokens;
	for (struct token *token = tokens; token < tokens + lexed->token_count; token++) {
		token->slots = store(shapes, token->slots, token->slot_count * sizeof *token->slots);
		token->labels = store(shapes, token->labels, token->label_count * sizeof *token->labels);
	}
}
