#include "report/rows/event_rows.h"

#include <inttypes.h>
#include <stdlib.h>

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

void event_rows_write(struct event_rows *table, const struct run *run, int64_t number,
                      const struct event *event)
{
	int64_t numbers[NUMBER_COUNT];
	memcpy(numbers, event->value, ROW_FIELD_COUNT * sizeof *numbers);
	numbers[N_RUN] = number;
	numbers[N_LINE] = event->line;
	table->rows.lacks_zone = run_lacks_zone(run);
	struct name *const texts[TEXT_COUNT] = {
		table->types[event->type],
		table->kinds[event->meaning.kind],
		event->name,
		event->cause,
		event->file,
		flags_of(table, event->meaning.marks),
		thread_of(table, event->thread),
		rows_source(&table->rows, run->source),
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
static void write_columns(const char *const cells[TEXT_COLUMNS], const char *what, FILE *out)
{
	static const int widths[TEXT_COLUMNS] = { 3, -23, -11, 8, 20, 7 };
	char line[TEXT_COLUMNS * sizeof(struct date_text)];
	size_t end = 0;
	memset(line, ' ', sizeof line);
	for (size_t i = 0; i < TEXT_COLUMNS; i++) {
		size_t length = strlen(cells[i]);
		size_t width = (size_t)abs(widths[i]);
		size_t padding = width > length ? width - length : 0;
		memcpy(line + end + (widths[i] > 0 ? padding : 0), cells[i], length);
		end += length + padding + 1;
	}
	fwrite(line, 1, end + 1, out);
	fputs(what, out);
}

void event_write_heading(FILE *out)
{
	write_columns((const char *[]){ "run", "start", "type", "duration", "heap", "line" }, "what\n",
	              out);
}

void event_write_text(int64_t run_number, const struct event *event, FILE *out)
{
	const int64_t *value = event->value;
	struct date_text start = { "-" };
	if (known(value[F_TIME])) {
		start = date_local(value_sum(value[F_TIME], value[F_ZONE]), UNKNOWN);
	} else if (known(value[F_UPTIME])) {
		snprintf(start.text, sizeof start.text, "+%" PRId64 ".%03ds", value[F_UPTIME] / SECOND,
		         (int)(value[F_UPTIME] % SECOND / MILLISECOND));
	}
	write_columns(
	    (const char *[]){ unit_format(UNIT_COUNT, (double)run_number).text, start.text,
	                      event->type == EVENT_PAUSE ? kinds[event->meaning.kind].name
	                                                 : event_type_names[event->type],
	                      format_time(value[F_DURATION]).text,
	                      section_heap_change(value[F_HEAP_BEFORE], value[F_HEAP_AFTER]).text,
	                      unit_format(UNIT_COUNT, (double)event->line).text },
	    event->name ? event->name->text : "-", out);
	if (event->cause) {
		fprintf(out, " (%s)", event->cause->text);
	} else if (event->thread.length) {
		char *thread = text_printable(event->thread);
		fprintf(out, " (%s)", thread);
		free(thread);
	}
	if (event_reason(event) && event_reason(event) != REASON_UNKNOWN) {
		fputs(": ", out);
		fputs(reason_names[event_reason(event)], out);
	}
	char *flags = list_flags(event->meaning.marks);
	if (flags) {
		fprintf(out, " [%s]", flags);
	}
	free(flags);
	fputc('\n', out);
}
