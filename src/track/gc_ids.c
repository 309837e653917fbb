#include "track/gc_ids.h"

/* A young pause ends after the full one inside it, or after a second, last-ditch one. */
enum { DEEPEST_NESTING = 2, REMEMBERED = 64 };

void gc_ids_start(struct gc_ids *ids, int64_t highest)
{
	*ids = (struct gc_ids){ highest, UINT64_MAX, known(highest) };
}

bool gc_ids_skipped(const struct gc_ids *ids, int64_t id)
{
	int64_t age = value_minus(ids->highest, id);
	return age >= 0 && age < REMEMBERED && !(ids->recent >> age & 1);
}

int64_t gc_ids_add(struct gc_ids *ids, struct continuity *log, int64_t id, bool newest)
{
	if (!ids->anchored) {
		bool follows = known(ids->highest) && id == ids->highest + 1;
		ids->anchored = follows || (newest && id >= ids->highest) || id == 0;
		ids->highest = value_max(ids->highest, id);
		if (ids->anchored) {
			log->first_id = follows ? id - 1 : id;
			log->last_id = ids->highest;
		}
		return ids->anchored ? 0 : UNKNOWN;
	}
	if (id > ids->highest) {
		int64_t step = id - ids->highest;
		log->first_id = value_or(log->first_id, 0);
		log->last_id = ids->highest = id;
		ids->recent = (step < REMEMBERED ? ids->recent << step : 0) | 1;
		return step - 1;
	}
	if (gc_ids_skipped(ids, id)) {
		ids->recent |= UINT64_C(1) << (ids->highest - id);
		return -1;
	}
	if (newest && id + 1 == log->first_id) {
		log->first_id = id;
	}
	return 0;
}

bool gc_ids_jump_ahead(const struct gc_ids *ids, int64_t id)
{
	return ids->anchored && id > ids->highest + 1 + DEEPEST_NESTING;
}

bool gc_ids_jump_back(const struct gc_ids *ids, int64_t id, bool newest)
{
	return newest && ids->anchored && known(id) && id < ids->highest - DEEPEST_NESTING;
}
