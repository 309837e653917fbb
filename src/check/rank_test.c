#include "check/rank_test.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Past this many pairs the exact sums lose precision, and the normal curve is as good. */
enum { MOST_EXACT_PAIRS = 2500, MOST_PER_SIDE_FOR_SHIFT = 1000 };

struct rank_test rank_test_for(size_t first_count, size_t second_count)
{
	size_t pairs = first_count * second_count;
	struct rank_test test = { pairs, NULL,
		                      sqrt((double)pairs * (double)(first_count + second_count + 1) / 12) };
	if (pairs > MOST_EXACT_PAIRS) {
		return test;
	}
	/* The counts are the coefficients of the Gaussian binomial, built up a factor at a time. */
	double *ways = test.at_most = memory_zeroed(pairs + 1, sizeof *ways);
	double total = 1;
	ways[0] = 1;
	for (size_t i = 1; i <= first_count; i++) {
		for (size_t u = pairs; u >= second_count + i; u--) {
			ways[u] -= ways[u - second_count - i];
		}
		for (size_t u = i; u <= pairs; u++) {
			ways[u] += ways[u - i];
		}
		total *= (double)(second_count + i) / (double)i;
	}
	double sum = 0;
	for (size_t u = 0; u <= pairs; u++) {
		sum += ways[u];
		ways[u] = fmin(1, sum / total);
	}
	return test;
}

static double chance_of_at_most(const struct rank_test *test, size_t u)
{
	if (test->at_most) {
		return test->at_most[u];
	}
	return erfc(((double)test->pairs / 2 - (double)u - 0.5) / test->spread / sqrt(2)) / 2;
}

double rank_test_least_p(const struct rank_test *test)
{
	return chance_of_at_most(test, 0);
}

double rank_test_p(const struct rank_test *test, struct sample first, struct sample second)
{
	size_t halves = 0;
	for (size_t i = 0; i < first.count; i++) {
		for (size_t j = 0; j < second.count; j++) {
			halves += (size_t)(first.values[i] > second.values[j]) +
			          (size_t)(first.values[i] >= second.values[j]);
		}
	}
	return chance_of_at_most(test, (halves + 1) / 2);
}

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left;
	double b = *(const double *)right;
	return (a > b) - (a < b);
}

double sample_median(struct sample sample)
{
	if (!sample.count) {
		return NAN;
	}
	double *sorted = memcpy(memory_zeroed(sample.count, sizeof *sorted), sample.values,
	                        sample.count * sizeof *sorted);
	memory_sort(sorted, sample.count, sizeof *sorted, compare_doubles);
	double median = (sorted[(sample.count - 1) / 2] + sorted[sample.count / 2]) / 2;
	free(sorted);
	return median;
}

struct shift sample_shift(struct sample first, struct sample second)
{
	first.count = first.count < MOST_PER_SIDE_FOR_SHIFT ? first.count : MOST_PER_SIDE_FOR_SHIFT;
	second.count = second.count < MOST_PER_SIDE_FOR_SHIFT ? second.count : MOST_PER_SIDE_FOR_SHIFT;
	size_t pairs = first.count * second.count;
	if (pairs < 2) {
		return (struct shift){ NAN, NAN, NAN };
	}
	double *differences = memory_zeroed(pairs, sizeof *differences);
	for (size_t i = 0; i < pairs; i++) {
		differences[i] = second.values[i % second.count] - first.values[i / second.count];
	}
	memory_sort(differences, pairs, sizeof *differences, compare_doubles);
	struct rank_test test = rank_test_for(first.count, second.count);
	size_t dropped = 0;
	while (chance_of_at_most(&test, dropped + 1) <= 0.025) {
		dropped++;
	}
	struct shift shift = { differences[dropped], differences[pairs - 1 - dropped],
		                   1 - 2 * chance_of_at_most(&test, dropped) };
	free(test.at_most);
	free(differences);
	return shift;
}
