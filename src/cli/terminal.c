#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/date.h"
#include "base/units.h"
#include "cli/output.h"

enum { BAR_WIDTH = 40 };

static volatile sig_atomic_t catches_interrupt, interrupted;
static int64_t next_drawing;
static bool bar_is_shown;

void terminal_end_progress(void)
{
	if (bar_is_shown) {
		fputs("\r\033[K", stderr);
		bar_is_shown = false;
	}
}

void terminal_note(const char *message)
{
	char *printable = text_printable(span_of(message));
	terminal_end_progress();
	fprintf(stderr, "gcsift: %s\n", printable);
	free(printable);
}

void terminal_progress(int64_t done, int64_t total)
{
	int64_t now = date_monotonic();
	if (!next_drawing) {
		next_drawing = isatty(STDERR_FILENO) ? now + SECOND / 2 : INT64_MAX;
	}
	if (now < next_drawing) {
		return;
	}
	next_drawing = now + SECOND / 10;
	bar_is_shown = true;
	if (total <= 0) {
		fprintf(stderr, "\r%s read\033[K", format_size(done).text);
		return;
	}
	char bar[BAR_WIDTH + 1] = "";
	double share = fmin(1, (double)done / (double)total);
	memset(bar, '#', (size_t)(share * BAR_WIDTH));
	fprintf(stderr, "\r[%-*s] %3.0f%% of %s\033[K", BAR_WIDTH, bar, 100 * share,
	        format_size(total).text);
}

static void on_signal(int number)
{
	if (number != SIGHUP && catches_interrupt && !interrupted) {
		interrupted = 1;
		return;
	}
	output_abandon();
	signal(number, SIG_DFL);
	raise(number);
}

const volatile sig_atomic_t *terminal_catch_interrupt(void)
{
	catches_interrupt = 1;
	return &interrupted;
}

void terminal_prepare_signals(void)
{
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	/* Under nohup, a hang-up stays ignored. */
	struct sigaction inherited;
	if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
		sigaction(SIGHUP, &action, NULL);
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}
