/* Log stores export their lines newest first. This layer turns such an input round. */
#ifndef OLDEST_FIRST_H
#define OLDEST_FIRST_H
#include "io/bytes.h"

/* Returns the stream itself if it is a file whose lines are already in order. */
struct bytes *oldest_first(struct bytes *lines);
#endif
