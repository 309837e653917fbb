/* Tells from their ids and clocks whether two stretches of log belong together. */
#ifndef LINKS_H
#define LINKS_H
#include "model/run.h"

enum link { LINK_NONE, LINK_ACROSS_GAP, LINK_DIRECT };

#define TWO_OUTPUTS_IN_TURN \
	"two outputs of one JVM follow each other here; give each as a file of its own, so that " \
	"they can be read side by side"

/* Whether `later` carries on where `earlier` stops. `read_in_order`: it also came after it. */
enum link link_between(const struct run *earlier, const struct run *later, bool read_in_order);
/* True if nothing but the silence between them says whether lines are missing. */
bool link_rests_on_silence(const struct run *earlier, const struct run *later);
/* True if its dates less its uptimes say when the JVM started. */
bool link_start_is_known(const struct run *run);
/* True if the dates show that both are parts of one JVM's life, in whatever order. */
bool link_same_start(const struct run *a, const struct run *b);
/* True if a JDK 8 file's opening line follows from the closing line of the one before. */
bool link_rotation_follows(const struct run *earlier, int64_t opened_time, int64_t opened_number);
/* From the last GC id of `a` to the first of `b`; unknown if either has none. */
int64_t link_id_step(const struct run *a, const struct run *b);
#endif
