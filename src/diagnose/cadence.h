/* Why collections come as often as they do. */
#ifndef CADENCE_H
#define CADENCE_H
#include "model/figures/metrics.h"

/* A few sentences, which the caller frees; NULL if the run has too few collections, or no clock. */
char *cadence_of(const struct run *run, const struct figures *figures);
#endif
