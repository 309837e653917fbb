#include "report/rows/rows.h"

#include <assert.h>

#include "base/digits.h"
#include "base/memory.h"
#include "report/escape.h"

enum { FLUSH_BYTES = 1 << 16, LONGEST_NUMBER = 32 };

void rows_open(struct rows *rows, enum row_format format, FILE *out)
{
	*rows = (struct rows){ .format = format, .out = out };
	buffer_add(&rows->labels, span_of(""));
}

static void add_column(struct rows *rows, const char *name, struct column column)
{
	const char *suffix = column.is_text ? "" : unit_suffix(column.unit);
	const char *comma = rows->column_count ? "," : "";
	buffer_format(&rows->heading, "%s%s%s", comma, name, suffix);
	char *lead = rows->format == ROWS_CSV
	                 ? text_copy(span_of(comma))
	                 : text_format("%s\"%s%s\":", *comma ? comma : "{", name, suffix);
	assert(strlen(lead) < sizeof column.lead);
	memcpy(column.lead, lead, strlen(lead) + 1);
	free(lead);
	column.lead_length = (uint8_t)strlen(column.lead);
	APPEND(rows->columns, rows->column_count, column);
}

void rows_add_number(struct rows *rows, const char *name, enum unit unit, size_t index)
{
	add_column(rows, name, (struct column){ .index = (uint16_t)index, .unit = unit });
	struct column *column = rows->columns + rows->column_count;
	for (size_t run = 1; run <= rows->column_count && !(column - run)->is_text &&
	                     (column - run)->index + run == index + 1;
	     run++) {
		(column - run)->run = (uint8_t)run;
	}
}

void rows_add_text(struct rows *rows, const char *name, size_t index)
{
	add_column(rows, name, (struct column){ .index = (uint16_t)index, .is_text = true });
	rows->text_count++;
}

void rows_add_phases(struct rows *rows, const char *name)
{
	add_column(rows, name, (struct column){ .is_text = true, .is_phases = true });
}

static void add_cell(const struct rows *rows, struct buffer *buffer, const char *text)
{
	(rows->format == ROWS_CSV ? buffer_add_csv : buffer_add_json)(buffer, text);
}

bool rows_add_labels(struct rows *rows, json_t *labels, struct failure *failure)
{
	for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
		const char *key = json_object_iter_key(at);
		char *all = text_format(",%s,", rows->heading.text);
		char *own = text_format(",%s,", key);
		bool taken = strstr(all, own) != NULL;
		free(all);
		free(own);
		if (taken) {
			return fail(failure, "--label %s: rows have a column of that name already", key);
		}
		buffer_format(&rows->heading, ",%s", key);
		buffer_format(&rows->labels, ",");
		if (rows->format != ROWS_CSV) {
			buffer_format(&rows->labels, "\"%s\":", key);
		}
		add_cell(rows, &rows->labels, json_string_value(json_object_iter_value(at)));
	}
	buffer_format(&rows->labels, "%s%s", rows->format == ROWS_CSV ? "" : "}",
	              rows->format == ROWS_JSON ? "" : "\n");
	return true;
}

struct name *rows_name(struct rows *rows, const char *text)
{
	return text ? names_intern(&rows->own_names, span_of(text)) : NULL;
}

struct name *rows_source(struct rows *rows, const char *text)
{
	if (text != rows->source_text) {
		rows->source_text = text;
		rows->source = rows_name(rows, text);
	}
	return rows->source;
}

/* Always with a point, so that a column has one type. `fraction` has eight digits. */
static inline char *put_decimal(char *out, uint64_t whole, uint64_t fraction)
{
	out = digits_put(out, whole);
	*out++ = '.';
	return digits_put_fraction(out, (uint32_t)fraction);
}

__attribute__((always_inline)) static inline char *put_number(struct rows *rows, char *out,
                                                              enum unit unit, int64_t number)
{
	uint64_t value = (uint64_t)number;
	if (number < 0 && unit != UNIT_DATE) {
		*out++ = '-';
		value = -value;
	}
	switch (unit) {
	case UNIT_MS:
	case UNIT_PCT:
		return put_decimal(out, value / MILLISECOND, value % MILLISECOND * 100);
	case UNIT_S:
		return put_decimal(out, value / SECOND, value % SECOND / 10);
	case UNIT_DATE: {
		size_t quoted = rows->format != ROWS_CSV;
		size_t length = DATE_LENGTH - rows->lacks_zone;
		*out = '"';
		date_write(out + quoted, number, &rows->dates);
		out[length + quoted] = '"';
		return out + length + 2 * quoted;
	}
	default:
		return digits_put(out, value);
	}
}

static char *put_lead(char *out, const struct column *column)
{
	memcpy(out, column->lead, sizeof column->lead);
	return out + column->lead_length;
}

/* Most of a row's numbers are unknown, so passing over one has to be quick. */
static char *put_numbers(struct rows *rows, char *out, const struct column *columns,
                         const int64_t *numbers)
{
	size_t count = columns->run;
	size_t when_empty = rows->format == ROWS_CSV;
	for (size_t i = 0; i < count; i++) {
		if (known(numbers[i])) {
			out = put_number(rows, put_lead(out, &columns[i]), columns[i].unit, numbers[i]);
		} else {
			*out = ',';
			out += when_empty;
		}
	}
	return out;
}

static void prepare_cell(struct rows *rows, struct name *name)
{
	if (name && !name->row_cell) {
		struct buffer cell = { 0 };
		add_cell(rows, &cell, name->text);
		name->row_cell = cell.text;
		name->row_cell_length = cell.length;
		rows->longest_text = cell.length > rows->longest_text ? cell.length : rows->longest_text;
	}
}

/* In CSV, one quoted cell: "Object Copy=1.5;Termination=0.2". */
static char *put_phases(struct rows *rows, char *out)
{
	bool is_csv = rows->format == ROWS_CSV;
	*out++ = is_csv ? '"' : '[';
	for (size_t i = 0; i < rows->event->phase_count; i++) {
		const struct phase *phase = &rows->event->phases[i];
		const char *cell = phase->name->row_cell;
		size_t quoted = is_csv && *cell == '"';
		out = is_csv ? out : span_put(out, span_of("{\"name\":"));
		out = span_put(out,
		               (struct span){ cell + quoted, phase->name->row_cell_length - 2 * quoted });
		out = is_csv ? span_put(out, span_of("=")) : span_put(out, span_of(",\"duration_ms\":"));
		out = put_number(rows, out, UNIT_MS, phase->duration_ns);
		out = is_csv ? span_put(out, span_of(";")) : span_put(out, span_of("},"));
	}
	out[-1] = is_csv ? '"' : ']';
	return out;
}

static void begin_row(struct rows *rows)
{
	if (rows->format == ROWS_JSON) {
		buffer_add(&rows->pending, span_of(rows->written ? ",\n" : "[\n"));
	} else if (rows->format == ROWS_CSV && !rows->written) {
		buffer_format(&rows->pending, "%s\n", rows->heading.text);
	}
	rows->written++;
}

void rows_write(struct rows *rows, const int64_t *numbers, struct name *const *texts)
{
	begin_row(rows);
	size_t phase_count = rows->event ? rows->event->phase_count : 0;
	for (size_t i = 0; i < rows->text_count; i++) {
		prepare_cell(rows, texts[i]);
	}
	for (size_t i = 0; i < phase_count; i++) {
		prepare_cell(rows, rows->event->phases[i].name);
	}
	size_t most = (rows->column_count + phase_count) * (ROWS_KEY_BYTES + LONGEST_NUMBER) +
	              (rows->text_count + phase_count) * rows->longest_text + rows->labels.length;
	char *out = buffer_reserve(&rows->pending, most);
	const struct column *end = rows->columns + rows->column_count;
	for (const struct column *column = rows->columns; column < end;) {
		if (!column->is_text) {
			out = put_numbers(rows, out, column, numbers + column->index);
			column += column->run;
			continue;
		}
		if (column->is_phases && phase_count) {
			out = put_phases(rows, put_lead(out, column));
		} else if (!column->is_phases && texts[column->index]) {
			const struct name *name = texts[column->index];
			out = span_put(put_lead(out, column),
			               (struct span){ name->row_cell, name->row_cell_length });
		} else if (rows->format == ROWS_CSV) {
			*out++ = ',';
		}
		column++;
	}
	memcpy(out, rows->labels.text, rows->labels.length);
	rows->pending.length = (size_t)(out - rows->pending.text) + rows->labels.length;
	rows_flush_if_full(rows);
}

void rows_flush_if_full(struct rows *rows)
{
	if (rows->pending.length >= FLUSH_BYTES) {
		rows_flush(rows);
	}
}

void rows_flush(struct rows *rows)
{
	if (rows->pending.length) {
		fwrite(rows->pending.text, 1, rows->pending.length, rows->out);
		rows->pending.length = 0;
	}
}

void rows_close(struct rows *rows, bool finished)
{
	if (finished && !rows->written) {
		begin_row(rows);
	}
	if (finished && rows->format == ROWS_JSON) {
		buffer_add(&rows->pending, span_of("\n]\n"));
	}
	rows_flush(rows);
	free(rows->columns);
	free(rows->heading.text);
	free(rows->labels.text);
	free(rows->pending.text);
	names_free(&rows->own_names);
}
