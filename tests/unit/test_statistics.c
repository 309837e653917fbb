#include "support.h"

#include "base/memory.h"
#include "check/rank_test.h"
#include "model/totals/packing.h"

static int by_value(const void *a, const void *b)
{
	return value_compare(*(const int64_t *)a, *(const int64_t *)b);
}

static void merged_percentiles_are_within_a_thousandth(void **state)
{
	(void)state;
	enum { COUNT = 5000 };
	static int64_t exact[COUNT];
	struct histogram halves[2] = { 0 };
	uint64_t seed = 2;
	for (size_t i = 0; i < COUNT; i++) {
		exact[i] = (int64_t)(next_random(&seed) << 8 >> next_random(&seed) % 38);
		histogram_add(&halves[i % 2], exact[i]);
	}
	histogram_pack(&halves[0]);
	histogram_pack(&halves[1]);
	histogram_merge(&halves[0], &halves[1]);
	memory_sort(exact, COUNT, sizeof *exact, by_value);
	struct ranking ranking = histogram_rank(&halves[0]);
	for (int64_t rank = 1; rank <= COUNT; rank++) {
		int64_t wanted = exact[rank - 1];
		assert_in_range(ranking_at(&ranking, rank), wanted, wanted + wanted / 1000);
	}
	assert_int_equal(halves[0].max_ns, exact[COUNT - 1]);
	free(ranking.buckets);
	histogram_free(&halves[0]);
	histogram_free(&halves[1]);
}

static void any_table_survives_packing(void **state)
{
	(void)state;
	enum { ROWS = 50, COLUMNS = 7 };
	static const int64_t units[COLUMNS] = { 0, 1, 1000, MIB, MILLISECOND, -8, 125 };
	static const int64_t extremes[] = { UNKNOWN, UNKNOWN, INT64_MAX, -INT64_MAX, -1 };
	uint64_t seed = 4;
	for (size_t round = 0; round < 200; round++) {
		int64_t table[ROWS * COLUMNS];
		int64_t unpacked[ROWS * COLUMNS];
		size_t rows = 1 + round % ROWS;
		for (size_t i = 0; i < rows * COLUMNS; i++) {
			size_t extreme = next_random(&seed) % (round % 2 ? 8 : 200);
			table[i] = extreme < COUNT_OF(extremes)
			               ? extremes[extreme]
			               : (int64_t)(next_random(&seed) % 100000) * units[i % COLUMNS];
		}
		uint8_t *packed = table_pack(table, rows, COLUMNS);
		table_unpack(packed, unpacked, rows, COLUMNS);
		assert_memory_equal(unpacked, table, rows * COLUMNS * sizeof *table);
		free(packed);
	}
}

static void round_numbers_are_bucket_edges(void **state)
{
	(void)state;
	struct histogram histogram = { 0 };
	histogram_add(&histogram, 10 * MILLISECOND);
	histogram_add(&histogram, 10 * MILLISECOND + 1);
	assert_int_equal(histogram_count_up_to(&histogram, 10 * MILLISECOND), 1);
	histogram_free(&histogram);
}

static void worst_windows_of_pieces_match_a_plain_search(void **state)
{
	(void)state;
	enum { COUNT = 1500 };
	static int64_t starts[COUNT];
	static int64_t ends[COUNT];
	struct stop_windows windows;
	struct stop_windows piece;
	stop_windows_start(&windows);
	stop_windows_start(&piece);
	uint64_t seed = 3;
	for (size_t i = 0; i < COUNT; i++) {
		starts[i] = (i ? ends[i - 1] : 0) + MILLISECOND +
		            (int64_t)(next_random(&seed) % (400 * MILLISECOND));
		ends[i] = starts[i] +
		          (int64_t)(next_random(&seed) % (300 * MILLISECOND) >> next_random(&seed) % 8);
		stop_windows_add(&piece, starts[i], ends[i] - starts[i]);
		if (next_random(&seed) % 200 == 0 || i + 1 == COUNT) {
			stop_windows_append(&windows, &piece);
			stop_windows_free(&piece);
			stop_windows_start(&piece);
		}
	}
	int64_t measured[STOP_WINDOWS];
	stop_windows_measure(&windows, measured);
	for (size_t window = 0; window < COUNT_OF(stop_window_ns); window++) {
		int64_t most = 0;
		for (size_t first = 0; first < COUNT; first++) {
			int64_t limit = starts[first] + stop_window_ns[window];
			int64_t paused = 0;
			for (size_t i = first; i < COUNT && starts[i] < limit; i++) {
				paused += value_min(ends[i], limit) - starts[i];
			}
			most = value_max(most, paused);
		}
		assert_int_equal(measured[window], most);
	}
	stop_windows_free(&windows);
}

static void thinning_a_series_keeps_the_worst_pause(void **state)
{
	(void)state;
	struct series series;
	struct event event;
	series_start(&series, 8);
	for (int64_t i = 0; i < 10000; i++) {
		event_reset(&event, EVENT_PAUSE);
		event.meaning.kind = i == 4321 ? KIND_FULL : KIND_YOUNG;
		event.value[F_AT] = i * SECOND;
		event.value[F_DURATION] = i == 4321 ? 900 * MILLISECOND : MILLISECOND;
		step_add(series_point(&series, event.value[F_AT]), &event);
	}
	assert_in_range(series.count, 4, 8);
	for (size_t i = 1; i < series.count; i++) {
		step_merge(series.points, &series.points[i]);
	}
	assert_int_equal(series.points->value[S_PAUSE_COUNT], 10000);
	assert_int_equal(series.points->value[S_PAUSE_MAX], 900 * MILLISECOND);
	assert_int_equal(series.points->value[S_WORST_KIND], KIND_FULL);
	free(series.points);
}

static double p_of(double *first, double *second, size_t count)
{
	return rank_test_p((struct sample){ first, count }, (struct sample){ second, count });
}

static void the_rank_test_counts_arrangements_exactly(void **state)
{
	(void)state;
	double low[] = { 1, 2, 3, 4, 5 };
	/* Of 252 arrangements, 1 has no pair out of order, and 4 have at most two. */
	assert_true(fabs(p_of(low, (double[]){ 6, 7, 8, 9, 10 }, 5) - 1.0 / 252) < 1e-12);
	assert_true(fabs(p_of(low, (double[]){ 3.5, 7, 8, 9, 10 }, 5) - 4.0 / 252) < 1e-12);
	assert_true(fabs(rank_test_least_p(5, 5) - 1.0 / 252) < 1e-12);
	assert_true(p_of(low, low, 5) > 0.5);
}

static void the_rank_test_allows_for_ties(void **state)
{
	(void)state;
	double none[50] = { 0 };
	/* The four ones are all on the second side in 6 of the 252 arrangements. */
	assert_true(fabs(p_of(none, (double[]){ 1, 1, 0, 1, 1 }, 5) - 6.0 / 252) < 1e-12);
	assert_true(p_of(none, none, 5) == 1);
	assert_true(p_of(none, none, 50) == 1);
}

static void the_normal_curve_carries_on_from_counting(void **state)
{
	(void)state;
	double first[21];
	double second[21];
	for (size_t i = 0; i < COUNT_OF(first); i++) {
		first[i] = (double)i;
		second[i] = (double)i + 3.5;
	}
	/* 136 of 400 pairs are out of order, and then 153 of 441. */
	assert_true(fabs(p_of(first, second, 20) - 0.043) < 0.002);
	assert_true(fabs(p_of(first, second, 21) - 0.046) < 0.002);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(merged_percentiles_are_within_a_thousandth),
		cmocka_unit_test(any_table_survives_packing),
		cmocka_unit_test(round_numbers_are_bucket_edges),
		cmocka_unit_test(worst_windows_of_pieces_match_a_plain_search),
		cmocka_unit_test(thinning_a_series_keeps_the_worst_pause),
		cmocka_unit_test(the_rank_test_counts_arrangements_exactly),
		cmocka_unit_test(the_rank_test_allows_for_ties),
		cmocka_unit_test(the_normal_curve_carries_on_from_counting),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
