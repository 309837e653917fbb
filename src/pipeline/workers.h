/* Reads the ordered log files on several threads: whole where they are short, else in chunks. */
#ifndef WORKERS_H
#define WORKERS_H
#include "pipeline/load.h"
#include "pipeline/order/file_order.h"

/* Adds their stretches to `loaded` in that order, however the threads ran. */
bool workers_read(struct loaded *loaded, struct file_order *order, const struct input_files *inputs,
                  const struct reading *reading, struct failure *failure);
/* Ends what the reader has open, unless `file` continues it. */
void workers_cross_into(struct reader *reader, const struct ordered_file *file);
#endif
