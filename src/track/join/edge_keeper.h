/* Keeps the first and the last lines of a stretch as it is read: enough of them for the parser's
 * state after them not to depend on anything earlier. */
#ifndef EDGE_KEEPER_H
#define EDGE_KEEPER_H
#include "model/run.h"

/* An edge holds records of this much weight; see edge_keeper_see. */
enum { EDGE_WEIGHT = 4, EDGE_MOST_BYTES = 1 << 16 };

/* Start it zeroed. */
struct edge_keeper {
	struct kept_lines lines;
	/* For each of the latest units of weight, where the line that completed it begins. */
	size_t offsets[EDGE_WEIGHT];
	size_t weight_seen;
	int line_weight;      /* of the records that the current line has completed */
	struct totals *inner; /* set aside once the stretch has begun to close */
	bool closing_is_used;
};

/* Gives the run edges. Their head stays open for the lines to come. */
void edges_open(struct run *run);
/* The run has no use for a head: it begins with its JVM, or lines are missing from it. */
void edges_drop_head(struct run *run);
/* Sets the totals so far apart as those of the head, if it is still open. */
void edges_end_head(struct run *run);

/* Call it for each event that is recorded. */
void edge_keeper_see(struct edge_keeper *keeper, const struct run *run, const struct event *event);
/* Call it after each line that may matter to the parser. */
void edge_keeper_keep(struct edge_keeper *keeper, struct run *run, struct kept_line line,
                      const char *text);
/* What is recorded from now on rests on the log ending here. */
void edge_keeper_begin_closing(struct edge_keeper *keeper, struct run *run);
void edge_keeper_close(struct edge_keeper *keeper, struct run *run);
#endif
