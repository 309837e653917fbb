/* Flat rows as NDJSON, a JSON array or CSV, written straight from a table of columns. */
#ifndef ROWS_H
#define ROWS_H
#include <jansson.h>
#include <stdio.h>

#include "base/date.h"
#include "base/failure.h"
#include "model/event.h"

enum row_format { ROWS_NDJSON, ROWS_JSON, ROWS_CSV };
enum { ROWS_KEY_BYTES = 40 };

/* A column's value is at `index` in the row's numbers, or in its texts. */
struct column {
	char lead[ROWS_KEY_BYTES]; /* what precedes a value: its key, or just a comma */
	uint8_t lead_length;
	bool is_text, is_phases;
	uint8_t run; /* of a number: how many in a row, from it on, have consecutive indexes */
	uint16_t index;
	enum unit unit;
};

struct rows {
	enum row_format format;
	FILE *out;
	struct column *columns;
	size_t column_count, text_count;
	struct buffer heading, labels; /* the labels end every row */
	struct buffer pending;
	size_t longest_text;
	int64_t written;
	struct date_memo dates;
	bool lacks_zone; /* so the dates of the coming rows have no Z */
	struct names own_names;
	struct name *source;
	const char *source_text;
	const struct event *event;
};

void rows_open(struct rows *rows, enum row_format format, FILE *out);
void rows_add_number(struct rows *rows, const char *name, enum unit unit, size_t index);
void rows_add_text(struct rows *rows, const char *name, size_t index);
/* The phases that `rows->event` has when a row is written. */
void rows_add_phases(struct rows *rows, const char *name);
/* Call it after the columns. False if a label has a column's name. */
bool rows_add_labels(struct rows *rows, json_t *labels, struct failure *failure);
/* A name for text that has none yet; NULL for NULL. */
struct name *rows_name(struct rows *rows, const char *text);
/* The same, for a run's source, which seldom changes. */
struct name *rows_source(struct rows *rows, const char *text);

/* The first column must have a value. A percentage is in millionths. */
void rows_write(struct rows *rows, const int64_t *numbers, struct name *const *texts);
/* Hands what has been written to the stream. */
void rows_flush(struct rows *rows);
void rows_flush_if_full(struct rows *rows);
/* `finished`: the input was read to its end, so a heading or closing bracket is due. */
void rows_close(struct rows *rows, bool finished);
#endif
