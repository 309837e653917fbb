/* The timeline as OpenMetrics text, for backfilling Prometheus. */
#ifndef OPENMETRICS_H
#define OPENMETRICS_H
#include <jansson.h>
#include <stdio.h>

#include "base/failure.h"
#include "track/sink.h"

/* The format wants each series whole, so steps wait in a file until the log has been read. */
struct openmetrics;

/* Takes over `spool`, an empty file, and sets the sink's context, event and step. */
struct openmetrics *openmetrics_new(int spool, struct sink *sink, struct failure *failure);
void openmetrics_write(struct openmetrics *openmetrics, json_t *labels, int64_t unread_lines,
                       FILE *out);
void openmetrics_free(struct openmetrics *openmetrics);
#endif
