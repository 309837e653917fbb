#include "check/rank_test.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

/* Past this many values in all, the normal curve is as good as counting. */
enum { MOST_EXACT = 40, MOST_PER_SIDE_FOR_RATIO = 1000 };

static int compare_doubles(const void *left, const void *right)
{
	double a = *(const double *)left;
	double b = *(const double *)right;
	return (a > b) - (a < b);
}

/* The chance that `chosen` of the ranks, drawn at random, add up to `least` or more. */
static double chance_of_sum(const size_t *ranks, size_t count, size_t chosen, size_t least)
{
	if (count > MOST_EXACT) {
		double mean = (double)count + 1;
		double squares = 0;
		for (size_t i = 0; i < count; i++) {
			squares += pow((double)ranks[i] - mean, 2);
		}
		double spread =
		    sqrt(squares * (double)(chosen * (count - chosen)) / (double)(count * (count - 1)));
		double excess = (double)least - 1 - mean * (double)chosen;
		return spread > 0 ? erfc(excess / spread / sqrt(2)) / 2 : 1;
	}
	/* ways[k * width + sum] counts the sets of k ranks that have this sum. */
	size_t width = count * (count + 1) + 1;
	double *ways = memory_zeroed((chosen + 1) * width, sizeof *ways);
	double all = 0;
	double enough = 0;
	ways[0] = 1;
	for (size_t i = 0; i < count; i++) {
		for (size_t k = chosen; k > 0; k--) {
			for (size_t sum = ranks[i]; sum < width; sum++) {
				ways[k * width + sum] += ways[(k - 1) * width + sum - ranks[i]];
			}
		}
	}
	for (size_t sum = 0; sum < width; sum++) {
		all += ways[chosen * width + sum];
		enough += sum >= least ? ways[chosen * width + sum] : 0;
	}
	free(ways);
	return enough / all;
}

double rank_test_p(struct sample first, struct sample second)
{
	struct ranked {
		double value; /* first, for compare_doubles */
		bool is_second;
	};
	size_t count = first.count + second.count;
	struct ranked *all = memory_zeroed(count, sizeof *all);
	size_t *ranks = memory_zeroed(count, sizeof *ranks);
	for (size_t i = 0; i < count; i++) {
		all[i] = i < first.count ? (struct ranked){ first.values[i], false }
		                         : (struct ranked){ second.values[i - first.count], true };
	}
	memory_sort(all, count, sizeof *all, compare_doubles);
	/* Equal values share the mean of their ranks. Ranks are doubled, to keep that whole. */
	size_t sum = 0;
	for (size_t start = 0, end = 0; start < count; start = end) {
		while (++end < count && all[end].value == all[start].value) {
		}
		for (size_t i = start; i < end; i++) {
			ranks[i] = start + end + 1;
			sum += all[i].is_second ? ranks[i] : 0;
		}
	}
	double p = chance_of_sum(ranks, count, second.count, sum);
	free(ranks);
	free(all);
	return p;
}

double rank_test_least_p(size_t first_count, size_t second_count)
{
	double p = 1;
	for (size_t i = 1; i <= first_count; i++) {
		p *= (double)i / (double)(second_count + i);
	}
	return p;
}

bool rank_test_reaches(struct sample first, struct sample second, double most_p)
{
	double highest = -INFINITY;
	double lowest = INFINITY;
	for (size_t i = 0; i < first.count; i++) {
		highest = fmax(highest, first.values[i]);
	}
	for (size_t i = 0; i < second.count; i++) {
		lowest = fmin(lowest, second.values[i]);
	}
	return lowest > highest || rank_test_p(first, second) <= most_p;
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

/* The chance that samples without ties have at most this many pairs out of order. */
static double chance_of_disorder(size_t first_count, size_t second_count, size_t pairs)
{
	size_t count = first_count + second_count;
	size_t *ranks = memory_zeroed(count, sizeof *ranks);
	size_t most = 0;
	for (size_t i = 0; i < count; i++) {
		ranks[i] = 2 * (i + 1);
		most += i >= first_count ? ranks[i] : 0;
	}
	double chance = chance_of_sum(ranks, count, second_count, most - 2 * pairs);
	free(ranks);
	return chance;
}

struct ratio_bounds sample_ratio(struct sample first, struct sample second)
{
	first.count = first.count < MOST_PER_SIDE_FOR_RATIO ? first.count : MOST_PER_SIDE_FOR_RATIO;
	second.count = second.count < MOST_PER_SIDE_FOR_RATIO ? second.count : MOST_PER_SIDE_FOR_RATIO;
	size_t pairs = first.count * second.count;
	struct ratio_bounds bounds = { NAN, NAN, NAN };
	if (pairs < 2) {
		return bounds;
	}
	double *ratios = memory_zeroed(pairs, sizeof *ratios);
	for (size_t i = 0; i < pairs; i++) {
		double before = first.values[i / second.count];
		double after = second.values[i % second.count];
		ratios[i] = before == after ? 1 : before > 0 ? after / before : INFINITY;
	}
	memory_sort(ratios, pairs, sizeof *ratios, compare_doubles);
	size_t dropped = 0;
	for (size_t too_many = pairs / 2; too_many - dropped > 1;) {
		size_t middle = (dropped + too_many) / 2;
		*(chance_of_disorder(first.count, second.count, middle) <= 0.025 ? &dropped : &too_many) =
		    middle;
	}
	if (isfinite(ratios[pairs - 1 - dropped])) {
		bounds =
		    (struct ratio_bounds){ ratios[dropped], ratios[pairs - 1 - dropped],
			                       1 - 2 * chance_of_disorder(first.count, second.count, dropped) };
	}
	free(ratios);
	return bounds;
}
