/* Events as rows. */
#ifndef EVENT_ROWS_H
#define EVENT_ROWS_H
#include "model/run.h"
#include "report/rows/rows.h"

struct event_rows {
	struct rows rows;
	struct name *types[EVENT_TYPE_COUNT], *kinds[KIND_COUNT], *reasons[REASON_COUNT];
	struct name *flags;
	uint64_t flag_marks;
	struct names threads;
};

/* What rows say of an event's run. */
struct run_in_rows {
	int64_t number;
	const char *source;
	bool lacks_zone;
};

void event_rows_open(struct event_rows *table, enum row_format format, FILE *out);
void event_rows_write(struct event_rows *table, struct run_in_rows run, const struct event *event);
/* The same in aligned columns for a terminal, under a heading. */
void event_rows_write_text(struct event_rows *table, int64_t run_number, const struct event *event);
void event_rows_close(struct event_rows *table, bool finished);
#endif
