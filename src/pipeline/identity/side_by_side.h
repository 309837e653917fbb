/* Reads the outputs of one JVM as one log: their lines are merged by stamp, and a line that is in
 * several of them is taken once. */
#ifndef SIDE_BY_SIDE_H
#define SIDE_BY_SIDE_H
#include "pipeline/order/file_order.h"

/* The files are those of one batch, with their outputs numbered. A failure names its file. */
void side_by_side_read(struct reader *reader, struct ordered_file *files, size_t count,
                       const struct input_files *inputs, const struct read_progress *progress);
#endif
