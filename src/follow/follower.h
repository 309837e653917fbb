/* Follows every GC log under some paths, on one thread, a little at a time. */
#ifndef FOLLOWER_H
#define FOLLOWER_H
#include "follow/followed_log.h"

/* Whoever sets these keeps what it needs of each stretch. In return the follower retires old
 * stretches and outlives a log that it cannot read, so that it can run for ever. */
struct watcher {
	void *context;
	/* The log's stretches may have changed. */
	void (*update)(void *context, struct followed_log *log);
	/* The stretch, which has had its last update, is about to be freed with its names. */
	void (*retire)(void *context, const struct run *stretch);
};

/* Set the first four members, and zero the rest. It must stay where it is. */
struct follower {
	struct log_finder finder;
	struct loaded *loaded; /* takes the stretches of logs that end; NULL with a watcher */
	const struct watcher *watcher;
	struct failure *failure;

	struct followed_log **logs;
	size_t count;
	struct followed_log *current; /* the one whose events are being delivered */
	bool has_caught_up;           /* all that was there at the start has been read */
	bool has_ticked;              /* in the last step */
	struct names *titles;
	struct lexer *lexer;
	int64_t run_count; /* shared by the readers' ledgers, in turn */
	int64_t next_scan, next_tick;
	size_t next_set; /* sets before this one have had their chance to be opened */
};

bool follower_start(struct follower *follower);
/* Does a little work, and returns how many milliseconds may pass before the next step. */
int follower_step(struct follower *follower);
/* The next step looks at every file. */
void follower_hurry(struct follower *follower);
/* Lists the stretches so far, which it still owns. The caller frees the list's array. */
void follower_collect(const struct follower *follower, struct run_list *stretches,
                      struct input_counts *counts);
/* Ends every log. Call it after a failure too. */
void follower_finish(struct follower *follower);
#endif
