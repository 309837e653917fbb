/* Count, total and longest duration for each name: causes, phases, safepoint operations. */
#ifndef TALLY_H
#define TALLY_H
#include "base/value.h"
#include "model/names.h"

struct tally_row {
	const char *name;
	int64_t count;
	int64_t total_ns, max_ns; /* unknown if the log gives no durations */
};

/* A zeroed tally is empty. It does not own its names. */
struct tally {
	struct tally_row *rows;
	size_t count;
};

void tally_add(struct tally *tally, struct name *name, int64_t duration_ns);
void tally_add_row(struct tally *tally, const struct tally_row *row);
/* Puts the greatest total first. */
void tally_sort(struct tally *tally);
#endif
