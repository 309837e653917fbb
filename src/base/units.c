#include "base/units.h"

#include <stdlib.h>
#include <strings.h>

#include "base/digits.h"

static const struct {
	const char *suffix, *example;
	double divisor;
} units[] = {
	[UNIT_COUNT] = { "", "3", 1 },
	[UNIT_MS] = { "_ms", "50ms", 1e6 },
	[UNIT_S] = { "_s", "10s", 1e9 },
	[UNIT_BYTES] = { "_bytes", "512M", 1 },
	[UNIT_BYTES_PER_S] = { "_bytes_per_s", "100M/s", 1 },
	[UNIT_PCT] = { "_pct", "99%", 1 },
	[UNIT_DATE] = { "", "2026-05-01T10:00:00Z", 1 },
};

struct scale {
	const char *word;
	int64_t factor;
};

/* Up to the first NULL, in rising order, these are also the units that are printed. */
static const struct scale times[] = {
	{ "ns", 1 },           { "us", MICROSECOND },   { "ms", MILLISECOND }, { "s", SECOND },
	{ "min", MINUTE },     { "h", HOUR },           { "d", DAY },          { NULL, 0 },
	{ "µs", MICROSECOND }, { "msec", MILLISECOND }, { "sec", SECOND },     { "secs", SECOND },
	{ "seconds", SECOND }, { "m", MINUTE },
};

/* The JVM's units are binary, although it prints no "i". */
static const struct scale sizes[] = {
	{ "B", 1 },           { "KiB", KIB },      { "MiB", MIB }, { "GiB", MIB << 10 },
	{ "TiB", MIB << 20 }, { NULL, 0 },         { "K", KIB },   { "M", MIB },
	{ "G", MIB << 10 },   { "T", MIB << 20 },  { "KB", KIB },  { "MB", MIB },
	{ "GB", MIB << 10 },  { "TB", MIB << 20 }, { "Ki", KIB },  { "Mi", MIB },
	{ "Gi", MIB << 10 },  { "Ti", MIB << 20 }, { "bytes", 1 },
};

static bool is_time(enum unit unit)
{
	return unit == UNIT_MS || unit == UNIT_S;
}

const char *unit_suffix(enum unit unit)
{
	return units[unit].suffix;
}

const char *unit_example(enum unit unit)
{
	return units[unit].example;
}

double unit_express(enum unit unit, double value)
{
	return value / units[unit].divisor;
}

static int decimals_for_three_digits(double size)
{
	if (size == 0 || size >= 99.95) {
		return 0;
	}
	int decimals = 1;
	for (; size < 9.995 && decimals < 6; decimals++) {
		size *= 10;
	}
	return decimals;
}

static char *put_fixed(char *out, double value, int decimals)
{
	uint32_t scale = 1;
	for (int i = 0; i < decimals; i++) {
		scale *= 10;
	}
	double size = fabs(value) * scale;
	uint64_t scaled = (uint64_t)(int64_t)((size < 1e18 ? size : 1e18) + 0.5);
	*out = '-';
	out = digits_put(out + (value < 0), scaled / scale);
	if (decimals > 0) {
		*out++ = '.';
		out = digits_put_padded(out, (uint32_t)(scaled % scale), decimals);
	}
	*out = '\0';
	return out;
}

struct quantity_text unit_format(enum unit unit, double value)
{
	struct quantity_text out = { "-" };
	if (isnan(value)) {
		return out;
	}
	double size = fabs(value);
	if (unit == UNIT_COUNT) {
		put_fixed(out.text, value, value != floor(value));
	} else if (unit == UNIT_PCT) {
		/* 99.97% must not read as 100%. */
		int nines = size > 99.9 && size < 100 ? decimals_for_three_digits(100 - size) - 2 : 0;
		stpcpy(put_fixed(out.text, value, nines ? nines : decimals_for_three_digits(size)), "%");
	} else {
		const struct scale *scale = is_time(unit) ? times : sizes;
		scale += is_time(unit) && size == 0 ? 3 : 0;
		/* Past seconds, a unit takes over only at two of it: 90 s, not 1.50 min. */
		while (scale[1].word &&
		       (size >= 999.5 * (double)scale->factor || size >= 2 * (double)scale[1].factor)) {
			scale++;
		}
		size /= (double)scale->factor;
		char *end = put_fixed(out.text, copysign(size, value),
		                      scale->factor == 1 ? 0 : decimals_for_three_digits(size));
		*end++ = ' ';
		end = span_put(end, span_of(scale->word));
		memcpy(end, unit == UNIT_BYTES_PER_S ? "/s" : "\0\0", sizeof "/s");
	}
	return out;
}

struct quantity_text format_time(int64_t ns)
{
	return unit_format(UNIT_MS, real_of(ns));
}

struct quantity_text format_size(int64_t bytes)
{
	return unit_format(UNIT_BYTES, real_of(bytes));
}

int64_t unit_scale(enum unit unit, struct span word)
{
	if (unit == UNIT_COUNT || unit == UNIT_PCT) {
		return span_equal(word, span_of(unit == UNIT_PCT ? "%" : ""));
	}
	if (unit == UNIT_BYTES_PER_S && word.length > 2 &&
	    memcmp(word.text + word.length - 2, "/s", 2) == 0) {
		word.length -= 2;
	}
	const struct scale *scales = is_time(unit) ? times : sizes;
	for (size_t i = 0; i < (is_time(unit) ? COUNT_OF(times) : COUNT_OF(sizes)); i++) {
		const char *name = scales[i].word;
		/* Case tells a minute from a mebibyte, so it is ignored in sizes only. */
		if (name && strlen(name) == word.length &&
		    (is_time(unit) ? strncmp : strncasecmp)(name, word.text, word.length) == 0) {
			return scales[i].factor;
		}
	}
	return 0;
}

bool unit_parse(enum unit unit, const char *text, double *value)
{
	const char *end = text + strlen(text);
	*value = 0;
	do {
		const char *number_end = skip_digits(text, end);
		if (*number_end == '.' && is_digit(number_end[1])) {
			number_end = skip_digits(number_end + 1, end);
		}
		char number[32] = "";
		if (number_end == text || (size_t)(number_end - text) >= sizeof number) {
			return false;
		}
		memcpy(number, text, (size_t)(number_end - text));
		double amount = strtod(number, NULL);
		const char *word = skip_spaces(number_end, end);
		text = word + strcspn(word, "0123456789");
		int64_t scale = unit_scale(unit, span_between(word, text));
		if (!scale && (amount != 0 || word != end)) {
			return false;
		}
		*value += scale > 1 ? round(amount * (double)scale) : amount;
	} while (text < end && is_time(unit));
	return text == end && *value < 4e18;
}
