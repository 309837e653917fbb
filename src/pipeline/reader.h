/* One thread's pipeline from bytes to stretches of runs. */
#ifndef READER_H
#define READER_H
#include "io/input_files.h"
#include "io/lines.h"
#include "pipeline/first_stamp.h"
#include "pipeline/jvm_demux.h"

/* Text that runs point into, so it has to outlive them. A zeroed one is empty. */
struct vocabulary {
	struct names titles, origins;
};

struct reader {
	struct failure *failure;
	struct vocabulary *vocabulary;
	struct lexer *lexer;
	bool owns_lexer;
	struct lines lines;
	struct wrapper wrapper;
	struct senders senders;
	struct jvm_demux demux;
	struct ledger ledger;
	struct line line;
	size_t open_fragments;
	/* The first line may be the second half of one, which only a join could read. */
	bool awaits_first_line;
	struct kept_lines first_line;
	struct first_stamp first_stamp;
	size_t first_stretch;
	int64_t lines_at_tick, quiet_since;
};

/* `add` may be NULL. */
struct read_progress {
	void (*add)(void *context, int64_t stored_bytes);
	void *context;
};

static inline void read_progress_add(const struct read_progress *progress, int64_t stored_bytes)
{
	if (progress->add) {
		progress->add(progress->context, stored_bytes);
	}
}

struct reader *reader_new(const struct grammar *grammar, const struct recording *recording,
                          struct vocabulary *vocabulary, struct failure *failure);
/* A lexer is most of a reader's memory, and the readers of one thread can share it. */
struct reader *reader_with_lexer(struct lexer *lexer, const struct recording *recording,
                                 struct vocabulary *vocabulary, struct failure *failure);
void reader_free(struct reader *reader);

/* The bytes that follow are another file's. An unfinished last line is joined to its first. */
void reader_begin_file(struct reader *reader, const char *name, int64_t family, int64_t number);
char *reader_space(struct reader *reader, size_t *size);
/* Parses `count` bytes put at reader_space(). False on failure. */
bool reader_add(struct reader *reader, size_t count);
/* Adds all of a file. A failure names it. */
bool reader_read_file(struct reader *reader, const struct input_files *inputs,
                      struct input_file *input, const struct read_progress *progress);
/* True if the bytes so far end within a line, or within the fragments of one. */
bool reader_is_within_line(const struct reader *reader);
/* True if some JVM's open stretch runs on into `head`, the start of another file. */
bool reader_continues_into(struct reader *reader, const struct run *head, bool begins_record);
/* For live input: lets go of what has waited long enough. */
void reader_tick(struct reader *reader);
/* The input has ended, or what follows is unrelated. The ledger keeps the stretches. */
void reader_finish(struct reader *reader);
/* The same, but an unfinished last line is dropped. */
void reader_abandon(struct reader *reader);
/* Moves the stretches and the counts out of the ledger of a reader that has finished. */
void reader_hand_over(struct reader *reader, struct run_list *stretches,
                      struct input_counts *counts);

void vocabulary_free(struct vocabulary *vocabulary);
#endif
