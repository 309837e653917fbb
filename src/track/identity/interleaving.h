/* Notices that the pauses of one stream are those of several JVMs taking turns, where nothing in
 * the lines says whose each is. One JVM's uptime and GC ids only rise; several JVMs' form strands
 * between which the log goes to and fro. Pieces out of order do that too, but not so briefly. */
#ifndef INTERLEAVING_H
#define INTERLEAVING_H
#include "model/event.h"

enum { MOST_STRANDS = 8 };

struct strands {
	int64_t last[MOST_STRANDS], lowest;
	int count, current;
	int stay, stay_before; /* in pauses, on the current strand and on the one before */
	int far_returns;       /* to a strand far behind, after a short stay */
	int near_returns;      /* weighted, and wearing off, since threads that race cause a few */
};

/* Start it zeroed, and zero it when a JVM starts. */
struct interleaving {
	struct strands by_uptime, by_id;
	int64_t last_start, last_end, last_old, last_birth; /* of the last pause */
	bool birth_is_exact;
	int clashes, mismatches; /* between one pause and the next; weighted and wearing off too */
};

enum interleaving_sign { INTERLEAVING_NONE, INTERLEAVING_SUSPECTED, INTERLEAVING_SHOWN };
enum interleaving_sign interleaving_see(struct interleaving *interleaving,
                                        const struct event *pause);
#endif
