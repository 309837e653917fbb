/* Puts stretches of log together into runs. This one step serves the chunks of a large file,
 * rotated files, a pipe in any order, saved reports and the live report. */
#ifndef JOIN_H
#define JOIN_H
#include "track/join/links.h"

/* Parses the lines on both sides of a cut again, as one. It leaves `earlier` with the totals of
 * all up to the end of the later one's head; if that head is all there is, with a new closing and
 * tail too. False if the lines do not simply carry on, though they are joined all the same. */
struct mender {
	bool (*mend)(void *context, struct run *earlier, const struct run *later);
	void *context;
};

/* Appends `later`, which follows directly and is consumed. Returns what the mender did. */
bool join_directly(struct run *run, struct run *later, struct mender mender);
/* True if the two settled runs are one that was saved and given twice. */
bool join_finds_copy(const struct run *a, const struct run *b);
/* Replaces the stretches by whole, settled runs, numbered in order of first appearance. A saved
 * run that is there twice counts once; returns how many were dropped so. */
size_t join_stretches(struct run_list *list, struct mender mender);
#endif
