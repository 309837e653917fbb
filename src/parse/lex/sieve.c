#include "parse/lex/sieve.h"

enum { GRAM = 4 };

/* An index into the table, above the number of a bit. */
static size_t hash_at(const char *at)
{
	uint32_t gram = 0;
	memcpy(&gram, at, sizeof gram);
	return gram * UINT32_C(0x9e3779b1) >> (32 - SIEVE_BITS - 3);
}

/* Capitals and punctuation are rarer in other text than small letters, digits and spaces. */
static int rarity(const char *gram)
{
	int sum = 0;
	for (const char *at = gram; at < gram + GRAM; at++) {
		if (*at >= 'A' && *at <= 'Z') {
			sum += 4;
		} else if (!strchr(" -:.", *at) && !is_digit(*at)) {
			sum += is_letter(*at) ? 1 : 3;
		}
	}
	return sum;
}

static void add_clue(struct sieve *sieve, const char *clue)
{
	size_t length = strlen(clue);
	if (length < GRAM - 1) {
		sieve->passes_all = true;
		return;
	}
	const char *rarest = clue;
	for (const char *at = clue; at + GRAM <= clue + length; at++) {
		rarest = rarity(at) > rarity(rarest) ? at : rarest;
	}
	char gram[GRAM];
	for (size_t i = 0; i < GRAM; i++) {
		gram[i] = (char)(is_digit(rarest[i]) ? '0' : rarest[i]);
	}
	for (int last = 0; last < (length < GRAM ? 256 : 1); last++) {
		gram[GRAM - 1] = (char)(length < GRAM ? last : gram[GRAM - 1]);
		sieve->grams[hash_at(gram) / 8] |= (uint8_t)(1U << hash_at(gram) % 8);
	}
}

void sieve_build(struct sieve *sieve, const struct grammar *grammar)
{
	/* A GC id, the levels, and the ends of a legacy uptime and date. */
	static const char *const structure[] = { "GC(0",   "[info",  "[warning", "[debug",
		                                     "[trace", "[error", "000:",     "#0: " };
	memset(sieve, 0, sizeof *sieve);
	for (size_t i = 0; i < COUNT_OF(structure); i++) {
		add_clue(sieve, structure[i]);
	}
	for (size_t i = 0; i < grammar->count; i++) {
		const struct rule *rule = grammar->rules[i];
		bool may_stand_alone = rule->dialects & 1U << DIALECT_LEGACY ||
		                       (rule->dialects & 1U << DIALECT_UNIFIED && !rule->needs_id);
		if (may_stand_alone && !rule->source->clues) {
			add_clue(sieve, rule->prefix);
		}
		for (const char *const *clue = rule->source->clues; may_stand_alone && clue && *clue;
		     clue++) {
			add_clue(sieve, *clue);
		}
	}
}

/* An arrow, a size ahead of its capacity, a duration or uptime in brackets, or text to be tidied.
 */
static bool has_structure(const char *shape, size_t length)
{
	enum { BLOCK = 16 };
	typedef signed char block __attribute__((vector_size(BLOCK)));
	block found = { 0 };
	for (size_t at = 0; at < length; at += BLOCK) {
		block first;
		block second;
		memcpy(&first, shape + at, BLOCK);
		memcpy(&second, shape + at + 1, BLOCK);
		found |= ((first == '-') & (second == '>')) | ((first == 'K') & (second == '(')) |
		         (((first == 's') | (first == 'c')) & (second == ']')) | (first < 0) |
		         (first == '\t');
	}
	uint64_t halves[2];
	memcpy(halves, &found, BLOCK);
	return halves[0] | halves[1];
}

bool sieve_passes(const struct sieve *sieve, const char *shape, size_t length)
{
	const char *first = skip_spaces(shape, shape + length);
	if (sieve->passes_all || *first == '<' || (*first == '[' && length > 11 && shape[11] == 'T') ||
	    has_structure(shape, length)) {
		return true;
	}
	for (size_t at = 0; at + GRAM <= length + 1; at++) {
		size_t hash = hash_at(shape + at);
		if (sieve->grams[hash / 8] && sieve->grams[hash / 8] >> hash % 8 & 1) {
			return true;
		}
	}
	return false;
}
