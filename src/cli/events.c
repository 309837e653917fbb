#include <unistd.h>

#include "cli/commands.h"
#include "cli/events_resume.h"

struct listing {
	const struct invocation *invocation;
	struct output output;
	struct event_rows table;
	struct resumption resumption;
};

static void write_event(void *context, const struct run *run, const struct event *event)
{
	struct listing *listing = context;
	const struct options *options = listing->invocation->options;
	if (!(options->types >> event->type & 1) ||
	    event->value[F_DURATION] < options->min_duration_ns) {
		return;
	}
	int64_t number = run->number;
	if (listing->resumption.mark_count &&
	    !resumption_admits(&listing->resumption, run, event, &number)) {
		return;
	}
	if (options->format->is_text) {
		event_rows_write_text(&listing->table, number, event);
	} else {
		event_rows_write(&listing->table, run, number, event);
	}
	if (!listing->table.rows.pending.length) {
		output_check(&listing->output, listing->invocation->failure);
	}
}

static void flush(void *context, const struct run_list *stretches,
                  const struct input_counts *counts)
{
	struct listing *listing = context;
	(void)stretches;
	(void)counts;
	resumption_end_skipping(&listing->resumption);
	rows_flush(&listing->table.rows);
	fflush(listing->output.stream);
	output_check(&listing->output, listing->invocation->failure);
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
	struct listing listing = { invocation };
	struct input_set set;
	if (input_set_open(&set, invocation, options->inputs) &&
	    output_open(&listing.output, options->output, options->follow, failure)) {
		event_rows_open(&listing.table, options->format->rows, listing.output.stream);
		set.reading.recording.sink = (struct sink){ .context = &listing,
			                                        .event = write_event,
			                                        .tick = flush,
			                                        .failure = failure,
			                                        .takes_only_rows = !options->follow };
		set.reading.progress = isatty(fileno(listing.output.stream)) ? NULL : set.reading.progress;
		bool finished = rows_add_labels(&listing.table.rows, options->labels, failure) &&
		                resume(&listing, &set) && input_set_read(&set);
		event_rows_close(&listing.table, finished);
	}
	if (output_close(&listing.output, failure)) {
		input_set_note_losses(&set);
	}
	resumption_free(&listing.resumption);
	input_set_close(&set);
	return STATUS_DONE;
}
