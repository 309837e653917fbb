/* Seeded properties, over real logs of each dialect. */
#include "support.h"

enum { CUTS = 150, READ_PATTERNS = 4 };

static const char *const fixtures[] = {
	"jdk8-cms.log",         "jdk8-g1.log",         "jdk8-parallel.log",
	"jdk11-serial.log",     "jdk11-cms-terse.log", "jdk21-g1.log",
	"jdk21-shenandoah.log", "jdk25-zgc.log",       "openj9-gencon.xml",
};

static void assert_same_pause(const struct event *a, const struct event *b)
{
	assert_memory_equal(a->value, b->value, sizeof a->value);
	assert_int_equal(a->line, b->line);
	assert_int_equal(a->meaning.marks, b->meaning.marks);
}

static void cutting_the_stream_into_reads_changes_nothing(void **state)
{
	(void)state;
	for (size_t f = 0; f < COUNT_OF(fixtures); f++) {
		struct buffer log = load_fixture(fixtures[f]);
		struct parsed *whole = parse_span(buffer_span(&log), 0);
		assert_true(whole->count > 2);
		for (uint64_t seed = 1; seed <= READ_PATTERNS; seed++) {
			struct parsed *pieces = parse_span(buffer_span(&log), seed);
			assert_int_equal(pieces->count, whole->count);
			assert_memory_equal(pieces->figures.value, whole->figures.value,
			                    sizeof whole->figures.value);
			for (size_t i = 0; i < whole->count; i++) {
				assert_same_pause(&pieces->events[i], &whole->events[i]);
			}
			parsed_free(pieces);
		}
		parsed_free(whole);
		free(log.text);
	}
}

static bool has_duration(const struct parsed *parsed, int64_t duration)
{
	for (size_t i = 0; i < parsed->count; i++) {
		if (parsed->events[i].value[F_DURATION] == duration) {
			return true;
		}
	}
	return false;
}

static void check_part(const char *name, const struct parsed *whole, struct span part, size_t cut)
{
	struct parsed *parsed = parse_span(part, 0);
	for (size_t i = 0; i < parsed->count; i++) {
		/* The last pause may be one that the whole log counts as a part of another. */
		bool is_part =
		    i + 1 == parsed->count && event_hints(&parsed->events[i], HINT(INSIDE_PAUSE));
		if (!is_part && !has_duration(whole, parsed->events[i].value[F_DURATION])) {
			fail_msg("%s cut at byte %zu has a new duration", name, cut);
		}
	}
	if (parsed->counts.unread_lines || parsed->runs.count > 1) {
		fail_msg("%s cut at byte %zu has unread lines, or several runs", name, cut);
	}
	parsed_free(parsed);
}

static void a_log_cut_at_any_byte_yields_no_new_duration(void **state)
{
	(void)state;
	uint64_t seed = 4;
	for (size_t f = 0; f < COUNT_OF(fixtures); f++) {
		struct buffer log = load_fixture(fixtures[f]);
		struct parsed *whole = parse_span(buffer_span(&log), 0);
		for (int i = 0; i < CUTS; i++) {
			size_t cut = next_random(&seed) % log.length;
			check_part(fixtures[f], whole,
			           i % 2 ? (struct span){ log.text, cut }
			                 : (struct span){ log.text + cut, log.length - cut },
			           cut);
		}
		parsed_free(whole);
		free(log.text);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cutting_the_stream_into_reads_changes_nothing),
		cmocka_unit_test(a_log_cut_at_any_byte_yields_no_new_duration),
	};
	return cmocka_run_group_tests(tests, load_grammar, free_grammar);
}
