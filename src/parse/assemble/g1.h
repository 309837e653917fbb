/* Turns G1's eden, survivor and region figures into the sizes that other collectors log. */
#ifndef G1_H
#define G1_H
#include "model/settings.h"

/* Does nothing to another collector's pause. Infers the region size if the log has not stated it.
 */
void g1_complete(struct settings *settings, struct event *pause);
#endif
