/* Keys that the writer and the reader of saved runs share. Never change one. */
#ifndef SAVED_KEYS_H
#define SAVED_KEYS_H
#include "model/run.h"

extern const char *const saved_histogram_keys[DISTRIBUTION_COUNT];
extern const char *const saved_table_keys[TABLE_COUNT];
extern const char *const saved_worst_keys[WORST_LIST_COUNT];

/* Without the unit's suffix. */
const char *saved_snapshot_key(enum snapshot_value value);
#endif
