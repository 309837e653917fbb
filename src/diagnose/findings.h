/* What is wrong with a run, if anything. docs/findings.md lists the rules and their thresholds. */
#ifndef FINDINGS_H
#define FINDINGS_H
#include "model/metrics.h"

/* Causes stand ahead of their consequences. */
#define FINDINGS(X) \
	X(HEAP_LEAK, "heap-leak") \
	X(HEAP_EXHAUSTION, "heap-exhaustion") \
	X(UNFINISHED_PAUSE, "unfinished-pause") \
	X(CPU_STARVATION, "cpu-starvation") \
	X(HIGH_SYS_TIME, "high-sys-time") \
	X(HUMONGOUS_ALLOCATION, "humongous-allocation") \
	X(EVACUATION_FAILURE, "evacuation-failure") \
	X(CONCURRENT_MODE_FAILURE, "concurrent-mode-failure") \
	X(PROMOTION_FAILURE, "promotion-failure") \
	X(DEGENERATED_GC, "degenerated-gc") \
	X(ALLOCATION_STALL, "allocation-stall") \
	X(EXPLICIT_GC, "explicit-gc") \
	X(METASPACE_PRESSURE, "metaspace-pressure") \
	X(GC_LOCKER, "gc-locker") \
	X(PREMATURE_PROMOTION, "premature-promotion") \
	X(FULL_GC, "full-gc") \
	X(LONG_PAUSE, "long-pause") \
	X(GC_OVERHEAD, "gc-overhead") \
	X(SLOW_SAFEPOINT, "slow-safepoint") \
	X(NON_GC_SAFEPOINTS, "non-gc-safepoints")

#define X(id, name) FINDING_##id,
enum finding_id { FINDINGS(X) FINDING_COUNT };
#undef X
extern const char *const finding_names[FINDING_COUNT];

enum severity { SEVERITY_NONE, SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_CRITICAL, SEVERITY_COUNT };
extern const char *const severity_names[SEVERITY_COUNT];

struct finding {
	enum finding_id id;
	enum severity severity;
	char *message;
	const char *advice;
	enum finding_id cause; /* FINDING_COUNT if it stands alone */
	const struct run *run; /* where it is at its worst */
	size_t run_count;      /* in which it was found */
	const struct event_snapshot *worst;
	int64_t count, cost_ns, growth_bytes_per_s, time_left_ns; /* any may be unknown */
};

/* Most serious first. They point into their runs. */
struct findings {
	struct finding *items;
	size_t count;
};

struct findings findings_of_run(const struct run *run, const struct figures *figures);
/* Adds one run's findings to those of several: each id stands once, for the run where it is worst.
 */
void findings_merge(struct findings *all, const struct findings *more);
enum severity findings_severity(const struct findings *findings);
/* The finding at the top of this one's chain of causes; itself if it has none. */
const struct finding *findings_root(const struct findings *findings, const struct finding *finding);
void findings_free(struct findings *findings);

/* What the rules work with. */
struct evidence {
	const struct run *run;
	const struct figures *figures;
	struct finding *finding;
	struct buffer message;
};

/* Fills in the finding, and returns its severity. */
enum severity finding_judge(enum finding_id id, struct evidence *evidence);
enum severity leak_judge(struct evidence *evidence);
const char *advice_for(enum finding_id id, const struct run *run);
#endif
