/* Where a number stands in a line and how to read it, so that any line of that shape can be read.
 */
#ifndef SLOT_H
#define SLOT_H
#include "base/date.h"
#include "model/event.h"

enum slot_form { SLOT_WHOLE, SLOT_DECIMAL, SLOT_GENERAL, SLOT_HEX, SLOT_DATE };

/* The value is all the digits as one number, times `scale`, over `divisor`. */
struct slot {
	uint16_t offset;
	uint8_t field, form;
	uint8_t whole, fraction; /* digits before and after the point */
	struct date_layout date;
	uint32_t divisor;
	int64_t scale;
};

/* The parts of "12.5 ms". A comma serves as the point, as in some of the JVM's locales. */
struct number {
	const char *start, *point, *end; /* `point` is `end` if there is no fraction */
	struct span unit;                /* the letters that follow, after at most one space */
};

struct number number_scan(const char *at, const char *end);

/* False if the number has too many digits to be believed, or `scale` is 0. */
bool slot_for_number(struct slot *slot, const char *line, struct number number, enum field field,
                     int64_t scale);
/* Reads a captured number with its unit, or a date. `scale` applies if it has no unit; may be 0. */
bool slot_for_text(struct slot *slot, const char *line, struct span text, enum field field,
                   int64_t scale);
struct slot slot_for_date(const char *line, const char *at, struct date_layout layout);

/* For the forms that slot_value does not read itself. Unknown if the value overflows. */
int64_t slot_general_value(const struct slot *slot, const char *line);

/* One to eight digits, with a single load and no branch on their number. */
static inline uint64_t slot_digits(const char *at, unsigned count)
{
	uint64_t word = 0;
	memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap64(word);
#endif
	word = word << (64 - 8 * count) & UINT64_C(0x0f0f0f0f0f0f0f0f);
	word = word * (1 + (10 << 8)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
	word = word * (1 + (100 << 16)) >> 16 & UINT64_C(0x0000ffff0000ffff);
	return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

extern const uint32_t slot_powers_of_ten[10];

static inline int64_t slot_value(const struct slot *slot, const char *line)
{
	if (slot->form > SLOT_DECIMAL) {
		return slot_general_value(slot, line);
	}
	const char *at = line + slot->offset;
	uint64_t digits = slot_digits(at, slot->whole);
	if (slot->form == SLOT_DECIMAL) {
		digits = digits * slot_powers_of_ten[slot->fraction] +
		         slot_digits(at + slot->whole + 1, slot->fraction);
	}
	return (int64_t)digits * slot->scale;
}
#endif
