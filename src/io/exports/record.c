#include "io/exports/record.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/memory.h"
#include "io/exports/field_times.h"
#include "io/rotation.h"

/* A header is START, three flags, three numbers in hex, and the pod, host and pid, each with END
 * after it. */
enum { START = 0x1e, END = 0x1f, FLAGS = 3, HEX_DIGITS = 16, FIXED = 1 + FLAGS + 3 * HEX_DIGITS };
enum { SHORT_ID = 12, INHERITED_RANK = 1 << 20 };

struct record record_within(const struct record *outer)
{
	if (!outer) {
		return (struct record){ .date = { UNKNOWN, UNKNOWN }, .stored_ns = UNKNOWN };
	}
	struct record record = *outer;
	for (int content = 0; content < CONTENT_COUNT; content++) {
		record.ranks[content] = record.ranks[content] ? INHERITED_RANK : 0;
	}
	record.ranks[HOLDS_MESSAGE] = 0;
	record.longest.length = 0;
	return record;
}

static bool wins(struct record *record, struct field_name name)
{
	int *rank = &record->ranks[name.content];
	if (*rank && *rank <= name.rank) {
		return false;
	}
	*rank = name.rank;
	return true;
}

static void offer_date(struct record *record, struct field_name name, struct date date)
{
	/* Of two fields with names as short, the one that states its zone is the better. */
	name.rank += known(date.zone_ns) ? 0 : RANKS_PER_WORD / 2;
	if (known(date.utc_ns) && wins(record, name)) {
		record->date = date;
	}
}

void record_offer_number(struct record *record, struct field_name name, int64_t whole,
                         int64_t billionths)
{
	if (name.content == HOLDS_TIME) {
		offer_date(record, name, field_time_from_count(whole, billionths));
	} else if (name.content == HOLDS_SEQUENCE && wins(record, name)) {
		record->sequence = whole;
	} else if (name.content == HOLDS_PID && wins(record, name)) {
		record->pid = whole;
	}
}

static void offer_digits(struct record *record, struct field_name name, struct span text)
{
	int64_t number = text.length ? 0 : UNKNOWN;
	for (size_t i = 0; i < text.length && known(number); i++) {
		char c = text.text[i];
		number = is_digit(c) ? value_plus(value_times(number, 10), c - '0') : UNKNOWN;
	}
	if (known(number)) {
		record_offer_number(record, name, number, 0);
	}
}

static void offer_name(struct record *record, struct field_name name, struct span text)
{
	struct span *kept = &record->texts[name.content];
	if (span_equal(text, span_of("stdout")) || span_equal(text, span_of("stderr"))) {
		record->from_stderr = text.text[3] == 'e';
	} else if (text.length > 1 || (text.length && *text.text != '-')) {
		/* A tie must not depend on the order of the keys, which varies from record to record. */
		bool tied = record->ranks[name.content] == name.rank;
		if (tied ? text_hash(text) < text_hash(*kept) : wins(record, name)) {
			*kept = text;
		}
	}
}

void record_offer_text(struct record *record, struct field_name name, struct span text)
{
	switch (name.content) {
	case HOLDS_OTHER:
		if (!name.is_ignored && text.length > record->longest.length &&
		    memchr(text.text, ' ', text.length)) {
			record->longest = text;
		}
		break;
	case HOLDS_MESSAGE:
		if (text.length && wins(record, name)) {
			record->texts[HOLDS_MESSAGE] = text;
		}
		break;
	case HOLDS_TIME:
		offer_date(record, name, field_time_from_text(text));
		break;
	case HOLDS_SEQUENCE:
	case HOLDS_PID:
		offer_digits(record, name, text);
		break;
	default:
		offer_name(record, name, text);
		break;
	}
}

struct span record_message(const struct record *record)
{
	return record->ranks[HOLDS_MESSAGE] ? record->texts[HOLDS_MESSAGE] : record->longest;
}

int64_t record_stored_time(const struct record *record)
{
	return value_or(record->stored_ns, record->date.utc_ns);
}

static void add_name(struct buffer *lines, size_t start, struct span name, size_t most)
{
	name.length = name.length < most ? name.length : most;
	char *out = buffer_reserve(lines, name.length + 1);
	if (name.length && lines->length > start) {
		*out++ = '/';
	}
	for (size_t i = 0; i < name.length; i++) {
		*out++ = (char)((unsigned char)name.text[i] < ' ' ? '?' : name.text[i]);
	}
	lines->length = (size_t)(out - lines->text);
}

/* A pod's name makes the vaguer names needless, and so does a container's for a file's. */
static void add_workload(struct buffer *lines, const struct span *texts)
{
	size_t start = lines->length;
	bool in_pod = texts[HOLDS_POD].length;
	bool in_container = in_pod || texts[HOLDS_CONTAINER].length || texts[HOLDS_CONTAINER_ID].length;
	add_name(lines, start, texts[HOLDS_NAMESPACE], LIMIT_NAME_BYTES);
	add_name(lines, start, texts[HOLDS_SERVICE], in_container ? 0 : LIMIT_NAME_BYTES);
	add_name(lines, start, texts[HOLDS_POD], LIMIT_NAME_BYTES);
	add_name(lines, start, texts[HOLDS_CONTAINER], LIMIT_NAME_BYTES);
	add_name(lines, start, texts[HOLDS_CONTAINER_ID], in_pod ? 0 : SHORT_ID);
	add_name(lines, start, texts[HOLDS_INSTANCE], in_pod ? 0 : LIMIT_NAME_BYTES);
	if (!in_container && texts[HOLDS_FILE].length) {
		int64_t number = 0;
		char *path = text_copy(texts[HOLDS_FILE]);
		char *stem = rotation_stem(path, &number);
		add_name(lines, start, span_of(stem + (*stem == '/' && lines->length > start)),
		         LIMIT_NAME_BYTES);
		free(stem);
		free(path);
	}
}

static void add_header(struct buffer *lines, const struct record *record, bool first, bool last)
{
	static const char end[] = { END, '\0' };
	/* An application's own record came out of the same pipe as the JVM's bare lines. */
	bool is_named = !record->ranks[HOLDS_LOGGER];
	const int64_t numbers[] = { is_named ? record->date.utc_ns : UNKNOWN, record->date.zone_ns,
		                        record_stored_time(record) };
	char *out = buffer_reserve(lines, FIXED);
	*out++ = START;
	*out++ = first ? '-' : '+';
	*out++ = record->from_stderr ? 'e' : 'o';
	*out++ = last && span_equal(record->texts[HOLDS_PARTIAL], span_of("P")) ? 'P' : 'F';
	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		for (int shift = 4 * (HEX_DIGITS - 1); shift >= 0; shift -= 4) {
			*out++ = "0123456789abcdef"[(uint64_t)numbers[i] >> shift & 0xf];
		}
	}
	lines->length += FIXED;
	if (is_named) {
		add_workload(lines, record->texts);
	}
	buffer_add(lines, span_of(end));
	add_name(lines, lines->length, record->texts[HOLDS_HOST], is_named ? LIMIT_NAME_BYTES : 0);
	buffer_add(lines, span_of(end));
	if (is_named && record->ranks[HOLDS_PID]) {
		buffer_format(lines, "%" PRId64, record->pid);
	}
	buffer_add(lines, span_of(end));
}

void record_write_lines(const struct record *record, struct buffer *lines)
{
	struct span message = record_message(record);
	const char *end = message.text + message.length;
	bool first = true;
	for (const char *at = message.text; at < end;) {
		const char *stop = memchr(at, '\n', (size_t)(end - at));
		size_t length = strnlen(at, (size_t)((stop ? stop : end) - at));
		if (length) {
			add_header(lines, record, first, at + length == end);
			buffer_add(lines, (struct span){ at, length - (at[length - 1] == '\r') });
			buffer_add(lines, span_of("\n"));
			first = false;
		}
		/* A file that was truncated under its writer begins with a run of NULs. */
		for (at += length; at < end && (*at == '\n' || !*at); at++) {
		}
	}
}

static int64_t read_hex(const char *at)
{
	uint64_t number = 0;
	for (int i = 0; i < HEX_DIGITS; i++) {
		number = number << 4 | (((unsigned)at[i] + (at[i] > '9' ? 9 : 0)) & 0xf);
	}
	return (int64_t)number;
}

/* Any line can begin like a header, so its numbers are not trusted. */
static int64_t read_bounded(const char *at, int64_t least, int64_t most)
{
	int64_t number = read_hex(at);
	return number >= least && number <= most ? number : UNKNOWN;
}

const char *record_read_header(const char *at, const char *end, struct unwrapped *result)
{
	struct span names[3];
	if (end - at < FIXED || *at != START) {
		return NULL;
	}
	const char *next = at + FIXED;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *stop = memchr(next, END, (size_t)(end - next));
		if (!stop) {
			return NULL;
		}
		names[i] = span_between(next, stop);
		next = stop + 1;
	}
	result->pod = result->pod.length ? result->pod : names[0];
	result->host = result->host.length ? result->host : names[1];
	result->pid = result->pid.length ? result->pid : names[2];
	result->from_stderr |= at[2] == 'e';
	result->fragment = at[3] == 'P';
	const char *numbers = at + 1 + FLAGS;
	int64_t utc_ns = read_bounded(numbers, 0, INT64_MAX / 2);
	if (known(utc_ns)) {
		result->date = (struct date){ utc_ns, read_bounded(numbers + HEX_DIGITS, -DAY, DAY) };
	}
	result->stored_ns = value_or(result->stored_ns, read_hex(numbers + 2 * HEX_DIGITS));
	return next;
}

bool record_line_continues(struct span line)
{
	return line.length >= FIXED && line.text[0] == START && line.text[1] == '+';
}
