#include "track/gc_ids.h"

/* A young pause ends after the full one inside it, or after a second, last-ditch one. */
enum { DEEPEST_NESTING = 2, REMEMBERED = 64 };

void gc_ids_start(struct gc_ids *ids, bool from_zero)
{
	*ids = (struct gc_ids){ from_zero ? -1 : UNKNOWN, UINT64_MAX, from_zero };
}

bool gc_ids_skipped(const struct gc_ids *ids, int64_t id)
{
	int64_t age = value_minus(ids->highest, id);
	return age >= 0 && age < REMEMBERED && !(ids->recent >> age & 1);
}

void gc_ids_add(struct gc_ids *ids, struct run *run, int64_t id, bool newest)
{
	int64_t *value = run->value;
	if (!ids->anchored) {
		bool follows = known(ids->highest) && id == ids->highest + 1;
		if (follows || (newest && id >= ids->highest) || id == 0) {
			ids->anchored = true;
			value[R_FIRST_ID] = follows ? id - 1 : id;
			value[R_LAST_ID] = value_max(ids->highest, id);
			value[R_MISSING_IDS] = 0;
		}
		ids->highest = value_max(ids->highest, id);
	} else if (id > ids->highest) {
		int64_t step = id - ids->highest;
		value[R_FIRST_ID] = value_or(value[R_FIRST_ID], 0);
		value[R_LAST_ID] = ids->highest = id;
		value[R_MISSING_IDS] = value_sum(value[R_MISSING_IDS], step - 1);
		ids->recent = (step < REMEMBERED ? ids->recent << step : 0) | 1;
	} else if (gc_ids_skipped(ids, id)) {
		ids->recent |= UINT64_C(1) << (ids->highest - id);
		value[R_MISSING_IDS]--;
	} else if (newest && id + 1 == value[R_FIRST_ID]) {
		value[R_FIRST_ID] = id;
	}
}

bool gc_ids_jump_ahead(const struct gc_ids *ids, int64_t id)
{
	return ids->anchored && id > ids->highest + 1 + DEEPEST_NESTING;
}

bool gc_ids_jump_back(const struct gc_ids *ids, int64_t id, bool newest)
{
	return newest && ids->anchored && known(id) && id < ids->highest - DEEPEST_NESTING;
}
