/* One thread's pipeline from bytes to stretches of runs. */
#ifndef READER_H
#define READER_H
#include "io/lines.h"
#include "parse/lex/lexer.h"
#include "pipeline/jvm_demux.h"
#include "pipeline/relay.h"

/* Text that runs point into, so it has to outlive them. A zeroed one is empty. */
struct vocabulary {
	struct names titles, origins;
};

/* The first half lexes lines. The second assembles them, on a thread of its own once the input has
 * proved long; it may be looked at only after reader_catch_up. */
struct reader {
	struct failure *failure;
	struct vocabulary *vocabulary;
	struct lexer *lexer;
	struct lines lines;
	struct wrapper wrapper;
	struct senders senders;
	struct parcel parcel;
	bool has_fragments;
	bool may_use_thread;
	struct relay *relay;
	int64_t new_lines, lines_at_tick, quiet_since;
	int64_t values[LINE_MOST_VALUES];

	struct jvm_demux demux;
	struct ledger ledger;
	struct input_counts counts;
	struct failure assembly_failure;
};

struct reader *reader_new(const struct grammar *grammar, const struct recording *recording,
                          struct vocabulary *vocabulary, struct failure *failure);
void reader_free(struct reader *reader);

/* The bytes that follow are another file's. An unfinished last line is joined to its first. */
void reader_begin_file(struct reader *reader, const char *name, int64_t family, int64_t number);
char *reader_space(struct reader *reader, size_t *size);
/* Parses `count` bytes put at reader_space(). False on failure. */
bool reader_add(struct reader *reader, size_t count);
/* Waits until all that was added has been assembled. False on failure. */
bool reader_catch_up(struct reader *reader);
/* True if some JVM's open stretch runs on into `head`, the start of another file. */
bool reader_continues_into(struct reader *reader, const struct run *head);
/* For live input: lets go of what has waited long enough. */
void reader_tick(struct reader *reader);
/* The input has ended, or what follows is unrelated. The ledger keeps the stretches. */
void reader_finish(struct reader *reader);

void vocabulary_free(struct vocabulary *vocabulary);
#endif
