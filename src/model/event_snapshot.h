/* The few events that a run remembers: its worst ones. */
#ifndef EVENT_SNAPSHOT_H
#define EVENT_SNAPSHOT_H
#include "model/event.h"
#include "model/totals/episodes.h"

#define SNAPSHOT_FIELDS(X) \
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

#define X(id) SNAP_##id,
enum snapshot_value { SNAPSHOT_FIELDS(X) SNAPSHOT_VALUES };
#undef X
enum { SNAPSHOT_PHASES = 4 };

/* SNAP_DURATION is what the event is ranked by, which may be a part of its duration. */
struct event_snapshot {
	int64_t value[SNAPSHOT_VALUES];
	int64_t line;
	const char *name, *cause, *thread, *file; /* not owned; any may be NULL */
	enum kind kind;
	enum reason reason; /* the largest; REASON_NONE in an older report */
	int64_t reason_ns;
	struct named_time {
		const char *name; /* not owned; NULL past the last */
		int64_t duration_ns;
	} phases[SNAPSHOT_PHASES]; /* the longest, longest first */
};

/* The event field that each value comes from. */
extern const enum field snapshot_fields[SNAPSHOT_VALUES];

enum { WORST_KEPT = 10 };

/* Longest first. A zeroed list is empty. */
struct worst {
	struct event_snapshot *snapshots;
	size_t count;
};

/* How often something happened, when, and its worst case. */
struct occurrences {
	int64_t count, total_ns;
	struct event_snapshot worst;
	struct episodes episodes;
};

struct event_snapshot snapshot_of(const struct event *event, int64_t duration_ns);
void snapshot_take_reason(struct event_snapshot *snapshot, const struct charges *charges);

static inline bool worst_admits(const struct worst *worst, int64_t duration_ns)
{
	return worst->count < WORST_KEPT ||
	       duration_ns > worst->snapshots[WORST_KEPT - 1].value[SNAP_DURATION];
}

void worst_add(struct worst *worst, const struct event_snapshot *snapshot);
void occurrences_merge(struct occurrences *into, const struct occurrences *from);

/* Appends "2026-05-01 12:00:02.994 +0200, ", "+2.994s, " or nothing. */
void snapshot_say_when(const struct event_snapshot *snapshot, struct buffer *text);
/* "2026-05-01 12:00:02.994 +0200, gc.log:17" or "+2.994s, gc.log:17". The caller frees it. */
char *snapshot_place(const struct event_snapshot *snapshot);
/* "40.2 ms object-copy; longest phases: ..."; NULL if it has no reason. The caller frees it. */
char *snapshot_why(const struct event_snapshot *snapshot);
/* "Pause Full (System.gc())". The caller frees it. */
char *snapshot_title(const struct event_snapshot *snapshot);
#endif
