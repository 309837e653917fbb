/* Where a number stands in a line and how to read it, so that any line of that shape can be read.
 */
#ifndef NUMBER_SITE_H
#define NUMBER_SITE_H
#include "base/date.h"
#include "model/event.h"

/* A short number fits one word with its point. */
enum site_form { SITE_SHORT, SITE_DECIMAL, SITE_GENERAL, SITE_HEX, SITE_DATE };

/* The value is all the digits as one number, times `scale`, over `divisor`. */
struct number_site {
	uint16_t offset;
	uint8_t field, form;
	uint8_t whole, fraction; /* digits before and after the point */
	struct date_layout date;
	uint16_t index; /* of its value among the line's */
	uint16_t divisor;
	uint8_t shift;
	_Alignas(16) int64_t scale;
	/* For a short number: the digits before its point, if it has one, and the other digits. */
	uint64_t before_point, after_point;
};

/* The last date that was read, with the text after it; lines in a row often have the same. */
struct last_date {
	char text[32];
	struct date date;
	struct date_memo memo;
};

/* The parts of "12.5 ms". A comma serves as the point, as in some of the JVM's locales. */
struct number {
	const char *start, *point, *end; /* `point` is `end` if there is no fraction */
	struct span unit;                /* the letters that follow, after at most one space */
};

struct number number_scan(const char *at, const char *end);

/* False if the number has too many digits to be believed, or `scale` is 0. */
bool site_for_number(struct number_site *site, const char *line, struct number number,
                     enum field field, int64_t scale);
/* Reads a captured number with its unit, or a date. `scale` applies if it has no unit; may be 0. */
bool site_for_text(struct number_site *site, const char *line, struct span text, enum field field,
                   int64_t scale);
struct number_site site_for_date(const char *line, const char *at, struct date_layout layout);

/* Sets the value at each site's index; a date's zone goes in the next. Unknown on overflow. */
void number_sites_read(const struct number_site *numbers, size_t count, const char *line,
                       struct last_date *dates, int64_t *values);
#endif
