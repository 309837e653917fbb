/* A layer that turns a table of records into lines. */
#ifndef CSV_ROWS_H
#define CSV_ROWS_H
#include "io/bytes.h"

/* Returns the stream itself unless its first line, already peeked, is the header of such a table.
 */
struct bytes *csv_rows_to_lines(struct bytes *text);
#endif
