/* The part of the HTML report that grows with the input: each run's charts and, for a fleet, the
 * table that opens them. */
#ifndef RUN_PANELS_H
#define RUN_PANELS_H
#include "report/render.h"

/* Writes at most `budget` bytes, with less detail if need be. */
void run_panels_write(const struct summary *summary, struct style style, size_t budget, FILE *out);

/* Text that is written to memory first, to learn its size. The caller frees `text`. */
struct draft {
	FILE *out;
	char *text;
	size_t length;
};
void draft_open(struct draft *draft);
void draft_close(struct draft *draft);
#endif
