#include "model/collectors.h"

const char *const quality_names[QUALITY_COUNT] = {
	[QUALITY_MEASURED] = "measured",
	[QUALITY_ESTIMATE] = "estimate",
	[QUALITY_LOWER_BOUND] = "lower-bound",
	[QUALITY_UPPER_BOUND] = "upper-bound",
};

const struct collector_info collectors[COLLECTOR_COUNT] = {
	[COLLECTOR_NONE] = { .title = "Unknown collector",
	                     .is_hotspot = true,
	                     .can_be_sized = true,
	                     .nests_pauses = true },
	[COLLECTOR_SERIAL] = { "serial", "Serial", 1, .has_survivor_spaces = true,
	                       .serves = COLLECTOR_CMS, .is_hotspot = true, .can_be_sized = true,
	                       .nests_pauses = true },
	[COLLECTOR_PARNEW] = { "parnew", "ParNew", 2, .has_survivor_spaces = true,
	                       .serves = COLLECTOR_CMS, .is_hotspot = true, .can_be_sized = true,
	                       .nests_pauses = true, .frees_old_unseen = true },
	[COLLECTOR_CMS] = { "cms", "CMS", 3, .has_survivor_spaces = true, .is_hotspot = true,
	                    .can_be_sized = true, .nests_pauses = true, .full_is_last_resort = true,
	                    .frees_old_unseen = true, .scavenges_in_cycles = true,
	                    .allocation_without = QUALITY_LOWER_BOUND },
	[COLLECTOR_PARALLEL] = { "parallel", "Parallel", 4, .has_survivor_spaces = true,
	                         .is_hotspot = true, .grows_for_throughput = true,
	                         .can_be_sized = true },
	[COLLECTOR_G1] = { "g1", "G1", 5, .pause_goal_ns = 200 * MILLISECOND, .is_hotspot = true,
	                   .can_be_sized = true, .has_regions = true, .full_is_last_resort = true },
	/* Its tables count whole pages. */
	[COLLECTOR_ZGC] = { "zgc", "ZGC", 6, .is_hotspot = true, .has_wide_references = true,
	                    .can_be_sized = true, .is_concurrent = true, .has_tables = true,
	                    .has_stalls = true, .frees_old_unseen = true,
	                    .allocation_with_details = QUALITY_ESTIMATE,
	                    .allocation_without = QUALITY_LOWER_BOUND },
	/* Its own copies count as growth of the heap. */
	[COLLECTOR_SHENANDOAH] = { "shenandoah", "Shenandoah", 7, .is_hotspot = true,
	                           .can_be_sized = true, .is_concurrent = true, .degenerates = true,
	                           .frees_old_in_young = true, .full_is_last_resort = true,
	                           .allocation_with_details = QUALITY_ESTIMATE,
	                           .allocation_without = QUALITY_ESTIMATE },
	[COLLECTOR_EPSILON] = { "epsilon", "Epsilon", 8, .is_hotspot = true },
	[COLLECTOR_OPENJ9] = { "openj9", "OpenJ9", 9, .has_own_version = true },
	[COLLECTOR_GRAAL] = { "graal", "GraalVM native-image", 10, .stamps_end = true },
	[COLLECTOR_MIXED] = { "mixed", "Several collectors", 11, .is_hotspot = true, .has_stalls = true,
	                      .degenerates = true },
};

bool collectors_agree(enum collector a, enum collector b)
{
	return a == b || !a || !b || collectors[a].serves == b || collectors[b].serves == a;
}
