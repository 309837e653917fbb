/* The time zone that the user gives for dates that name none. */
#ifndef ZONE_H
#define ZONE_H
#include "base/date.h"

/* A zeroed zone is not known. */
struct zone {
	enum { ZONE_UNKNOWN, ZONE_FIXED, ZONE_OF_PROCESS } kind;
	int64_t offset_ns;
};

/* Takes UTC, an offset, "local" or a name such as Europe/Berlin. A name becomes the process's own
 * zone, so call it before there are threads. False if there is no such zone. */
bool zone_parse(const char *text, struct zone *zone);
/* Places a date that has no zone, given as if it were UTC. Of the two instants that a time in a
 * repeated hour may be, it is the first that is not well before `reached`, which may be unknown. */
struct date zone_place(const struct zone *zone, int64_t local_ns, int64_t reached);
#endif
