/* What the writers and the readers of saved runs share. No key may ever change. */
#ifndef SAVED_KEYS_H
#define SAVED_KEYS_H
#include "saved/saved.h"

extern const char *const saved_histogram_keys[DISTRIBUTION_COUNT];
extern const char *const saved_table_keys[TABLE_COUNT];
extern const char *const saved_worst_keys[WORST_LIST_COUNT];
extern const char *const saved_window_keys[STOP_WINDOWS];
extern const char *const saved_safepoint_window_keys[STOP_WINDOWS];

/* The fields of a deferred event. A NULL key ends the list. */
extern const struct saved_field {
	const char *key;
	enum field field;
} saved_event_fields[];

/* A list of stops is a string of their differences, five bits to a character, lowest first; the
 * second half of the alphabet says that more bits follow. */
extern const char saved_stop_alphabet[65];

/* Without the unit's suffix. */
const char *saved_snapshot_key(enum snapshot_value value);
#endif
