/* Marks the events whose figures, rather than their wording, show trouble.
 * docs/findings.md gives the reason for each threshold. */
#ifndef SYMPTOMS_H
#define SYMPTOMS_H
#include "model/settings.h"

#define SLOW_SAFEPOINT_NS (100 * MILLISECOND)

/* Start it zeroed. */
struct symptoms {
	int64_t paused_ns;   /* since the last safepoint line */
	bool seen_safepoint; /* or the JVM's start */
	/* As the last pause left things. */
	bool has_paused, failed;
	int64_t young_bytes, humongous_regions;
};

void symptoms_mark(struct symptoms *symptoms, const struct settings *settings, struct event *event);
#endif
