/* The commands and their formats. Parsing, --help and the completions all read this table. */
#ifndef COMMAND_TABLE_H
#define COMMAND_TABLE_H
#include "report/render.h"
#include "report/rows/rows.h"

enum status { STATUS_DONE, STATUS_CHECK_FAILED, STATUS_ERROR, STATUS_CANNOT_TELL };

/* One form of one command's output. */
struct format {
	const char *name;
	bool is_default;
	bool answers_json;    /* --json picks it */
	bool is_text;         /* laid out for a terminal */
	bool is_series;       /* Prometheus's series, which have labels of their own */
	bool is_one_document; /* its rows cannot be read until the last is written */
	bool has_charts;
	bool saves_runs; /* it can be read again, and joined to other inputs */

	/* How the command writes it. Each command reads one of these. */
	void (*write_report)(const struct summary *, struct style, FILE *);
	void (*write_verdicts)(const struct verdicts *, const struct summary *, struct style, FILE *);
	void (*write_comparison)(const struct comparison *, FILE *);
	void (*write_sizes)(const struct heap_choices *, FILE *);
	enum row_format rows;
};

struct invocation;

struct command {
	const char *name;
	const char *operands; /* as --help shows them */
	const char *summary;
	enum status (*run)(const struct invocation *invocation);
	const struct format *formats;
	size_t format_count;
	bool takes_reports; /* saved reports are inputs too */
	/* Ctrl-C on a live input gives the result so far. A gate must not pass on half its input. */
	bool finishes_on_interrupt;
};

enum command_id {
	COMMAND_REPORT,
	COMMAND_EVENTS,
	COMMAND_TIMELINE,
	COMMAND_CHECK,
	COMMAND_COMPARE,
	COMMAND_RECORD,
	COMMAND_SIZE,
	COMMAND_SERVE,
	COMMAND_COUNT
};

extern const struct command commands[COMMAND_COUNT];
/* What runs when the first operand names no command. */
#define DEFAULT_COMMAND (&commands[COMMAND_REPORT])

/* NULL if there is none of that name. */
const struct command *command_find(const char *name);
/* The format called `name`; if that is NULL, the one for --json or the default. NULL after a
 * failure, and for a command without formats. */
const struct format *command_choose_format(const struct command *command, const char *name,
                                           bool wants_json, struct failure *failure);
/* The names of its formats, the default first. The caller frees it. */
char *command_list_formats(const struct command *command, const char *separator);
#endif
