#include "io/exports/json_text.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/units.h"

enum { STEP = 1 << 16, MOST_BLANKS = 1 << 12 };

static const char blanks[] = " \t\r\n";

struct measure {
	size_t at, string_start;
	int64_t depth;
	bool in_string, stopped;
	int strings; /* at the top level of an object */
	bool has_schema, has_runs;
	struct json_extent extent;
};

bool json_text_opens_object(struct span text)
{
	const char *end = text.text + text.length;
	return text.length && *text.text == '{' &&
	       skip_word(skip_spaces(text.text + 1, end), end, "\"");
}

/* The offset of the first byte from `at` on that is not blank, which may be the final NUL. */
static size_t peek_past_blanks(struct bytes *bytes, size_t at)
{
	for (size_t limit = at + MOST_BLANKS;;) {
		struct span text = bytes_peeked(bytes);
		at += strspn(text.text + at, blanks);
		if (at < text.length || at > limit || !bytes_peek_more(bytes, STEP)) {
			return at;
		}
	}
}

/* A GC log's lines begin with brackets too: "[0.004s]", "{Heap before GC". */
static bool opens_value(struct bytes *bytes, size_t *start)
{
	*start = peek_past_blanks(bytes, 0);
	char opener = bytes_peeked(bytes).text[*start];
	if (opener != '{' && opener != '[') {
		return false;
	}
	size_t inside = peek_past_blanks(bytes, *start + 1);
	char first = bytes_peeked(bytes).text[inside];
	return first == '"' || (opener == '[' && first && strchr("[{]", first));
}

/* A report has "schema" and "runs". One that is cut is still known by its first key, which is
 * "schema", or "allocation" once a tool has sorted the keys. */
static void see_top_string(struct measure *measure, struct span text)
{
	struct span string = span_between(text.text + measure->string_start, text.text + measure->at);
	const char *after = string.text + string.length + 1;
	after += strspn(after, blanks);
	bool is_key = *after == ':';
	const char *value = after + is_key + strspn(after + is_key, blanks);
	bool is_schema =
	    is_key && span_equal(string, span_of("schema")) && *value != '{' && *value != 'n';
	measure->has_schema |= is_schema;
	measure->has_runs |= span_equal(string, span_of("runs"));
	measure->extent.is_report =
	    (measure->has_schema && measure->has_runs) ||
	    (!measure->strings++ && (is_schema || span_equal(string, span_of("allocation"))));
	measure->stopped = measure->extent.is_report;
}

static void measure_string(struct measure *measure, struct span text)
{
	measure->at += strcspn(text.text + measure->at, "\"\\\n");
	if (measure->at == text.length) {
		return;
	}
	char c = text.text[measure->at];
	if (c == '"') {
		measure->in_string = false;
		if (measure->depth == 1) {
			see_top_string(measure, text);
		}
	} else if (c != '\\') {
		measure->stopped = true;
		return;
	}
	measure->at += c == '\\' ? 2 : 1;
}

static void measure_structure(struct measure *measure, struct span text)
{
	char c = text.text[measure->at];
	if (c == '"') {
		measure->in_string = true;
		measure->string_start = measure->at + 1;
	} else if (c == '{' || c == '[') {
		measure->depth++;
	} else if (c == '}' || c == ']') {
		measure->stopped = measure->extent.is_whole = --measure->depth == 0;
	} else if (c != ' ' && (!c || !strchr(":,\n\r\t0123456789+-.Etruefalsn", c))) {
		measure->stopped = true;
		return;
	}
	measure->at++;
}

struct json_extent json_text_measure(struct bytes *bytes)
{
	struct measure measure = { 0 };
	if (!opens_value(bytes, &measure.at)) {
		return measure.extent;
	}
	do {
		struct span text = bytes_peeked(bytes);
		while (measure.at < text.length && !measure.stopped) {
			(measure.in_string ? measure_string : measure_structure)(&measure, text);
		}
		measure.extent.length = measure.at < text.length ? measure.at : text.length;
		if (measure.extent.length > LIMIT_DOCUMENT_BYTES) {
			fail(bytes->failure,
			     "a JSON document is larger than the limit of %s; export it in pages, or with one "
			     "record on each line",
			     format_size(LIMIT_DOCUMENT_BYTES).text);
		}
	} while (!measure.stopped && bytes_peek_more(bytes, STEP));
	return measure.extent;
}

static json_t *load_mended(struct span text, size_t flags, json_error_t *error)
{
	char *mended = memcpy(memory_zeroed(text.length + 1, 1), text.text, text.length);
	for (char *at = mended; at < mended + text.length; at++) {
		if ((unsigned char)*at > 0x7f) {
			*at = '?';
		} else if (at[0] == '\\' && at[1] == 'u' && (at[2] == 'd' || at[2] == 'D')) {
			at[2] = '0';
		}
	}
	json_t *value = json_loadb(mended, text.length, flags, error);
	if (!value && json_error_code(error) == json_error_numeric_overflow) {
		value = json_loadb(mended, text.length, flags | JSON_DECODE_INT_AS_REAL, error);
	}
	free(mended);
	return value;
}

json_t *json_text_load(struct span text, json_error_t *error)
{
	json_t *value = json_loadb(text.text, text.length, JSON_ALLOW_NUL, error);
	return value ? value : load_mended(text, JSON_ALLOW_NUL, error);
}
