#include "track/tracker.h"

#include "base/limits.h"
#include "track/join.h"

enum { COARSE_CHART_POINTS = 16 };
/* A filtered log skips ids all the time; past this many, skips are only counted. */
enum { MOST_JUMPS = 200 };

static void begin_stretch(struct tracker *tracker, enum beginning beginning)
{
	struct ledger *ledger = tracker->ledger;
	*tracker = (struct tracker){
		.ledger = ledger,
		.source = tracker->source,
		.jumps = tracker->jumps,
		.run = run_new(COARSE_CHART_POINTS),
		.windowed = !window_is_open(&ledger->recording->window),
		.window = { -INT64_MAX, INT64_MAX },
		.origins = { UNKNOWN, UNKNOWN },
		.events = { UNKNOWN, UNKNOWN },
		.losses = { 0, UNKNOWN },
		.last_collection = UNKNOWN,
	};
	struct run *run = tracker->run;
	run->source = tracker->source;
	run->file = name_text(ledger->file.name);
	run->value[R_FAMILY] = ledger->file.family;
	run->value[R_FIRST_FILE] = run->value[R_LAST_FILE] = ledger->file.number;
	run->value[R_TRAITS] = beginning == BEGINS_WITH_FILE ? TRAIT_FILE_START : 0;
	clock_start(&tracker->clock);
	gc_ids_start(&tracker->ids, false);
	occupancy_start(&tracker->occupancy, false);
}

void tracker_open(struct tracker *tracker, struct ledger *ledger, const char *source)
{
	*tracker = (struct tracker){ .ledger = ledger, .source = source };
	begin_stretch(tracker, BEGINS_WITH_FILE);
}

/* Rows are written before stretches can be joined, so their run has to be guessed at the start. */
static int64_t run_continued(const struct ledger *ledger, const struct run *run)
{
	for (size_t i = ledger->stretches.count; i-- > 0;) {
		const struct run *other = ledger->stretches.runs[i];
		bool one_start_only = !run_has(run, TRAIT_JVM_START) || !run_has(other, TRAIT_JVM_START);
		if (one_start_only && (join_link(other, run, true) || join_same_start(other, run))) {
			return other->number;
		}
	}
	return 0;
}

static void recognise(struct tracker *tracker)
{
	struct ledger *ledger = tracker->ledger;
	const struct sink *sink = &ledger->recording->sink;
	struct run *run = tracker->run;
	run->number = sink->event || sink->step ? run_continued(ledger, run) : 0;
	run->number = run->number ? run->number : ++ledger->run_count;
	if (ledger->charts_left) {
		ledger->charts_left--;
		run->series.limit = ledger->recording->chart_points;
	}
	run_list_add(&ledger->stretches, run);
	if (ledger->stretches.count > LIMIT_RUNS) {
		fail(ledger->failure, "more than the limit of %d runs", LIMIT_RUNS);
	}
}

void tracker_jvm_started(struct tracker *tracker)
{
	struct run *run = tracker->run;
	run->value[R_TRAITS] |= TRAIT_JVM_START;
	if (run_has(run, TRAIT_UPTIME)) {
		run->value[R_LOG_BEGIN] = 0;
	}
	tracker->ledger->signs_of_gc++;
	gc_ids_start(&tracker->ids, true);
	occupancy_start(&tracker->occupancy, true);
	if (!run->number) {
		recognise(tracker);
	}
}

bool tracker_breaks(struct tracker *tracker, const struct stamp *stamp, int64_t id,
                    enum order order)
{
	if (gc_ids_jump_ahead(&tracker->ids, id) && tracker->jumps < MOST_JUMPS) {
		tracker->jumps++;
		return true;
	}
	return gc_ids_jump_back(&tracker->ids, id, order == ORDER_STRICT) ||
	       clock_goes_back(&tracker->clock, tracker->run, stamp, order);
}

/* The wall clock drifts against uptime, so each end of the window is placed as it is passed. */
static void place_window(struct tracker *tracker, int64_t at)
{
	if (!tracker->windowed || tracker->window_left) {
		return;
	}
	struct interval now = window_interval(&tracker->ledger->recording->window, tracker->run);
	int64_t origin = tracker->run->value[R_LAST_ORIGIN];
	if (!tracker->window_entered) {
		tracker->window.from = now.from;
		tracker->origins.from = origin;
		tracker->window_entered = at >= now.from;
	}
	tracker->window.to = now.to;
	tracker->origins.to = origin;
	tracker->window_left = at >= now.to;
}

static int64_t losses(const struct run *run)
{
	return value_sum(value_or(run->value[R_LOST], 0), run->value[R_MISSING_IDS]);
}

static bool admits(struct tracker *tracker, const struct event *event)
{
	int64_t start = event->value[F_AT];
	place_window(tracker, start);
	if (!tracker->window_entered) {
		/* A pause is recorded a line late, so the loss just seen may lie after it. */
		tracker->losses.from = tracker->losses_at_last_event;
		tracker->losses_at_last_event = losses(tracker->run);
	} else if (tracker->window_left) {
		tracker->losses.to = value_or(tracker->losses.to, losses(tracker->run));
	}
	/* Whatever held the application up during an incident counts, whenever it began. */
	bool around = tracker->ledger->recording->window.around.kind != BOUND_NONE;
	return (around ? event_end(event) : start) >= tracker->window.from &&
	       start < tracker->window.to;
}

static int64_t span_begin(const struct tracker *tracker)
{
	int64_t begin = tracker->run->value[R_LOG_BEGIN];
	return known(begin) ? value_min(value_max(begin, tracker->window.from), tracker->events.from)
	                    : begin;
}

void tracker_settle(struct tracker *tracker)
{
	int64_t *value = tracker->run->value;
	place_window(tracker, value[R_LOG_END]);
	int64_t begin = span_begin(tracker);
	int64_t end = value_max(value_min(value[R_LOG_END], tracker->window.to), tracker->events.to);
	bool covered = known(begin) && (end > begin || (end == begin && !tracker->windowed));
	if (covered || !tracker->windowed) {
		value[R_TRAITS] |= TRAIT_IN_WINDOW | (tracker->windowed ? TRAIT_CLIPPED : 0);
	}
	if (covered) {
		value[R_LOST_IN_WINDOW] =
		    value_or(tracker->losses.to, losses(tracker->run)) - tracker->losses.from;
		value[R_BEGIN] = begin;
		value[R_END] = end;
		value[R_SPAN] = end - begin;
		bool clipped = begin > value[R_LOG_BEGIN];
		value[R_BEGIN_TIME] =
		    value_plus(begin, clipped ? tracker->origins.from : value[R_FIRST_ORIGIN]);
		value[R_END_TIME] = value_plus(end, value_or(tracker->origins.to, value[R_LAST_ORIGIN]));
	}
}

static bool advance_timeline(struct tracker *tracker, int64_t at)
{
	const struct sink *sink = &tracker->ledger->recording->sink;
	if (!tracker->timeline.started) {
		timeline_start(&tracker->timeline, sink, tracker->run, span_begin(tracker));
	}
	return timeline_advance(&tracker->timeline, sink, tracker->run, at, tracker->ledger->failure);
}

void tracker_wait(struct tracker *tracker, int64_t quiet_ns)
{
	struct run *run = tracker->run;
	struct timeline *timeline = &tracker->timeline;
	if (!tracker->ledger->recording->sink.step || !timeline->started) {
		return;
	}
	/* Only a step in which the JVM showed life: a silent one may have died. */
	int64_t last_seen = run->value[R_LOG_END];
	if (last_seen >= timeline->step.value[S_AT] &&
	    value_sum(last_seen, quiet_ns) >= timeline->end && timeline->end <= tracker->window.to) {
		advance_timeline(tracker, value_max(last_seen, timeline->end));
	}
}

void tracker_close(struct tracker *tracker)
{
	struct run *run = tracker->run;
	const struct sink *sink = &tracker->ledger->recording->sink;
	tracker_settle(tracker);
	if (run->number && sink->step && known(run->value[R_SPAN]) &&
	    advance_timeline(tracker, run->value[R_END] - 1)) {
		timeline_finish(&tracker->timeline, sink, run, run->value[R_END], tracker->ledger->failure);
	}
	if (!run->number) {
		run_free(run);
	}
	stop_windows_free(&tracker->windows);
	tracker->run = NULL;
}

void tracker_restart(struct tracker *tracker, enum beginning beginning)
{
	tracker_close(tracker);
	begin_stretch(tracker, beginning);
}

/* What the event shows about the log, whether or not it lies in the window. */
static void learn_from(struct tracker *tracker, const struct event *event)
{
	int64_t *value = tracker->run->value;
	int64_t start = event->value[F_AT];
	value[R_COLLECTOR] = value_max(value[R_COLLECTOR], event->meaning.collector);
	value[R_TRAITS] |= value[R_COLLECTOR] == COLLECTOR_ZGC ? TRAIT_STALLS : 0;
	if (event->type == EVENT_SAFEPOINT) {
		bool may_hide_pause = event->name ? event_has(event, MARK(GC_OPERATION))
		                                  : !run_has(tracker->run, TRAIT_JVM_START);
		value[R_TRAITS] |= TRAIT_SAFEPOINTS | (may_hide_pause ? TRAIT_COLLECTED : 0);
	} else if (event->type < EVENT_SAMPLE) {
		value[R_TRAITS] |= TRAIT_COLLECTED;
	}
	if (event->type == EVENT_PAUSE) {
		value[R_TRAITS] |= TRAIT_PAUSES;
		value[R_LAST_PAUSE] = value_max(value[R_LAST_PAUSE], start);
	}
	if (event->type == EVENT_PAUSE || event_has(event, MARK(CYCLE))) {
		value[R_LONGEST_SILENCE] =
		    value_max(value[R_LONGEST_SILENCE], value_minus(start, tracker->last_collection));
		tracker->last_collection = start;
	}
}

static void keep(struct tracker *tracker, const struct event *event)
{
	const struct sink *sink = &tracker->ledger->recording->sink;
	int64_t start = event->value[F_AT];
	if (event->type != EVENT_CONCURRENT) {
		tracker->events.from = value_or(tracker->events.from, start);
		tracker->events.to = value_max(tracker->events.to, event_end(event));
	}
	if (sink->step && step_takes(event) && advance_timeline(tracker, start)) {
		timeline_add(&tracker->timeline, event);
	}
	run_add_event(tracker->run, event);
	if (event->type == EVENT_PAUSE && known(start)) {
		stop_windows_add(&tracker->windows, tracker->run, start, event->value[F_DURATION]);
	}
	if (sink->event && event->type < EVENT_SAMPLE) {
		sink->event(sink->context, tracker->run, event);
	}
}

void tracker_record(struct tracker *tracker, struct event *event)
{
	struct run *run = tracker->run;
	clock_place(&tracker->clock, run, event);
	learn_from(tracker, event);
	/* An application's own log can hold a warning, but that does not make it a GC log. */
	bool proves_gc_log = event->type != EVENT_NOTICE || event_has(event, MARK(UNFINISHED));
	tracker->ledger->signs_of_gc += proves_gc_log;
	if (!run->number && proves_gc_log) {
		recognise(tracker);
	}
	if (event->type != EVENT_SAFEPOINT && event->type != EVENT_STALL) {
		occupancy_derive(&tracker->occupancy, run, event);
	}
	symptoms_mark(&tracker->symptoms, run, event);
	if (!tracker->windowed || admits(tracker, event)) {
		keep(tracker, event);
	} else if (event->type == EVENT_PAUSE && tracker->ledger->recording->window.around.kind) {
		histogram_add(&run->histograms[D_OUTSIDE_WINDOW], event->value[F_DURATION]);
	}
}
