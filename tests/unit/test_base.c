#include "support.h"

#include "base/map.h"
#include "base/memory.h"

static void quantities_print_with_three_digits(void **state)
{
	(void)state;
	assert_string_equal(format_time(12345678).text, "12.3 ms");
	assert_string_equal(format_time(999600).text, "1.00 ms");
	assert_string_equal(format_time(90 * SECOND).text, "90.0 s");
	assert_string_equal(format_time(3 * HOUR).text, "3.00 h");
	assert_string_equal(format_time(UNKNOWN).text, "-");
	assert_string_equal(format_size(1536 * MIB).text, "1.50 GiB");
	assert_string_equal(format_size(1010 * KIB).text, "0.986 MiB");
	assert_string_equal(unit_format(UNIT_PCT, 99.973).text, "99.97%");
	assert_string_equal(unit_format(UNIT_PCT, 5).text, "5.00%");
}

static void typed_quantities_need_their_unit(void **state)
{
	(void)state;
	double value = 0;
	assert_true(unit_parse(UNIT_MS, "1h30m", &value) && value == 90 * MINUTE);
	assert_true(unit_parse(UNIT_MS, "0.3s", &value) && value == 300 * MILLISECOND);
	assert_true(unit_parse(UNIT_BYTES, "3GiB", &value) && value == 3072 * MIB);
	assert_true(unit_parse(UNIT_BYTES_PER_S, "2M/s", &value) && value == 2 * MIB);
	assert_true(unit_parse(UNIT_MS, "0", &value) && value == 0);
	assert_false(unit_parse(UNIT_MS, "5", &value));
	assert_false(unit_parse(UNIT_MS, "5M", &value));
	assert_false(unit_parse(UNIT_MS, "1,500ms", &value));
	assert_false(unit_parse(UNIT_COUNT, "5ms", &value));
}

static int64_t utc_of(const char *text)
{
	struct date_layout layout = date_scan(text, text + strlen(text));
	assert_int_equal(layout.length, strlen(text));
	return date_read(text, layout, &(struct date_memo){ 0 }).utc_ns;
}

static void dates_read_back_as_the_c_library_writes_them(void **state)
{
	(void)state;
	uint64_t seed = 1;
	for (int i = 0; i < 5000; i++) {
		int64_t time = (int64_t)next_random(&seed) * 1900 * MILLISECOND;
		assert_int_equal(utc_of(date_iso(time).text), time);
	}
	assert_int_equal(utc_of("2026-05-01T12:00:00.5+0200"), utc_of("2026-05-01T06:30:00.500-03:30"));
}

static void impossible_dates_are_unknown(void **state)
{
	(void)state;
	static const char *const impossible[] = {
		"2026-02-29T00:00", "2026-04-31T00:00", "2026-05-00T00:00", "2026-00-10T00:00",
		"2026-13-01T00:00", "2026-05-01T24:00", "2026-05-01T10:60", "1969-12-31T23:59",
		"2100-01-01T00:00", "9999-99-99T99:99",
	};
	for (size_t i = 0; i < COUNT_OF(impossible); i++) {
		assert_false(known(utc_of(impossible[i])));
	}
	assert_int_equal(utc_of("1970-01-01T00:00"), 0);
	assert_int_equal(utc_of("2028-02-29T23:59") + MINUTE, utc_of("2028-03-01T00:00"));
	assert_int_equal(utc_of("2099-12-31T23:59"), INT64_C(4102444740) * SECOND);
}

static void printable_text_has_no_control_characters(void **state)
{
	(void)state;
	static const char *const cases[][2] = { { "caf\xc3\xa9", "caf\xc3\xa9" },
		                                    { "a\033[2Jb", "a?[2Jb" },
		                                    { "\xc2\x9b!", "??"
		                                                   "!" },
		                                    { "caf\xe9", "caf?" } };
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		char *printable = text_printable(span_of(cases[i][0]));
		assert_string_equal(printable, cases[i][1]);
		free(printable);
	}
}

static void arithmetic_keeps_unknown_apart_and_never_wraps(void **state)
{
	(void)state;
	assert_int_equal(value_sum(UNKNOWN, 3), 3);
	assert_int_equal(value_sum(INT64_MAX, 3), INT64_MAX);
	assert_int_equal(value_min(UNKNOWN, 3), 3);
	assert_int_equal(value_floor(-1, 10), -10);
	assert_false(known(value_plus(UNKNOWN, 3)));
	assert_false(known(value_times(INT64_MAX, 2)));
	assert_false(value_near(UNKNOWN, 0, INT64_MAX));
}

static void a_map_keeps_the_keys_that_were_not_removed(void **state)
{
	enum { KEYS = 200 };
	bool present[KEYS] = { 0 };
	struct map map = { 0 };
	uint64_t seed = 7;
	(void)state;
	for (int turn = 0; turn < 20000; turn++) {
		uint64_t number = next_random(&seed) % KEYS;
		struct span key = { (const char *)&number, sizeof number };
		assert_ptr_equal(map_get(&map, key), present[number] ? &present[number] : NULL);
		map_remove(&map, key);
		present[number] = !present[number];
		if (present[number]) {
			map_put(&map, key, &present[number]);
		}
	}
	assert_in_range(map.capacity, 1, 4 * KEYS);
	map_clear(&map, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(quantities_print_with_three_digits),
		cmocka_unit_test(typed_quantities_need_their_unit),
		cmocka_unit_test(dates_read_back_as_the_c_library_writes_them),
		cmocka_unit_test(a_map_keeps_the_keys_that_were_not_removed),
		cmocka_unit_test(impossible_dates_are_unknown),
		cmocka_unit_test(printable_text_has_no_control_characters),
		cmocka_unit_test(arithmetic_keeps_unknown_apart_and_never_wraps),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
