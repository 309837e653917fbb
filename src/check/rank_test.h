/* The Mann-Whitney test, and the estimate of a shift that goes with it. */
#ifndef RANK_TEST_H
#define RANK_TEST_H
#include <stddef.h>

struct sample {
	double *values;
	size_t count;
};

/* How likely each outcome is when two samples of these sizes come from one source. */
struct rank_test {
	size_t pairs;
	double *at_most; /* [u]: the chance of u or fewer pairs out of order; the caller frees it */
	double spread;   /* for large samples, which use the normal curve instead */
};

struct rank_test rank_test_for(size_t first_count, size_t second_count);
/* The chance that `second` would lie this far above `first` by luck. A tie counts half. */
double rank_test_p(const struct rank_test *test, struct sample first, struct sample second);
/* The least that rank_test_p can return. */
double rank_test_least_p(const struct rank_test *test);

/* NaN if it is empty. */
double sample_median(struct sample sample);

/* Bounds on how much greater `second` is, and their confidence: 95% if there are enough values.
 * With one value a side the bounds are NaN. */
struct shift {
	double low, high, confidence;
};
struct shift sample_shift(struct sample first, struct sample second);
#endif
