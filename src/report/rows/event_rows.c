#include "report/rows/event_rows.h"

#include <stdlib.h>

#include "base/digits.h"
#include "base/limits.h"
#include "report/sections.h"

enum number { N_RUN = ROW_FIELD_COUNT, N_LINE, NUMBER_COUNT };
enum text {
	T_TYPE,
	T_KIND,
	T_NAME,
	T_CAUSE,
	T_FILE,
	T_FLAGS,
	T_THREAD,
	T_SOURCE,
	T_REASON,
	TEXT_COUNT
};

#define ADD_FIELD(id, name, unit) rows_add_number(rows, name, unit, F_##id);

void event_rows_open(struct event_rows *table, enum row_format format, FILE *out)
{
	*table = (struct event_rows){ 0 };
	struct rows *rows = &table->rows;
	rows_open(rows, format, out);
	rows_add_text(rows, "type", T_TYPE);
	rows_add_number(rows, "run", UNIT_COUNT, N_RUN);
	START_FIELDS(ADD_FIELD)
	rows_add_text(rows, "kind", T_KIND);
	rows_add_text(rows, "name", T_NAME);
	rows_add_text(rows, "cause", T_CAUSE);
	TIMING_FIELDS(ADD_FIELD)
	rows_add_text(rows, "file", T_FILE);
	rows_add_number(rows, "line", UNIT_COUNT, N_LINE);
	DETAIL_FIELDS(ADD_FIELD)
	rows_add_text(rows, "flags", T_FLAGS);
	rows_add_text(rows, "thread", T_THREAD);
	rows_add_text(rows, "source", T_SOURCE);
	rows_add_text(rows, "reason", T_REASON);
	rows_add_phases(rows, "phases");
	EACH_REASON (reason) {
		table->reasons[reason] = rows_name(rows, reason_names[reason]);
	}
	for (size_t i = 0; i < EVENT_TYPE_COUNT; i++) {
		table->types[i] = rows_name(rows, event_type_names[i]);
	}
	for (size_t i = 0; i < KIND_COUNT; i++) {
		table->kinds[i] = rows_name(rows, kinds[i].name);
	}
}

/* NULL if there are none. */
static char *list_flags(uint64_t left)
{
	struct buffer text = { 0 };
	for (; left; left &= left - 1) {
		const struct mark_info *mark = &marks[__builtin_ctzll(left)];
		if (mark->is_flag) {
			buffer_format(&text, "%s%s", text.length ? " " : "", mark->name);
		}
	}
	return text.text;
}

static struct name *flags_of(struct event_rows *table, uint64_t bits)
{
	if (bits && bits != table->flag_marks) {
		char *text = list_flags(bits);
		table->flags = rows_name(&table->rows, text);
		table->flag_marks = bits;
		free(text);
	}
	return bits ? table->flags : NULL;
}

static struct name *thread_of(struct event_rows *table, struct span thread)
{
	if (!thread.length) {
		return NULL;
	}
	/* A pool may go through any number of thread names. */
	if (table->threads.by_text.count > LIMIT_NAMES) {
		names_free(&table->threads);
	}
	return names_intern(&table->threads, thread);
}

void event_rows_write(struct event_rows *table, struct run_in_rows run, const struct event *event)
{
	int64_t numbers[NUMBER_COUNT];
	memcpy(numbers, event->value, ROW_FIELD_COUNT * sizeof *numbers);
	numbers[N_RUN] = run.number;
	numbers[N_LINE] = event->line;
	table->rows.lacks_zone = run.lacks_zone;
	struct name *const texts[TEXT_COUNT] = {
		table->types[event->type],
		table->kinds[event->meaning.kind],
		event->name,
		event->cause,
		event->file,
		flags_of(table, event->meaning.marks),
		thread_of(table, event->thread),
		rows_source(&table->rows, run.source),
		table->reasons[event_reason(event)],
	};
	table->rows.event = event;
	rows_write(&table->rows, numbers, texts);
}

void event_rows_close(struct event_rows *table, bool finished)
{
	rows_close(&table->rows, finished);
	names_free(&table->threads);
}

enum { TEXT_COLUMNS = 6 };

/* No cell is longer than a date. A negative width aligns left. */
static void add_columns(struct buffer *text, const struct span cells[TEXT_COLUMNS])
{
	static const int widths[TEXT_COLUMNS] = { 3, -23, -11, 8, 20, 7 };
	enum { WIDEST = 32 };
	char *out = buffer_reserve(text, TEXT_COLUMNS * sizeof(struct date_text));
#pragma GCC unroll 6
	for (size_t i = 0; i < TEXT_COLUMNS; i++) {
		size_t width = (size_t)abs(widths[i]);
		size_t padding = width > cells[i].length ? width - cells[i].length : 0;
		memset(out, ' ', WIDEST);
		memcpy(out + (widths[i] > 0 ? padding : 0), cells[i].text, cells[i].length);
		out += cells[i].length + padding;
		*out++ = ' ';
	}
	*out++ = ' ';
	text->length = (size_t)(out - text->text);
}

static struct span count_text(char *room, int64_t count)
{
	return span_between(room, digits_put(room, (uint64_t)value_max(count, 0)));
}

static struct span start_text(struct rows *rows, char *room, const int64_t *value)
{
	if (known(value[F_TIME])) {
		date_write(room, value_sum(value[F_TIME], value[F_ZONE]), &rows->dates);
		room[strlen("2026-05-01")] = ' ';
		return (struct span){ room, DATE_LENGTH - 1 };
	}
	if (value[F_UPTIME] < 0) {
		return span_of("-");
	}
	uint64_t ms = (uint64_t)value[F_UPTIME] / MILLISECOND;
	*room = '+';
	char *end = digits_put(room + 1, ms / 1000);
	*end++ = '.';
	end = digits_put_padded(end, (uint32_t)(ms % 1000), 3);
	*end++ = 's';
	return span_between(room, end);
}

static inline void add_between(struct buffer *text, const char *before, const char *words,
                               const char *after)
{
	if (words) {
		const struct span parts[] = { span_of(before), span_of(words), span_of(after) };
		char *out = buffer_reserve(text, parts[0].length + parts[1].length + parts[2].length);
		out = span_put(span_put(span_put(out, parts[0]), parts[1]), parts[2]);
		*out = '\0';
		text->length = (size_t)(out - text->text);
	}
}

void event_rows_write_text(struct event_rows *table, int64_t run_number, const struct event *event)
{
	const int64_t *value = event->value;
	struct buffer *text = &table->rows.pending;
	struct date_text room[3];
	if (!table->rows.written++) {
		add_columns(text,
		            (const struct span[]){ span_of("run"), span_of("start"), span_of("type"),
		                                   span_of("duration"), span_of("heap"), span_of("line") });
		buffer_add(text, span_of("what\n"));
	}
	add_columns(text,
	            (const struct span[]){
	                count_text(room[0].text, run_number),
	                start_text(&table->rows, room[1].text, value),
	                span_of(event->type == EVENT_PAUSE ? kinds[event->meaning.kind].name
	                                                   : event_type_names[event->type]),
	                span_of(format_time(value[F_DURATION]).text),
	                span_of(section_heap_change(value[F_HEAP_BEFORE], value[F_HEAP_AFTER]).text),
	                count_text(room[2].text, event->line) });
	enum reason reason = event_reason(event);
	add_between(text, "", event->name ? event->name->text : "-", "");
	add_between(text, " (",
	            name_text(event->cause ? event->cause : thread_of(table, event->thread)), ")");
	add_between(text, ": ", reason == REASON_UNKNOWN ? NULL : reason_names[reason], "");
	add_between(text, " [", name_text(flags_of(table, event->meaning.marks)), "]");
	add_between(text, "", "\n", "");
	rows_flush_if_full(&table->rows);
}
