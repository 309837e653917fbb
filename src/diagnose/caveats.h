/* What a log cannot tell, and where its figures need care. */
#ifndef CAVEATS_H
#define CAVEATS_H
#include "model/run.h"

struct unknown {
	const char *what;
	const char *flag; /* that would have the JVM log it; NULL if there is none */
};

struct caveats {
	struct unknown *unknowns;
	size_t unknown_count;
	char **notes;
	size_t note_count;
};

struct caveats caveats_of(const struct run *total);
void caveats_free(struct caveats *caveats);

/* The flag that adds each of these to the run's log; NULL if there is none. */
const char *flag_for_details(const struct run *run);
/* NULL too if the log has all the phases that its collector can give. */
const char *flag_for_phases(const struct run *run);
const char *flag_for_safepoints(const struct run *run);
const char *flag_for_uptime(const struct run *run);
const char *flag_for_dates(const struct run *run);
/* Appends why pauses may be missing from the run, which must be incomplete. */
void describe_losses(const struct run *run, struct buffer *text);
#endif
