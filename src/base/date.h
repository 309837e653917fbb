/* ISO 8601 dates, as nanoseconds since 1970. */
#ifndef DATE_H
#define DATE_H
#include "base/text.h"
#include "base/value.h"

/* Where the parts of a date stand. It depends on the positions of digits, never on their values. */
struct date_layout {
	uint8_t length;      /* 0 if there is no date */
	uint8_t fraction;    /* digits after the seconds */
	uint8_t zone_offset; /* of the sign or the Z; 0 if there is no zone */
	bool has_seconds;
};

struct date {
	int64_t utc_ns;  /* unknown if the calendar has no such date; without a zone, read as UTC */
	int64_t zone_ns; /* local time minus UTC; unknown if not stated */
};

/* Remembers the last minute converted, since a log repeats it. Start it zeroed. */
struct date_memo {
	char minute[16];
	int64_t minute_ns;
};

/* Recognises 2026-05-01T10:00[:02[.994]][Z|+0200|+02:00], with a T or a space. */
struct date_layout date_scan(const char *at, const char *end);
struct date date_read(const char *at, struct date_layout layout, struct date_memo *memo);

/* For a date that a person typed: false unless it is all of the text, and exists. */
bool date_parse(const char *text, struct date *date);

enum { DATE_LENGTH = 24 };
/* Writes 2026-05-01T10:00:02.994Z, without a NUL. */
void date_write(char *out, int64_t utc_ns, struct date_memo *memo);

struct date_text {
	char text[48];
};
struct date_text date_iso(int64_t utc_ns);
/* The same, but without the Z if the zone is unknown: such a date is not in UTC. */
struct date_text date_iso_in(int64_t utc_ns, int64_t zone_ns);
/* "2026-05-01 12:00:02.994 +0200": the time in the log's zone, which may be unknown. */
struct date_text date_local(int64_t utc_ns, int64_t zone_ns);

int64_t date_now(void);
/* For measuring waits. */
int64_t date_monotonic(void);
#endif
