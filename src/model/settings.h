/* How a JVM was set up, as far as its log says. Only this module changes it. */
#ifndef SETTINGS_H
#define SETTINGS_H
#include "model/event.h"
#include "model/members.h"

#define LONG_PAUSE_NS (500 * MILLISECOND)
#define CONCURRENT_LONG_PAUSE_NS (50 * MILLISECOND)
/* User, sys and real time are each counted in ticks of this length. */
#define TICK_NS (10 * MILLISECOND)

/* The last column is the capture that states the setting. */
#define STATED_SETTINGS(X) \
	X(heap_max, "heap_max_bytes", F_HEAP_MAX) \
	X(heap_initial, "heap_initial_bytes", F_HEAP_INITIAL) \
	X(region_size, "region_size_bytes", F_REGION_SIZE) \
	X(cpus, "cpus", F_CPUS) \
	X(cpus_installed, "cpus_installed", F_CPUS_INSTALLED) \
	X(memory, "memory_bytes", F_MEMORY) \
	X(parallel_workers, "parallel_workers", F_PARALLEL_WORKERS) \
	X(pause_goal, "pause_goal_ns", F_PAUSE_GOAL)
/* For a log that begins after the lines that state them. */
#define INFERRED_SETTINGS(X) \
	X(inferred_heap_max, "heap_max_guess_bytes", MERGE_LAST) \
	X(inferred_region_size, "inferred_region_size_bytes", MERGE_MAX)
/* The flags that advice and comparisons know of, if the log shows the command line. A switch is 0
 * or 1. */
#define FLAG_SETTINGS(X) \
	X(max_young, "MaxNewSize", FLAG_SIZE) \
	X(metaspace_size, "MetaspaceSize", FLAG_SIZE) \
	X(max_metaspace, "MaxMetaspaceSize", FLAG_SIZE) \
	X(perm_size, "PermSize", FLAG_SIZE) \
	X(max_perm, "MaxPermSize", FLAG_SIZE) \
	X(cms_occupancy, "CMSInitiatingOccupancyFraction", FLAG_NUMBER) \
	X(cms_occupancy_only, "UseCMSInitiatingOccupancyOnly", FLAG_SWITCH) \
	X(cms_scavenge, "CMSScavengeBeforeRemark", FLAG_SWITCH) \
	X(g1_occupancy, "InitiatingHeapOccupancyPercent", FLAG_NUMBER) \
	X(explicit_is_concurrent, "ExplicitGCInvokesConcurrent", FLAG_SWITCH) \
	X(parallel_references, "ParallelRefProcEnabled", FLAG_SWITCH) \
	X(pretouch, "AlwaysPreTouch", FLAG_SWITCH) \
	X(biased_locking, "UseBiasedLocking", FLAG_SWITCH) \
	X(code_cache, "ReservedCodeCacheSize", FLAG_SIZE) \
	X(young, "NewSize", FLAG_SIZE) \
	X(young_ratio, "NewRatio", FLAG_NUMBER) \
	X(survivor_ratio, "SurvivorRatio", FLAG_NUMBER) \
	X(survivor_target, "TargetSurvivorRatio", FLAG_NUMBER) \
	X(max_tenuring, "MaxTenuringThreshold", FLAG_NUMBER) \
	X(concurrent_workers, "ConcGCThreads", FLAG_NUMBER) \
	X(time_ratio, "GCTimeRatio", FLAG_NUMBER) \
	X(g1_reserve, "G1ReservePercent", FLAG_NUMBER) \
	X(g1_least_young, "G1NewSizePercent", FLAG_NUMBER) \
	X(g1_most_young, "G1MaxNewSizePercent", FLAG_NUMBER) \
	X(soft_reference_life, "SoftRefLRUPolicyMSPerMB", FLAG_NUMBER) \
	X(adaptive_sizes, "UseAdaptiveSizePolicy", FLAG_SWITCH) \
	X(explicit_is_disabled, "DisableExplicitGC", FLAG_SWITCH) \
	X(compressed_references, "UseCompressedOops", FLAG_SWITCH) \
	X(deduplication, "UseStringDeduplication", FLAG_SWITCH) \
	X(large_pages, "UseLargePages", FLAG_SWITCH) \
	X(transparent_pages, "UseTransparentHugePages", FLAG_SWITCH) \
	X(numa, "UseNUMA", FLAG_SWITCH)
enum flag_type { FLAG_SWITCH, FLAG_NUMBER, FLAG_SIZE };

struct settings {
	enum collector collector;
	const char *version; /* not owned; may be NULL */
	STATED_SETTINGS(DECLARE_MEMBER)
	INFERRED_SETTINGS(DECLARE_MEMBER)
	FLAG_SETTINGS(DECLARE_MEMBER)
};
extern const struct member settings_members[];

void settings_start(struct settings *settings);
/* The first statement of a setting holds, but the lowest count of processors. A field that is no
 * setting is passed over. */
void settings_state(struct settings *settings, enum field field, int64_t value);
void settings_state_version(struct settings *settings, const char *version);
/* Takes the -XX flags in the text. */
void settings_state_flags(struct settings *settings, struct span command_line);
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

/* True if the log shows the command line, so that a flag which is unknown was not set. */
bool settings_show_flags(const struct settings *settings);

/* The pause goal in force; unknown if the collector has none. */
static inline int64_t settings_pause_goal(const struct settings *settings)
{
	int64_t usual = collectors[settings->collector].pause_goal_ns;
	return usual ? value_or(settings->pause_goal, usual) : UNKNOWN;
}

/* A stop of this length is long for the collector and its goal. */
static inline int64_t settings_long_pause(const struct settings *settings)
{
	int64_t goal = settings_pause_goal(settings);
	if (known(goal)) {
		return value_max(value_sum(value_times(goal, 2), goal / 2), CONCURRENT_LONG_PAUSE_NS);
	}
	return collectors[settings->collector].is_concurrent ? CONCURRENT_LONG_PAUSE_NS : LONG_PAUSE_NS;
}

static inline bool settings_is_long(const struct settings *settings, int64_t stop_ns)
{
	return stop_ns >= CONCURRENT_LONG_PAUSE_NS && stop_ns >= settings_long_pause(settings);
}

/* True if a heap of this size is far below the limit. By default, a heap whose old generation can
 * grow no more has at least two thirds of it. */
static inline bool heap_could_grow(int64_t size, int64_t limit)
{
	return known(size) && known(limit) && size < limit / 10 * 6;
}

static inline int64_t settings_region_size(const struct settings *settings)
{
	return value_or(settings->region_size, settings->inferred_region_size);
}
#endif
