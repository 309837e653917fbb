#include "io/exports/field_times.h"

#include <stdio.h>
#include <time.h>

enum { LONGEST_TIME = 48 };

static const struct date no_date = { UNKNOWN, UNKNOWN };

struct date field_time_from_count(int64_t whole, int64_t billionths)
{
	/* From 2001 to 2096. */
	const int64_t earliest = 1000000000 * SECOND;
	for (int64_t unit = SECOND; unit; unit /= 1000) {
		if (whole >= earliest / unit && whole < 4 * (earliest / unit)) {
			return (struct date){ whole * unit + billionths / (SECOND / unit), 0 };
		}
	}
	return no_date;
}

static struct date from_digits(const char *at, const char *end)
{
	int64_t whole = 0;
	int64_t billionths = 0;
	for (; at < end && is_digit(*at); at++) {
		whole = value_plus(value_times(whole, 10), *at - '0');
	}
	at += at < end && *at == '.';
	for (int64_t scale = SECOND / 10; at < end && is_digit(*at); at++, scale /= 10) {
		billionths += (*at - '0') * scale;
	}
	return at == end ? field_time_from_count(whole, billionths) : no_date;
}

/* A zone's abbreviation is ambiguous, so any but UTC's leaves the zone unknown. */
static struct date from_iso(const char *at, const char *end)
{
	/* Without it each record calls timegm, which takes a lock that all threads share. */
	static _Thread_local struct date_memo memo;
	struct date_layout layout = date_scan(at, end);
	if (!layout.has_seconds) {
		return no_date;
	}
	const char *zone = skip_spaces(at + layout.length, end);
	if (zone == end || layout.zone_offset) {
		return date_read(at, layout, &memo);
	}
	char joined[2 * LONGEST_TIME];
	bool is_utc = end - zone == 3 && (skip_word(zone, end, "UTC") || skip_word(zone, end, "GMT"));
	int length = snprintf(joined, sizeof joined, "%.*s%.*s", layout.length, at,
	                      is_utc ? 1 : (int)(end - zone), is_utc ? "Z" : zone);
	return date_read(joined, date_scan(joined, joined + length), &memo);
}

static struct date from_kibana(struct span text)
{
	char copy[LONGEST_TIME + 1] = "";
	char iso[2 * LONGEST_TIME];
	struct tm day = { 0 };
	const char *time = strptime(memcpy(copy, text.text, text.length), "%b %d, %Y @ ", &day);
	if (!time) {
		return no_date;
	}
	int length = snprintf(iso, sizeof iso, "%04d-%02d-%02dT%s", day.tm_year + 1900, day.tm_mon + 1,
	                      day.tm_mday, time);
	return from_iso(iso, iso + length);
}

struct date field_time_from_text(struct span text)
{
	const char *end = text.text + text.length;
	if (text.length < 10 || text.length > LONGEST_TIME) {
		return no_date;
	}
	if (!is_digit(*text.text)) {
		return from_kibana(text);
	}
	return text.text[4] == '-' ? from_iso(text.text, end) : from_digits(text.text, end);
}
