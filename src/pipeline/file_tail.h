/* Reads a log file as it grows, through renames, truncation and restarts. */
#ifndef FILE_TAIL_H
#define FILE_TAIL_H
#include <sys/stat.h>

#include "pipeline/reader.h"

enum { TAIL_MARK_BYTES = 256, TAIL_REMEMBERED = 64 };

struct tail {
	struct reader *reader;
	char *path, *stem; /* of the open file, or of the one awaited */
	int descriptor;
	int64_t offset;
	struct stat status;
	/* The last bytes read. If they change, the file has been rewritten. */
	char mark[TAIL_MARK_BYTES];
	size_t mark_length;
	struct stat finished[TAIL_REMEMBERED];
	size_t finished_count;
	bool is_live; /* rather than a rotated file that is being caught up on */
};

void tail_open(struct tail *tail, const char *path, struct reader *reader);
/* Reads some of what is new, and returns false if there was nothing or the reader failed. */
bool tail_poll(struct tail *tail);
void tail_close(struct tail *tail);
#endif
