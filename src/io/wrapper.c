#include "io/wrapper.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ESCAPE = 0x1b, LONGEST_NAME = 400 };

size_t wrapper_remove_colour(char *text, size_t length)
{
	const char *end = text + length;
	char *out = text;
	for (const char *at = text; at < end;) {
		const char *code = memchr(at, ESCAPE, (size_t)(end - at));
		size_t plain = (size_t)((code ? code : end) - at);
		out = (char *)memmove(out, at, plain) + plain;
		at += plain + (code != NULL);
		if (code && at < end && *at == '[') {
			for (at++; at < end && *at < '@' && *at >= ' '; at++) {
			}
			at += at < end;
		}
	}
	return (size_t)(out - text);
}

static const char *word_end(const char *at, const char *end)
{
	const char *space =
	    memchr(at, ' ', (size_t)(end - at < LONGEST_NAME ? end - at : LONGEST_NAME));
	return space ? space : end;
}

/* Trailing spaces may have been trimmed from a record with nothing in it. */
static const char *after_space(const char *at, const char *end)
{
	return at + (at < end);
}

/* Docker escapes every '>' as \u003e, so this is the cost of reading its logs; Jansson would take
 * ten times as long as all the rest. Returns the position after the closing quote. */
static const char *unescape(const char *at, const char *end, struct buffer *out)
{
	out->length = 0;
	char *next = buffer_reserve(out, (size_t)(end - at));
	const char *quote = NULL;
	for (;;) {
		quote = quote >= at ? quote : memchr(at, '"', (size_t)(end - at));
		const char *stop = quote ? quote : end;
		const char *escape = memchr(at, '\\', (size_t)(stop - at));
		size_t plain = (size_t)((escape ? escape : stop) - at);
		next = (char *)memcpy(next, at, plain) + plain;
		at += plain;
		if (!escape || end - at < 2) {
			out->length = (size_t)(next - out->text);
			return quote && !escape ? quote + 1 : NULL;
		}
		if (at[1] == 'u' && end - at >= 6) {
			unsigned code = 0;
			for (int i = 2; i < 6; i++) {
				code = code * 16 + (unsigned)(at[i] & 0xf) + (at[i] > '9' ? 9 : 0);
			}
			*next++ = (char)(code && code < 0x80 ? code : '?');
			at += 6;
		} else {
			static const char letters[] = "nrtbf";
			const char *letter = memchr(letters, at[1], sizeof letters - 1);
			*next++ = (char)(letter ? "\n\r\t\b\f"[letter - letters] : at[1]);
			at += 2;
		}
	}
}

#define KEY(name) ((struct span){ "\"" name "\"", sizeof(name) + 1 })

/* The start of the first string that has one of the keys; `which` is set to its index. */
static const char *find_any_string(struct span line, const struct span *keys, size_t count,
                                   size_t *which)
{
	const char *end = line.text + line.length;
	for (const char *at = line.text + 1; at < end && (at = memchr(at, ':', (size_t)(end - at)));
	     at++) {
		for (*which = 0; at[-1] == '"' && *which < count; ++*which) {
			struct span key = keys[*which];
			if ((size_t)(at - line.text) >= key.length && at[-2] == key.text[key.length - 2] &&
			    memcmp(at - key.length, key.text, key.length) == 0) {
				return skip_word(skip_spaces(at + 1, end), end, "\"");
			}
		}
	}
	return NULL;
}

static const char *find_string(struct span line, struct span key)
{
	size_t which = 0;
	return find_any_string(line, &key, 1, &which);
}

static const char *read_date(struct wrapper *wrapper, const char *at, const char *end,
                             struct unwrapped *result)
{
	struct date_layout layout = date_scan(at, end);
	if (!layout.has_seconds || at[10] != 'T') {
		return NULL;
	}
	result->date = date_read(at, layout, &wrapper->dates);
	return at + layout.length;
}

/* journalctl -o json names the process, and has the time in microseconds. */
static void read_journal_fields(struct span line, struct unwrapped *result)
{
	const char *end = line.text + line.length;
	const char *host = find_string(line, KEY("_HOSTNAME"));
	const char *host_end = host ? memchr(host, '"', (size_t)(end - host)) : NULL;
	const char *pid = find_string(line, KEY("_PID"));
	const char *time = find_string(line, KEY("__REALTIME_TIMESTAMP"));
	if (host_end && pid) {
		result->host = span_between(host, host_end);
		result->pid = span_between(pid, skip_digits(pid, end));
	}
	if (time && skip_digits(time, end) == time + 16 && *time < '4' &&
	    skip_word(time + 16, end, "\"")) {
		result->date = (struct date){ strtoll(time, NULL, 10) * MICROSECOND, 0 };
	}
}

/* Docker's {"log":"...\n","stream":"stdout","time":"..."}, and the like from other tools. */
static bool remove_json(struct wrapper *wrapper, struct span line, struct unwrapped *result)
{
	const struct span keys[] = { KEY("log"), KEY("MESSAGE"), KEY("message") };
	const char *end = line.text + line.length;
	size_t key = 0;
	const char *log = find_any_string(line, keys, COUNT_OF(keys), &key);
	if (!log) {
		return false;
	}
	if (key == 1) {
		read_journal_fields(line, result);
	}
	const char *rest = unescape(log, end, &wrapper->unescaped);
	const char *stream = rest ? skip_word(rest, end, ",\"stream\":\"std") : NULL;
	const char *time = stream ? skip_word(stream + 3, end, "\",\"time\":\"") : NULL;
	stream = time ? stream - 3 : find_string(line, KEY("stream"));
	time = time ? time : find_string(line, KEY("time"));
	if (time) {
		read_date(wrapper, time, end, result);
	}
	struct buffer *text = &wrapper->unescaped;
	bool ended = text->length && text->text[text->length - 1] == '\n';
	result->from_stderr = stream && skip_word(stream, end, "stderr");
	/* Docker splits long lines; a shipper that has rewritten the record may drop the newline. */
	result->fragment = !ended && rest && stream && log == line.text + strlen("{\"log\":\"");
	result->text =
	    (struct span){ text->text, wrapper_remove_colour(text->text, text->length - ended) };
	return true;
}

/* "host program[pid]: " */
static const char *remove_syslog_sender(const char *at, const char *end, struct unwrapped *result)
{
	const char *host_end = word_end(at, end);
	const char *program = after_space(host_end, end);
	const char *program_end = word_end(program, end);
	if (!isalnum((unsigned char)*at) || program_end - program < 2 || program_end[-1] != ':' ||
	    host_end[-1] == ':' || *program == '[' || program_end[-2] == ')') {
		return NULL;
	}
	const char *bracket = memchr(program, '[', (size_t)(program_end - program));
	result->host = span_between(at, host_end);
	result->pid = bracket ? span_between(bracket + 1, skip_digits(bracket + 1, end))
	                      : span_between(program, program_end - 1);
	return after_space(program_end, end);
}

/* RFC 5424, after the date: "host program pid message-id structured-data " */
static const char *remove_syslog_header(const char *at, const char *end, struct unwrapped *result)
{
	struct span words[4];
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		words[i] = span_between(at, word_end(at, end));
		at = after_space(at + words[i].length, end);
	}
	result->host = words[0];
	result->pid = words[2];
	const char *data_end = at < end && *at == '[' ? text_find(at, end, "] ") : at;
	return data_end && data_end < end ? after_space(data_end + 1, end) : end;
}

/* A date and a space, and then perhaps CRI's "stdout F ", GitLab's "01O " or syslog's sender. */
static const char *remove_timestamp(struct wrapper *wrapper, const char *at, const char *end,
                                    struct unwrapped *result)
{
	bool bracketed = *at == '[';
	struct date before = result->date;
	const char *next = read_date(wrapper, at + bracketed, end, result);
	next = next && bracketed ? skip_word(next - 1, end, "Z]") : next;
	if (!next || (next < end && *next != ' ')) {
		result->date = before;
		return NULL;
	}
	next = after_space(next, end);
	if (end - next >= 8 && next[6] == ' ' &&
	    (skip_word(next, end, "stdout") || skip_word(next, end, "stderr"))) {
		result->from_stderr = next[3] == 'e';
		result->fragment = next[7] == 'P';
		return after_space(next + 8, end);
	}
	if (end - next >= 4 && skip_digits(next, end) == next + 2 &&
	    (next[2] == 'O' || next[2] == 'E') && next[3] == ' ') {
		return next + 4;
	}
	const char *message = next < end ? remove_syslog_sender(next, end, result) : NULL;
	return message ? message : next;
}

/* "Jan  2 07:00:00" has no year: it is the latest that does not put the line in the future. */
static int64_t syslog_minute(const char *at)
{
	char text[13] = "";
	struct tm parts = { 0 };
	struct date_memo memo = { 0 };
	if (!strptime(memcpy(text, at, sizeof text - 1), "%b %d %H:%M", &parts)) {
		return UNKNOWN;
	}
	int64_t tomorrow = date_now() + DAY;
	int64_t minute = UNKNOWN;
	int this_year = (int)strtol(date_iso(tomorrow).text, NULL, 10);
	for (int year = this_year; year > this_year - 4 && (!known(minute) || minute > tomorrow);
	     year--) {
		char iso[64];
		int length = snprintf(iso, sizeof iso, "%d-%02d-%02dT%02d:%02d", year, parts.tm_mon + 1,
		                      parts.tm_mday, parts.tm_hour, parts.tm_min);
		minute = date_read(iso, date_scan(iso, iso + length), &memo).utc_ns;
	}
	return minute;
}

static const char *remove_syslog(struct wrapper *wrapper, const char *at, const char *end,
                                 struct unwrapped *result)
{
	if (end - at < 20 || at[3] != ' ' || at[6] != ' ' || at[9] != ':' || at[12] != ':' ||
	    !is_digit(at[13]) || !is_digit(at[14])) {
		return NULL;
	}
	if (memcmp(wrapper->syslog_minute, at, sizeof wrapper->syslog_minute) != 0) {
		memcpy(wrapper->syslog_minute, at, sizeof wrapper->syslog_minute);
		wrapper->syslog_minute_ns = syslog_minute(at);
	}
	int64_t ns = ((at[13] - '0') * 10 + at[14] - '0') * SECOND;
	int64_t scale = SECOND;
	for (at += 15 + (at[15] == '.'); at < end && is_digit(*at); at++) {
		scale /= 10;
		ns += (*at - '0') * scale;
	}
	result->date = (struct date){ value_plus(wrapper->syslog_minute_ns, ns), UNKNOWN };
	return end - at > 1 ? remove_syslog_sender(at + 1, end, result) : NULL;
}

/* "<30>" before either form of syslog. */
static const char *remove_priority(struct wrapper *wrapper, const char *at, const char *end,
                                   struct unwrapped *result)
{
	const char *next = is_digit(at[1]) ? skip_word(skip_digits(at + 1, end), end, ">") : NULL;
	const char *date = next ? skip_word(next, end, "1 ") : NULL;
	const char *header = date ? read_date(wrapper, date, end, result) : NULL;
	return header ? remove_syslog_header(after_space(header, end), end, result) : next;
}

/* "[pod/api-1/app] " */
static const char *remove_pod(const char *at, const char *end, struct unwrapped *result)
{
	const char *close = skip_word(at, end, "[pod/") ? word_end(at, end) : NULL;
	if (!close || close[-1] != ']') {
		return NULL;
	}
	result->pod = span_between(at + 1, close - 1);
	return after_space(close, end);
}

/* "api-1  | " */
static const char *remove_service(const char *at, const char *end, struct unwrapped *result)
{
	const char *name_end = word_end(at, end);
	const char *bar = skip_spaces(name_end, end);
	if (bar == end || *bar != '|' || (bar + 1 < end && bar[1] != ' ') || result->pod.length) {
		return NULL;
	}
	result->pod = span_between(at, name_end);
	return after_space(bar + 1, end);
}

static const char *remove_one(struct wrapper *wrapper, const char *at, const char *end,
                              struct unwrapped *result)
{
	const char *next = NULL;
	if (*at == '[') {
		return at[1] == 'p' ? remove_pod(at, end, result)
		                    : remove_timestamp(wrapper, at, end, result);
	}
	if (*at == '<') {
		return remove_priority(wrapper, at, end, result);
	}
	if (is_digit(*at)) {
		next = remove_timestamp(wrapper, at, end, result);
	} else if (is_letter(*at)) {
		next = remove_syslog(wrapper, at, end, result);
	} else {
		return NULL;
	}
	return next ? next : remove_service(at, end, result);
}

void wrapper_remove(struct wrapper *wrapper, struct span line, struct unwrapped *result)
{
	*result = (struct unwrapped){ .date = { UNKNOWN, UNKNOWN } };
	const char *at = line.text;
	const char *end = at + line.length;
	for (const char *next = at;
	     next && !result->fragment && wrapper_may_apply(at, (size_t)(end - at));) {
		if (*at == '{' && remove_json(wrapper, span_between(at, end), result)) {
			return;
		}
		next = remove_one(wrapper, at, end, result);
		at = next ? next : at;
	}
	result->text = span_between(at, end);
}
