#include "report/openmetrics.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "analysis/caveats.h"
#include "base/memory.h"
#include "report/escape.h"
#include "report/exposition.h"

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
	struct failure *failure;
};

static void put(struct openmetrics *self, const void *bytes, size_t size, int64_t offset)
{
	errno = ENOSPC;
	if (pwrite(self->spool, bytes, size, offset) != (ssize_t)size) {
		fail(self->failure, "cannot write a temporary file: %s", strerror(errno));
	}
}

static struct chain *chain_of(struct openmetrics *self, const struct run *run)
{
	uintptr_t address = (uintptr_t)run;
	struct span key = { (const char *)&address, sizeof address };
	struct chain *chain = map_get(&self->by_stretch, key);
	if (!chain) {
		chain = memory_zeroed(1, sizeof *chain);
		*chain = (struct chain){ run->number, UNKNOWN, UNKNOWN, UNKNOWN, 0, run->source };
		map_put(&self->by_stretch, key, chain);
		APPEND(self->chains, self->count, chain);
	}
	return chain;
}

static void take_event(void *context, const struct run *run, const struct event *event)
{
	if (event->type == EVENT_PAUSE) {
		double *up_to = chain_of(context, run)->now.pauses[event->meaning.kind].up_to;
		for (size_t i = 0; i < PAUSE_BUCKETS; i++) {
			up_to[i] += event->value[F_DURATION] <= pause_bucket_ns[i];
		}
	}
}

static void append(struct openmetrics *self, struct chain *chain, const struct readings *readings)
{
	if (known(chain->last)) {
		put(self, &self->length, sizeof self->length, chain->last);
	}
	put(self, &(struct record){ UNKNOWN, *readings }, sizeof(struct record), self->length);
	chain->first = value_or(chain->first, self->length);
	chain->last = self->length;
	self->length += (int64_t)sizeof(struct record);
}

static void take_step(void *context, const struct run *run, const struct step *step)
{
	struct openmetrics *self = context;
	struct chain *chain = chain_of(self, run);
	int64_t begin = value_plus(step->value[S_AT], run->value[R_LAST_ORIGIN]);
	if (!known(step->value[S_TIME]) || begin < 0) {
		const char *flag = flag_for_dates(run);
		fail(self->failure, "OpenMetrics needs dates, which %s lacks%s%s", run_label(run),
		     flag ? "; add " : "", flag ? flag : "");
		return;
	}
	chain->span_ns += step->value[S_SPAN];
	chain->now.time_ns =
	    value_min(begin + step->value[S_SPAN], step->value[S_TIME] + self->step_ns);
	readings_take(&chain->now, run, UNKNOWN);
	chain->now.scalars[LOG_SECONDS_SERIES] = (double)chain->span_ns;
	if (!known(chain->first)) {
		/* Counters start at zero, so that increase() sees the first step too. */
		struct readings zero = chain->now;
		readings_zero(&zero);
		chain->first_time = zero.time_ns = value_min(begin, chain->now.time_ns - MILLISECOND);
		append(self, chain, &zero);
	}
	append(self, chain, &chain->now);
}

struct openmetrics *openmetrics_new(int spool, struct sink *sink, struct failure *failure)
{
	struct openmetrics *self = memory_zeroed(1, sizeof *self);
	*self = (struct openmetrics){ .spool = spool, .step_ns = sink->step_ns, .failure = failure };
	sink->context = self;
	sink->event = take_event;
	sink->step = take_step;
	return self;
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
	enum kind kind;
	json_t *labels;
	FILE *out;
};

/* Writes one series of one run, whose stretches begin at `index`; returns the next run's index. */
static size_t write_series(struct openmetrics *self, size_t index, const struct pass *pass)
{
	const struct chain *first = self->chains[index];
	struct buffer labels = exposition_labels(pass->labels);
	if (self->chains[0]->run != self->chains[self->count - 1]->run) {
		buffer_format(&labels, "%srun=\"%" PRId64 "\"", labels.length ? "," : "", first->run);
		if (first->source) {
			buffer_add(&labels, span_of(",source="));
			buffer_add_label_value(&labels, first->source);
		}
	}
	struct record record = { 0 };
	int64_t last_ms = UNKNOWN;
	for (; index < self->count && self->chains[index]->run == first->run; index++) {
		struct readings earlier = record.readings;
		for (int64_t offset = self->chains[index]->first; known(offset); offset = record.next) {
			if (pread(self->spool, &record, sizeof record, offset) != (ssize_t)sizeof record) {
				fail(self->failure, "cannot read a temporary file: %s", strerror(errno));
				break;
			}
			if (self->chains[index] != first) {
				readings_carry(&record.readings, &earlier);
			}
			/* Times have to rise. Where the wall clock was set back, only the last sample is kept.
			 */
			int64_t ms = record.readings.time_ns / MILLISECOND;
			if (ms > last_ms || !known(record.next)) {
				last_ms = value_max(ms, value_plus(last_ms, 1));
				record.readings.time_ns = last_ms * MILLISECOND;
				exposition_write(pass->out, pass->family, pass->kind, &record.readings,
				                 labels.text);
			}
		}
	}
	free(labels.text);
	return index;
}

void openmetrics_write(struct openmetrics *self, json_t *labels, int64_t unread_lines, FILE *out)
{
	memory_sort(self->chains, self->count, sizeof(struct chain *), by_run_and_time);
	struct readings last = { .time_ns = UNKNOWN };
	for (size_t family = 0; family < FAMILY_COUNT; family++) {
		bool any = false;
		for (size_t i = 0; i < self->count; i++) {
			any |= exposition_has(&self->chains[i]->now, family);
			last.time_ns = value_max(last.time_ns, self->chains[i]->now.time_ns);
		}
		if (!any) {
			continue;
		}
		exposition_write_heading(out, family, true);
		for (enum kind kind = KIND_YOUNG; kind < (family ? KIND_YOUNG + 1 : KIND_COUNT); kind++) {
			for (size_t i = 0; i < self->count;) {
				i = write_series(self, i, &(struct pass){ family, kind, labels, out });
			}
		}
	}
	/* Unread lines belong to the input rather than to a run or a step. */
	struct buffer own = exposition_labels(labels);
	last.scalars[UNREAD_LINES_SERIES] = (double)unread_lines;
	exposition_write_heading(out, UNREAD_LINES_SERIES + 1, true);
	exposition_write(out, UNREAD_LINES_SERIES + 1, KIND_NONE, &last, own.text);
	fputs("# EOF\n", out);
	free(own.text);
}

void openmetrics_free(struct openmetrics *self)
{
	map_clear(&self->by_stretch, free);
	free(self->chains);
	close(self->spool);
	free(self);
}
