/* Reads a log file as it grows, through renames, truncation and restarts. */
#ifndef FILE_TAIL_H
#define FILE_TAIL_H
#include <sys/stat.h>

#include "pipeline/reader.h"

enum { TAIL_MARK_BYTES = 256, TAIL_REMEMBERED = 64 };

struct tail {
	struct reader *reader;
	char *path, *stem; /* of the open file, or of the last one */
	int descriptor;    /* -1 between a deleted file and the next */
	int64_t offset;
	int64_t pause_at; /* no single read passes this offset of the first file */
	struct stat status;
	/* The last bytes read. If they change, the file has been rewritten. */
	char mark[TAIL_MARK_BYTES];
	size_t mark_length;
	struct stat finished[TAIL_REMEMBERED];
	size_t finished_count;
	bool is_live; /* rather than a rotated file that is being caught up on */
};

/* False, with errno set, if the file cannot be opened. The tail has to be closed either way. */
bool tail_open(struct tail *tail, const char *path, const char *stem);
/* What is read from now on goes to this reader. */
void tail_attach(struct tail *tail, struct reader *reader);
/* The file has been read by other means, and is not to be moved on to. */
void tail_remember(struct tail *tail, const struct stat *status);
bool tail_has_read(const struct tail *tail, const struct stat *status);
/* A quick look, which cannot see a second live file join the set. */
bool tail_may_have_more(const struct tail *tail);
/* Closes the file if it had no name left at the last poll, so that its space can be freed. */
void tail_let_go_if_deleted(struct tail *tail);
/* Reads some of what is new, and returns false if there was nothing or the reader failed. */
bool tail_poll(struct tail *tail);
void tail_close(struct tail *tail);
#endif
