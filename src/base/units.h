/* Quantities as people read and type them. Times are nanoseconds and sizes bytes throughout. */
#ifndef UNITS_H
#define UNITS_H
#include <math.h>

#include "base/text.h"
#include "base/value.h"

/* UNIT_MS and UNIT_S differ only in how JSON and CSV state them. */
enum unit { UNIT_COUNT, UNIT_MS, UNIT_S, UNIT_BYTES, UNIT_BYTES_PER_S, UNIT_PCT, UNIT_DATE };

struct quantity_text {
	char text[32];
};

/* As a double, in which unknown is NaN. */
static inline double real_of(int64_t value)
{
	return known(value) ? (double)value : (double)NAN;
}

/* The ending of a JSON key, such as "_ms". */
const char *unit_suffix(enum unit unit);
/* Converts to the unit that the suffix names. */
double unit_express(enum unit unit, double value);

/* Three significant digits and a unit; "-" for NaN. */
struct quantity_text unit_format(enum unit unit, double value);
struct quantity_text format_time(int64_t ns);
struct quantity_text format_size(int64_t bytes);

/* What a word such as "ms" or "MiB" multiplies by; 0 if it is not a name for that kind of unit. */
int64_t unit_scale(enum unit unit, struct span word);
/* Reads "50ms", "1h30m", "3G", "100M/s", "99%" or "7". Only a count or a zero may lack its unit. */
bool unit_parse(enum unit unit, const char *text, double *value);
/* A typed quantity, for messages. */
const char *unit_example(enum unit unit);
#endif
