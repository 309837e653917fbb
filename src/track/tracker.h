/* Follows one JVM's stream of events: divides it into stretches, and records each of them. */
#ifndef TRACKER_H
#define TRACKER_H
#include "track/clock.h"
#include "track/coverage.h"
#include "track/gc_ids.h"
#include "track/identity/interleaving.h"
#include "track/identity/unstamped_repeats.h"
#include "track/join/edge_keeper.h"
#include "track/join/heritage.h"
#include "track/symptoms.h"
#include "track/timeline.h"

/* What to record. */
struct recording {
	struct window window;
	struct sink sink;
	bool follows;         /* the log is being written now, so its clock runs with ours */
	bool is_survey;       /* a first pass, before the window is known */
	size_t series_points; /* 0 for SERIES_POINTS */
	size_t stop_slices;   /* 0 to keep no stops but the worst */
	bool is_fleet;        /* it is known beforehand that there are many runs */
};

/* The file being read, as far as it bears on which stretches belong together. */
struct file_facts {
	struct name *name;
	int64_t family; /* the same for the files of one rotated set */
	int64_t number; /* within that set; may be unknown */
};

/* Shared by the trackers of one reader. Stretches are listed as soon as they are recognised. */
struct ledger {
	const struct recording *recording;
	struct run_list stretches;
	struct input_counts counts;
	int64_t run_count;
	size_t collecting_count; /* the stretches with a collection in the window */
	size_t jvms_seen;        /* roughly */
	int64_t signs_of_gc;     /* banners and events so far */
	bool dropped_lines; /* some lines came to nothing, which more of the log might have changed */
	bool is_irregular;  /* lines were repeated or were several JVMs', which a chunk cannot judge */
	struct file_facts file;
	struct failure *failure;
};

struct tracker {
	struct ledger *ledger;
	const char *source;
	struct run *run; /* the open stretch */
	bool is_heir;    /* it carries on from a stretch that was read elsewhere */
	struct clock clock;
	struct gc_ids ids;
	int jumps;       /* stretches begun because ids jumped ahead */
	bool is_counted; /* among the ledger's stretches with a collection */
	struct interleaving interleaving;
	struct unstamped_repeats unstamped;
	struct symptoms symptoms;
	struct coverage coverage;
	int64_t place; /* of the last event in the series */
	struct timeline timeline;
	struct edge_keeper keeper;
};

enum beginning { BEGINS_MIDWAY, BEGINS_WITH_JUMP, BEGINS_WITH_FILE };

void tracker_open(struct tracker *tracker, struct ledger *ledger, const char *source);
void tracker_close(struct tracker *tracker);
/* Closes the open stretch, and opens another. */
void tracker_restart(struct tracker *tracker, enum beginning beginning);
/* The same, but the new stretch is presumed to be the same JVM's. */
void tracker_cut(struct tracker *tracker);
/* The open stretch, which has had no line, carries on from one with this heritage. */
void tracker_inherit(struct tracker *tracker, const struct heritage *heritage);
/* Records into `run` from now on, and returns the stretch that was open. */
struct run *tracker_switch_to(struct tracker *tracker, struct run *run);
void tracker_name_source(struct tracker *tracker, const char *source);

/* The JVM's first line was seen. Call it on a stretch that has no events. */
void tracker_jvm_started(struct tracker *tracker);
/* True if a line with this stamp and GC id cannot continue the open stretch. */
bool tracker_breaks(const struct tracker *tracker, const struct stamp *stamp, int64_t id,
                    enum order order);
/* Returns the stamp on the run's clock. `id` may be unknown. */
int64_t tracker_see_line(struct tracker *tracker, const struct stamp *stamp, int64_t id,
                         enum order order);
void tracker_see_trait(struct tracker *tracker, enum trait trait);
void tracker_see_collector(struct tracker *tracker, enum collector collector);
/* Those that the JVM's lines have, as bits that the lexer defines. */
static inline void tracker_see_decorators(struct tracker *tracker, int64_t decorators)
{
	tracker->run->continuity.decorators = decorators;
}
/* The log reaches this far, though with lines that the tracker was not given. */
void tracker_see_end(struct tracker *tracker, int64_t at);
/* JDK 8's rotation lines. The opening one counts only where it begins the stretch. */
void tracker_see_file_closed(struct tracker *tracker, int64_t time, int64_t number);
void tracker_see_file_opened(struct tracker *tracker, int64_t time, int64_t number, bool begins);
void tracker_lose(struct tracker *tracker, int64_t records);
void tracker_note_unread(struct tracker *tracker, const struct name *file, int64_t line,
                         struct span text);
/* A date that names no zone, in the one that the user gave; or else as it is. */
struct date tracker_place_date(const struct tracker *tracker, int64_t local_ns);
/* Records a finished event. It is completed in place. */
void tracker_record(struct tracker *tracker, struct event *event);

/* Brings the open stretch's span up to date. */
void tracker_settle(struct tracker *tracker);
/* What is recorded from now on rests on the log ending here. False if that has been said. */
bool tracker_begin_closing(struct tracker *tracker);
/* Delivers the open timeline step if it has ended, the log having been quiet this long. */
void tracker_wait(struct tracker *tracker, int64_t quiet_ns);

/* The stretches that begin or end in this file lack lines that were asked for. */
void stretches_mark_partial(struct run_list *stretches, int64_t family, const char *file);

/* The limit on runs with a collection in the window, and the wider one on all that is kept. */
bool runs_are_within_limit(size_t count, const struct recording *recording,
                           struct failure *failure);
bool jvms_are_within_limit(size_t count, struct failure *failure);

/* Rows are written as they come, so nothing could be put right by a join. */
static inline bool recording_keeps_edges(const struct recording *recording)
{
	return !recording->sink.event && !recording->sink.step;
}

/* True of the usual line, which needs none of the checks for a break or a jump of the clock: it is
 * no earlier than the last, its GC id is the latest or the next, and its date agrees. */
static inline bool tracker_expects(const struct tracker *tracker, const struct stamp *stamp,
                                   int64_t id)
{
	const struct continuity *log = &tracker->run->continuity;
	return continuity_has(log, TRAIT_UPTIME) && known(stamp->uptime_ns) &&
	       stamp->uptime_ns >= tracker->clock.latest[ORDER_LOOSE] &&
	       (!known(id) || (uint64_t)id - (uint64_t)tracker->ids.highest <= 1) &&
	       (!known(stamp->wall_ns) ||
	        (known(stamp->zone_ns) && stamp->zone_ns == log->last_zone &&
	         value_near(stamp->wall_ns - stamp->uptime_ns, log->last_origin, SECOND)));
}
#endif
