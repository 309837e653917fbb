/* Differences between two sides that are no change in the code's behaviour. */
#include "base/memory.h"
#include "check/gate.h"

static void warn_if_apart(struct verdicts *verdicts, const struct summary *const sides[2],
                          int metric, double share, const char *what, const char *meaning)
{
	double before = median_of(sides[0], metric);
	double after = median_of(sides[1], metric);
	if (fabs(after - before) > share * fmax(before, after)) {
		APPEND(verdicts->warnings, verdicts->warning_count,
		       text_format("The %s differs: %s against %s.%s", what,
		                   unit_format(metrics[metric].unit, before).text,
		                   unit_format(metrics[metric].unit, after).text, meaning));
	}
}

void verdicts_note_differences(struct verdicts *verdicts, const struct summary *baseline,
                               const struct summary *candidate)
{
	const struct summary *const sides[2] = { baseline, candidate };
	int64_t before = baseline->total.run->settings.collector;
	int64_t after = candidate->total.run->settings.collector;
	if (before && after && (before != after || before == COLLECTOR_MIXED)) {
		APPEND(verdicts->warnings, verdicts->warning_count,
		       text_format("The collector differs: %s against %s.", collectors[before].name,
		                   collectors[after].name));
	}
	if (known(baseline->total.run->settings.heap_max) &&
	    known(candidate->total.run->settings.heap_max)) {
		warn_if_apart(verdicts, sides, METRIC_HEAP_MAX, 0.01, "heap size", "");
	} else {
		warn_if_apart(verdicts, sides, METRIC_HEAP_COMMITTED, 0.1, "committed heap size", "");
	}
	warn_if_apart(verdicts, sides, METRIC_ALLOCATION_RATE, 0.2, "allocation rate",
	              " Less load looks like a gain.");
}
