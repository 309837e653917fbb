/* A log read in chunks, on several threads, gives every byte of the report that one pass gives. */
#include "support.h"

#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "pipeline/load.h"
#include "report/render.h"

enum { CHUNK_SIZES = 6 };

static const char *const fixtures[] = {
	"jdk7-parnew.log",     "jdk8-cms.log",
	"jdk8-g1.log",         "jdk8-g1-terse.log",
	"jdk8-parallel.log",   "jdk11-serial.log",
	"jdk11-cms-terse.log", "jdk17-parallel-undecorated.log",
	"jdk17-zgc-terse.log", "jdk21-g1.log",
	"jdk21-g1-oom.log",    "jdk21-shenandoah.log",
	"jdk25-epsilon.log",   "jdk25-zgc.log",
	"openj9-gencon.xml",
};

/* The JSON report, which the caller frees. Adds the number of chunks that were joined. */
static char *report_on(const char *path, struct reading reading, size_t *chunks)
{
	struct failure failure = { 0 };
	struct input_files inputs = { .failure = &failure };
	struct loaded loaded = { 0 };
	struct summary summary;
	char *text = NULL;
	size_t length = 0;
	FILE *out = open_memstream(&text, &length);
	reading.keeps_edges = true;
	assert_true(input_files_add(&inputs, path) && load_files(&loaded, &inputs, &reading, &failure));
	summary_build(&summary, &loaded.runs, &loaded.counts, loaded.window, loaded.labels, 1);
	report_write_json(&summary, (struct style){ 0 }, out);
	fclose(out);
	*chunks += loaded.chunks_joined;
	summary_free(&summary);
	loaded_free(&loaded);
	input_files_free(&inputs);
	return text;
}

/* Returns how many chunks were joined, rather than left to one pass. */
static size_t compare_chunk_sizes(const char *path, struct reading reading, uint64_t seed)
{
	size_t chunks = 0;
	reading.threads = 1;
	char *whole = report_on(path, reading, &chunks);
	for (int i = 0; i < CHUNK_SIZES; i++) {
		reading.threads = 2 + (size_t)i % 3;
		reading.chunk_bytes = 500 + (int64_t)(next_random(&seed) % 4000);
		char *cut = report_on(path, reading, &chunks);
		size_t same = 0;
		while (whole[same] && whole[same] == cut[same]) {
			same++;
		}
		if (whole[same] || cut[same]) {
			same -= same < 45 ? same : 45;
			fail_msg("%s in chunks of %d bytes:\n%.100s\n%.100s", path, (int)reading.chunk_bytes,
			         whole + same, cut + same);
		}
		free(cut);
	}
	free(whole);
	return chunks;
}

static void each_dialect_is_joined_exactly(void **state)
{
	for (size_t i = 0; i < COUNT_OF(fixtures); i++) {
		char *path = text_format("%s/%s", FIXTURES, fixtures[i]);
		if (!compare_chunk_sizes(path, (struct reading){ .grammar = *state }, i)) {
			fail_msg("%s was never read in chunks", fixtures[i]);
		}
		free(path);
	}
}

static void a_window_is_joined_exactly(void **state)
{
	struct reading reading = { .grammar = *state };
	bound_parse("+0.9s", 0, &reading.recording.window.since);
	bound_parse("+2.1s", 0, &reading.recording.window.until);
	assert_true(compare_chunk_sizes(FIXTURES "/jdk8-cms.log", reading, 1));
	assert_true(compare_chunk_sizes(FIXTURES "/jdk21-g1.log", reading, 2));
}

/* Frees the text. */
static size_t compare_text(const struct grammar *grammar, struct buffer text)
{
	char path[] = "/tmp/gcsift-test-XXXXXX";
	int descriptor = mkstemp(path);
	assert_int_equal(write(descriptor, text.text, text.length), text.length);
	size_t chunks = compare_chunk_sizes(path, (struct reading){ .grammar = grammar }, 3);
	close(descriptor);
	unlink(path);
	free(text.text);
	return chunks;
}

static void restarts_change_what_is_inherited(void **state)
{
	struct buffer all = { 0 };
	for (size_t i = 0; i < 5; i++) {
		struct buffer log = load_fixture(fixtures[i * 2 + 1]);
		buffer_add(&all, buffer_span(&log));
		free(log.text);
	}
	compare_text(*state, all);
}

static void pods_with_wrapped_dates_are_joined_exactly(void **state)
{
	struct buffer log = { 0 };
	uint64_t seed = 5;
	for (int i = 0; i < 900; i++) {
		int at = 5000 + i / 3 * 400;
		buffer_format(&log,
		              "[pod/api-%d/app] 2026-05-01T07:%02d:%02d.%03d%03dZ [%d.%03ds][info][gc] "
		              "GC(%d) Pause Young "
		              "(Normal) (G1 Evacuation Pause) 50M->10M(256M) %d.500ms\n",
		              i % 3, at / 60000, at / 1000 % 60, at % 1000,
		              (int)(next_random(&seed) % 1000), at / 1000, at % 1000, 7 + i / 3,
		              (int)(next_random(&seed) % 300));
	}
	assert_true(compare_text(*state, log));
}

static void pieces_out_of_order_are_left_to_one_pass(void **state)
{
	struct buffer log = load_fixture("jdk8-serial.log");
	struct buffer swapped = { 0 };
	const char *middle = strchr(log.text + log.length / 2, '\n') + 1;
	buffer_add(&swapped, span_between(middle, log.text + log.length));
	buffer_add(&swapped, span_between(strstr(log.text, "\n20") + 1, middle));
	assert_int_equal(compare_text(*state, swapped), 0);
	free(log.text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_dialect_is_joined_exactly),
		cmocka_unit_test(a_window_is_joined_exactly),
		cmocka_unit_test(restarts_change_what_is_inherited),
		cmocka_unit_test(pods_with_wrapped_dates_are_joined_exactly),
		cmocka_unit_test(pieces_out_of_order_are_left_to_one_pass),
	};
	return cmocka_run_group_tests(tests, load_grammar, free_grammar);
}
