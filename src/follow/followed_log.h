/* One rotated set being read: its older files first, and then the live one as it grows. */
#ifndef FOLLOWED_LOG_H
#define FOLLOWED_LOG_H
#include "follow/log_finder.h"
#include "pipeline/file_tail.h"

struct followed_log {
	struct log_set *set;
	struct reader *reader;
	struct reader *former; /* a finished one, kept for its last stretches; may be NULL */
	struct tail tail;
	struct backlog *backlog; /* NULL once the older files have been read */
	bool reads_history;      /* what is being read was there before we came */
	bool has_caught_up;      /* it has once been read to its end */
	bool has_grown;          /* and has been written to since */
	bool is_busy;            /* the last poll found something */
	int ticks_since_read;
	int64_t next_poll;
	size_t jvm_count; /* that the watcher takes to be writing to it */
	bool may_rest;    /* the watcher has no more use for it, until it is written to again */
};

/* Opens the set's live file. Of its other files, only those in `only` are read, unless that is
 * NULL. NULL after a failure, or without one if the files were on the move and it is worth another
 * try. A reader has to be set before the first poll. */
struct followed_log *followed_log_open(struct log_set *set, const struct log_finder *only,
                                       const struct grammar *grammar, struct failure *failure);
/* The reader takes over from the one before, if any, in the middle of a file. */
void followed_log_set_reader(struct followed_log *log, struct reader *reader);
/* Reads one block, and returns false if there was nothing or the reader failed. */
bool followed_log_poll(struct followed_log *log);
/* When the file that is being read was last written. */
int64_t followed_log_written(const struct followed_log *log);
/* Makes all that has been read the set's history. */
void followed_log_leave_past(const struct followed_log *log);
/* Leaves the reader alone. */
void followed_log_close(struct followed_log *log);
#endif
