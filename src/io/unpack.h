/* tar and zip, through libarchive. */
#ifndef UNPACK_H
#define UNPACK_H
#include "io/bytes.h"

/* Calls `take` with the name and content of each regular file, until it returns false.
 * Consumes the stream. */
bool unpack_members(struct bytes *packed, enum payload payload,
                    bool (*take)(void *context, const char *name, struct bytes *member),
                    void *context);
#endif
