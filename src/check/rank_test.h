/* The Mann-Whitney test, and the estimate of a ratio that goes with it. */
#ifndef RANK_TEST_H
#define RANK_TEST_H
#include <stdbool.h>
#include <stddef.h>

struct sample {
	double *values;
	size_t count;
};

/* The chance that `second` would lie this far above `first` by luck, given the ties among them. */
double rank_test_p(struct sample first, struct sample second);
/* The least that rank_test_p can return for samples of these sizes. */
double rank_test_least_p(size_t first_count, size_t second_count);
/* True if that chance is at most `most_p` or, where the samples are too small for that, if every
 * value of `second` is above every value of `first`. */
bool rank_test_reaches(struct sample first, struct sample second, double most_p);

/* NaN if it is empty. */
double sample_median(struct sample sample);

/* Bounds on the ratio of `second` to `first`, and their confidence: 95% if there are enough values.
 * No value may be negative. The bounds are NaN with one value a side, or if there is no upper. */
struct ratio_bounds {
	double low, high, confidence;
};
struct ratio_bounds sample_ratio(struct sample first, struct sample second);
#endif
