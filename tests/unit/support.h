/* Reads log text in memory, for the tests. */
#ifndef SUPPORT_H
#define SUPPORT_H
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "model/figures/metrics.h"
#include "pipeline/reader.h"

/* Last, since it defines a macro named fail. */
#include <cmocka.h>

struct parsed {
	struct event *events; /* pauses only */
	size_t count;
	size_t other_events[EVENT_TYPE_COUNT];
	struct run_list runs;
	struct run *total;
	struct figures figures;
	struct input_counts counts;
	struct failure failure;
	struct vocabulary vocabulary;
};

/* With a seed, the text arrives in reads of random lengths. */
struct parsed *parse_span(struct span text, uint64_t seed);
struct parsed *parse_text(const char *text);
void parsed_free(struct parsed *parsed);

/* The content of a file under tests/fixtures. The caller frees its text. */
struct buffer load_fixture(const char *name);
uint64_t next_random(uint64_t *state);

/* A group's setup and teardown. */
int load_grammar(void **state);
int free_grammar(void **state);
#endif
