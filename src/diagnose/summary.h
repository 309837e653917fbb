/* All that is worked out from a set of runs. Renderers read it and compute nothing. */
#ifndef SUMMARY_H
#define SUMMARY_H
#include <jansson.h>

#include "diagnose/caveats.h"
#include "diagnose/findings.h"
#include "model/input_counts.h"

struct analysed_run {
	const struct run *run;
	struct series fine_series; /* for charts; empty if the run's own is as fine */
	struct figures figures;
	struct findings findings;
	struct sizing sizing;    /* of each run, not of their total */
	int64_t longest_stop_ns; /* of any type, which ranks the run after its findings; 0 for none */
	char *cadence;           /* NULL for a sum of runs, or if there is nothing to say */
};

/* Was it the JVM? Asked only of a report made with --around. */
enum blame { BLAME_NOT_ASKED, BLAME_YES, BLAME_NO, BLAME_CANNOT_TELL, BLAME_COUNT };
extern const char *const blame_names[BLAME_COUNT];

struct incident_view {
	enum blame blame;
	char *explanation;
	char *usual; /* the pauses outside the window; NULL if there are none */
};

/* Borrows the runs, the counts, the window and the labels. */
struct summary {
	struct analysed_run *runs;
	const struct analysed_run **worst_first;
	size_t count;
	struct analysed_run total;
	struct run *own_total;
	const struct input_counts *counts;
	json_t *window, *labels;
	json_t *skipped_whole; /* see struct loaded; whoever has one sets it */
	struct caveats caveats;
	struct incident_view incident;
};

/* Sorts the runs' tables. There must be a run. */
void summary_build(struct summary *summary, const struct run_list *runs,
                   const struct input_counts *counts, json_t *window, json_t *labels,
                   size_t threads);
/* The heaps of a large fleet are sized only by this call. */
void summary_size_heaps(struct summary *summary, const struct run_list *runs);
void summary_free(struct summary *summary);

/* A stop this long is one that the incident view answers yes to. */
#define NOTICEABLE_STOP_NS (100 * MILLISECOND)
struct incident_view incident_view_of(const struct summary *summary);
#endif
