/* The parts of a JSON report from which its runs can be restored: written and read in one place. */
#ifndef SAVED_H
#define SAVED_H
#include <jansson.h>

#include "base/failure.h"
#include "model/input_counts.h"
#include "model/run.h"

enum { REPORT_SCHEMA = 1 };

/* In the unit that the key's suffix names; JSON null for NaN. */
json_t *saved_number(enum unit unit, double value);
/* Sets `name` plus the unit's suffix. */
void saved_set(json_t *object, const char *name, enum unit unit, int64_t value);
json_t *saved_text(const char *text);
void saved_set_date(json_t *object, const char *key, int64_t utc_ns, int64_t zone_ns);
json_t *saved_snapshot(const struct event_snapshot *snapshot);
json_t *saved_input_counts(const struct input_counts *counts);
/* Adds the tables by name and the lists of worst events. */
void saved_add_tables(json_t *object, const struct totals *totals);
/* Adds "histograms" and "state", and writes the object on one line with these Jansson flags. */
void saved_write_run(json_t *object, const struct run *run, size_t flags, FILE *out);

/* Label keys become column and Prometheus label names: letters, digits and underscores only. */
bool label_key_is_valid(const char *key);

/* Appends a report's runs and input counts. Their text is interned in `names`. */
bool saved_restore(json_t *report, const char *name, struct run_list *runs,
                   struct input_counts *counts, struct names *names, struct failure *failure);
#endif
