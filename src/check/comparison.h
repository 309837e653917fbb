/* The figures of several sets of runs, side by side, each set held against the first. */
#ifndef COMPARISON_H
#define COMPARISON_H
#include "check/gate.h"

/* NaN where a figure or its uncertainty is unknown. */
struct compared {
	double median;
	double change_pct, low_pct, high_pct, confidence_pct;
};

struct comparison {
	const struct summary *sides;
	const char *const *names;
	size_t side_count;
	struct comparison_row {
		int metric;
		struct compared *cells; /* one for each side */
	} * rows;
	size_t row_count;
};

void comparison_build(struct comparison *comparison, const struct summary *sides,
                      const char *const *names, size_t count);
void comparison_free(struct comparison *comparison);
#endif
