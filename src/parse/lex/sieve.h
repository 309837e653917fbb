/* Tells quickly that a line is not the JVM's. An application's lines seldom repeat a shape, so
 * without this each would go through the rules. */
#ifndef SIEVE_H
#define SIEVE_H
#include "parse/grammar/grammar.h"

enum { SIEVE_BITS = 16 };

/* Holds four bytes of each clue of each rule, hashed. */
struct sieve {
	bool passes_all; /* some rule has no clue that is long enough */
	uint8_t grams[1 << SIEVE_BITS];
};

void sieve_build(struct sieve *sieve, const struct grammar *grammar);
/* False only if the shape, which must be padded with zeros, has no clue and no structure. */
bool sieve_passes(const struct sieve *sieve, const char *shape, size_t length);
#endif
