/* What a workload would cost in another heap. docs/sizing.md explains the model. */
#ifndef COSTS_H
#define COSTS_H
#include "size/workload.h"

/* The heap to predict for, and what the log leaves open. */
struct trial {
	double heap;
	double live;
	double live_as_logged; /* it differs where the heap's size changes that of references */
};

struct cost {
	double collections; /* young ones, full ones and cycles */
	struct pauses pauses;
	double stalled_ns;
	double duty; /* the share of the busiest stretch that concurrent cycles would fill */
};

struct family {
	/* The heap in which this live set just fits, that in which it is safe, and the least to
	 * recommend, which leaves it room to grow. */
	double (*least_heap)(const struct workload *work, double live);
	double (*ample_heap)(const struct workload *work, double live);
	double (*roomy_heap)(const struct workload *work, double live);
	/* The most that the JVM would commit, however large -Xmx, in a heap that grows on demand. */
	double (*growth_limit)(const struct workload *work);
	/* Without the constant pauses. At the logged heap, it gives what the log shows. */
	struct cost (*cost)(const struct workload *work, struct trial trial);
};
extern const struct family generations_family, regions_family, concurrent_family;

/* Stopping the threads and scanning their roots, whatever survives. */
double cost_of_any_pause(const struct workload *work);
/* The time that the young pauses would take if there were `count` of them. */
double young_time(const struct workload *work, double count);
/* What is promoted, with that many young collections. */
double promotion(const struct workload *work, double count);
/* How many times over the live set was replaced through promotion. */
double turnovers(const struct workload *work);
/* How often promotion would fill an old generation that is collected at `threshold`. */
double old_fillings(const struct workload *work, double promoted, double threshold, double live);
/* The time to trace and move one live byte. */
double ns_per_live_byte(const struct workload *work);
/* Corrects a count by what the same formula gave for the logged heap, where `seen` is the truth. */
double calibrated(double count, double as_logged, double seen);
/* A heap that grows on demand, and stopped well short of -Xmx, would stop there again. */
double growth_limit_as_seen(const struct workload *work);

static inline double clamp(double value, double least, double most)
{
	return fmin(fmax(value, least), most);
}

/* The trial that stands for the log itself. */
static inline struct trial trial_as_logged(const struct workload *work, struct trial trial)
{
	return (struct trial){ work->heap, trial.live_as_logged, trial.live_as_logged };
}
#endif
