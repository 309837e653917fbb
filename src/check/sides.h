/* How two sets of runs differ in the collector's work and in the machine that they ran on. */
#ifndef SIDES_H
#define SIDES_H
#include "check/rank_test.h"
#include "diagnose/summary.h"

/* What the collector had to do. Unlike the time that it took, this barely varies between runs. */
enum work {
	WORK_SURVIVED,
	WORK_PROMOTED,
	WORK_KEPT,
	WORK_ALLOCATED,
	WORK_COLLECTIONS,
	WORK_REFERENCES,
	WORK_THREADS,
	WORK_STOPPING, /* the time to stop and restart the threads, where the log has no count of them
	                */
	WORK_COUNT,
};

/* What the CPU time of the pauses says of the time that they gained. */
enum cpu_says { CPU_SAYS_NOTHING, CPU_SAYS_WORKING, CPU_SAYS_WAITING };

/* Ratios are of the second side's median to the first's, and NaN where the logs lack the figure. */
struct sides {
	const struct summary *of[2];
	bool is_timed;                /* a run's length is its time, whatever it allocated */
	double running_ns, allocated; /* of the first side's typical run */
	double length;                /* of the second side's typical run, as sides_length gives it */
	double pauses[2];             /* of each side's typical run, at that length */
	double threads[2], references[2]; /* at each side's typical collection */
	double slowness;         /* the ratio of the application's time for each byte allocated */
	double work[WORK_COUNT]; /* 1 unless the rise is clear, and not the machine's doing */
	/* A phase that gained most of the extra time, and far outgrew the others; or REASON_NONE. */
	enum reason swollen_phase;
	double cpu_per_pause;
	enum cpu_says cpu_says;
};

/* `is_timed` is for two parts of one log, which were not given the same work to do. */
struct sides sides_contrast(const struct summary *first, const struct summary *second,
                            bool is_timed);
/* 1 for a run as long as the first side's typical one. */
double sides_length(const struct sides *sides, const struct figures *figures);
/* Runs of one test differ by up to this factor in their length and their number of pauses. */
#define USUAL_VARIATION 1.25
static inline bool length_is_unusual(double length)
{
	return fabs(log(length)) > log(USUAL_VARIATION);
}
bool sides_machine_was_slower(const struct sides *sides);
/* The work that rose most; WORK_COUNT if none did. More collections make none of them longer, so
 * they count only `with_frequency`. */
enum work sides_most_work(const struct sides *sides, bool with_frequency);

/* A figure of a run; NaN if the run lacks it. */
typedef double run_measure(const struct sides *sides, const struct analysed_run *run, int what);
/* The measures that take a metric: as it is, and for a run of the typical length. */
run_measure measure_metric, measure_per_length;
/* The measure in each run that has it. The caller frees the values. */
struct sample sides_sample(const struct sides *sides, int side, run_measure *measure, int what);
double sides_median(const struct sides *sides, int side, run_measure *measure, int what);
double sides_ratio(const struct sides *sides, run_measure *measure, int what);
#endif
