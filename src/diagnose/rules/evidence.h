/* What the rules work with. A rule fills in its finding, and returns the severity. */
#ifndef EVIDENCE_H
#define EVIDENCE_H
#include "diagnose/findings.h"

/* Past the usual time-outs of health checks and leases. */
#define CRITICAL_STOP_NS (5 * SECOND)

struct evidence {
	const struct run *run;
	const struct totals *totals;
	const struct settings *settings;
	const struct figures *figures;
	const struct findings *earlier; /* in the table */
	struct finding *finding;
	struct buffer message, advice, flags;
};

#define X(id, name, function, ...) enum severity judge_##function(struct evidence *evidence);
FINDINGS(X)
#undef X

/* Each adds a sentence, or a flag, with a space ahead of it if need be. */
#define say(evidence, ...) buffer_format(spaced(&(evidence)->message), __VA_ARGS__)
#define advise(evidence, ...) buffer_format(spaced(&(evidence)->advice), __VA_ARGS__)
#define add_flag(evidence, ...) buffer_format(spaced(&(evidence)->flags), __VA_ARGS__)
struct buffer *spaced(struct buffer *text);

/* Takes the topic's occurrences as the finding's evidence. False if there were none. */
bool take_occurrences(struct evidence *evidence, size_t topic);
/* Begins the message: `what` happened as often as the finding's count says, at its cost. */
void say_how_often(struct evidence *evidence, const char *what);
/* Both of those. */
bool cite(struct evidence *evidence, size_t topic, const char *what);
/* The same for the finding's reason, with all the time that is charged to it. */
void cite_reason(struct evidence *evidence, const char *what);
/* A failure that the log names is a warning, or critical if it stopped the JVM for long. */
enum severity cite_failure(struct evidence *evidence, enum mark mark, const char *what);
/* Makes `cause` the finding's if it brought about nearly all of it, and says what it did not. */
void link_cause(struct evidence *evidence, const struct finding *cause, int64_t linked_count);

/* How much the time charged to a reason matters to the application. */
enum severity weigh_reason(const struct evidence *evidence, enum reason reason);
/* A cost's share of the run, in percent; 0 if the run is too short to tell. */
double share_of_run(const struct evidence *evidence, int64_t cost_ns);
/* Occurrences under this far apart are one episode. */
int64_t episode_gap(const struct run *run);

/* Without a version, the oldest JDK that writes such a log, so that its flags are sure to exist. */
int jdk_of(const struct run *run);
static inline bool uses(const struct evidence *evidence, enum collector collector)
{
	return evidence->settings->collector == collector;
}

static inline bool is_hotspot(const struct evidence *evidence)
{
	return run_collector(evidence->run)->is_hotspot;
}

static inline enum severity severity_max(enum severity a, enum severity b)
{
	return a > b ? a : b;
}
#endif
