/* Puts stretches of log together into runs, by their ids and clocks. */
#ifndef JOIN_H
#define JOIN_H
#include "model/run.h"

enum link { LINK_NONE, LINK_ACROSS_GAP, LINK_DIRECT };

/* Whether `later` carries on where `earlier` stops. `read_in_order`: it also came after it. */
enum link join_link(const struct run *earlier, const struct run *later, bool read_in_order);
/* True if the dates show that both are parts of one JVM's life, in whatever order. */
bool join_same_start(const struct run *a, const struct run *b);
/* True if a JDK 8 file's opening line follows from the closing line of the one before. */
bool join_rotation_follows(const struct run *earlier, int64_t opened_time, int64_t opened_number);
/* Replaces the stretches by whole runs, numbered in order of first appearance. A saved run that is
 * there twice counts once; returns how many were dropped so. */
size_t join_stretches(struct run_list *list);
#endif
