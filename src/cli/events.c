#include <unistd.h>

#include "base/handoff.h"
#include "cli/commands.h"
#include "cli/events_resume.h"

/* Large enough for the two threads to wait for each other seldom. */
enum { BATCH_BYTES = 1 << 19 };

/* Rows are written on a second thread, which has `output`, `table` and `write_failure` to itself
 * while it has a batch. */
struct listing {
	const struct invocation *invocation;
	struct input_set *set;
	bool is_read;
	struct resumption resumption;
	struct handoff handoff;
	struct output output;
	struct event_rows table;
	struct failure write_failure;
	_Atomic bool cannot_write; /* so `write_failure` will not change again */
};

/* The event ends after its last phase, and is followed by the name of its thread. */
struct listed {
	struct run_in_rows run;
	struct event event;
};

static size_t listed_length(const struct event *event)
{
	return offsetof(struct listed, event.phases) + event->phase_count * sizeof(struct phase);
}

static size_t listed_size(const struct event *event)
{
	enum { ALIGNMENT = _Alignof(struct listed) };
	return listed_length(event) + (event->thread.length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void write_batch(void *context, struct span batch)
{
	struct listing *listing = context;
	for (size_t at = 0; at < batch.length && !listing->cannot_write;) {
		struct listed *listed = (void *)(batch.text + at);
		struct event *event = &listed->event;
		event->thread.text = batch.text + at + listed_length(event);
		at += listed_size(event);
		if (listing->invocation->options->format->is_text) {
			event_rows_write_text(&listing->table, listed->run.number, event);
		} else {
			event_rows_write(&listing->table, listed->run, event);
		}
		if (!listing->table.rows.pending.length &&
		    !output_check(&listing->output, &listing->write_failure)) {
			listing->cannot_write = true;
		}
	}
}

static bool has_written(struct listing *listing)
{
	return !listing->cannot_write ||
	       fail(listing->invocation->failure, "%s", listing->write_failure.message);
}

static void list_event(void *context, const struct run *run, const struct event *event)
{
	struct listing *listing = context;
	const struct options *options = listing->invocation->options;
	struct run_in_rows in_rows = { run->number, run->source, run_lacks_zone(run) };
	if (!(options->types >> event->type & 1) ||
	    event->value[F_DURATION] < options->min_duration_ns ||
	    (listing->resumption.mark_count &&
	     !resumption_admits(&listing->resumption, run, event, &in_rows.number))) {
		return;
	}
	struct buffer *batch = &listing->handoff.filling;
	char *out = buffer_reserve(batch, sizeof(struct listed) + event->thread.length);
	memcpy(out, &in_rows, sizeof in_rows);
	memcpy(out + offsetof(struct listed, event), event,
	       listed_length(event) - offsetof(struct listed, event));
	if (event->thread.length) {
		span_put(out + listed_length(event), event->thread);
	}
	batch->length += listed_size(event);
	if (batch->length >= BATCH_BYTES) {
		handoff_pass(&listing->handoff);
		has_written(listing);
	}
}

static void flush(void *context, const struct run_list *stretches,
                  const struct input_counts *counts)
{
	struct listing *listing = context;
	(void)stretches;
	(void)counts;
	resumption_end_skipping(&listing->resumption);
	handoff_drain(&listing->handoff);
	if (has_written(listing)) {
		rows_flush(&listing->table.rows);
		fflush(listing->output.stream);
		output_check(&listing->output, listing->invocation->failure);
	}
}

static void read_events(void *context)
{
	struct listing *listing = context;
	listing->is_read = input_set_read(listing->set);
}

static bool resume(struct listing *listing, struct input_set *set)
{
	bool resumed = resumption_open(&listing->resumption, set, &listing->table.rows);
	listing->table.rows.written = listing->resumption.has_rows;
	return resumed;
}

enum status command_events(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct failure *failure = invocation->failure;
	struct input_set set;
	struct listing listing = { invocation, &set,
		                       .handoff = { &listing, read_events, write_batch } };
	if (input_set_open(&set, invocation, options->inputs) &&
	    output_open(&listing.output, options->output, options->follow, failure)) {
		event_rows_open(&listing.table, options->format->rows, listing.output.stream);
		set.reading.recording.sink = (struct sink){ .context = &listing,
			                                        .event = list_event,
			                                        .tick = flush,
			                                        .failure = failure,
			                                        .takes_only_rows = !options->follow };
		set.reading.progress = isatty(fileno(listing.output.stream)) ? NULL : set.reading.progress;
		if (rows_add_labels(&listing.table.rows, options->labels, failure) &&
		    resume(&listing, &set)) {
			handoff_run(&listing.handoff, set.reading.threads);
		}
		event_rows_close(&listing.table, has_written(&listing) && listing.is_read);
	}
	if (output_close(&listing.output, failure)) {
		input_set_note_losses(&set);
	}
	resumption_free(&listing.resumption);
	input_set_close(&set);
	return STATUS_DONE;
}
