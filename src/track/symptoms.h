/* Marks the events whose figures, rather than their wording, show trouble.
 * docs/findings.md gives the reason for each threshold. */
#ifndef SYMPTOMS_H
#define SYMPTOMS_H
#include "model/settings.h"

#define LONG_PAUSE_NS (500 * MILLISECOND)
#define SLOW_SAFEPOINT_NS (100 * MILLISECOND)
/* User, sys and real time are each counted in ticks of this length. */
#define TICK_NS (10 * MILLISECOND)

/* Start it zeroed. */
struct symptoms {
	int64_t paused_ns;   /* since the last safepoint line */
	bool seen_safepoint; /* or the JVM's start */
};

void symptoms_mark(struct symptoms *symptoms, const struct settings *settings, struct event *event);
#endif
