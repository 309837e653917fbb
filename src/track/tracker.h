/* Follows one JVM's stream of events: divides it into stretches, and records each of them. */
#ifndef TRACKER_H
#define TRACKER_H
#include "model/totals/occupancy.h"
#include "model/totals/stop_windows.h"
#include "track/clock.h"
#include "track/gc_ids.h"
#include "track/symptoms.h"
#include "track/timeline.h"
#include "track/window.h"

/* What to record. */
struct recording {
	struct window window;
	struct sink sink;
	bool follows;        /* the log is being written now, so its clock runs with ours */
	size_t chart_points; /* for each of the first few runs */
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
	int64_t run_count;
	int64_t signs_of_gc; /* banners and events so far */
	int charts_left; /* further stretches get coarse ones, which keeps each at a few kilobytes */
	struct file_facts file;
	struct failure *failure;
};

struct tracker {
	struct ledger *ledger;
	const char *source;
	struct run *run; /* the open stretch */
	bool windowed;
	struct clock clock;
	struct gc_ids ids;
	int jumps; /* stretches begun because ids jumped ahead */
	struct occupancy occupancy;
	struct symptoms symptoms;
	struct stop_windows windows;
	struct timeline timeline;
	struct interval window, origins; /* the window's ends, and the origin as each was passed */
	bool window_entered, window_left;
	struct interval events; /* from the first start to the last end of the events recorded */
	struct interval
	    losses; /* records lost by the last event before the window, and the first after */
	int64_t losses_at_last_event, last_collection;
};

enum beginning { BEGINS_MIDWAY, BEGINS_WITH_FILE };

void tracker_open(struct tracker *tracker, struct ledger *ledger, const char *source);
void tracker_close(struct tracker *tracker);
/* Closes the open stretch, and opens another. */
void tracker_restart(struct tracker *tracker, enum beginning beginning);
/* The JVM's first line was seen. Call it on a stretch that has no events. */
void tracker_jvm_started(struct tracker *tracker);
/* True if a line with this stamp and GC id cannot continue the open stretch. */
bool tracker_breaks(struct tracker *tracker, const struct stamp *stamp, int64_t id,
                    enum order order);
/* Records a finished event. It is completed in place. */
void tracker_record(struct tracker *tracker, struct event *event);
/* Brings the open stretch's span up to date. */
void tracker_settle(struct tracker *tracker);
/* Delivers the open timeline step if it has ended, the log having been quiet this long. */
void tracker_wait(struct tracker *tracker, int64_t quiet_ns);
#endif
