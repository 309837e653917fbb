#include "report/prometheus/openmetrics.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/memory.h"
#include "diagnose/caveats.h"
#include "report/escape.h"
#include "report/prometheus/exposition.h"

/* A stretch's records are chained through the spool, since several JVMs' steps interleave. */
struct record {
	int64_t next; /* offset; unknown in the last */
	struct readings readings;
};

struct chain {
	int64_t run, first, last, first_time, span_ns;
	const char *source;
	struct readings now;
};

struct openmetrics {
	int spool;
	int64_t length;
	int64_t step_ns;
	struct map by_stretch;
	struct chain **chains;
	size_t count;
	struct buffer text;
	struct failure *failure;
};

static void put(struct openmetrics *openmetrics, const void *bytes, size_t size, int64_t offset)
{
	errno = ENOSPC;
	if (pwrite(openmetrics->spool, bytes, size, offset) != (ssize_t)size) {
		fail(openmetrics->failure, "cannot write a temporary file: %s", strerror(errno));
	}
}

static struct chain *chain_of(struct openmetrics *openmetrics, const struct run *run)
{
	uintptr_t address = (uintptr_t)run;
	struct span key = { (const char *)&address, sizeof address };
	struct chain *chain = map_get(&openmetrics->by_stretch, key);
	if (!chain) {
		chain = memory_zeroed(1, sizeof *chain);
		*chain = (struct chain){ run->number, UNKNOWN, UNKNOWN, UNKNOWN, 0, run->source };
		map_put(&openmetrics->by_stretch, key, chain);
		APPEND(openmetrics->chains, openmetrics->count, chain);
	}
	return chain;
}

static void take_event(void *context, const struct run *run, const struct event *event)
{
	if (event->type == EVENT_PAUSE) {
		pause_readings_add(chain_of(context, run)->now.pauses, event);
	}
}

static void append(struct openmetrics *openmetrics, struct chain *chain,
                   const struct readings *readings)
{
	if (known(chain->last)) {
		put(openmetrics, &openmetrics->length, sizeof openmetrics->length, chain->last);
	}
	put(openmetrics, &(struct record){ UNKNOWN, *readings }, sizeof(struct record),
	    openmetrics->length);
	chain->first = value_or(chain->first, openmetrics->length);
	chain->last = openmetrics->length;
	openmetrics->length += (int64_t)sizeof(struct record);
}

static void take_step(void *context, const struct run *run, const struct step *step)
{
	struct openmetrics *openmetrics = context;
	struct chain *chain = chain_of(openmetrics, run);
	int64_t begin = value_plus(step->value[S_AT], run->continuity.last_origin);
	if (!known(step->value[S_TIME]) || begin < 0) {
		const char *flag = flag_for_dates(run);
		fail(openmetrics->failure, "OpenMetrics needs dates, which %s lacks%s%s", run_title(run),
		     flag ? "; add " : "", flag ? flag : "");
		return;
	}
	if (run_lacks_zone(run)) {
		fail(openmetrics->failure, "OpenMetrics needs the time zone of the dates in %s; add --zone",
		     run_title(run));
		return;
	}
	chain->span_ns += step->value[S_SPAN];
	chain->now.time_ns =
	    value_min(begin + step->value[S_SPAN], step->value[S_TIME] + openmetrics->step_ns);
	readings_take(&chain->now, run, UNKNOWN);
	chain->now.scalars[LOG_SECONDS_SERIES] = (double)chain->span_ns;
	if (!known(chain->first)) {
		/* Counters start at zero, so that increase() sees the first step too. */
		struct readings zero = chain->now;
		readings_zero(&zero);
		chain->first_time = zero.time_ns = value_min(begin, chain->now.time_ns - MILLISECOND);
		append(openmetrics, chain, &zero);
	}
	append(openmetrics, chain, &chain->now);
}

struct openmetrics *openmetrics_new(int spool, struct sink *sink, struct failure *failure)
{
	struct openmetrics *openmetrics = memory_zeroed(1, sizeof *openmetrics);
	*openmetrics =
	    (struct openmetrics){ .spool = spool, .step_ns = sink->step_ns, .failure = failure };
	sink->context = openmetrics;
	sink->event = take_event;
	sink->step = take_step;
	return openmetrics;
}

static int by_run_and_time(const void *left, const void *right)
{
	const struct chain *a = *(const struct chain *const *)left;
	const struct chain *b = *(const struct chain *const *)right;
	return a->run != b->run ? value_compare(a->run, b->run)
	                        : value_compare(a->first_time, b->first_time);
}

struct pass {
	size_t family;
	int member;
	json_t *labels;
	FILE *out;
};

/* Writes one series of one run, whose stretches begin at `index`; returns the next run's index. */
static size_t write_series(struct openmetrics *openmetrics, size_t index, const struct pass *pass)
{
	const struct chain *first = openmetrics->chains[index];
	struct buffer labels = exposition_labels(pass->labels);
	if (openmetrics->chains[0]->run != openmetrics->chains[openmetrics->count - 1]->run) {
		buffer_format(&labels, "%srun=\"%" PRId64 "\"", labels.length ? "," : "", first->run);
		if (first->source) {
			buffer_add(&labels, span_of(",source="));
			buffer_add_label_value(&labels, first->source);
		}
	}
	struct record record = { 0 };
	int64_t last_ms = UNKNOWN;
	for (; index < openmetrics->count && openmetrics->chains[index]->run == first->run; index++) {
		struct readings earlier = record.readings;
		for (int64_t offset = openmetrics->chains[index]->first; known(offset);
		     offset = record.next) {
			if (pread(openmetrics->spool, &record, sizeof record, offset) !=
			    (ssize_t)sizeof record) {
				fail(openmetrics->failure, "cannot read a temporary file: %s", strerror(errno));
				break;
			}
			if (openmetrics->chains[index] != first) {
				readings_carry(&record.readings, &earlier);
			}
			/* Times have to rise. Where the wall clock was set back, only the last sample is kept.
			 */
			int64_t ms = record.readings.time_ns / MILLISECOND;
			if (ms > last_ms || !known(record.next)) {
				last_ms = value_max(ms, value_plus(last_ms, 1));
				record.readings.time_ns = last_ms * MILLISECOND;
				exposition_add(&openmetrics->text, pass->family, pass->member, &record.readings,
				               labels.text);
				exposition_flush(&openmetrics->text, pass->out);
			}
		}
	}
	free(labels.text);
	return index;
}

void openmetrics_write(struct openmetrics *openmetrics, json_t *labels, int64_t unread_lines,
                       FILE *out)
{
	memory_sort(openmetrics->chains, openmetrics->count, sizeof(struct chain *), by_run_and_time);
	struct readings last = { .time_ns = UNKNOWN };
	for (size_t family = 0; family < FAMILY_COUNT; family++) {
		bool any = false;
		for (size_t i = 0; i < openmetrics->count; i++) {
			any |= exposition_has(&openmetrics->chains[i]->now, family);
			last.time_ns = value_max(last.time_ns, openmetrics->chains[i]->now.time_ns);
		}
		if (!any) {
			continue;
		}
		exposition_add_heading(&openmetrics->text, family, true);
		for (int member = 1; member < exposition_members_end(family); member++) {
			for (size_t i = 0; i < openmetrics->count;) {
				i = write_series(openmetrics, i, &(struct pass){ family, member, labels, out });
			}
		}
	}
	/* Unread lines belong to the input rather than to a run or a step. */
	struct buffer own = exposition_labels(labels);
	last.scalars[UNREAD_LINES_SERIES] = (double)unread_lines;
	exposition_add_heading(&openmetrics->text, UNREAD_LINES_SERIES + 1, true);
	exposition_add(&openmetrics->text, UNREAD_LINES_SERIES + 1, 1, &last, own.text);
	exposition_flush(&openmetrics->text, out);
	fputs("# EOF\n", out);
	free(own.text);
}

void openmetrics_free(struct openmetrics *openmetrics)
{
	map_clear(&openmetrics->by_stretch, free);
	free(openmetrics->chains);
	free(openmetrics->text.text);
	close(openmetrics->spool);
	free(openmetrics);
}
