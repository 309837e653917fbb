/* Holds a candidate's runs against a baseline's. docs/ci.md gives the method. */
#ifndef GATE_H
#define GATE_H
#include "check/rank_test.h"
#include "check/verdicts.h"

/* NaN leaves the default. */
struct tolerances {
	double relative_pct[METRIC_COUNT];
	double floor[METRIC_COUNT];
};

void tolerances_init(struct tolerances *tolerances);
/* `setting` is "VALUE", for every metric that it can apply to, or "METRIC=VALUE". */
bool tolerances_set(struct tolerances *tolerances, const char *setting, bool is_floor,
                    struct failure *failure);

void verdicts_check_baseline(struct verdicts *verdicts, const struct summary *baseline,
                             const struct summary *candidate, const struct tolerances *tolerances);
/* Warns where the two sides did not run under the same conditions. */
void verdicts_note_differences(struct verdicts *verdicts, const struct summary *baseline,
                               const struct summary *candidate);

/* The metric in each run that has it. The caller frees the values. */
struct sample sample_of(const struct summary *summary, int metric);
double median_of(const struct summary *summary, int metric);
#endif
