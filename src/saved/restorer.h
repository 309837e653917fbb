/* Reads the values of a saved report, trusting none of them. A bad one fails the restorer. */
#ifndef RESTORER_H
#define RESTORER_H
#include "saved/keys.h"

/* Bounds that keep a doctored report from overflowing any sum. */
#define LARGEST_VALUE 4.3e18
#define LARGEST_COUNT (INT64_C(1) << 40)

struct restorer {
	struct names *names;
	struct failure *failure;
};

/* Fails, and returns unknown. */
int64_t restore_damaged(const struct restorer *restorer, const char *key);
/* NULL unless it is there and of that type. */
json_t *restore_member(const struct restorer *restorer, const json_t *object, const char *key,
                       json_type type);
/* These two give unknown for what is absent or null. */
int64_t restore_item(const struct restorer *restorer, const json_t *array, size_t index);
int64_t restore_quantity(const struct restorer *restorer, const json_t *object, const char *name,
                         enum unit unit);
/* A whole number from 0 to `most`, which has to be there. */
int64_t restore_amount(const struct restorer *restorer, const json_t *object, const char *key,
                       int64_t most);
/* NULL if it is absent. */
struct name *restore_name(const struct restorer *restorer, const json_t *object, const char *key);
struct event_snapshot restore_snapshot(const struct restorer *restorer, const json_t *object);
/* These two add to the totals, and take NULL for nothing. */
void restore_occurrences(const struct restorer *restorer, const json_t *object,
                         struct totals *totals, size_t topic);
void restore_account(const struct restorer *restorer, const json_t *object, struct totals *totals);

/* Restores what saved_add_tables and saved_write_run wrote. */
void restore_run(const struct restorer *restorer, const json_t *object, struct run *run);
#endif
