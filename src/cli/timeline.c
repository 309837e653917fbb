#include <unistd.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "report/prometheus/openmetrics.h"
#include "report/rows/step_chart.h"
#include "report/rows/step_rows.h"

#define DEFAULT_STEP (10 * SECOND)

struct listing {
	const struct invocation *invocation;
	struct output output;
	struct rows rows;
	struct step_chart chart;
};

static void write_step(void *context, const struct run *run, const struct step *step)
{
	struct listing *listing = context;
	if (listing->invocation->options->format->is_text) {
		step_chart_add(&listing->chart, run, step);
	} else {
		step_rows_write(&listing->rows, run, step);
	}
	output_check(&listing->output, listing->invocation->failure);
}

static void flush(void *context, const struct run_list *stretches,
                  const struct input_counts *counts)
{
	struct listing *listing = context;
	(void)stretches;
	(void)counts;
	if (!listing->chart.sink->step_grows) {
		step_chart_flush(&listing->chart);
	}
	rows_flush(&listing->rows);
	fflush(listing->output.stream);
	output_check(&listing->output, listing->invocation->failure);
}

static bool read_clocked(struct input_set *set)
{
	if (!input_set_read(set)) {
		return false;
	}
	const struct run_list *list = &set->loaded.runs;
	size_t unclocked = 0;
	for (size_t i = 0; i < list->count; i++) {
		unclocked += !known(list->runs[i]->totals.span);
	}
	if (unclocked == list->count) {
		const char *flag = flag_for_uptime(list->runs[0]);
		return fail(set->invocation->failure, "%s: a timeline needs time stamps%s%s",
		            run_title(list->runs[0]), flag ? "; add " : "", flag ? flag : "");
	}
	if (unclocked) {
		reading_note(&set->reading, "%zu runs are left out: they have no time stamps", unclocked);
	}
	return true;
}

static void list_openmetrics(struct input_set *set, FILE *out)
{
	struct failure *failure = set->invocation->failure;
	int spool = temporary_file(failure);
	if (spool >= 0) {
		struct openmetrics *openmetrics =
		    openmetrics_new(spool, &set->reading.recording.sink, failure);
		if (read_clocked(set)) {
			openmetrics_write(openmetrics, set->labels, set->loaded.counts.unread_lines, out);
		}
		openmetrics_free(openmetrics);
	}
}

static void list_steps(struct listing *listing, struct input_set *set)
{
	const struct options *options = listing->invocation->options;
	struct failure *failure = listing->invocation->failure;
	FILE *out = listing->output.stream;
	struct sink *sink = &set->reading.recording.sink;
	bool fits = options->format->is_text && !known(options->step_ns) && !options->follow;
	listing->chart = (struct step_chart){ out, sink };
	*sink = (struct sink){ .step_ns = value_or(options->step_ns, fits ? MILLISECOND : DEFAULT_STEP),
		                   .step_grows = fits,
		                   .failure = failure };
	set->reading.progress = isatty(fileno(out)) ? NULL : set->reading.progress;
	if (options->format->is_series) {
		list_openmetrics(set, out);
		return;
	}
	sink->context = listing;
	sink->step = write_step;
	sink->tick = flush;
	sink->takes_only_rows = !options->follow;
	terminal_end_progress();
	step_rows_open(&listing->rows, options->format->rows, out);
	rows_close(&listing->rows,
	           rows_add_labels(&listing->rows, options->labels, failure) && read_clocked(set));
	step_chart_flush(&listing->chart);
}

enum status command_timeline(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct listing listing = { invocation };
	struct input_set set;
	bool in_place = options->follow && !options->format->is_one_document;
	if (input_set_open(&set, invocation, options->inputs) &&
	    output_open(&listing.output, options->output, in_place, invocation->failure)) {
		list_steps(&listing, &set);
	}
	if (output_close(&listing.output, invocation->failure)) {
		input_set_note_losses(&set);
	}
	input_set_close(&set);
	return STATUS_DONE;
}
