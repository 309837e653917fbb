/* Takes off what Docker, Kubernetes, Compose, syslog, CI servers and log stores put around a line.
 */
#ifndef WRAPPER_H
#define WRAPPER_H
#include "base/date.h"

struct unwrapped {
	struct span text;
	struct span pod, host, pid; /* which JVM; empty where the wrapper does not say */
	struct date date;
	int64_t stored_ns; /* the outermost wrapper's date, by which an export is sorted */
	bool fragment;     /* the line goes on in the next record of its stream */
	bool from_stderr;
	bool is_damaged; /* a JSON record with GC output in it, which cannot be parsed */
};

/* Start it zeroed. */
struct wrapper {
	struct date_memo dates;
	struct buffer unescaped;
	char syslog_minute[12];
	int64_t syslog_minute_ns;
	struct harvest *harvest; /* the lines in the latest line of JSON */
	size_t pending;          /* of their bytes, those not yet given out */
	struct unwrapped around; /* what stood ahead of the JSON */
	bool json_holds_gc;      /* else broken JSON is only the application's */
};

/* False for most lines that are just as a JVM wrote them, which spares them the search. */
static inline bool wrapper_may_apply(const char *text, size_t length)
{
	enum { JVM_DATE = 28 };
	if (text[0] == ' ' || length < 8) {
		return false;
	}
	const char *first = text + (text[0] == '[');
	if (!is_digit(*first)) {
		return first == text || *first == 'p';
	}
	/* The JVM follows its date with ':' or ']'; wrappers, with a space. */
	return first[4] == '-' &&
	       !(length > JVM_DATE && is_digit(first[JVM_DATE - 1]) &&
	         (first[JVM_DATE] == ':' || first[JVM_DATE] == ']') && first[JVM_DATE - 5] < '.');
}

/* The result points into the line or into the wrapper, and is followed by TEXT_SLACK bytes. */
void wrapper_remove(struct wrapper *wrapper, struct span line, struct unwrapped *result);
/* A line of JSON may hold several lines. This gives each after the first, and then false. */
bool wrapper_next(struct wrapper *wrapper, struct unwrapped *result);
void wrapper_free(struct wrapper *wrapper);
/* Removes colour codes in place, and returns the new length. */
size_t wrapper_remove_colour(char *text, size_t length);
#endif
