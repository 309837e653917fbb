/* The few events that a run remembers: its worst ones. */
#ifndef EVENT_SNAPSHOT_H
#define EVENT_SNAPSHOT_H
#include "model/event.h"

#define MOMENT_FIELDS(X) \
	X(DURATION) \
	X(TIME) \
	X(UPTIME) \
	X(AT) \
	X(ZONE) \
	X(HEAP_BEFORE) \
	X(HEAP_AFTER) \
	X(HEAP_CAPACITY) \
	X(USER) \
	X(SYS) \
	X(REAL) \
	X(WORKERS)

#define X(id) M_##id,
enum moment_value { MOMENT_FIELDS(X) MOMENT_VALUES };
#undef X

/* M_DURATION is what the event is ranked by, which may be a part of its duration. */
struct moment {
	int64_t value[MOMENT_VALUES];
	int64_t line;
	const char *name, *cause, *thread, *file; /* not owned; any may be NULL */
	enum kind kind;
};

/* The event field that each value comes from. */
extern const enum field moment_fields[MOMENT_VALUES];

enum { WORST_KEPT = 10 };

/* Longest first. A zeroed list is empty. */
struct worst {
	struct moment *moments;
	size_t count;
};

/* How often something happened, and its worst case. */
struct incident {
	int64_t count, total_ns;
	struct moment worst;
};

struct moment moment_of(const struct event *event, int64_t duration_ns);

static inline bool worst_admits(const struct worst *worst, int64_t duration_ns)
{
	return worst->count < WORST_KEPT ||
	       duration_ns > worst->moments[WORST_KEPT - 1].value[M_DURATION];
}

void worst_add(struct worst *worst, const struct moment *moment);
void incident_merge(struct incident *into, const struct incident *from);

/* "2026-05-01 12:00:02.994 +0200, gc.log:17" or "+2.994s, gc.log:17". The caller frees it. */
char *moment_place(const struct moment *moment);
/* "Pause Full (System.gc())". The caller frees it. */
char *moment_title(const struct moment *moment);
#endif
