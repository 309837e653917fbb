#include "parse/lex/number_site.h"

#include <ctype.h>

/* Sums and differences of a few values below these bounds cannot overflow. */
#define LARGEST_QUANTITY 2e16
#define LARGEST_CLOCK INT64_C(4200000000000000000)

enum { WORD_DIGITS = 8, MOST_DIGITS = 19, MOST_HEX_DIGITS = 13 };

static const uint32_t powers_of_ten[10] = { 1,      10,      100,      1000,      10000,
	                                        100000, 1000000, 10000000, 100000000, 1000000000 };

struct number number_scan(const char *at, const char *end)
{
	struct number number = { .start = at, .point = skip_digits(at, end) };
	const char *next = number.point;
	if (end - next > 1 && (*next == '.' || *next == ',') && is_digit(next[1])) {
		next = skip_digits(next + 1, end);
	}
	number.end = next;
	const char *unit = next + (next < end && *next == ' ');
	next = unit;
	while (next < end && is_letter(*next)) {
		next++;
	}
	number.unit = next > unit ? span_between(unit, next) : (struct span){ number.end, 0 };
	return number;
}

static bool is_clock(enum field field)
{
	return field == F_TIME || field == F_UPTIME || field == F_TICKS;
}

/* The bits that hold the values of a word's first digits. */
static uint64_t digit_mask(size_t count)
{
	return UINT64_C(0x0f0f0f0f0f0f0f0f) >> (64 - 8 * count);
}

bool site_for_number(struct number_site *site, const char *line, struct number number,
                     enum field field, int64_t scale)
{
	size_t whole = (size_t)(number.point - number.start);
	if (!scale || !whole || whole > MOST_DIGITS) {
		return false;
	}
	double bound = (double)scale;
	for (size_t i = 0; i < whole; i++) {
		bound *= 10;
	}
	if (bound > LARGEST_QUANTITY && !is_clock(field)) {
		return false;
	}
	size_t fraction = number.end > number.point ? (size_t)(number.end - number.point - 1) : 0;
	size_t most_fraction = fields[field].unit == UNIT_BYTES ? 2 : COUNT_OF(powers_of_ten) - 1;
	fraction = fraction < most_fraction ? fraction : most_fraction;
	while (fraction && powers_of_ten[fraction] > scale) {
		fraction--; /* finer than a nanosecond or a byte */
	}
	uint32_t divisor = powers_of_ten[fraction];
	if (scale % divisor == 0) {
		scale /= divisor;
		divisor = 1;
	}
	*site = (struct number_site){ .offset = (uint16_t)(number.start - line),
		                          .field = (uint8_t)field,
		                          .form = SITE_DECIMAL,
		                          .whole = (uint8_t)whole,
		                          .fraction = (uint8_t)fraction,
		                          .divisor = (uint16_t)divisor,
		                          .scale = scale };
	if (divisor > 1 || whole > WORD_DIGITS || fraction > WORD_DIGITS ||
	    bound > (double)LARGEST_CLOCK) {
		site->form = SITE_GENERAL;
	} else if (whole + (fraction ? fraction + 1 : 0) <= WORD_DIGITS) {
		size_t length = whole + (fraction ? fraction + 1 : 0);
		site->form = SITE_SHORT;
		site->shift = (uint8_t)(64 - 8 * length);
		site->before_point = fraction ? digit_mask(whole) : 0;
		site->after_point = digit_mask(length) & ~(fraction ? digit_mask(whole + 1) : 0);
	}
	return true;
}

struct number_site site_for_date(const char *line, const char *at, struct date_layout layout)
{
	return (struct number_site){
		.offset = (uint16_t)(at - line), .field = F_TIME, .form = SITE_DATE, .date = layout
	};
}

bool site_for_text(struct number_site *site, const char *line, struct span text, enum field field,
                   int64_t scale)
{
	const char *end = text.text + text.length;
	if (field == F_TIME) {
		*site = site_for_date(line, text.text, date_scan(text.text, end));
		return site->date.length != 0;
	}
	const char *hex = skip_word(text.text, end, "0x");
	if (hex) {
		*site = (struct number_site){ .offset = (uint16_t)(hex - line),
			                          .field = (uint8_t)field,
			                          .form = SITE_HEX,
			                          .whole = (uint8_t)(end - hex) };
		return end - hex <= MOST_HEX_DIGITS;
	}
	struct number number = number_scan(text.text, end);
	if (number.unit.length || !scale) {
		scale = unit_scale(fields[field].unit, number.unit);
	}
	return site_for_number(site, line, number, field, scale);
}

static inline uint64_t load_word(const char *at)
{
	uint64_t word = 0;
	memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap64(word);
#endif
	return word;
}

/* The word has the value of a digit in each byte, the first of them lowest. */
static inline uint64_t word_value(uint64_t word)
{
	word = word * (1 + (10 << 8)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
	word = word * (1 + (100 << 16)) >> 16 & UINT64_C(0x0000ffff0000ffff);
	return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* One to eight digits, with a single load and no branch on their number. */
static inline uint64_t read_digits(const char *at, unsigned count)
{
	return word_value(load_word(at) << (64 - 8 * count) & digit_mask(WORD_DIGITS));
}

static int64_t append_digits(int64_t value, const char *at, unsigned count)
{
	while (count) {
		unsigned taken = count < WORD_DIGITS ? count : WORD_DIGITS;
		value =
		    value_plus(value_times(value, powers_of_ten[taken]), (int64_t)read_digits(at, taken));
		at += taken;
		count -= taken;
	}
	return value;
}

static int64_t general_value(const struct number_site *site, const char *at)
{
	int64_t value = 0;
	if (site->form == SITE_HEX) {
		for (unsigned i = 0; i < site->whole; i++) {
			value = value * 16 + (at[i] & 0xf) + (isalpha((unsigned char)at[i]) ? 9 : 0);
		}
		return value;
	}
	value = append_digits(append_digits(0, at, site->whole), at + site->whole + 1, site->fraction);
	value = value_times(value, site->scale);
	if (!known(value) || value >= LARGEST_CLOCK) {
		return UNKNOWN;
	}
	return site->divisor > 1 ? value / site->divisor : value;
}

static struct date read_date(const struct number_site *site, const char *at, struct last_date *last)
{
	if (site->date.length >= sizeof last->text || memcmp(last->text, at, sizeof last->text) != 0) {
		memcpy(last->text, at, sizeof last->text);
		last->date = date_read(at, site->date, &last->memo);
	}
	return last->date;
}

void number_sites_read(const struct number_site *numbers, size_t count, const char *line,
                       struct last_date *dates, int64_t *values)
{
	for (const struct number_site *site = numbers; site < numbers + count; site++) {
		const char *at = line + site->offset;
		if (__builtin_expect(site->form == SITE_SHORT, true)) {
			/* The digits before the point move up into its place. */
			uint64_t word = load_word(at);
			word = (word & site->before_point) << 8 | (word & site->after_point);
			*values++ = (int64_t)word_value(word << site->shift) * site->scale;
		} else if (site->form == SITE_DECIMAL) {
			uint64_t whole = read_digits(at, site->whole) * powers_of_ten[site->fraction];
			*values++ =
			    (int64_t)(whole + read_digits(at + site->whole + 1, site->fraction)) * site->scale;
		} else if (site->form == SITE_DATE) {
			struct date date = read_date(site, at, dates);
			*values++ = date.utc_ns;
			*values++ = date.zone_ns;
		} else {
			*values++ = general_value(site, at);
		}
	}
}
