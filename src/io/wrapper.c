#include "io/wrapper.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "io/exports/json_records.h"
#include "io/exports/json_text.h"
#include "io/gc_signs.h"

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

/* Exactly {"log":"...\n","stream":"stdout","time":"..."}. Without the newline the line goes on. */
static bool remove_docker(struct wrapper *wrapper, const char *at, const char *end,
                          struct unwrapped *result)
{
	struct buffer *text = &wrapper->unescaped;
	struct unwrapped found = *result;
	at = skip_word(at, end, "{\"log\":\"");
	at = at ? unescape(at, end, text) : NULL;
	const char *stream = at ? skip_word(at, end, ",\"stream\":\"std") : NULL;
	at = stream && end - stream > 3 ? skip_word(stream + 3, end, "\",\"time\":\"") : NULL;
	at = at ? read_date(wrapper, at, end, &found) : NULL;
	if (!at || skip_word(at, end, "\"}") != end) {
		return false;
	}
	const char *newline = memchr(text->text, '\n', text->length);
	size_t length = newline ? (size_t)(newline - text->text) : text->length;
	if (length + 1 < text->length) {
		return false;
	}
	found.from_stderr = *stream == 'e';
	found.fragment = !newline;
	found.text = (struct span){ text->text, wrapper_remove_colour(text->text, length) };
	wrapper->json_holds_gc = wrapper->json_holds_gc || gc_sign_in(found.text).kind;
	*result = found;
	return true;
}

/* Leaves the lines of its records for wrapper_next(). */
static bool open_json(struct wrapper *wrapper, struct span line, struct unwrapped *result)
{
	json_error_t error;
	json_t *value = json_text_load(line, &error);
	if (!value) {
		result->is_damaged = wrapper->json_holds_gc && gc_sign_in(line).kind;
		return false;
	}
	if (!wrapper->harvest) {
		wrapper->harvest = memory_zeroed(1, sizeof *wrapper->harvest);
	}
	harvest_clear(wrapper->harvest);
	harvest_json(wrapper->harvest, value);
	json_decref(value);
	wrapper->pending = wrapper->harvest->lines.length;
	wrapper->around = *result;
	wrapper->json_holds_gc =
	    wrapper->json_holds_gc || gc_sign_in(buffer_span(&wrapper->harvest->lines)).kind;
	return true;
}

/* Docker's drivers send every container's lines under the daemon's pid, and name it as the program.
 */
static void name_program(struct span program, struct unwrapped *result)
{
	if (!result->pod.length && !span_equal(program, span_of("java")) &&
	    !span_equal(program, span_of("-"))) {
		result->pod = program;
	}
}

/* Not "CommandLine" before "flags:", "Application" before "time:" or "GC(7)" before "Metaspace:".
 */
static bool may_be_host(const char *at, const char *end)
{
	bool is_word = *at >= 'A' && *at <= 'Z' && end[-1] >= 'a';
	for (; at < end; at++) {
		if (!(is_letter(*at) || is_digit(*at)) && !strchr(".-_:", *at)) {
			return false;
		}
		is_word &= is_letter(*at);
	}
	return !is_word;
}

/* "host program[pid]: ". `is_syslog` says that what came before was not just any date. */
static const char *remove_syslog_sender(const char *at, const char *end, bool is_syslog,
                                        struct unwrapped *result)
{
	const char *host_end = word_end(at, end);
	const char *program = after_space(host_end, end);
	const char *program_end = word_end(program, end);
	if (!(is_letter(*at) || is_digit(*at)) || program_end - program < 2 || program_end[-1] != ':' ||
	    host_end[-1] == ':' || *program == '[' || program_end[-2] == ')') {
		return NULL;
	}
	const char *bracket = memchr(program, '[', (size_t)(program_end - program));
	if (!bracket && !is_syslog && !may_be_host(at, host_end)) {
		return NULL;
	}
	result->host = span_between(at, host_end);
	result->pid = bracket ? span_between(bracket + 1, skip_digits(bracket + 1, end))
	                      : span_between(program, program_end - 1);
	if (bracket) {
		name_program(span_between(program, bracket), result);
	}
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
	name_program(words[1], result);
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
	const char *message = next < end ? remove_syslog_sender(next, end, false, result) : NULL;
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
	return end - at > 1 ? remove_syslog_sender(at + 1, end, true, result) : NULL;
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
		return record_read_header(at, end, result);
	}
	return next ? next : remove_service(at, end, result);
}

/* Stops at JSON, and at the message. */
static struct span remove_prefixes(struct wrapper *wrapper, struct span line,
                                   struct unwrapped *result)
{
	const char *at = line.text;
	const char *end = at + line.length;
	for (const char *next = at;
	     next && !result->fragment && wrapper_may_apply(at, (size_t)(end - at));) {
		next = remove_one(wrapper, at, end, result);
		at = next ? next : at;
		result->stored_ns = value_or(result->stored_ns, result->date.utc_ns);
	}
	return span_between(at, end);
}

bool wrapper_next(struct wrapper *wrapper, struct unwrapped *result)
{
	if (!wrapper->pending) {
		return false;
	}
	struct buffer *lines = &wrapper->harvest->lines;
	char *line = lines->text + lines->length - wrapper->pending;
	size_t length = (size_t)((char *)memchr(line, '\n', wrapper->pending) - line);
	wrapper->pending -= length + 1;
	*result = wrapper->around;
	result->text = remove_prefixes(
	    wrapper, (struct span){ line, wrapper_remove_colour(line, length) }, result);
	return true;
}

void wrapper_remove(struct wrapper *wrapper, struct span line, struct unwrapped *result)
{
	*result = (struct unwrapped){ .date = { UNKNOWN, UNKNOWN }, .stored_ns = UNKNOWN };
	wrapper->pending = 0;
	struct span text = result->text = remove_prefixes(wrapper, line, result);
	if (result->fragment || !json_text_opens_object(text)) {
		return;
	}
	if (remove_docker(wrapper, text.text, text.text + text.length, result)) {
		result->stored_ns = value_or(result->stored_ns, result->date.utc_ns);
	} else if (open_json(wrapper, text, result) && !wrapper_next(wrapper, result)) {
		result->text.length = 0;
	}
}

void wrapper_free(struct wrapper *wrapper)
{
	if (wrapper->harvest) {
		harvest_free(wrapper->harvest);
	}
	free(wrapper->harvest);
	free(wrapper->unescaped.text);
}
