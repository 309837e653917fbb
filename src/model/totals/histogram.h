/* A distribution of durations that merges without loss. */
#ifndef HISTOGRAM_H
#define HISTOGRAM_H
#include "base/value.h"

/* Durations are rounded up to four significant decimal digits. That keeps percentiles within
 * 0.1%, and makes every round number the edge of a bucket. A zeroed histogram is empty. */
struct histogram {
	int64_t count, total_ns, min_ns, max_ns; /* exact */
	uint64_t *slots;
	size_t used, capacity;
	uint8_t *packed; /* if not NULL, it holds the slots in use, and the capacity is 0 */
};

struct bucket {
	int64_t upper_ns, count;
};

/* A histogram's buckets, shortest first. */
struct ranking {
	const struct histogram *histogram;
	struct bucket *buckets; /* the caller frees them */
	size_t count;
};

void histogram_add(struct histogram *histogram, int64_t ns);
/* Adds to the exact figures alone. */
void histogram_count(struct histogram *histogram, int64_t ns);
/* Adds to a bucket alone, for restoring a saved histogram. */
void histogram_add_bucket(struct histogram *histogram, struct bucket bucket);
void histogram_merge(struct histogram *into, const struct histogram *from);
/* Exact when `ns` has at most four significant digits. */
int64_t histogram_count_up_to(const struct histogram *histogram, int64_t ns);
/* The pairs of one duration from each that fall in the same bucket. */
double histogram_pairs_alike(const struct histogram *a, const struct histogram *b);
/* The other functions take a packed histogram too. */
void histogram_pack(struct histogram *histogram);
void histogram_free(struct histogram *histogram);

struct ranking histogram_rank(const struct histogram *histogram);
/* The duration at `rank`, where 1 is the shortest; unknown if there are none. */
int64_t ranking_at(const struct ranking *ranking, int64_t rank);
/* The nearest rank of a percentile given in thousandths. */
int64_t nearest_rank(int64_t count, int per_mille);
#endif
