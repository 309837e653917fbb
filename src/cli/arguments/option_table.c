#include "cli/arguments/option_table.h"

#define READS_LOGS (IN(REPORT) | IN(EVENTS) | IN(TIMELINE) | IN(CHECK) | IN(COMPARE) | IN(SIZE))

const struct option_spec option_specs[] = {
	{ "format", "FORMAT", READS_LOGS, "the form of the output", AS_FORMAT(format_name) },
	{ "json", NULL, READS_LOGS, "the same as --format json", "for events, ndjson", AS_FLAG(json) },
	{ "output", "FILE", EVERY_COMMAND, "write a file whole, then rename it into place",
	  "for record, the folder", AS_PATH(output), .letter = 'o' },
	{ "since", "TIME", READS_LOGS, "the start of a window", AS_TIME(window.since) },
	{ "until", "TIME", READS_LOGS, "the end of a window", AS_TIME(window.until) },
	{ "around", "TIME", READS_LOGS, "the centre of a window", AS_TIME(window.around) },
	{ "width", "DURATION", READS_LOGS, "the width for --around", "60s by default",
	  AS_PERIOD(window.width_ns) },
	{ "skip", "DURATION", READS_LOGS, "leave out each run's warm-up", AS_DURATION(window.skip_ns) },
	{ "zone", "ZONE", READS_LOGS | IN(SERVE), "the zone of dates that name none",
	  "UTC, +0200, Europe/Berlin or local", AS_ZONE(window.zone) },
	{ "pid", "PID", READS_LOGS | IN(SERVE), "a running JVM's GC log, as an input", AS_PID(pids) },
	{ "label", "KEY=VALUE", READS_LOGS | IN(SERVE), "add to reports, rows and series",
	  AS_LABELS(labels) },
	{ "grammar", "FILE", READS_LOGS | IN(SERVE), "read more line shapes", "see gcsift-grammar(5)",
	  AS_PATHS(grammars) },
	{ "threads", "N", READS_LOGS, "the most threads to use", "one a core by default",
	  AS_THREADS(threads) },
	{ "help", NULL, EVERY_COMMAND, "print the help", AS_FLAG(help), .letter = 'h' },
	{ "version", NULL, EVERY_COMMAND, "print the version", AS_FLAG(version), .letter = 'V' },
	{ "completions", "SHELL", EVERY_COMMAND, "print a shell's completions", AS_SHELL(shell) },

	{ "follow", NULL, IN(REPORT) | IN(EVENTS) | IN(TIMELINE),
	  "keep reading, through rotation, until Ctrl-C", AS_FLAG(follow), .letter = 'f' },
	{ "details", NULL, IN(REPORT), "in text: causes, phases and worst pauses in full",
	  AS_FLAG(details) },
	{ "type", "LIST", IN(EVENTS), "keep these types", AS_EVENT_TYPES(types) },
	{ "min-duration", "DURATION", IN(EVENTS), "leave out shorter events",
	  AS_DURATION(min_duration_ns) },
	{ "step", "DURATION", IN(TIMELINE), "the length of a step",
	  "by default text fits the screen, and other formats use 10s", AS_PERIOD(step_ns) },

	{ "require", "EXPR", IN(CHECK) | IN(SIZE), "a budget, such as 'time_paused<2%'",
	  AS_BUDGETS(requirements) },
	{ "budget", "FILE", IN(CHECK), "budgets, one a line", "# starts a comment",
	  AS_PATHS(budget_files) },
	{ "baseline", "INPUT", IN(CHECK), "fail on a regression against these runs",
	  AS_PATHS(baselines) },
	{ "tolerance", "[METRIC=]N%", IN(CHECK), "the least relative rise that counts",
	  AS_TOLERANCE(tolerances) },
	{ "floor", "[METRIC=]VALUE", IN(CHECK), "the least absolute rise that counts",
	  AS_FLOOR(tolerances) },
	{ "fail-on", "SEVERITY", IN(CHECK), "fail on findings", AS_SEVERITY(fail_on) },
	{ "junit", "FILE", IN(CHECK), "also write JUnit XML", AS_PATH(junit) },
	{ "list-metrics", NULL, IN(CHECK), "the names that budgets can use", AS_FLAG(list_metrics) },

	{ "split-at", "TIME", IN(COMPARE), "compare before and after this time, in one log",
	  AS_TIME(window.split) },

	{ "runs", "N", IN(RECORD), "how often to run each command", "5 by default", AS_RUNS(runs) },

	{ "xmx", "SIZE", IN(SIZE), "a heap size to predict for", "a useful range by default",
	  AS_HEAPS(heaps) },

	{ "listen", "HOST:PORT", IN(SERVE), "the address to serve at", DEFAULT_LISTEN " by default",
	  AS_WORD(listen) },
	{ "silence", "DURATION", IN(SERVE), "drop a JVM's gauges after this long without an event",
	  "1h by default", AS_PERIOD(silence_ns) },
	{ "recent", "DURATION", IN(SERVE), "the furthest that findings look back", "30m by default",
	  AS_PERIOD(recent_ns) },
};

const size_t option_spec_count = COUNT_OF(option_specs);

bool option_belongs_to(const struct option_spec *option, const struct command *command)
{
	return option->commands >> (command - commands) & 1;
}
