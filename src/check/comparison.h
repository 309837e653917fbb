/* The figures of several sets of runs, side by side, each set held against the first. */
#ifndef COMPARISON_H
#define COMPARISON_H
#include "check/explanation.h"

/* NaN where a figure or its uncertainty is unknown. */
struct compared {
	double median;
	double change_pct, low_pct, high_pct, confidence_pct;
};

struct comparison {
	/* The caller sets these. */
	const struct summary *sides;
	const char *const *names;
	size_t side_count;
	bool is_split; /* the sides are parts of one log, so sums are compared for equal times */

	struct comparison_row {
		int metric;
		struct compared *cells; /* one for each side */
	} * rows;
	size_t row_count;
	struct side_notes {
		char *explanation;     /* NULL for the first side, and without figures */
		struct texts settings; /* that differ from the first side's */
	} * notes;
};

void comparison_build(struct comparison *comparison);
void comparison_free(struct comparison *comparison);
#endif
