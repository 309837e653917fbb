/* Notices GC ids that a unified log skips. Ids nest and overlap, so they may come late. */
#ifndef GC_IDS_H
#define GC_IDS_H
#include "model/continuity.h"

struct gc_ids {
	int64_t highest;
	uint64_t recent; /* bit n is set if highest - n has been seen */
	bool anchored;   /* `highest` is known to be the newest id, not that of a long cycle */
};

/* `highest` is unknown in mid-log, and -1 at the JVM's start. */
void gc_ids_start(struct gc_ids *ids, int64_t highest);
/* `newest`: the line is of a kind that only the newest id can have. Returns the change in the
 * number of missing ids; unknown until they can be counted. */
int64_t gc_ids_add(struct gc_ids *ids, struct continuity *log, int64_t id, bool newest);
/* True if the id is so far from the last that another part of the log must have begun. */
bool gc_ids_jump_ahead(const struct gc_ids *ids, int64_t id);
bool gc_ids_jump_back(const struct gc_ids *ids, int64_t id, bool newest);
/* True if the id was passed over and has not turned up since. */
bool gc_ids_skipped(const struct gc_ids *ids, int64_t id);
#endif
