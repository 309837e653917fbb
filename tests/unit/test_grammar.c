#include "support.h"

#include "parse/lex/rule_samples.h"
#include "parse/lex/sieve.h"

static void every_rule_has_a_sample(void **state)
{
	const struct grammar *grammar = *state;
	assert_true(grammar->count > 100);
	for (size_t i = 0; i < grammar->count; i++) {
		if (!grammar->rules[i]->source->samples) {
			fail_msg("rule \"%s\" has no sample", grammar->rules[i]->source->name);
		}
	}
}

static void every_sample_gives_its_values(void **state)
{
	struct failure failure = { 0 };
	samples_check(*state, false, &failure);
	assert_string_equal(failure.message, "");
}

/* Lines that such a rule is tried on are lexed afresh each time. */
static void no_built_in_rule_tells_digits_apart(void **state)
{
	const struct grammar *grammar = *state;
	for (size_t i = 0; i < grammar->count; i++) {
		if (grammar->rules[i]->reads_digits) {
			fail_msg("rule \"%s\" has a literal digit", grammar->rules[i]->source->name);
		}
	}
}

static void application_output_is_sieved_out(void **state)
{
	static struct sieve sieve;
	static const char line[128] = "0000-00-00 00:00:00.000  INFO 0000 --- [nio-0000-exec-0] "
	                              "c.e.Orders : GET /orders/00 took 0 ms";
	sieve_build(&sieve, *state);
	assert_false(sieve_passes(&sieve, line, strlen(line)));
}

static void lines_of_one_shape_keep_their_own_names(void **state)
{
	(void)state;
	struct parsed *parsed = parse_text("[1.000s] GC(0) Pause Young (Cause 1) 5M->1M(9M) 1.000ms\n"
	                                   "[2.000s] GC(1) Pause Young (Cause 2) 6M->2M(9M) 2.000ms\n"
	                                   "[3.000s] GC(2) Pause Young (Cause 1) 7M->3M(9M) 3.000ms\n");
	assert_int_equal(parsed->count, 3);
	assert_string_equal(parsed->events[1].cause->text, "Cause 2");
	assert_string_equal(parsed->events[2].cause->text, "Cause 1");
	assert_int_equal(parsed->events[2].value[F_HEAP_AFTER], 3 * MIB);
	parsed_free(parsed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_rule_has_a_sample),
		cmocka_unit_test(every_sample_gives_its_values),
		cmocka_unit_test(no_built_in_rule_tells_digits_apart),
		cmocka_unit_test(application_output_is_sieved_out),
		cmocka_unit_test(lines_of_one_shape_keep_their_own_names),
	};
	return cmocka_run_group_tests(tests, load_grammar, free_grammar);
}
