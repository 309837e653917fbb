/* The findings that one JVM's latest events give by themselves, so that old trouble clears. */
#ifndef RECENT_FINDINGS_H
#define RECENT_FINDINGS_H
#include "diagnose/findings.h"

/* Totals cannot forget, so there are two, each begun half a window after the other. The older is
 * judged: it covers between half a window and a whole one. Set `half_ns`, and zero the rest. */
struct recent_findings {
	int64_t half_ns;
	struct recent_part {
		struct run *run; /* NULL until it has an event */
		int64_t begins;  /* by the wall clock */
	} parts[2];
	int64_t origin; /* the wall-clock time at which the run's own clock read 0 */
	bool has_news;
	int64_t next_judging; /* if there is no news before then */
	enum severity severities[FINDING_COUNT];
};

/* `time` is when the event ended, by the wall clock. */
void recent_findings_add(struct recent_findings *recent, const struct run *run,
                         const struct event *event, int64_t time);
/* Brings the severities up to date. A leak shows only over a long time, and is judged on all of
 * `run` for as long as that has recent events. */
void recent_findings_judge(struct recent_findings *recent, const struct run *run, int64_t now);
void recent_findings_free(struct recent_findings *recent);
#endif
