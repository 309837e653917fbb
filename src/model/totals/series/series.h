/* A run's history in a bounded number of points: as it fills, its points grow wider. */
#ifndef SERIES_H
#define SERIES_H
#include "model/step.h"

/* What every run keeps, however many there are. A chart asks for more. */
enum { SERIES_POINTS = 240, CHART_POINTS = 1200 };
/* With more runs than this, their totals are kept packed. */
enum { LARGEST_SMALL_FLEET = 64 };

/* Each point covers `width_ns` from its S_AT, a multiple of the width. Quiet time has no point.
 * The width is the least power of two milliseconds at which the points fit, so the series does not
 * depend on how the log was cut. Points merge by their maxima: the worst pause survives. */
struct series {
	struct step *points;
	size_t count, limit;
	int64_t width_ns;
	uint8_t *packed; /* if not NULL, it holds the points, and `points` is NULL */
};

void series_start(struct series *series, size_t limit);
/* The point that covers `at`, made if need be. */
struct step *series_find_point(struct series *series, int64_t at);
static inline struct step *series_point(struct series *series, int64_t at)
{
	struct step *last = series->points && series->count ? &series->points[series->count - 1] : NULL;
	return last && (uint64_t)at - (uint64_t)last->value[S_AT] < (uint64_t)series->width_ns
	           ? last
	           : series_find_point(series, at);
}
void series_append(struct series *series, const struct series *later);
/* The series that would have been recorded with this lower limit. The caller frees its points. */
struct series series_coarsened(const struct series *series, size_t limit);
/* The functions above take a packed series too. */
void series_pack(struct series *series);
void series_unpack(struct series *series);
/* A copy that is not packed. The caller frees its points. */
struct series series_unpacked(const struct series *series);
/* Fills `count` equal steps from `begin` to `end`, spreading long pauses over the steps that they
 * cover to give each its throughput. */
void series_resample(const struct series *series, int64_t begin, int64_t end, struct step *steps,
                     size_t count);

enum { LIVE_POINTS = 64 };

/* Readings of the live set. When they do not fit, the lowest of each stretch of time is kept:
 * every reading is an upper bound. A zeroed trend is empty. */
struct trend {
	struct trend_point {
		int64_t at, bytes;
		bool exact; /* left by a full collection, rather than by a concurrent cycle */
	} * points;
	size_t count;
	int64_t width_ns;
};

void trend_add(struct trend *trend, struct trend_point point);
void trend_append(struct trend *trend, const struct trend *later);
#endif
