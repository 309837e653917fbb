#include "support.h"

#include <stdio.h>

#include "base/memory.h"
#include "track/join/join.h"

static struct grammar *grammar;

int load_grammar(void **state)
{
	struct failure failure = { 0 };
	*state = grammar = grammar_load(NULL, 0, &failure);
	return failure.failed;
}

int free_grammar(void **state)
{
	(void)state;
	grammar_free(grammar);
	return 0;
}

uint64_t next_random(uint64_t *state)
{
	*state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
	return *state >> 33;
}

static void keep_event(void *context, const struct run *run, const struct event *event)
{
	struct parsed *parsed = context;
	(void)run;
	if (event->type == EVENT_PAUSE) {
		APPEND(parsed->events, parsed->count, *event);
	} else {
		parsed->other_events[event->type]++;
	}
}

struct parsed *parse_span(struct span text, uint64_t seed)
{
	struct parsed *parsed = memory_zeroed(1, sizeof *parsed);
	struct recording recording = { .sink = { .context = parsed, .event = keep_event } };
	struct reader *reader = reader_new(grammar, &recording, &parsed->vocabulary, &parsed->failure);
	bool whole = seed == 0;
	reader_begin_file(reader, "test.log", 1, UNKNOWN);
	for (size_t done = 0; done < text.length && !parsed->failure.failed;) {
		size_t size = 0;
		char *space = reader_space(reader, &size);
		size = whole ? size : 1 + next_random(&seed) % 300;
		size = size < text.length - done ? size : text.length - done;
		memcpy(space, text.text + done, size);
		reader_add(reader, size);
		done += size;
	}
	reader_finish(reader);
	parsed->runs = reader->ledger.stretches;
	parsed->counts = reader->ledger.counts;
	reader->ledger.stretches = (struct run_list){ 0 };
	reader_free(reader);
	join_stretches(&parsed->runs, (struct mender){ 0 });
	parsed->total = run_total(parsed->runs.runs, parsed->runs.count);
	figures_compute(parsed->total, &parsed->figures);
	return parsed;
}

struct parsed *parse_text(const char *text)
{
	return parse_span(span_of(text), 0);
}

void parsed_free(struct parsed *parsed)
{
	free(parsed->events);
	run_free(parsed->total);
	run_list_free(&parsed->runs);
	vocabulary_free(&parsed->vocabulary);
	free(parsed);
}

struct buffer load_fixture(const char *name)
{
	char *path = text_format("%s/%s", FIXTURES, name);
	FILE *file = fopen(path, "rb");
	struct buffer payload = { 0 };
	assert_non_null(file);
	for (size_t got = 1; got; payload.length += got) {
		got = fread(buffer_reserve(&payload, BUFSIZ), 1, BUFSIZ, file);
	}
	fclose(file);
	free(path);
	return payload;
}
