/* Finds the files that one JVM wrote at the same time, such as its gc.log, its safepoint.log and
 * its standard output, and those that may be overlapping pieces of one log. */
#ifndef OUTPUTS_H
#define OUTPUTS_H
#include "pipeline/order/file_order.h"

enum { MOST_OUTPUTS = 8 };

/* Moves such files into one batch, and numbers the outputs: the one that says most is 1. */
void outputs_gather(struct file_order *order, const struct input_files *inputs,
                    const struct grammar *grammar);
#endif
