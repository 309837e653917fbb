#include "saved/keys.h"

const char *const saved_histogram_keys[DISTRIBUTION_COUNT] = {
	[D_OUTSIDE_WINDOW] = "outside_window",
	[D_YOUNG] = "young",
	[D_MIXED] = "mixed",
	[D_CYCLE] = "cycle",
	[D_DEGENERATED] = "degenerated",
	[D_FULL] = "full",
	[D_SAFEPOINTS] = "safepoints",
	[D_STALLS] = "stalls",
};
const char *const saved_table_keys[TABLE_COUNT] = {
	[T_CAUSES] = "causes",
	[T_PAUSE_PHASES] = "pause_phases",
	[T_CONCURRENT] = "concurrent_phases",
	[T_OPERATIONS] = "safepoint_operations",
	[T_STALLS] = "stall_kinds",
};
const char *const saved_worst_keys[WORST_LIST_COUNT] = {
	[W_PAUSES] = "worst_pauses",
	[W_REACH] = "worst_times_to_safepoint",
	[W_SAFEPOINTS] = "worst_safepoints_outside_pauses",
	[W_STALLS] = "worst_stalls",
};
const char *const saved_window_keys[STOP_WINDOWS] = {
	"most_paused_in_1s_ns",
	"most_paused_in_10s_ns",
	"most_paused_in_60s_ns",
};
const char *const saved_safepoint_window_keys[STOP_WINDOWS] = {
	"most_at_safepoints_in_1s_ns",
	"most_at_safepoints_in_10s_ns",
	"most_at_safepoints_in_60s_ns",
};

const struct saved_field saved_event_fields[] = {
	{ "at", F_AT },
	{ "place", F_PLACE },
	{ "time", F_TIME },
	{ "zone", F_ZONE },
	{ "uptime", F_UPTIME },
	{ "duration", F_DURATION },
	{ "user", F_USER },
	{ "sys", F_SYS },
	{ "real", F_REAL },
	{ "workers", F_WORKERS },
	{ "heap_before", F_HEAP_BEFORE },
	{ "heap_after", F_HEAP_AFTER },
	{ "heap_capacity", F_HEAP_CAPACITY },
	{ "heap_used", F_HEAP_USED },
	{ "young_before", F_YOUNG_BEFORE },
	{ "young_after", F_YOUNG_AFTER },
	{ "allocated", F_ALLOCATED },
	{ "allocated_during", F_ALLOCATED_DURING },
	{ "live", F_LIVE },
	{ 0 },
};

const char saved_stop_alphabet[65] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ012345abcdefghijklmnopqrstuvwxyz6789+-";

const char *saved_snapshot_key(enum snapshot_value value)
{
	if (value == SNAP_AT || value == SNAP_ZONE) {
		return value == SNAP_AT ? "run_clock" : "zone";
	}
	return fields[snapshot_fields[value]].name;
}
