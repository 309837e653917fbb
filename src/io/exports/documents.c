#include "io/exports/documents.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/memory.h"
#include "io/exports/json_records.h"
#include "io/gc_signs.h"

enum { STEP = 1 << 16 };

struct documents {
	struct bytes bytes;
	struct harvest harvest;
	size_t delivered; /* of the harvest's lines */
	int64_t line, records;
	size_t broken_left; /* of a value that is being passed as text */
	bool mid_line, line_is_json;
	/* Broken JSON is damage in an export, but no matter beside a JVM's bare lines. */
	bool json_holds_gc, text_holds_gc;
	struct failure damage;
};

static void consume(struct documents *self, size_t length)
{
	const char *at = bytes_peeked(self->bytes.inner).text;
	for (const char *end = at + length; (at = memchr(at, '\n', (size_t)(end - at))); at++) {
		self->line++;
	}
	bytes_skip(self->bytes.inner, length);
	self->broken_left -= length < self->broken_left ? length : self->broken_left;
}

static json_t *member(json_t *object, const char *outer, const char *inner)
{
	return json_object_get(json_object_get(object, outer), inner);
}

/* CloudWatch's nextForwardToken is left out: the last page has one too. */
static bool has_further_pages(json_t *response, int64_t records)
{
	static const char *const tokens[] = { "nextToken", "NextToken", "nextPageToken" };
	for (size_t i = 0; i < COUNT_OF(tokens); i++) {
		if (json_string_length(json_object_get(response, tokens[i]))) {
			return true;
		}
	}
	json_t *total = member(response, "hits", "total");
	if (text_same(json_string_value(json_object_get(total, "relation")), "gte")) {
		return json_array_size(member(response, "hits", "hits")) > 0;
	}
	total = json_is_object(total) ? json_object_get(total, "value") : total;
	total = total ? total : member(response, "statistics", "recordsMatched");
	return json_number_value(total) > (double)records;
}

/* Such a response lacks records from anywhere in its span. */
static bool is_unfinished(json_t *response)
{
	const char *status = json_string_value(json_object_get(response, "status"));
	return json_is_true(json_object_get(response, "timed_out")) ||
	       json_integer_value(member(response, "_shards", "failed")) > 0 ||
	       (member(response, "statistics", "recordsMatched") && status &&
	        !text_same(status, "Complete"));
}

static void take_document(struct documents *self, json_t *document)
{
	json_t *hits = member(document, "hits", "hits");
	harvest_json(&self->harvest, document);
	self->records += (int64_t)(hits ? json_array_size(hits) : self->harvest.count);
	self->json_holds_gc = self->json_holds_gc || gc_sign_in(buffer_span(&self->harvest.lines)).kind;
	self->bytes.remarks.partial =
	    has_further_pages(document, self->records)
	        ? "the response says that more records match; the figures cover only those given"
	        : NULL;
	if (is_unfinished(document)) {
		fail(&self->damage,
		     "the response says that its search failed or did not finish, so records "
		     "are missing; run the search again");
	}
}

/* False if what comes next has to pass as text. */
static bool take_json(struct documents *self)
{
	struct json_extent extent = json_text_measure(self->bytes.inner);
	json_error_t error;
	if (!extent.length || self->bytes.failure->failed) {
		return false;
	}
	struct span text = bytes_peeked(self->bytes.inner);
	bool is_cut = !extent.is_whole && extent.length == text.length;
	/* The byte that ended the measuring is the one to complain about. */
	text.length = extent.length + (!extent.is_whole && !is_cut);
	json_t *document = is_cut ? NULL : json_text_load(text, &error);
	if (!document) {
		if (extent.is_report) {
			fail(&self->damage,
			     "line %" PRId64 ": a saved report follows an export; give them as "
			     "separate files",
			     self->line);
		} else if (is_cut) {
			fail(&self->damage, "damaged JSON: it ends too soon");
		} else {
			char *cause = text_printable(span_of(error.text));
			fail(&self->damage, "damaged JSON: line %" PRId64 ": %s", self->line + error.line - 1,
			     cause);
			free(cause);
		}
		self->broken_left = extent.length;
		return false;
	}
	take_document(self, document);
	json_decref(document);
	consume(self, extent.length);
	return true;
}

static bool is_json_line(const char *line)
{
	line += strspn(line, " \t,[");
	return *line == '"' || (*line == '{' && line[1 + strspn(line + 1, " ")] == '"');
}

/* Passes a line on, or as much of one as is at hand. */
static void take_text(struct documents *self)
{
	struct span text = bytes_peeked(self->bytes.inner);
	const char *newline = memchr(text.text, '\n', text.length);
	text.length = newline ? (size_t)(newline + 1 - text.text) : text.length;
	self->line_is_json = self->mid_line ? self->line_is_json : is_json_line(text.text);
	self->mid_line = !newline;
	if (!self->text_holds_gc && gc_sign_in(text).kind) {
		self->text_holds_gc = !self->line_is_json;
		self->json_holds_gc |= self->line_is_json;
		if (self->line_is_json) {
			fail(&self->damage, "damaged JSON: line %" PRId64 " lies outside any document",
			     self->line);
		}
	}
	buffer_add(&self->harvest.lines, text);
	consume(self, text.length);
}

/* The length of what lies between two documents. */
static size_t gap_length(const struct documents *self)
{
	return self->mid_line ? 0 : strspn(bytes_peeked(self->bytes.inner).text, " \t\r\n,");
}

/* Replaces the harvest, which has been delivered. False at the end of the input. */
static bool take_next(struct documents *self)
{
	struct bytes *inner = self->bytes.inner;
	harvest_clear(&self->harvest);
	self->delivered = 0;
	if (!bytes_peeked(inner).length && !bytes_peek_more(inner, STEP)) {
		return false;
	}
	size_t gap = gap_length(self);
	if (gap) {
		consume(self, gap);
	} else if (self->mid_line || self->broken_left || !take_json(self)) {
		take_text(self);
	}
	if (self->damage.failed && self->json_holds_gc && !self->text_holds_gc) {
		fail(self->bytes.failure, "%s", self->damage.message);
	}
	return !self->bytes.failure->failed;
}

static ssize_t read_documents(struct bytes *bytes, char *into, size_t size)
{
	struct documents *self = (struct documents *)bytes;
	while (self->delivered == self->harvest.lines.length) {
		if (!take_next(self)) {
			if (!self->json_holds_gc && !self->text_holds_gc) {
				bytes->remarks.resembles = self->damage.failed
				                               ? "JSON that is cut or damaged"
				                               : "JSON with no GC output in its records";
			}
			return bytes->failure->failed ? -1 : 0;
		}
	}
	size_t left = self->harvest.lines.length - self->delivered;
	size = size < left ? size : left;
	memcpy(into, self->harvest.lines.text + self->delivered, size);
	self->delivered += size;
	return (ssize_t)size;
}

/* A newline by itself, half a line or a document without records would keep a read waiting. */
static bool documents_arrive_by(struct bytes *bytes, int64_t deadline)
{
	struct documents *self = (struct documents *)bytes;
	for (size_t searched = 0; self->delivered == self->harvest.lines.length;) {
		consume(self, gap_length(self));
		struct span text = bytes_peeked(bytes->inner);
		bool has_line = memchr(text.text + searched, '\n', text.length - searched);
		searched = has_line ? 0 : text.length;
		if (!has_line && !bytes_arrive_by(bytes->inner, deadline)) {
			return false;
		}
		/* The read that follows meets the end, the limit or the failure again. */
		if (has_line ? !take_next(self)
		             : searched > LIMIT_DOCUMENT_BYTES || !bytes_peek_more(bytes->inner, STEP)) {
			break;
		}
	}
	return true;
}

static void release_documents(struct bytes *bytes)
{
	harvest_free(&((struct documents *)bytes)->harvest);
}

static bool is_one_record(struct span line)
{
	struct harvest harvest = { 0 };
	json_error_t error;
	json_t *value = json_text_opens_object(line) ? json_text_load(line, &error) : NULL;
	if (value) {
		harvest_json(&harvest, value);
	}
	bool found = harvest.has_named_message && !harvest.listed;
	json_decref(value);
	harvest_free(&harvest);
	return found;
}

struct bytes *documents_to_lines(struct bytes *json, struct json_extent first)
{
	struct span text = bytes_peeked(json);
	size_t blanks = strspn(text.text, "\r\n");
	struct span value = { text.text + blanks, first.length - blanks };
	const char *after = text.text + first.length;
	bool is_line = first.is_whole && value.length <= LIMIT_LINE_BYTES &&
	               !memchr(value.text, '\n', value.length);
	if (is_line && after[strspn(after, " \r")] == '\n' && is_one_record(value)) {
		return json;
	}
	struct documents *self = bytes_layer(sizeof *self, json, read_documents, release_documents);
	self->line = 1;
	self->bytes.arrives_by = documents_arrive_by;
	self->bytes.is_snapshot = first.is_whole && (!is_line || *value.text == '[');
	return &self->bytes;
}
