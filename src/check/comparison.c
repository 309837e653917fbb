#include "check/comparison.h"

#include "base/memory.h"

static const enum metric_id shown[] = {
	METRIC_DURATION,     METRIC_PAUSED,         METRIC_PAUSES_COUNT,      METRIC_PAUSES_TOTAL,
	METRIC_PAUSES_P50,   METRIC_PAUSES_P90,     METRIC_PAUSES_P99,        METRIC_PAUSES_MAX,
	METRIC_LONGEST_STOP, METRIC_FULL_COUNT,     METRIC_DEGENERATED_COUNT, METRIC_STALLS_COUNT,
	METRIC_STALLS_MAX,   METRIC_SAFEPOINTS_MAX, METRIC_ALLOCATION_RATE,   METRIC_PROMOTION_RATE,
	METRIC_HEAP_USED,    METRIC_HEAP_COMMITTED, METRIC_LIVE_MAX,          METRIC_USER,
};

static struct compared compare(struct sample first, struct sample sample)
{
	double reference = sample_median(first);
	struct compared cell = { sample_median(sample), NAN, NAN, NAN, NAN };
	if (reference > 0 && sample.values != first.values) {
		struct shift shift = sample_shift(first, sample);
		cell.change_pct = 100 * (cell.median / reference - 1);
		cell.low_pct = 100 * shift.low / reference;
		cell.high_pct = 100 * shift.high / reference;
		cell.confidence_pct = 100 * shift.confidence;
	}
	return cell;
}

void comparison_build(struct comparison *comparison, const struct summary *sides,
                      const char *const *names, size_t count)
{
	*comparison = (struct comparison){ sides, names, count };
	for (size_t i = 0; i < COUNT_OF(shown); i++) {
		struct comparison_row row = { (int)shown[i], memory_zeroed(count, sizeof *row.cells) };
		struct sample first = sample_of(&sides[0], row.metric);
		row.cells[0] = compare(first, first);
		bool any = row.cells[0].median > 0;
		for (size_t side = 1; side < count; side++) {
			struct sample sample = sample_of(&sides[side], row.metric);
			row.cells[side] = compare(first, sample);
			any |= row.cells[side].median > 0;
			free(sample.values);
		}
		free(first.values);
		if (any || row.metric == METRIC_FULL_COUNT) {
			APPEND(comparison->rows, comparison->row_count, row);
		} else {
			free(row.cells);
		}
	}
}

void comparison_free(struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->row_count; i++) {
		free(comparison->rows[i].cells);
	}
	free(comparison->rows);
}
