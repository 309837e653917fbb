/* The Prometheus series, which the report, the OpenMetrics timeline and the server all write. */
#ifndef EXPOSITION_H
#define EXPOSITION_H
#include <jansson.h>
#include <stdio.h>

#include "model/figures/metrics.h"

enum { PAUSE_BUCKETS = 18, SCALAR_SERIES = 21 };
enum { LOG_SECONDS_SERIES = 0, UNREAD_LINES_SERIES = SCALAR_SERIES - 1 };
extern const int64_t pause_bucket_ns[PAUSE_BUCKETS];

/* Every series at one moment. Unknown values are NaN, and are not written. */
struct readings {
	int64_t time_ns; /* unknown for a scrape */
	struct pause_readings {
		double up_to[PAUSE_BUCKETS], count, sum_ns;
	} pauses[KIND_COUNT];
	double scalars[SCALAR_SERIES];
	double stopped_ns[REASON_COUNT];
};

/* Takes everything but the pause buckets from the run. */
void readings_take(struct readings *readings, const struct run *run, int64_t unread_lines);
/* Makes each known counter 0, and each gauge unknown. */
void readings_zero(struct readings *readings);
/* Makes every value unknown. */
void readings_forget(struct readings *readings);
/* Counts the event in its buckets, if it is a pause. `pauses` has one for each kind. */
void pause_readings_add(struct pause_readings *pauses, const struct event *event);
/* Sets `rise` to the gauges of `now`, and to how far its counters are above those `seen` so far,
 * which it raises. */
void readings_rise(struct readings *rise, struct readings *seen, const struct readings *now);
/* Adds an earlier stretch's counters. */
void readings_carry(struct readings *readings, const struct readings *earlier);

/* The histogram, each scalar, and then the time by reason. */
enum { REASONS_FAMILY = SCALAR_SERIES + 1, FAMILY_COUNT };
/* A family's series, each kind or reason or the only one, are numbered from 1 to below this. */
int exposition_members_end(size_t family);
bool exposition_is_gauge(size_t family);
bool exposition_has(const struct readings *readings, size_t family);
void exposition_add_heading(struct buffer *out, size_t family, bool openmetrics);
/* For a series that is not among the readings. */
void exposition_add_own_heading(struct buffer *out, const char *name, const char *suffix,
                                const char *type, const char *help);
/* Adds one member of a family. `labels` is as between braces. */
void exposition_add(struct buffer *out, size_t family, int member, const struct readings *readings,
                    const char *labels);
void exposition_add_family(struct buffer *out, size_t family, const struct readings *readings,
                           const char *labels);
/* Writes the text, and empties it. */
void exposition_flush(struct buffer *text, FILE *out);

/* The user's labels as they stand between braces. The caller frees the text. */
struct buffer exposition_labels(json_t *labels);
#endif
