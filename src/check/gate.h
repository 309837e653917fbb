/* Holds a candidate's runs against a baseline's. docs/ci.md gives the method. */
#ifndef GATE_H
#define GATE_H
#include "check/sides.h"
#include "check/verdicts.h"

/* NaN leaves the default. */
struct tolerances {
	double relative_pct[METRIC_COUNT];
	double floor[METRIC_COUNT];
	bool is_named[METRIC_COUNT]; /* in a setting, which gates it */
};

void tolerances_init(struct tolerances *tolerances);
/* `setting` is "METRIC=VALUE" or, for the default metrics that it can apply to, "VALUE". */
bool tolerances_set(struct tolerances *tolerances, const char *setting, bool is_floor,
                    struct failure *failure);

void verdicts_check_baseline(struct verdicts *verdicts, const struct sides *sides,
                             const struct tolerances *tolerances);
/* Warns where the two sides did not run under the same conditions, and adds an unknown verdict if
 * a candidate run ended early. */
void verdicts_note_differences(struct verdicts *verdicts, const struct sides *sides);
#endif
