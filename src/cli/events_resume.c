#include "cli/events_resume.h"

#include <csv.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/memory.h"
#include "follow/follow.h"
#include "io/file_status.h"
#include "io/rotation.h"

struct resume_mark {
	int64_t run;
	char *row;
	char *key; /* what of the row neither rotation nor an earlier start changes */
};

/* Where the columns from the type to the line lie in a text row, after its run's number. */
enum { TEXT_TYPE_AT = 25, TEXT_TYPE_WIDTH = 11, TEXT_KEY_WIDTH = 49 };

static struct span number_key(const int64_t *number)
{
	return (struct span){ (const char *)number, sizeof *number };
}

/* The counter of that name, which begins at 0. Frees the name. */
static int64_t *counter(struct map *map, char *name)
{
	int64_t *count = map_get(map, span_of(name));
	if (!count) {
		count = memory_zeroed(1, sizeof *count);
		map_put(map, span_of(name), count);
	}
	free(name);
	return count;
}

static const char *after_text_number(const char *row)
{
	return row + strspn(row, " ") + strspn(row + strspn(row, " "), "0123456789,");
}

static int64_t text_number(const char *at, const char *end)
{
	int64_t number = 0;
	for (; at < end && number < INT64_MAX / 100; at++) {
		number = is_digit(*at) ? number * 10 + *at - '0' : number;
	}
	return number;
}

/* Reads just the start of a row, since there may be millions. False if it is not one of ours. */
static bool read_run_and_type(const struct resumption *resumption, enum row_format format,
                              const char *row, int64_t *run, struct span *type)
{
	const char *end = row + strlen(row);
	if (resumption->is_text) {
		const char *after = after_text_number(row);
		*run = text_number(row, after);
		bool fits = end - after > TEXT_TYPE_AT + TEXT_KEY_WIDTH;
		*type = (struct span){ fits ? after + TEXT_TYPE_AT : "", fits ? TEXT_TYPE_WIDTH : 0 };
		return fits && *run;
	}
	const char *at = format == ROWS_CSV ? row : skip_word(row, end, "{\"type\":\"");
	*type = (struct span){ at, at ? strcspn(at, "\",") : 0 };
	at = at ? skip_word(at + type->length, end, format == ROWS_CSV ? "," : "\",\"run\":") : NULL;
	*run = at ? text_number(at, skip_digits(at, end)) : 0;
	return *run;
}

static void keep_last(struct resumption *resumption, int64_t run, struct span type, const char *row)
{
	char name[64];
	snprintf(name, sizeof name, "%" PRId64 " %.*s", run, (int)type.length, type.text);
	struct resume_mark *mark = map_get(&resumption->marks_by_run, span_of(name));
	if (!mark) {
		mark = memory_zeroed(1, sizeof *mark);
		map_put(&resumption->marks_by_run, span_of(name), mark);
		APPEND(resumption->marks, resumption->mark_count, mark);
	}
	free(mark->row);
	*mark = (struct resume_mark){ run, text_copy(span_of(row)) };
	resumption->last_number = value_max(resumption->last_number, run);
}

static bool is_heading(const struct resumption *resumption, const struct rows *rows,
                       const char *row)
{
	if (resumption->is_text) {
		return strncmp(row, "run start ", strlen("run start ")) == 0;
	}
	return rows->format == ROWS_CSV &&
	       span_equal((struct span){ row, strcspn(row, "\r\n") }, buffer_span(&rows->heading));
}

/* A row that a crash cut short can only be told from someone's notes by how it begins. */
static bool may_be_torn_row(const struct resumption *resumption, const char *row)
{
	return resumption->has_rows || strncmp(row, "{\"type\":\"", strlen("{\"type\":\"")) == 0;
}

static bool read_marks(struct resumption *resumption, FILE *file, const char *path,
                       const struct rows *rows, struct failure *failure)
{
	char *row = NULL;
	size_t capacity = 0;
	off_t whole = 0;
	bool has_heading = resumption->is_text || rows->format == ROWS_CSV;
	for (ssize_t length = 0; !failure->failed && (length = getline(&row, &capacity, file)) > 0;) {
		int64_t run = 0;
		struct span type;
		if (row[length - 1] != '\n' && may_be_torn_row(resumption, row)) {
			if (truncate(path, whole) != 0) {
				fail(failure, "cannot write %s: %s", path, strerror(errno));
			}
			break;
		}
		if (read_run_and_type(resumption, rows->format, row, &run, &type) &&
		    (whole || !has_heading)) {
			keep_last(resumption, run, type, row);
		} else if (!resumption->has_rows && !is_heading(resumption, rows, row)) {
			fail(failure,
			     "%s does not hold events in this format, with these columns, so it cannot be "
			     "carried on; move it away",
			     path);
		}
		resumption->has_rows = true;
		whole += length;
	}
	free(row);
	return !failure->failed;
}

/* In whole microseconds, with a margin for the rounding of decimals. */
static char *key_of(const char *type, double line, double uptime_s, double duration_ms)
{
	return text_format("%s %.0f %.0f %.0f", type, line, floor(uptime_s * 1e6 + 1e-3),
	                   floor(duration_ms * 1e3 + 1e-4));
}

/* Two logs may hold the same event, so a key names its log if that can still be found. */
static char *key_in_log(const char *key, const char *file)
{
	int64_t number = 0;
	char *stem = rotation_stem(file ? file : "", &number);
	char *folder = text_format("%.*s.", (int)(path_base(stem) - stem), stem);
	char *real = file ? realpath(folder, NULL) : NULL;
	char *whole = real ? text_format("%s %s/%s", key, real, path_base(stem)) : NULL;
	free(real);
	free(folder);
	free(stem);
	return whole;
}

static char *key_of_text(const char *row)
{
	return text_copy((struct span){ after_text_number(row) + TEXT_TYPE_AT, TEXT_KEY_WIDTH });
}

static void add_cell(void *text, size_t length, void *cells)
{
	json_array_append_new(cells, json_stringn_nocheck(text ? text : "", length));
}

static json_t *csv_cells(const char *row)
{
	json_t *cells = json_array();
	struct csv_parser parser;
	csv_init(&parser, 0);
	csv_parse(&parser, row, strlen(row), add_cell, NULL, cells);
	csv_fini(&parser, add_cell, NULL, cells);
	csv_free(&parser);
	return cells;
}

static json_t *csv_object(const char *heading, const char *row)
{
	json_t *object = json_object();
	json_t *keys = csv_cells(heading);
	json_t *cells = csv_cells(row);
	for (size_t i = 0; i < json_array_size(keys) && i < json_array_size(cells); i++) {
		const char *cell = json_string_value(json_array_get(cells, i));
		char *end = NULL;
		double number = strtod(cell, &end);
		json_object_set_new(object, json_string_value(json_array_get(keys, i)),
		                    *end ? json_string(cell) : json_real(number));
	}
	json_decref(keys);
	json_decref(cells);
	return object;
}

static void index_mark(struct resumption *resumption, struct resume_mark *mark,
                       const struct rows *rows)
{
	int64_t line = 0;
	if (resumption->is_text) {
		mark->key = key_of_text(mark->row);
	} else {
		json_t *row = rows->format == ROWS_CSV ? csv_object(rows->heading.text, mark->row)
		                                       : json_loads(mark->row, 0, NULL);
		const char *type = json_string_value(json_object_get(row, "type"));
		line = (int64_t)fmin(json_number_value(json_object_get(row, "line")), 1e18);
		mark->key = key_of(type ? type : "", (double)line,
		                   json_number_value(json_object_get(row, "uptime_s")),
		                   json_number_value(json_object_get(row, "duration_ms")));
		const char *file = json_string_value(json_object_get(row, "file"));
		char *exact = file && (strchr(file, '/') || access(file, F_OK) == 0)
		                  ? key_in_log(mark->key, file)
		                  : NULL;
		if (exact) {
			free(mark->key);
			mark->key = exact;
		}
		json_decref(row);
	}
	if (!map_get(&resumption->marks_by_key, span_of(mark->key))) {
		map_put(&resumption->marks_by_key, span_of(mark->key), mark);
	}
	if (!map_get(&resumption->lines_marked, number_key(&line))) {
		map_put(&resumption->lines_marked, number_key(&line), mark);
	}
}

static const struct resume_mark *mark_at(const struct resumption *resumption,
                                         const struct event *event)
{
	if (!resumption->is_text && !map_get(&resumption->lines_marked, number_key(&event->line))) {
		return NULL;
	}
	char *key = NULL;
	if (resumption->is_text) {
		struct event_rows table = { .rows.written = 1 };
		event_rows_write_text(&table, 1, event);
		key = key_of_text(table.rows.pending.text);
		table.rows.pending.length = 0;
		event_rows_close(&table, false);
	} else {
		key = key_of(event_type_names[event->type], (double)event->line,
		             (double)value_or(event->value[F_UPTIME], 0) / SECOND,
		             (double)value_or(event->value[F_DURATION], 0) / MILLISECOND);
	}
	char *exact = resumption->is_text ? NULL : key_in_log(key, name_text(event->file));
	const struct resume_mark *mark =
	    exact ? map_get(&resumption->marks_by_key, span_of(exact)) : NULL;
	mark = mark ? mark : map_get(&resumption->marks_by_key, span_of(key));
	free(exact);
	free(key);
	return mark;
}

/* Events of one type and JVM come in the same order at every reading; others need not. */
static int64_t *ahead_of_its_like(struct resumption *resumption, const struct run *run,
                                  const struct event *event)
{
	return counter(&resumption->marks_ahead,
	               text_format("%" PRId64 " %d %s", run->continuity.family, event->type,
	                           run->source ? run->source : ""));
}

static int64_t *ahead_in_log(struct resumption *resumption, const struct run *run)
{
	return counter(&resumption->marks_ahead, text_format("%" PRId64, run->continuity.family));
}

static void count_mark(void *context, const struct run *run, const struct event *event)
{
	if (mark_at(context, event)) {
		++*ahead_of_its_like(context, run, event);
		*ahead_in_log(context, run) = 1;
	}
}

static bool find_marks(struct resumption *resumption, struct input_set *set)
{
	struct reading survey = set->reading;
	struct loaded loaded = { 0 };
	survey.recording.sink = (struct sink){ .context = resumption, .event = count_mark };
	survey.stops_when_caught_up = true;
	survey.note = NULL;
	/* The real reading will report whatever goes wrong. */
	load_following(&loaded, set->paths.items, set->paths.count, &survey, &(struct failure){ 0 });
	loaded_free(&loaded);
	return !*set->waiting.stop || fail(set->invocation->failure, "interrupted");
}

bool resumption_open(struct resumption *resumption, struct input_set *set, const struct rows *rows)
{
	const struct options *options = set->invocation->options;
	struct stat status;
	if (!options->follow || !options->output || text_same(options->output, "/dev/stdout") ||
	    stat(options->output, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size) {
		return true;
	}
	FILE *file = fopen(options->output, "r");
	if (!file) {
		return fail(set->invocation->failure, "cannot read %s: %s", options->output,
		            strerror(errno));
	}
	resumption->is_text = options->format->is_text;
	bool is_ours = read_marks(resumption, file, options->output, rows, set->invocation->failure);
	fclose(file);
	if (!is_ours || !resumption->mark_count || !input_set_follows_files(set)) {
		return is_ours;
	}
	for (size_t i = 0; i < resumption->mark_count; i++) {
		index_mark(resumption, resumption->marks[i], rows);
	}
	resumption->is_skipping = true;
	/* The marks, and what followed them, may have been rotated while nobody was following. */
	set->reading.follows_whole_sets = true;
	return find_marks(resumption, set);
}

static int64_t *number_of(struct resumption *resumption, const struct run *run)
{
	return counter(&resumption->numbers, text_format("%" PRId64, run->number));
}

static bool is_written(struct resumption *resumption, const struct run *run,
                       const struct event *event)
{
	int64_t *like = ahead_of_its_like(resumption, run, event);
	int64_t *in_its_log = ahead_in_log(resumption, run);
	const struct resume_mark *mark = *like ? mark_at(resumption, event) : NULL;
	if (mark) {
		--*like;
		*in_its_log = 0;
		*number_of(resumption, run) = mark->run;
	}
	return mark || (resumption->is_skipping && (*like || *in_its_log));
}

bool resumption_admits(struct resumption *resumption, const struct run *run,
                       const struct event *event, int64_t *number)
{
	if (is_written(resumption, run, event)) {
		return false;
	}
	int64_t *in_file = number_of(resumption, run);
	*in_file = *in_file ? *in_file : ++resumption->last_number;
	*number = *in_file;
	return true;
}

void resumption_end_skipping(struct resumption *resumption)
{
	resumption->is_skipping = false;
}

static void free_mark(void *item)
{
	struct resume_mark *mark = item;
	free(mark->row);
	free(mark->key);
	free(mark);
}

void resumption_free(struct resumption *resumption)
{
	map_clear(&resumption->marks_by_run, free_mark);
	map_clear(&resumption->marks_by_key, NULL);
	map_clear(&resumption->lines_marked, NULL);
	map_clear(&resumption->marks_ahead, free);
	map_clear(&resumption->numbers, free);
	free(resumption->marks);
}
