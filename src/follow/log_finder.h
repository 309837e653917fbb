/* Keeps track of the logs under some files, folders and globs, as they come and go. It polls, which
 * works on every file system; a folder is listed again only when it has changed. */
#ifndef LOG_FINDER_H
#define LOG_FINDER_H
#include "follow/log_probe.h"
#include "pipeline/load.h"

/* The files that rotation makes of one log. */
struct log_set {
	char *stem;       /* with any link resolved, so that its rotated files lie beside it */
	char *shown;      /* the stem, by the path that led to it */
	bool is_named;    /* on the command line, so it need not prove to be a GC log */
	bool is_due;      /* it has GC output that nobody has taken up; the follower clears this */
	bool is_stirred;  /* its folder has changed; the follower clears this */
	bool is_followed; /* set by the follower, and then its files are not looked at here */
	bool is_gone;     /* it has had no file for a while, and the next scan frees it */
	bool has_complained;
	/* What its files held before we came: that is history, and not news. */
	struct past_file {
		ino_t inode;
		int64_t size;
	} * past;
	size_t past_count;

	char *key;
	int64_t last_listed;
};

/* Set the first three members, and zero the rest. It must stay where it is. */
struct log_finder {
	const char *const *paths;
	size_t path_count;
	const struct reading *reading;

	struct log_set **sets; /* in the order found */
	size_t set_count;
	struct found_path **found;
	size_t found_count;
	struct map sets_by_key, found_by_path, folders_visited;
	struct log_probe probe;
	int64_t scans, now;
};

/* Fails for a path at which no log can ever appear, and notes those that are still missing. */
bool log_finder_check_paths(const struct log_finder *finder, struct failure *failure);
void log_finder_scan(struct log_finder *finder);
void log_finder_free(struct log_finder *finder);
/* Says once what keeps a set from being read. */
void log_set_complain(struct log_set *set, const struct reading *reading, const char *message);
#endif
