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

void event_rows_open(struct event_rows *table, enum row_format format, FILE *out);
/* `number` is the run's in the output. */
void event_rows_write(struct event_rows *table, const struct run *run, int64_t number,
                      const struct event *event);
/* The same in aligned columns for a terminal, under a heading. */
void event_rows_write_text(struct event_rows *table, int64_t run_number, const struct event *event);
void event_rows_close(struct event_rows *table, bool finished);
#endif
