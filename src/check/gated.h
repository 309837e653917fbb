/* The metrics that the gate holds to a baseline, and how each is measured. */
#ifndef GATED_H
#define GATED_H
#include "check/gate.h"

struct gated {
	enum metric_id metric;
	/* The first applies once a rise is shown to be no luck, and the second with one run a side. */
	double tolerance_pct, lone_pct;
	double floor;
	int fewest_pauses; /* for a percentile to mean anything */
	bool is_chosen;    /* the user gave the tolerance, so it is not widened */
};

/* Fills `list` with the default metrics that the collectors have, then those asked for. */
size_t gated_list(struct gated list[METRIC_COUNT], const struct sides *sides,
                  const struct tolerances *tolerances);
/* A run_measure by which neither side gains from being longer, or from extra short pauses. */
double gated_measure(const struct sides *sides, const struct analysed_run *run, int id);
/* -1 for throughput, where a fall is the regression; else 1. */
double gated_sign(int metric);
#endif
