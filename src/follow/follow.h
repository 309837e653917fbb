/* --follow on files and folders. */
#ifndef FOLLOW_H
#define FOLLOW_H
#include "pipeline/load.h"

/* Reads each log from its start, and each that appears, until the reading is told to stop. */
bool load_following(struct loaded *loaded, const char *const *paths, size_t count,
                    const struct reading *reading, struct failure *failure);
#endif
