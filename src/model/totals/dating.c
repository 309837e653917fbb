#include "model/totals/dating.h"

#include "base/memory.h"

void dating_set(struct dating *dating, struct clock_setting setting)
{
	dating->count -= dating->count == MOST_CLOCK_SETTINGS;
	dating->settings = memory_resize(dating->settings, dating->count + 1, sizeof setting);
	dating->settings[dating->count++] = setting;
}

void dating_append(struct dating *dating, const struct dating *later)
{
	if (later->count) {
		dating_see(dating, later->settings[0]);
		for (size_t i = 1; i < later->count; i++) {
			dating_set(dating, later->settings[i]);
		}
		dating->last_origin = later->last_origin;
	}
}

void dating_shift(struct dating *dating, int64_t date_ns)
{
	for (size_t i = 0; i < dating->count; i++) {
		dating->settings[i].origin = value_plus(dating->settings[i].origin, date_ns);
	}
	dating->last_origin = value_plus(dating->last_origin, date_ns);
}
