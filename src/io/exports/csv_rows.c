#include "io/exports/csv_rows.h"

#include <csv.h>
#include <inttypes.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/units.h"
#include "io/exports/json_records.h"
#include "io/exports/json_text.h"
#include "io/gc_signs.h"

enum { STEP = 1 << 16, LONGEST_COLUMN_NAME = 200 };

struct table {
	struct bytes bytes;
	struct csv_parser parser;
	struct field_name *columns;
	size_t column_count;
	struct buffer row; /* its cells, end to end */
	size_t *cell_ends;
	size_t cell_count;
	size_t row_bytes; /* read since a row last ended */
	int64_t rows;
	struct harvest harvest;
	size_t delivered; /* of the harvest's lines */
	bool holds_gc, ended;
	struct failure damage; /* it matters only in a table with GC output */
};

static struct span cell_at(const struct table *self, size_t index)
{
	size_t start = index ? self->cell_ends[index - 1] : 0;
	return (struct span){ buffer_span(&self->row).text + start, self->cell_ends[index] - start };
}

static struct field_name name_of(struct span cell)
{
	return field_name_extend((struct field_name){ 0 }, cell);
}

/* A header names a message or a time. A title above a plain log may do so too, but has a space
 * after its commas; a line of a log has a stamp, or begins with a digit or a bracket. */
static bool is_header(const struct table *self, bool needs_both)
{
	bool has[CONTENT_COUNT] = { false };
	for (size_t i = 0; i < self->cell_count; i++) {
		struct span cell = cell_at(self, i);
		if (cell.length > LONGEST_COLUMN_NAME ||
		    (cell.length && strchr(" [{0123456789", *cell.text))) {
			return false;
		}
		has[name_of(cell).content] = true;
	}
	return needs_both ? has[HOLDS_MESSAGE] && has[HOLDS_TIME]
	                  : has[HOLDS_MESSAGE] || has[HOLDS_TIME];
}

static void take_header(struct table *self)
{
	self->columns = memory_resize(self->columns, self->cell_count, sizeof *self->columns);
	self->column_count = self->cell_count;
	for (size_t i = 0; i < self->cell_count; i++) {
		self->columns[i] = name_of(cell_at(self, i));
	}
}

static void take_record(struct table *self)
{
	struct record record = record_within(NULL);
	json_t *objects = NULL; /* cells such as Grafana's labels, which the record points into */
	for (size_t i = 0; i < self->cell_count; i++) {
		struct span cell = cell_at(self, i);
		json_error_t error;
		json_t *object = self->columns[i].content != HOLDS_MESSAGE && json_text_opens_object(cell)
		                     ? json_text_load(cell, &error)
		                     : NULL;
		if (object) {
			harvest_fields(&self->harvest, &record, self->columns[i], object);
			objects = objects ? objects : memory_checked(json_array());
			json_array_append_new(objects, object);
		} else {
			record_offer_text(&record, self->columns[i], cell);
		}
	}
	harvest_record(&self->harvest, &record);
	json_decref(objects);
}

static void end_cell(void *text, size_t length, void *context)
{
	struct table *self = context;
	buffer_add(&self->row, length ? (struct span){ text, length } : span_of(""));
	APPEND(self->cell_ends, self->cell_count, self->row.length);
}

/* Tables that have been joined with cat each bring their own header. */
static void end_row(int terminator, void *context)
{
	struct table *self = context;
	(void)terminator;
	self->holds_gc = self->holds_gc || gc_sign_in(buffer_span(&self->row)).kind;
	if (!self->rows++ || is_header(self, true)) {
		take_header(self);
	} else if (self->cell_count == self->column_count) {
		take_record(self);
	} else {
		fail(&self->damage, "damaged CSV: row %" PRId64 " has %zu fields, and the header has %zu",
		     self->rows, self->cell_count, self->column_count);
	}
	self->row.length = self->cell_count = self->row_bytes = 0;
}

static int no_space(unsigned char c)
{
	(void)c;
	return 0;
}

/* Tools that separate by tabs leave the quotes in a field as they are. */
static void start_parser(struct csv_parser *parser, char delimiter)
{
	csv_init(parser, delimiter == '\t' ? 0 : CSV_STRICT | CSV_STRICT_FINI);
	csv_set_delim(parser, (unsigned char)delimiter);
	csv_set_space_func(parser, no_space);
	csv_set_blk_size(parser, STEP);
}

static void parse_more(struct table *self)
{
	struct bytes *inner = self->bytes.inner;
	struct span text = { "", 0 };
	if (bytes_peeked(inner).length || bytes_peek_more(inner, STEP)) {
		text = bytes_peeked(inner);
		self->row_bytes += text.length;
		size_t parsed = csv_parse(&self->parser, text.text, text.length, end_cell, end_row, self);
		bytes_skip(inner, text.length);
		if (parsed < text.length) {
			fail(&self->damage, "damaged CSV: row %" PRId64 " has a stray quote", self->rows + 1);
			self->holds_gc = self->holds_gc || gc_sign_in(text).kind;
		}
	} else if (csv_fini(&self->parser, end_cell, end_row, self) != 0) {
		fail(&self->damage, "damaged CSV: it ends within a field of row %" PRId64, self->rows + 1);
	}
	self->ended = !text.length;
	if (self->ended && !self->holds_gc) {
		self->bytes.remarks.resembles = self->damage.failed
		                                    ? "a table that is cut or damaged"
		                                    : "a table with no GC output in its rows";
	}
	if (self->row_bytes > LIMIT_ROW_BYTES) {
		fail(self->bytes.failure, "row %" PRId64 " is longer than the limit of %s", self->rows + 1,
		     format_size(LIMIT_ROW_BYTES).text);
	}
	if (self->damage.failed && self->holds_gc) {
		fail(self->bytes.failure, "%s", self->damage.message);
	}
}

static ssize_t read_table(struct bytes *bytes, char *into, size_t size)
{
	struct table *self = (struct table *)bytes;
	while (self->delivered == self->harvest.lines.length && !self->ended &&
	       !bytes->failure->failed) {
		harvest_clear(&self->harvest);
		self->delivered = 0;
		parse_more(self);
	}
	if (bytes->failure->failed) {
		return -1;
	}
	size_t left = self->harvest.lines.length - self->delivered;
	size = size < left ? size : left;
	memcpy(into, buffer_span(&self->harvest.lines).text + self->delivered, size);
	self->delivered += size;
	return (ssize_t)size;
}

static void release_table(struct bytes *bytes)
{
	struct table *self = (struct table *)bytes;
	csv_free(&self->parser);
	harvest_free(&self->harvest);
	free(self->columns);
	free(self->row.text);
	free(self->cell_ends);
}

static size_t line_length(struct bytes *bytes, size_t start)
{
	for (;;) {
		struct span text = bytes_peeked(bytes);
		size_t length = strcspn(text.text + start, "\n");
		if (start + length < text.length || length > LIMIT_LINE_BYTES ||
		    !bytes_peek_more(bytes, STEP)) {
			return length;
		}
	}
}

static size_t count_cells(struct table *trial, struct span line, char delimiter)
{
	trial->row.length = trial->cell_count = 0;
	csv_free(&trial->parser);
	start_parser(&trial->parser, delimiter);
	csv_parse(&trial->parser, line.text, line.length, end_cell, NULL, trial);
	csv_fini(&trial->parser, end_cell, NULL, trial);
	return trial->cell_count;
}

/* Only a header that names both a message and a time is taken on trust. Under any other, the first
 * row has to fit; and a single column differs from plain text only if it is quoted. */
static bool begins_table(struct bytes *text, size_t header_length, char delimiter)
{
	struct table trial = { 0 };
	struct span header = { bytes_peeked(text).text, header_length };
	size_t columns = count_cells(&trial, header, delimiter);
	bool found = is_header(&trial, true);
	if (!found && is_header(&trial, false) && header.text[header_length] == '\n' &&
	    (columns > 1 || delimiter == ',')) {
		struct span row = { NULL, line_length(text, header_length + 1) };
		row.text = bytes_peeked(text).text + header_length + 1;
		found = (columns > 1 || *row.text == '"') && count_cells(&trial, row, delimiter) == columns;
	}
	release_table(&trial.bytes);
	return found;
}

struct bytes *csv_rows_to_lines(struct bytes *text)
{
	struct span head = bytes_peeked(text);
	/* A hint to Excel. */
	if (skip_word(head.text, head.text + head.length, "sep=") && strcspn(head.text, "\n") <= 6 &&
	    head.length > 7) {
		bytes_skip(text, strcspn(head.text, "\n") + 1);
	}
	char first = *bytes_peeked(text).text;
	size_t length = is_letter(first) || (first && strchr("\"@_", first)) ? line_length(text, 0) : 0;
	for (const char *delimiter = ";\t,"; length && *delimiter; delimiter++) {
		if (begins_table(text, length, *delimiter)) {
			struct table *self = bytes_layer(sizeof *self, text, read_table, release_table);
			start_parser(&self->parser, *delimiter);
			self->bytes.is_snapshot = true;
			return &self->bytes;
		}
	}
	return text;
}
