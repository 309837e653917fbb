/* All that is kept about one life of one JVM, or about a stretch of it, or the sum of several. */
#ifndef RUN_H
#define RUN_H
#include "model/continuity.h"
#include "model/kept_lines.h"
#include "model/totals/totals.h"

/* What lets a stretch be joined to its neighbours as if there had been no cut. The first lines
 * were parsed with no knowledge of what came before, and the last records were closed with none of
 * what follows; so their results are kept apart, for a join to work out again. */
struct edges {
	struct kept_lines head, tail;
	/* The ends of a file that may have been cut within a line. The torn one is not in `tail`. */
	struct kept_lines first_line, torn_line;
	int head_weight;  /* of the records that the head has still to take; 0 once it is whole */
	bool holds_pause; /* the last pause may yet get more lines, so it is in `closing` */
	bool ends_with_rotation; /* so a banner that follows is no restart */
	struct totals *opening;  /* of the head, once it is whole; NULL at a JVM's start */
	struct totals *closing;  /* of the torn line and the records left open; may be NULL */
	struct totals *inner;    /* of the rest, while the run's own totals are settled; may be NULL */
};

struct run {
	int64_t number;            /* from 1; 0 until the lines are known to be a GC log */
	const char *source, *file; /* not owned; either may be NULL */
	const char *saved;         /* the JSON report that it came from, or NULL; not owned */
	struct continuity continuity;
	struct settings settings;
	struct totals totals; /* until the run is settled, only those of its inner part */
	struct edges *edges;  /* may be NULL */
};

/* Owns its runs. A zeroed list is empty. */
struct run_list {
	struct run **runs;
	size_t count;
};

struct run *run_new(size_t series_points);
struct run *run_copy(const struct run *run);
void run_free(struct run *run);
void run_list_add(struct run_list *list, struct run *run);
void run_list_free(struct run_list *list);

/* Makes the totals those of the whole stretch, taken by itself. */
void run_settle(struct run *run);
/* Undoes that, for a join. */
void run_unsettle(struct run *run);
/* Settles the run for good. */
void run_drop_edges(struct run *run);
/* For an unsettled stretch that was read without knowing its first line's number, or its dates. */
void run_shift(struct run *run, struct shift_by by);

/* The sum of settled runs, without their series. It borrows their names. Its last readings are
 * those of the run that ended last or, without dates, was read last. */
struct run *run_total(struct run *const *runs, size_t count);

/* True if the log shows a collection, or what may be one. */
bool run_has_collected(const struct run *run);
/* False where the collector ran but its pauses are not in the log. */
bool run_shows_pauses(const struct run *run);
/* True if full collections have been picked out of its log. */
bool run_lacks_young_pauses(const struct run *run);
/* False if the log leaves out the kind of stop that is charged to this reason. */
bool run_shows_reason(const struct run *run, enum reason reason);
/* False if pauses may have been lost from the middle. */
bool run_is_complete(const struct run *run);
/* "pod/api-1/app", or else the file's name. */
const char *run_title(const struct run *run);

static inline bool run_has(const struct run *run, int64_t any_traits)
{
	return continuity_has(&run->continuity, any_traits);
}

/* True if the run has dates, but they are in a zone that is not known. */
static inline bool run_lacks_zone(const struct run *run)
{
	return known(run->continuity.last_origin) && !known(run->continuity.last_zone);
}

static inline const struct collector_info *run_collector(const struct run *run)
{
	return &collectors[run->settings.collector];
}
#endif
