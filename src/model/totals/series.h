/* A run's history in a bounded number of points: as it fills, its points grow wider. */
#ifndef SERIES_H
#define SERIES_H
#include "model/step.h"

/* Each point covers `width_ns` from its S_AT, a multiple of the width. Quiet time has no point.
 * Points merge by their maxima, so the worst pause survives any thinning. */
struct series {
	struct step *points;
	size_t count, limit;
	int64_t width_ns;
};

void series_start(struct series *series, size_t limit);
void series_add(struct series *series, const struct event *event);
/* Appends a point that was `width_ns` wide. */
void series_append(struct series *series, const struct step *point, int64_t width_ns);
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
#endif
