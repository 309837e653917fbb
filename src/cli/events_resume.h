/* Lets `events --follow -o FILE` carry on where FILE ends. FILE is the only state: its last row of
 * each run and type is a mark, and whatever lies before a mark in a log has been written already.
 */
#ifndef EVENTS_RESUME_H
#define EVENTS_RESUME_H
#include "cli/commands.h"
#include "report/rows/event_rows.h"

/* A zeroed one admits everything. */
struct resumption {
	bool has_rows; /* so the heading has been written */
	bool is_text;
	struct resume_mark **marks;
	size_t mark_count;
	struct map marks_by_run, marks_by_key, lines_marked;
	struct map marks_ahead; /* how many have yet to be passed: by log, and by log, JVM and type */
	struct map numbers;     /* that runs have in FILE, by those that they have now */
	int64_t last_number;
	bool is_skipping;
};

/* Does nothing unless the set follows into a file. Reads the logs once to find the marks in them,
 * and cuts off a row that was left half written. Fails if the file holds something else. */
bool resumption_open(struct resumption *resumption, struct input_set *set, const struct rows *rows);
/* False if the event is in FILE already, or older. Else sets its run's number in FILE. */
bool resumption_admits(struct resumption *resumption, const struct run *run,
                       const struct event *event, int64_t *number);
/* The backlog has been read, so a mark still ahead is being held back, or was rotated away
 * meanwhile. From now on only the marks themselves are passed over. */
void resumption_end_skipping(struct resumption *resumption);
void resumption_free(struct resumption *resumption);
#endif
