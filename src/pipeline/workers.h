/* Reads the planned log files, on several threads where they are independent. */
#ifndef WORKERS_H
#define WORKERS_H
#include "pipeline/file_order.h"
#include "pipeline/load.h"

/* Adds their stretches to the corpus in the plan's order, however the threads ran. */
bool logs_read(struct corpus *corpus, struct plan *plan, const struct sources *sources,
               const struct reading *reading, struct failure *failure);
/* Ends what the reader has open, unless `file` continues it. */
void logs_cross_into(struct reader *reader, const struct planned_file *file);
/* Reads one source to its end. A failure names it. `on_read` may be NULL. */
bool logs_read_source(struct reader *reader, const struct sources *sources, struct source *source,
                      void (*on_read)(void *context, int64_t stored_bytes), void *context);
#endif
