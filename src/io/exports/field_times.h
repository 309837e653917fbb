/* The ways in which log stores write a time. Each function gives an unknown date for anything else.
 */
#ifndef FIELD_TIMES_H
#define FIELD_TIMES_H
#include "base/date.h"

/* ISO 8601, perhaps with spaces in it; Kibana's "May 1, 2026 @ 10:00:00.100"; or digits. */
struct date field_time_from_text(struct span text);
/* Seconds, milliseconds, microseconds or nanoseconds since 1970: the size tells which. */
struct date field_time_from_count(int64_t whole, int64_t billionths);
#endif
