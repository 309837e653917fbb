/* The forms of a report, a check and a comparison. */
#ifndef RENDER_H
#define RENDER_H
#include <stdio.h>

#include "check/comparison.h"
#include "check/heap_choice.h"

struct style {
	bool colour;
	bool details;              /* in text: also the tables that do not fit one screen */
	const char *const *inputs; /* in HTML: for the commands that it suggests */
	size_t input_count;
};

void report_write_text(const struct summary *summary, struct style style, FILE *out);
void report_write_json(const struct summary *summary, struct style style, FILE *out);
void report_write_markdown(const struct summary *summary, struct style style, FILE *out);
void report_write_html(const struct summary *summary, struct style style, FILE *out);
void report_write_prometheus(const struct summary *summary, struct style style, FILE *out);

/* `summary` is the candidate's. */
void check_write_text(const struct verdicts *verdicts, const struct summary *summary,
                      struct style style, FILE *out);
void check_write_json(const struct verdicts *verdicts, const struct summary *summary,
                      struct style style, FILE *out);
void check_write_markdown(const struct verdicts *verdicts, const struct summary *summary,
                          struct style style, FILE *out);
void check_write_junit(const struct verdicts *verdicts, FILE *out);

void comparison_write_text(const struct comparison *comparison, FILE *out);
void comparison_write_json(const struct comparison *comparison, FILE *out);
void comparison_write_markdown(const struct comparison *comparison, FILE *out);

void size_write_text(const struct heap_choices *choices, FILE *out);
void size_write_json(const struct heap_choices *choices, FILE *out);
void size_write_markdown(const struct heap_choices *choices, FILE *out);

void metrics_write_list(FILE *out);

/* Writes an indented document, and releases it. */
void write_json(json_t *document, FILE *out);
/* "+12.5%"; empty for NaN. */
struct quantity_text format_change(double percent);

enum tint { TINT_BOLD = 1, TINT_RED = 31, TINT_GREEN = 32, TINT_YELLOW = 33, TINT_CYAN = 36 };
void write_tinted(FILE *out, struct style style, enum tint tint, const char *text);
#endif
