/* Whole numbers as text, for output in which printf would take most of the time. Each function
 * returns the end of what it wrote, without a NUL, and may overwrite DIGITS_SLACK bytes more. */
#ifndef DIGITS_H
#define DIGITS_H
#include <stdint.h>
#include <string.h>

enum { DIGITS_SLACK = 8, DIGITS_IN_WORD = 8, DIGITS_WORD_LIMIT = 100000000 };

/* Eight digits, as the bytes of a word that holds the first of them lowest. */
static inline uint64_t digits_word(uint32_t value)
{
	uint64_t halves = value / 10000 | (uint64_t)(value % 10000) << 32;
	uint64_t high = halves * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
	uint64_t pairs = (halves - 100 * high) << 16 | high;
	uint64_t tens = pairs * 103 >> 10 & UINT64_C(0x000f000f000f000f);
	return (pairs - 10 * tens) << 8 | tens;
}

static inline char *digits_store(char *out, uint64_t word, int count)
{
	word |= UINT64_C(0x3030303030303030);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap64(word);
#endif
	memcpy(out, &word, sizeof word);
	return out + count;
}

/* With zeros ahead, to a width of one to eight. */
static inline char *digits_put_padded(char *out, uint32_t value, int width)
{
	return digits_store(out, digits_word(value) >> (DIGITS_IN_WORD - width) * 8, width);
}

static inline char *digits_put(char *out, uint64_t value)
{
	if (value < 10) {
		*out = (char)('0' + value);
		return out + 1;
	}
	if (value >= DIGITS_WORD_LIMIT) {
		return digits_put_padded(digits_put(out, value / DIGITS_WORD_LIMIT),
		                         (uint32_t)(value % DIGITS_WORD_LIMIT), DIGITS_IN_WORD);
	}
	uint64_t word = digits_word((uint32_t)value);
	int zeros = __builtin_ctzll(word | UINT64_C(1) << 56) / 8;
	return digits_store(out, word >> zeros * 8, DIGITS_IN_WORD - zeros);
}

/* The eight digits after a point, without the zeros at their end; but at least one. */
static inline char *digits_put_fraction(char *out, uint32_t fraction)
{
	uint64_t word = digits_word(fraction);
	return digits_store(out, word, DIGITS_IN_WORD - __builtin_clzll(word | 1) / 8);
}
#endif
