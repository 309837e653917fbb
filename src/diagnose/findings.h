/* What is wrong with a run, if anything. docs/findings.md lists the rules and their thresholds. */
#ifndef FINDINGS_H
#define FINDINGS_H
#include "size/sizing.h"

/* Each finding: its name, the function that judges and advises, the reason whose time it accounts
 * for, and the findings that can bring it about. Causes stand ahead of their consequences. */
#define FINDINGS(X) \
	X(HEAP_LEAK, "heap-leak", heap_leak, NONE, 0) \
	X(GC_LOCKER, "gc-locker", gc_locker, NONE, 0) \
	X(HEAP_EXHAUSTION, "heap-exhaustion", heap_exhaustion, HEAP_FULL, BY(HEAP_LEAK)) \
	X(METASPACE_EXHAUSTION, "metaspace-exhaustion", metaspace_exhaustion, METASPACE, 0) \
	X(OUT_OF_MEMORY, "out-of-memory", other_out_of_memory, NONE, 0) \
	X(UNFINISHED_PAUSE, "unfinished-pause", unfinished_pause, NONE, 0) \
	X(CPU_STARVATION, "cpu-starvation", cpu_starvation, WAITING, 0) \
	X(HIGH_SYS_TIME, "high-sys-time", high_sys_time, KERNEL, 0) \
	X(HEAP_GROWTH, "heap-growth", heap_growth, HEAP_GROWTH, 0) \
	X(HUMONGOUS_ALLOCATION, "humongous-allocation", humongous_allocation, HUMONGOUS, 0) \
	X(EXPLICIT_GC, "explicit-gc", explicit_gc, EXPLICIT, 0) \
	X(TOOL_GC, "tool-gc", tool_gc, EXPLICIT, 0) \
	X(HEAP_DUMP, "heap-dump", heap_dump, NONE, 0) \
	X(METASPACE_PRESSURE, "metaspace-pressure", metaspace_pressure, METASPACE, \
	  BY(METASPACE_EXHAUSTION)) \
	X(CODE_CACHE, "code-cache", code_cache, CODE_CACHE, 0) \
	X(EVACUATION_FAILURE, "evacuation-failure", evacuation_failure, HEAP_FULL, \
	  BY(HEAP_EXHAUSTION)) \
	X(CONCURRENT_MODE_FAILURE, "concurrent-mode-failure", concurrent_mode_failure, HEAP_FULL, \
	  BY(HEAP_EXHAUSTION) | BY(METASPACE_EXHAUSTION)) \
	X(PROMOTION_FAILURE, "promotion-failure", promotion_failure, HEAP_FULL, BY(HEAP_EXHAUSTION)) \
	X(DEGENERATED_GC, "degenerated-gc", degenerated_gc, HEAP_FULL, BY(HEAP_EXHAUSTION)) \
	X(ALLOCATION_STALL, "allocation-stall", allocation_stall, ALLOCATION_STALL, \
	  BY(HEAP_EXHAUSTION)) \
	X(ALLOCATION_PACING, "allocation-pacing", allocation_pacing, ALLOCATION_STALL, \
	  BY(HEAP_EXHAUSTION)) \
	X(SURVIVOR_OVERFLOW, "survivor-overflow", survivor_overflow, NONE, BY(HEAP_EXHAUSTION)) \
	X(PREMATURE_PROMOTION, "premature-promotion", premature_promotion, NONE, \
	  BY(HEAP_EXHAUSTION) | BY(SURVIVOR_OVERFLOW)) \
	X(FULL_GC, "full-gc", full_gc, HEAP_FULL, BY(HEAP_EXHAUSTION)) \
	X(REFERENCE_PROCESSING, "reference-processing", reference_processing, REFERENCES, 0) \
	X(CLASS_UNLOADING, "class-unloading", class_unloading, CLASS_UNLOADING, 0) \
	X(SLOW_MARKING, "slow-marking", slow_marking, MARKING, 0) \
	X(SINGLE_THREADED, "single-threaded", single_threaded, NONE, 0) \
	X(ONE_CPU, "one-cpu", one_cpu, NONE, 0) \
	X(LONG_PAUSE, "long-pause", long_pause, NONE, 0) \
	X(MISSED_PAUSE_GOAL, "missed-pause-goal", missed_pause_goal, NONE, 0) \
	X(GC_OVERHEAD, "gc-overhead", gc_overhead, NONE, 0) \
	X(SLOW_SAFEPOINT, "slow-safepoint", slow_safepoint, TIME_TO_SAFEPOINT, 0) \
	X(NON_GC_SAFEPOINTS, "non-gc-safepoints", non_gc_safepoints, VM_OPERATION, 0)

#define X(id, ...) FINDING_##id,
enum finding_id { FINDINGS(X) FINDING_COUNT };
#undef X
_Static_assert(FINDING_COUNT <= 64, "a finding's causes are bits");
extern const char *const finding_names[FINDING_COUNT];

enum severity { SEVERITY_NONE, SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_CRITICAL, SEVERITY_COUNT };
extern const char *const severity_names[SEVERITY_COUNT];

struct finding {
	enum finding_id id;
	enum severity severity;
	enum reason reason;
	char *message, *advice;
	char *flags; /* what the advice adds to the command line, parted by spaces; NULL for nothing */
	enum finding_id cause; /* FINDING_COUNT if it stands alone */
	const struct run *run; /* where it is at its worst */
	size_t run_count;      /* in which it was found */
	const struct event_snapshot *worst;
	struct episode *episodes;
	size_t episode_count;
	/* Any may be unknown. `saving_ns` is the most stopped time that the flags could take away. */
	int64_t count, cost_ns, saving_ns, growth_bytes_per_s, time_left_ns;
	struct trend_point rise[2]; /* of a leak: its first and last floors */
};

/* Most serious first, and then most costly. They point into their runs. */
struct findings {
	struct finding *items;
	size_t count;
};

struct findings findings_of_run(const struct run *run, const struct figures *figures);
/* Adds one run's findings to those of several: each id stands once, for the run where it is worst.
 */
void findings_merge(struct findings *all, const struct findings *more);
enum severity findings_severity(const struct findings *findings);
/* NULL if it is not among them. */
struct finding *findings_find(const struct findings *findings, enum finding_id id);
/* The finding at the top of this one's chain of causes; itself if it has none. */
const struct finding *findings_root(const struct findings *findings, const struct finding *finding);
/* The heap model for a run, unless its findings show a leak or a heap that ran out. */
struct sizing findings_size_heap(const struct findings *findings, const struct run *run,
                                 const struct figures *figures);
void findings_free(struct findings *findings);
#endif
