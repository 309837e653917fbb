#include <unistd.h>

#include "base/date.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "report/render.h"

struct live_report {
	const struct invocation *invocation;
	const struct reading *reading;
	int64_t progress_written, next_write;
};

static bool write_report(const struct invocation *invocation, const struct summary *summary,
                         bool clears_screen)
{
	const struct options *options = invocation->options;
	struct output output;
	if (output_open(&output, options->output, false, invocation->failure)) {
		fputs(clears_screen ? "\033[H\033[2J" : "", output.stream);
		options->format->write_report(summary,
		                              (struct style){ output_has_colour(&output), options->details,
		                                              options->inputs.items,
		                                              options->inputs.count },
		                              output.stream);
	}
	return output_close(&output, invocation->failure);
}

static bool redraws_screen(const struct options *options)
{
	return options->follow && !options->output && options->format->is_text && isatty(STDOUT_FILENO);
}

static void refresh(void *context, const struct run_list *stretches,
                    const struct input_counts *counts)
{
	struct live_report *live = context;
	const struct options *options = live->invocation->options;
	/* A pause is held back for a moment, so the figures can change a little after the lines do. */
	int64_t progress = counts->lines;
	for (size_t i = 0; i < stretches->count; i++) {
		const struct run *run = stretches->runs[i];
		progress +=
		    totals_pause_count(&run->totals) +
		    (run->edges && run->edges->opening ? totals_pause_count(run->edges->opening) : 0);
	}
	if (!stretches->count || progress == live->progress_written ||
	    date_monotonic() < live->next_write) {
		return;
	}
	struct loaded so_far = { 0 };
	if (load_so_far(&so_far, stretches, counts, live->reading)) {
		struct summary summary;
		summary_build(&summary, &so_far.runs, &so_far.counts, so_far.window, options->labels, 1);
		write_report(live->invocation, &summary, redraws_screen(options));
		summary_free(&summary);
	}
	loaded_free(&so_far);
	live->progress_written = progress;
	live->next_write = date_monotonic() + SECOND / 2;
}

enum status command_report(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct input_set set;
	struct live_report live = { invocation, &set.reading };
	if (input_set_open(&set, invocation, options->inputs)) {
		struct recording *recording = &set.reading.recording;
		if (options->format->has_charts) {
			recording->series_points = CHART_POINTS;
			recording->stop_slices = CHART_SLICES;
		}
		if (redraws_screen(options) || (options->follow && options->output)) {
			recording->sink =
			    (struct sink){ .context = &live, .tick = refresh, .failure = invocation->failure };
		}
		if (input_set_summarise(&set)) {
			write_report(invocation, &set.summary, redraws_screen(options));
		}
	}
	input_set_close(&set);
	return STATUS_DONE;
}
