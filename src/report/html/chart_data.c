#include "report/html/chart_data.h"

#include "base/digits.h"
#include "base/memory.h"
#include "report/clock_text.h"
#include "report/escape.h"

struct writer {
	struct buffer text;
	struct map places; /* of each name in `names`, from 1 */
	struct buffer names;
	size_t name_count;
	const struct period *period;
	int64_t begin_us, first_reading_ms;
};

static int64_t whole(int64_t value, int64_t unit)
{
	return known(value) ? value_floor(value, unit) / unit : UNKNOWN;
}

int64_t chart_data_instant(int64_t at)
{
	return whole(at, MICROSECOND);
}

static void put(struct writer *writer, const char *text)
{
	buffer_add(&writer->text, span_of(text));
}

/* With a comma after it. A page has some 100,000 of these, which printf would be slow over. */
static void put_number(struct writer *writer, int64_t value)
{
	char digits[sizeof "-9223372036854775807," + DIGITS_SLACK] = "-";
	char *end = known(value) ? digits_put(digits + (value < 0), (uint64_t)llabs(value))
	                         : stpcpy(digits, "null");
	*end++ = ',';
	buffer_add(&writer->text, span_between(digits, end));
}

static void put_instant(struct writer *writer, int64_t at)
{
	put_number(writer, value_minus(chart_data_instant(at), writer->begin_us));
}

/* Takes the place of the last comma. */
static void put_end(struct writer *writer, const char *end)
{
	writer->text.length -= writer->text.text[writer->text.length - 1] == ',';
	put(writer, end);
}

static void put_name(struct writer *writer, const char *name)
{
	size_t *place = name ? map_get(&writer->places, span_of(name)) : NULL;
	if (name && !place) {
		place = memory_zeroed(1, sizeof *place);
		*place = ++writer->name_count;
		map_put(&writer->places, span_of(name), place);
		buffer_add(&writer->names, span_of(","));
		buffer_add_json(&writer->names, name);
	}
	put_number(writer, place ? (int64_t)*place : 0);
}

static void put_slice(struct writer *writer, const struct stop_slice *slice)
{
	const struct event_snapshot *stop = &slice->longest;
	const int64_t *value = stop->value;
	int64_t local = value_plus(value[SNAP_TIME], value_or(value[SNAP_ZONE], 0));
	put(writer, "[");
	put_instant(writer, value[SNAP_AT]);
	put_number(writer, value[SNAP_DURATION]);
	put_number(writer, value_minus(whole(local, MILLISECOND), writer->first_reading_ms));
	put_number(writer, stop->line);
	put_name(writer, stop->file);
	put_name(writer, stop->kind ? kinds[stop->kind].name : NULL);
	put_name(writer, stop->name);
	put_name(writer, stop->cause ? stop->cause : stop->thread);
	put_number(writer, stop->reason);
	put_number(writer, stop->reason_ns);
	put_number(writer, value[SNAP_HEAP_BEFORE]);
	put_number(writer, value[SNAP_HEAP_AFTER]);
	put_number(writer, slice->count);
	if (slice->count > 1 || !stop->line) {
		put_number(writer, slice->total_ns);
		put_instant(writer, slice->first);
		put_instant(writer, slice->last);
	}
	for (size_t i = 0; i < SNAPSHOT_PHASES && stop->phases[i].name; i++) {
		put_name(writer, stop->phases[i].name);
		put_number(writer, stop->phases[i].duration_ns);
	}
	put_end(writer, "],");
}

static void put_points(struct writer *writer, const struct series *series)
{
	static const enum step_value columns[] = { S_HEAP_PEAK,     S_HEAP_AFTER,     S_OLD_AFTER,
		                                       S_HEAP_CAPACITY, S_LIVE,           S_ALLOCATED,
		                                       S_PROMOTED,      S_ALLOCATION_SPAN };
	put(writer, "\"pointWidth\":");
	put_number(writer, series->width_ns);
	put(writer, "\"points\":[");
	for (size_t i = 0; i < series->count; i++) {
		const int64_t *value = series->points[i].value;
		put(writer, "[");
		put_instant(writer, value[S_AT]);
		for (size_t column = 0; column < COUNT_OF(columns); column++) {
			put_number(writer, value[columns[column]]);
		}
		EACH_REASON (reason) {
			if (value[step_stopped(reason)] > 0) {
				put_number(writer, reason);
				put_number(writer, value[step_stopped(reason)]);
			}
		}
		put_end(writer, "],");
	}
	put_end(writer, "],\"gaps\":[");
	for (size_t i = 0; i < series->count; i++) {
		if (known(series->points[i].value[S_GAP_FROM])) {
			put(writer, "[");
			put_instant(writer, series->points[i].value[S_GAP_FROM]);
			put_instant(writer, series->points[i].value[S_GAP_TO]);
			put_end(writer, "],");
		}
	}
	put_end(writer, "],");
}

/* From this instant on: what the clock shows then, and its zone in minutes. */
static void put_setting(struct writer *writer, int64_t at)
{
	put(writer, "[");
	put_instant(writer, at);
	put_number(writer, whole(clock_reading(writer->period, at), MICROSECOND));
	put_number(writer, whole(period_setting(writer->period, at).zone, MINUTE));
	put_end(writer, "],");
}

static void put_clock(struct writer *writer)
{
	const struct period *period = writer->period;
	put(writer, "\"begin\":");
	put_number(writer, writer->begin_us);
	put(writer, "\"length\":");
	put_instant(writer, period->end);
	put(writer, "\"isDated\":");
	put_number(writer, known(period->begin_time));
	put(writer, "\"isUptime\":");
	put_number(writer, period->is_uptime);
	put(writer, "\"clock\":[");
	put_setting(writer, period->begin);
	for (size_t i = 0; i < period->dating->count; i++) {
		put_setting(writer, value_max(period->dating->settings[i].at, period->begin));
	}
	put_end(writer, "],");
}

/* True if the run as a whole charges some time otherwise than its single stops do. */
static bool has_hindsight(const struct analysed_run *run)
{
	EACH_REASON (reason) {
		int64_t moved = value_minus(run->figures.stopped.by_reason[reason].total_ns,
		                            run->run->totals.account.rows[reason].total);
		if (moved > run->figures.stopped.total_ns / 100) {
			return true;
		}
	}
	return false;
}

static void put_facts(struct writer *writer, const struct history *history, const char *inputs)
{
	const struct figures *figures = &history->run->figures;
	put(writer, "\"hasThroughput\":");
	put_number(writer, figures->value[METRIC_PAUSES_COUNT] > 0);
	put(writer, "\"allocationIsLowerBound\":");
	put_number(writer, figures->allocation_quality == QUALITY_LOWER_BOUND);
	put(writer, "\"hasHindsight\":");
	put_number(writer, has_hindsight(history->run));
	put(writer, "\"inputs\":");
	put_name(writer, inputs);
	put(writer, "\"leak\":[");
	for (size_t i = 0; history->leak && i < COUNT_OF(history->leak->rise); i++) {
		put(writer, "[");
		put_instant(writer, history->leak->rise[i].at);
		put_number(writer, history->leak->rise[i].bytes);
		put_end(writer, "],");
	}
	put_end(writer, "],");
}

void chart_data_write(const struct history *history, const char *inputs, FILE *out)
{
	const struct period *period = &history->run->figures.period;
	struct writer writer = { .period = period,
		                     .begin_us = chart_data_instant(period->begin),
		                     .first_reading_ms =
		                         whole(clock_reading(period, period->begin), MILLISECOND) };
	put_clock(&writer);
	put_facts(&writer, history, inputs);
	put_points(&writer, &history->series);
	put(&writer, "\"stops\":[");
	for (size_t type = 0; type < STOP_TYPE_COUNT; type++) {
		put(&writer, "{\"width\":");
		put_number(&writer, history->stops[type].width_ns);
		put(&writer, "\"rows\":[");
		for (size_t i = 0; i < history->stops[type].count; i++) {
			put_slice(&writer, &history->stops[type].items[i]);
		}
		put_end(&writer, "]},");
	}
	put_end(&writer, "],");
	fprintf(out, "<script type=\"application/json\">{%s\"names\":[\"\"", writer.text.text);
	/* A name must not be able to end the element. */
	for (size_t i = 0; i < writer.names.length; i++) {
		fputs(writer.names.text[i] == '<' ? "\\u003c" : (char[]){ writer.names.text[i], '\0' },
		      out);
	}
	fputs("]}</script>\n", out);
	map_clear(&writer.places, free);
	free(writer.names.text);
	free(writer.text.text);
}
