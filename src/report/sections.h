/* The sentences and tables of a report, which the text, Markdown and HTML forms share. */
#ifndef SECTIONS_H
#define SECTIONS_H
#include "diagnose/summary.h"
#include "report/clock_text.h"
#include "report/grid.h"

/* The caller frees the strings. */
char *section_jvm(const struct summary *summary);
char *section_span(const struct summary *summary);
/* How grave the findings are, and how long the application was stopped. NULL without findings. */
char *section_verdict(const struct summary *summary);
/* When and where a stop was, without the day or the file if the heading gives them. */
char *section_place(const struct summary *summary, const struct event_snapshot *snapshot);
/* When and where a finding was at its worst; NULL if there is no such place. */
char *section_evidence(const struct summary *summary, const struct finding *finding);
/* NULL for a consequence. Advice that an earlier finding gives is only pointed to. */
char *section_advice(const struct summary *summary, const struct finding *finding);
/* The flags that this advice adds, and the most that they save; NULL if there are none. */
char *section_flags(const struct summary *summary, const struct finding *finding);
/* NULL if the log lacks nothing. */
char *section_unknowns(const struct summary *summary);
/* The one line for a log without findings. */
const char *section_all_clear(const struct summary *summary);

/* The cause of the most serious finding; NULL if there are none. */
const struct finding *section_main_finding(const struct summary *summary);
/* Calls `write` for each finding, with consequences straight after their cause. */
void section_each_finding(const struct summary *summary,
                          void (*write)(void *context, const struct finding *finding,
                                        bool is_consequence),
                          void *context);
/* Calls `write` for each note and each unread line. */
void section_each_note(const struct summary *summary,
                       void (*write)(void *context, const char *text), void *context);

/* Pairs of a label and a sentence, with no heading. */
struct grid section_headline(const struct summary *summary);
struct grid section_facts(const struct summary *summary);

/* Where the stopped time went: the reason, its time, its share and its meaning. */
struct grid section_reasons(const struct summary *summary);
struct grid section_pauses(const struct summary *summary);
struct grid section_runs(const struct summary *summary, size_t most);
extern const char *const section_worst_titles[WORST_LIST_COUNT];
struct grid section_worst(const struct summary *summary, enum worst_list list);
/* Calls `write` for each tally, and for the ages. */
void section_each_detail(const struct summary *summary, void (*write)(struct grid *grid, FILE *out),
                         FILE *out);

/* "250 MiB -> 90.0 MiB"; empty if the sizes are unknown. */
struct quantity_text section_heap_change(int64_t before, int64_t after);
#endif
