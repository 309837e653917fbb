/* How a JVM was set up, as far as its log says. Only this module changes it. */
#ifndef SETTINGS_H
#define SETTINGS_H
#include "model/event.h"
#include "model/members.h"

/* The last column is the capture that states the setting. */
#define STATED_SETTINGS(X) \
	X(heap_max, "heap_max_bytes", F_HEAP_MAX) \
	X(heap_initial, "heap_initial_bytes", F_HEAP_INITIAL) \
	X(region_size, "region_size_bytes", F_REGION_SIZE) \
	X(cpus, "cpus", F_CPUS) \
	X(parallel_workers, "parallel_workers", F_PARALLEL_WORKERS) \
	X(pause_goal, "pause_goal_ns", F_PAUSE_GOAL)
/* For a log that begins after the lines that state them. */
#define INFERRED_SETTINGS(X) \
	X(inferred_heap_max, "heap_max_guess_bytes", MERGE_LAST) \
	X(inferred_region_size, "inferred_region_size_bytes", MERGE_MAX)

struct settings {
	enum collector collector;
	const char *version; /* not owned; may be NULL */
	STATED_SETTINGS(DECLARE_MEMBER)
	INFERRED_SETTINGS(DECLARE_MEMBER)
};
extern const struct member settings_members[];

void settings_start(struct settings *settings);
/* The first statement of a setting holds, but the lowest count of processors. A field that is no
 * setting is passed over. */
void settings_state(struct settings *settings, enum field field, int64_t value);
void settings_state_version(struct settings *settings, const char *version);
void settings_infer_heap_max(struct settings *settings, int64_t bytes);
void settings_infer_region_size(struct settings *settings, int64_t bytes);
/* Adds what a later stretch of the same log says. */
void settings_append(struct settings *settings, const struct settings *later);
/* For the sum of several JVMs: the greatest of each, and the version only if they share it. */
void settings_add_jvm(struct settings *sum, const struct settings *other, bool is_first);

static inline void settings_see_collector(struct settings *settings, enum collector collector)
{
	settings->collector = collector_more_specific(settings->collector, collector);
}

static inline int64_t settings_region_size(const struct settings *settings)
{
	return value_or(settings->region_size, settings->inferred_region_size);
}
#endif
