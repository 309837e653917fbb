#include "check/comparison.h"

#include "base/memory.h"

static const enum metric_id shown[] = {
	METRIC_DURATION,     METRIC_PAUSED,         METRIC_PAUSES_COUNT,      METRIC_PAUSES_TOTAL,
	METRIC_PAUSES_P50,   METRIC_PAUSES_P90,     METRIC_PAUSES_P99,        METRIC_PAUSES_MAX,
	METRIC_LONGEST_STOP, METRIC_FULL_COUNT,     METRIC_DEGENERATED_COUNT, METRIC_STALLS_COUNT,
	METRIC_STALLS_MAX,   METRIC_SAFEPOINTS_MAX, METRIC_ALLOCATION_RATE,   METRIC_PROMOTION_RATE,
	METRIC_HEAP_USED,    METRIC_HEAP_COMMITTED, METRIC_LIVE_MAX,          METRIC_USER,
};

/* A lesser rise in the time paused is given no explanation. */
#define WORTH_EXPLAINING 1.08

static struct compared compare(const struct sides *sides, int metric, bool is_first)
{
	bool is_scaled = sides->is_timed && metric_adds_up(metric);
	run_measure *measure = is_scaled ? measure_per_length : measure_metric;
	struct compared cell = { sides_median(sides, 1, measure_metric, metric), NAN, NAN, NAN, NAN };
	double ratio = sides_ratio(sides, measure, metric);
	if (!is_first && !isnan(ratio)) {
		struct sample first = sides_sample(sides, 0, measure, metric);
		struct sample second = sides_sample(sides, 1, measure, metric);
		struct ratio_bounds bounds = sample_ratio(first, second);
		cell.change_pct = 100 * (ratio - 1);
		cell.low_pct = 100 * ((ratio < bounds.low ? ratio : bounds.low) - 1);
		cell.high_pct = 100 * ((ratio > bounds.high ? ratio : bounds.high) - 1);
		cell.confidence_pct = 100 * bounds.confidence;
		free(first.values);
		free(second.values);
	}
	return cell;
}

/* Leaves out a row in which no side is above `least`. */
static void add_row(struct comparison *comparison, const struct sides *pairs, int metric,
                    double least)
{
	struct comparison_row row = { metric,
		                          memory_zeroed(comparison->side_count, sizeof *row.cells) };
	bool any = metric == METRIC_FULL_COUNT;
	for (size_t side = 0; side < comparison->side_count; side++) {
		row.cells[side] = compare(&pairs[side], metric, !side);
		any |= row.cells[side].median > least;
	}
	if (any) {
		APPEND(comparison->rows, comparison->row_count, row);
	} else {
		free(row.cells);
	}
}

static char *explain(const struct sides *sides)
{
	double ratio = sides_ratio(sides, measure_metric, METRIC_PAUSED);
	double longer = sides_ratio(sides, measure_metric, METRIC_PAUSES_MEAN);
	char *effect =
	    ratio > WORTH_EXPLAINING || longer > WORTH_EXPLAINING ? explain_effect(sides) : NULL;
	if (!effect) {
		return isnan(ratio) ? NULL
		                    : text_format("pauses take %s of the time",
		                                  ratio * WORTH_EXPLAINING < 1 ? "less"
		                                  : ratio > WORTH_EXPLAINING   ? "more"
		                                                               : "about as much");
	}
	char *cause = explain_cause(sides, true);
	char *text = text_format("%s%s", effect, cause);
	free(cause);
	free(effect);
	return text;
}

void comparison_build(struct comparison *comparison)
{
	size_t count = comparison->side_count;
	struct sides *pairs = memory_zeroed(count, sizeof *pairs);
	double least_stopped = INFINITY;
	comparison->notes = memory_zeroed(count, sizeof *comparison->notes);
	for (size_t side = 0; side < count; side++) {
		pairs[side] =
		    sides_contrast(comparison->sides, &comparison->sides[side], comparison->is_split);
		least_stopped =
		    fmin(least_stopped, sides_median(&pairs[side], 1, measure_metric, METRIC_PAUSES_TOTAL));
		comparison->notes[side].explanation = side ? explain(&pairs[side]) : NULL;
		explain_settings(&comparison->notes[side].settings, &pairs[side]);
	}
	for (size_t i = 0; i < COUNT_OF(shown); i++) {
		add_row(comparison, pairs, (int)shown[i], 0);
	}
	EACH_REASON (reason) {
		add_row(comparison, pairs, metric_of_reason(reason), least_stopped / 100);
	}
	free(pairs);
}

void comparison_free(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->row_count; i++) {
		free(comparison->rows[i].cells);
	}
	for (size_t side = 0; side < comparison->side_count; side++) {
		free(comparison->notes[side].explanation);
		texts_free(&comparison->notes[side].settings);
	}
	free(comparison->rows);
	free(comparison->notes);
}
