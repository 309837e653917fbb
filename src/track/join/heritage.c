#include "track/join/heritage.h"

#include "track/clock.h"

struct heritage heritage_of(const struct run *run)
{
	const struct settings *settings = &run->settings;
	const struct continuity *log = &run->continuity;
	/* Where the JVM logs both clocks, every line gives the origin anew. */
	bool origin_is_kept = run_has(run, TRAIT_WRAPPER_TIME | TRAIT_WALL_CLOCK);
	return (struct heritage){
		.collector = settings->collector,
		.region_size = settings->region_size,
		.inferred_region_size = settings->inferred_region_size,
		.parallel_workers = settings->parallel_workers,
		.heap_max = settings->heap_max,
		.pause_goal = settings->pause_goal,
		.traits = log->traits &
		          (CLOCK_TRAITS | TRAIT_WRAPPER_TIME | TRAIT_LEGACY | TRAIT_UNIFIED | TRAIT_PAUSES),
		.decorators = log->decorators,
		.clock_start = log->clock_start,
		.origin = origin_is_kept ? log->last_origin : UNKNOWN,
		.zone = origin_is_kept ? log->last_zone : UNKNOWN,
	};
}

void heritage_bestow(const struct heritage *heritage, struct run *run)
{
	struct continuity *log = &run->continuity;
	settings_see_collector(&run->settings, (enum collector)heritage->collector);
	settings_state(&run->settings, F_REGION_SIZE, heritage->region_size);
	settings_state(&run->settings, F_PARALLEL_WORKERS, heritage->parallel_workers);
	settings_state(&run->settings, F_HEAP_MAX, heritage->heap_max);
	settings_state(&run->settings, F_PAUSE_GOAL, heritage->pause_goal);
	settings_infer_region_size(&run->settings, heritage->inferred_region_size);
	log->traits |= heritage->traits;
	log->decorators = heritage->decorators;
	log->clock_start = heritage->clock_start;
	log->first_origin = log->last_origin = heritage->origin;
	log->first_zone = log->last_zone = heritage->zone;
}

void heritage_pass_into_file(struct run *run, int64_t family, int64_t number)
{
	run->continuity.family = family;
	run->continuity.last_file = number;
}
