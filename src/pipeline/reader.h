/* One thread's pipeline from bytes to stretches of runs. */
#ifndef READER_H
#define READER_H
#include "io/input_files.h"
#include "io/lines.h"
#include "pipeline/jvm_demux.h"
#include "pipeline/order/first_stamp.h"

/* Text that runs point into, so it has to outlive them. A zeroed one is empty. */
struct vocabulary {
	struct names titles, origins;
};

/* Takes a reader's records in place of its streams. `source` may be NULL. */
struct diversion {
	void (*take)(void *context, const char *source, const struct line *line,
	             const struct lexed *lexed);
	void *context;
};

struct reader {
	struct diversion diversion; /* may be zeroed */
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
	bool last_was_wrapped;
	bool expects_repeat; /* so the torn line that is being taken may yet come whole */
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
/* Reads and parses up to `most` bytes. Returns how many; not positive at the end or on failure. */
ssize_t reader_pull(struct reader *reader, struct bytes *bytes, size_t most);
/* Parses a record that a diverted reader gave, as that of a source, which may be NULL. */
void reader_take_kept(struct reader *reader, const struct kept_line *kept, const char *source,
                      bool torn);
/* Adds all of a file. A failure names it. */
bool reader_read_file(struct reader *reader, const struct input_files *inputs,
                      struct input_file *input, const struct read_progress *progress);
/* Parses all the bytes so far, an unfinished last line as a torn one. */
void reader_end_text(struct reader *reader);
/* True if the bytes so far end within a line, or within the fragments of one. */
bool reader_is_within_line(const struct reader *reader);
/* True if some JVM's open stretch runs on into `head`, the start of another file. */
bool reader_continues_into(struct reader *reader, const struct run *head, bool begins_record);
/* True if a file that begins with `head` may hold lines that have been read. */
bool reader_may_repeat_in(struct reader *reader, const struct run *head);
/* Such a file comes next. `is_unrelated`: if it repeats nothing, it does not carry on either. */
void reader_expect_repeat(struct reader *reader, bool is_unrelated);
/* For live input: lets go of what has waited long enough. */
void reader_tick(struct reader *reader);
/* The input has ended, or what follows is unrelated. The ledger keeps the stretches. */
void reader_finish(struct reader *reader);
/* The same, but an unfinished last line is dropped. */
void reader_abandon(struct reader *reader);
/* Frees the stretches of a reader that has finished. */
void reader_forget_stretches(struct reader *reader);
/* Moves the stretches and the counts out of the ledger of a reader that has finished. */
void reader_hand_over(struct reader *reader, struct run_list *stretches,
                      struct input_counts *counts);

void vocabulary_free(struct vocabulary *vocabulary);
#endif
