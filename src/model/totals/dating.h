/* How a run's own clock stood to the clock on the wall, which may be set or change its zone. */
#ifndef DATING_H
#define DATING_H
#include "base/date.h"

enum { MOST_CLOCK_SETTINGS = 32 };

/* From `at` on, the run's clock read 0 at the date `origin`. The zone may be unknown. */
struct clock_setting {
	int64_t at, origin, zone;
};

/* The first event's setting, and then each change. Past the limit, the newest replaces the one
 * before it. A zeroed one is empty. */
struct dating {
	struct clock_setting *settings;
	size_t count;
	int64_t last_origin; /* of the latest event */
};

/* Adds a setting, whether or not it is a change. */
void dating_set(struct dating *dating, struct clock_setting setting);

/* An event was logged under this setting. Its origin must be known. */
static inline void dating_see(struct dating *dating, struct clock_setting setting)
{
	if (!dating->count || setting.zone != dating->settings[dating->count - 1].zone ||
	    !value_near(setting.origin, dating->last_origin, SECOND)) {
		dating_set(dating, setting);
	}
	dating->last_origin = setting.origin;
}

void dating_append(struct dating *dating, const struct dating *later);
void dating_shift(struct dating *dating, int64_t date_ns);
#endif
