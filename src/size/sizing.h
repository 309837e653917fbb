/* How much heap a run's work needs, and what it would cost in heaps of other sizes. */
#ifndef HEAP_SIZING_H
#define HEAP_SIZING_H
#include "model/figures/metrics.h"
#include "size/workload.h"

/* Why a log gives no basis. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_NOT_ASKED,
	OBSTACLE_COLLECTOR,
	OBSTACLE_DETAILS,
	OBSTACLE_LOSSES,
	OBSTACLE_LEAK,
	OBSTACLE_RAN_OUT,
	OBSTACLE_OVERHEAD,
	OBSTACLE_FEW_COLLECTIONS,
	OBSTACLE_STARTUP,
	OBSTACLE_COUNT
};
extern const struct obstacle_info {
	const char *name, *cause, *remedy;
} obstacles[OBSTACLE_COUNT];

enum fit { FIT_OK, FIT_TIGHT, FIT_TOO_SMALL, FIT_COUNT };
extern const char *const fit_names[FIT_COUNT];
extern const char *const live_basis_names[LIVE_BASIS_COUNT];

/* The logged work in one heap. The figures are NaN where not even the likely live set fits. */
struct prediction {
	int64_t heap;
	enum fit fit;
	double collections, pause_count;
	double paused_ns, stalled_ns;
	double stopped_ns, stopped_low_ns, stopped_high_ns; /* pauses and stalls */
	double stopped_pct;                                 /* of the whole log */
	double busiest_pct, busiest_high_pct;               /* of its busiest stretch */
	double duty_pct; /* of that stretch, in concurrent cycles; NaN for other collectors */
};

/* What the report remarks on. */
enum misfit {
	MISFIT_NONE,
	MISFIT_TOO_LARGE,
	MISFIT_TOO_SMALL,
	MISFIT_UNUSED, /* most of it never held anything, though the log is too short to size it */
};

/* With an obstacle, `work` is not to be read, and the sizes after `heap` are unknown. */
struct sizing {
	enum obstacle obstacle;
	enum misfit misfit;
	struct workload work;
	int64_t heap;        /* the logged -Xmx or, failing that, the most that was committed */
	int64_t live;        /* the most that it may have been */
	int64_t least_ok;    /* the least size whose fit is ok */
	int64_t recommended; /* the least at which more memory stops paying */
	bool would_gain;     /* it has not stopped, but the model is trusted no farther */
	int64_t farthest;    /* beyond it the model is too far from the log to promise anything */
};

/* `found` is an obstacle that the findings show: a leak, or a heap that ran out. */
struct sizing sizing_of(const struct run *run, const struct figures *figures, enum obstacle found);
struct prediction sizing_predict(const struct sizing *sizing, int64_t heap);
/* The best heap with -Xms equal to -Xmx. Its size is unknown unless it does much better than the
 * recommended one does with the logged -Xms. */
struct prediction sizing_pinned(const struct sizing *sizing);
/* The next size worth trying: a round one, or the logged one. */
int64_t sizing_next_heap(const struct sizing *sizing, int64_t heap);

#define SMALLEST_HEAP (32 * MIB)
#define LARGEST_HEAP (16 * MIB * MIB)
/* The next size above that is one of eight steps from a power of two to the next. */
int64_t round_heap_above(int64_t bytes);
/* As -Xmx takes it: "768m" or "3g". */
struct quantity_text flag_size(int64_t bytes);
#endif
