#include "base/date.h"

#include <stdio.h>
#include <time.h>

/* Nanoseconds since 1970 hold these years, with room to add a zone or an uptime. */
enum { FIRST_YEAR = 1970, LAST_YEAR = 2099 };

/* In `form`, 0 stands for any digit. */
static bool has_form(const char *at, const char *end, const char *form)
{
	for (; *form; at++, form++) {
		if (at >= end || (*form == '0' ? !is_digit(*at) : *at != *form)) {
			return false;
		}
	}
	return true;
}

static size_t zone_length(const char *at, const char *end)
{
	if (at < end && (*at == '+' || *at == '-')) {
		if (has_form(at + 1, end, "0000")) {
			return 5;
		}
		return has_form(at + 1, end, "00:00") ? 6 : 0;
	}
	return at < end && *at == 'Z';
}

struct date_layout date_scan(const char *at, const char *end)
{
	struct date_layout layout = { 0 };
	if (end - at < 16 || at[4] != '-' || !has_form(at, end, "0000-00-00") ||
	    (at[10] != 'T' && at[10] != ' ') || !has_form(at + 11, end, "00:00")) {
		return layout;
	}
	const char *next = at + 16;
	layout.has_seconds = has_form(next, end, ":00");
	if (layout.has_seconds) {
		next += 3;
		if (has_form(next, end, ".0") || has_form(next, end, ",0")) {
			const char *last = skip_digits(next + 1, end - next > 10 ? next + 10 : end);
			layout.fraction = (uint8_t)(last - next - 1);
			next = last;
		}
	}
	size_t zone = zone_length(next, end);
	layout.zone_offset = zone ? (uint8_t)(next - at) : 0;
	layout.length = (uint8_t)(next + zone - at);
	return layout;
}

static int two_digits(const char *at)
{
	return (at[0] - '0') * 10 + at[1] - '0';
}

static int64_t minute_of(const char *at)
{
	int year = two_digits(at) * 100 + two_digits(at + 2);
	const struct tm written = { .tm_year = year - 1900,
		                        .tm_mon = two_digits(at + 5) - 1,
		                        .tm_mday = two_digits(at + 8),
		                        .tm_hour = two_digits(at + 11),
		                        .tm_min = two_digits(at + 14) };
	/* timegm carries a field that is out of range into the next, so such a date comes back changed.
	 */
	struct tm carried = written;
	time_t seconds = timegm(&carried);
	bool exists = carried.tm_mon == written.tm_mon && carried.tm_mday == written.tm_mday &&
	              carried.tm_hour == written.tm_hour && carried.tm_min == written.tm_min;
	return exists && year >= FIRST_YEAR && year <= LAST_YEAR ? seconds * SECOND : UNKNOWN;
}

struct date date_read(const char *at, struct date_layout layout, struct date_memo *memo)
{
	static const int32_t scales[] = { 0,     100000000, 10000000, 1000000, 100000,
		                              10000, 1000,      100,      10,      1 };
	if (memcmp(memo->minute, at, sizeof memo->minute) != 0) {
		memcpy(memo->minute, at, sizeof memo->minute);
		memo->minute_ns = minute_of(at);
	}
	struct date date = { memo->minute_ns, UNKNOWN };
	if (!known(date.utc_ns)) {
		return date;
	}
	int64_t fraction = 0;
	for (unsigned i = 0; i < layout.fraction; i++) {
		fraction = fraction * 10 + at[20 + i] - '0';
	}
	date.utc_ns += fraction * scales[layout.fraction];
	date.utc_ns += layout.has_seconds ? two_digits(at + 17) * SECOND : 0;
	if (layout.zone_offset) {
		const char *zone = at + layout.zone_offset;
		date.zone_ns = 0;
		if (*zone != 'Z') {
			date.zone_ns =
			    two_digits(zone + 1) * HOUR + two_digits(at + layout.length - 2) * MINUTE;
			date.zone_ns *= *zone == '-' ? -1 : 1;
		}
		date.utc_ns -= date.zone_ns;
	}
	return date;
}

bool date_parse(const char *text, struct date *date)
{
	struct date_layout layout = date_scan(text, text + strlen(text));
	if (!layout.length || text[layout.length]) {
		return false;
	}
	*date = date_read(text, layout, &(struct date_memo){ 0 });
	bool has_offset = layout.zone_offset && text[layout.zone_offset] != 'Z';
	return known(date->utc_ns) && (!layout.has_seconds || two_digits(text + 17) < 60) &&
	       (!has_offset ||
	        (two_digits(text + layout.length - 2) < 60 && value_near(date->zone_ns, 0, 18 * HOUR)));
}

void date_write(char *out, int64_t utc_ns, struct date_memo *memo)
{
	uint64_t into_minute = (uint64_t)utc_ns - (uint64_t)memo->minute_ns;
	if (!memo->minute[0] || into_minute >= (uint64_t)MINUTE) {
		memo->minute_ns = value_floor(utc_ns, MINUTE);
		into_minute = ((uint64_t)utc_ns - (uint64_t)memo->minute_ns) % (uint64_t)MINUTE;
		time_t seconds = (time_t)(memo->minute_ns / SECOND);
		struct tm parts;
		char minute[32] = "";
		strftime(minute, sizeof minute, "%Y-%m-%dT%H:%M", gmtime_r(&seconds, &parts));
		memcpy(memo->minute, minute, sizeof memo->minute);
	}
	unsigned ms = (unsigned)(into_minute / MILLISECOND);
	const char rest[] = { ':',
		                  (char)('0' + ms / 10000),
		                  (char)('0' + ms / 1000 % 10),
		                  '.',
		                  (char)('0' + ms / 100 % 10),
		                  (char)('0' + ms / 10 % 10),
		                  (char)('0' + ms % 10),
		                  'Z' };
	memcpy(out, memo->minute, sizeof memo->minute);
	memcpy(out + sizeof memo->minute, rest, sizeof rest);
}

struct date_text date_iso(int64_t utc_ns)
{
	struct date_text date = { "" };
	struct date_memo memo = { 0 };
	date_write(date.text, utc_ns, &memo);
	return date;
}

struct date_text date_iso_in(int64_t utc_ns, int64_t zone_ns)
{
	struct date_text date = date_iso(utc_ns);
	date.text[DATE_LENGTH - !known(zone_ns)] = '\0';
	return date;
}

struct date_text date_local(int64_t utc_ns, int64_t zone_ns)
{
	struct date_text date = date_iso(value_sum(utc_ns, zone_ns));
	char *zone = date.text + DATE_LENGTH - 1;
	date.text[10] = ' ';
	*zone = '\0';
	if (known(zone_ns)) {
		int minutes = (int)((zone_ns < 0 ? -zone_ns : zone_ns) / MINUTE);
		snprintf(zone, sizeof date.text - DATE_LENGTH, " %c%02d%02d", zone_ns < 0 ? '-' : '+',
		         minutes / 60, minutes % 60);
	}
	return date;
}

static int64_t read_clock(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

int64_t date_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

int64_t date_monotonic(void)
{
	return read_clock(CLOCK_MONOTONIC);
}
