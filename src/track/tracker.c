#include "track/tracker.h"

#include "base/limits.h"
#include "track/charging.h"
#include "track/join/links.h"

/* A filtered log skips ids all the time; past this many, skips are only counted. */
enum { MOST_JUMPS = 200 };
/* How far back a row's run is looked for. */
enum { STRETCHES_RECALLED = 256 };

bool runs_are_within_limit(size_t count, const struct recording *recording, struct failure *failure)
{
	return count <= LIMIT_RUNS || recording->is_survey ||
	       fail(failure,
	            "more than the limit of %d runs with collections; choose fewer with --since and "
	            "--until",
	            LIMIT_RUNS);
}

bool jvms_are_within_limit(size_t count, struct failure *failure)
{
	return count <= LIMIT_JVMS || fail(failure, "more than the limit of %d JVMs", LIMIT_JVMS);
}

void stretches_mark_partial(struct run_list *stretches, int64_t family, const char *file)
{
	for (size_t i = 0; i < stretches->count; i++) {
		struct run *run = stretches->runs[i];
		if (run->continuity.family == family || text_same(run->file, file)) {
			run->continuity.traits |= TRAIT_PARTIAL;
		}
	}
}

static bool is_fleet(const struct ledger *ledger)
{
	return ledger->recording->is_fleet || ledger->stretches.count > LARGEST_SMALL_FLEET;
}

static void begin_stretch(struct tracker *tracker, enum beginning beginning)
{
	struct ledger *ledger = tracker->ledger;
	const struct recording *recording = ledger->recording;
	size_t points = recording->series_points ? recording->series_points : SERIES_POINTS;
	struct run *run = run_new(is_fleet(ledger) ? SERIES_POINTS : points);
	/* Lines that are read again count again, hence the margin. */
	bool is_crowded = recording->stop_slices && ledger->jvms_seen > (size_t)4 * FEW_JVMS;
	totals_keep_stops(&run->totals, is_crowded ? CROWD_SLICES : recording->stop_slices);
	*tracker = (struct tracker){ .ledger = ledger,
		                         .source = tracker->source,
		                         .jumps = tracker->jumps,
		                         .interleaving = tracker->interleaving,
		                         .run = run,
		                         .place = UNKNOWN };
	run->source = tracker->source;
	run->file = name_text(ledger->file.name);
	run->continuity.family = ledger->file.family;
	run->continuity.first_file = run->continuity.last_file = ledger->file.number;
	run->continuity.traits = beginning == BEGINS_WITH_FILE ? TRAIT_FILE_START : 0;
	clock_start(&tracker->clock);
	gc_ids_start(&tracker->ids, UNKNOWN);
	coverage_start(&tracker->coverage, &recording->window);
	if (recording_keeps_edges(recording)) {
		edges_open(run);
	} else {
		totals_fold_at_once(&run->totals);
	}
	if (recording->sink.takes_only_rows) {
		totals_keep_bare(&run->totals);
	}
}

void tracker_open(struct tracker *tracker, struct ledger *ledger, const char *source)
{
	*tracker = (struct tracker){ .ledger = ledger, .source = source };
	begin_stretch(tracker, BEGINS_WITH_FILE);
}

void tracker_name_source(struct tracker *tracker, const char *source)
{
	tracker->run->source = tracker->source = source;
}

/* Rows are written before stretches can be joined, so their run has to be guessed at the start. */
static int64_t run_continued(const struct ledger *ledger, const struct run *run)
{
	size_t count = ledger->stretches.count;
	for (size_t i = count; i-- > 0 && count - i <= STRETCHES_RECALLED;) {
		const struct run *other = ledger->stretches.runs[i];
		bool one_start_only = !run_has(run, TRAIT_JVM_START) || !run_has(other, TRAIT_JVM_START);
		if (one_start_only && (link_between(other, run, true) || link_same_start(other, run))) {
			return other->number;
		}
	}
	return 0;
}

static void recognise(struct tracker *tracker)
{
	struct ledger *ledger = tracker->ledger;
	struct run *run = tracker->run;
	if (run->number) {
		return;
	}
	run->number = recording_keeps_edges(ledger->recording) ? 0 : run_continued(ledger, run);
	run->number = run->number ? run->number : ++ledger->run_count;
	run_list_add(&ledger->stretches, run);
	jvms_are_within_limit(ledger->stretches.count, ledger->failure);
}

void tracker_inherit(struct tracker *tracker, const struct heritage *heritage)
{
	heritage_bestow(heritage, tracker->run);
	tracker->run->continuity.traits &= ~TRAIT_FILE_START;
	tracker->is_heir = true;
	recognise(tracker);
}

struct run *tracker_switch_to(struct tracker *tracker, struct run *run)
{
	struct run *before = tracker->run;
	tracker->run = run;
	tracker->is_heir = false;
	int64_t last_id =
	    value_or(run->continuity.last_id, run_has(run, TRAIT_JVM_START) ? -1 : UNKNOWN);
	if (known(last_id) && (!tracker->ids.anchored || tracker->ids.highest != last_id)) {
		gc_ids_start(&tracker->ids, last_id);
	}
	return before;
}

void tracker_jvm_started(struct tracker *tracker)
{
	struct run *run = tracker->run;
	run->continuity.traits |= TRAIT_JVM_START;
	tracker->ledger->jvms_seen++;
	if (run_has(run, TRAIT_UPTIME)) {
		run->continuity.begin = 0;
	}
	tracker->ledger->signs_of_gc++;
	tracker->interleaving = (struct interleaving){ 0 };
	gc_ids_start(&tracker->ids, -1);
	tracker->symptoms.seen_safepoint = true;
	edges_drop_head(run);
	totals_begin_with_jvm(&run->totals);
	recognise(tracker);
}

bool tracker_breaks(const struct tracker *tracker, const struct stamp *stamp, int64_t id,
                    enum order order)
{
	const struct continuity *log = &tracker->run->continuity;
	if (continuity_has(log, TRAIT_INTERLEAVED)) {
		return false;
	}
	/* A long cycle's line may have an old id, and any line may be late; but seldom both. */
	bool is_newest = order == ORDER_STRICT ||
	                 (order == ORDER_CLOSE && clock_is_behind(&tracker->clock, log, stamp, order));
	return (gc_ids_jump_ahead(&tracker->ids, id) && tracker->jumps < MOST_JUMPS) ||
	       gc_ids_jump_back(&tracker->ids, id, is_newest) ||
	       clock_goes_back(&tracker->clock, log, stamp, order);
}

static void add_losses(struct tracker *tracker, struct losses losses)
{
	totals_add_losses(&tracker->run->totals, losses);
	tracker->coverage.new_losses =
	    value_sum(value_sum(tracker->coverage.new_losses, losses.records), losses.missing_ids);
	tracker->keeper.closing_is_used = true;
}

int64_t tracker_see_line(struct tracker *tracker, const struct stamp *stamp, int64_t id,
                         enum order order)
{
	struct run *run = tracker->run;
	if (known(id)) {
		run->continuity.traits |= TRAIT_UNIFIED;
		int64_t missing = gc_ids_add(&tracker->ids, &run->continuity, id, order == ORDER_STRICT);
		if (known(missing) && (missing || !known(run->totals.missing_ids))) {
			add_losses(tracker, (struct losses){ missing, UNKNOWN, UNKNOWN, UNKNOWN });
		}
	}
	return clock_read(&tracker->clock, &run->continuity, stamp, order);
}

void tracker_see_trait(struct tracker *tracker, enum trait trait)
{
	tracker->run->continuity.traits |= trait;
}

void tracker_see_collector(struct tracker *tracker, enum collector collector)
{
	struct run *run = tracker->run;
	settings_see_collector(&run->settings, collector);
	run->continuity.traits |= run_collector(run)->has_stalls ? TRAIT_STALLS : 0;
}

void tracker_see_end(struct tracker *tracker, int64_t at)
{
	tracker->run->continuity.end = value_max(tracker->run->continuity.end, at);
}

void tracker_see_file_closed(struct tracker *tracker, int64_t time, int64_t number)
{
	tracker->run->continuity.closed_time = time;
	tracker->run->continuity.closed_number = number;
}

void tracker_see_file_opened(struct tracker *tracker, int64_t time, int64_t number, bool begins)
{
	tracker_see_file_closed(tracker, UNKNOWN, UNKNOWN);
	if (begins) {
		tracker->run->continuity.opened_time = time;
		tracker->run->continuity.opened_number = number;
	}
}

void tracker_lose(struct tracker *tracker, int64_t records)
{
	add_losses(tracker, (struct losses){ UNKNOWN, records, UNKNOWN, UNKNOWN });
}

void tracker_note_unread(struct tracker *tracker, const struct name *file, int64_t line,
                         struct span text)
{
	input_counts_add_unread(&tracker->ledger->counts, name_text(file), line, text);
	add_losses(tracker, (struct losses){ UNKNOWN, UNKNOWN, 1, UNKNOWN });
}

void tracker_settle(struct tracker *tracker)
{
	coverage_settle(&tracker->coverage, tracker->run);
}

bool tracker_begin_closing(struct tracker *tracker)
{
	if (!tracker->run->edges || tracker->keeper.inner) {
		return false;
	}
	totals_date_empty_heap(&tracker->run->totals, tracker->run->continuity.begin);
	edge_keeper_begin_closing(&tracker->keeper, tracker->run);
	return true;
}

static bool advance_timeline(struct tracker *tracker, int64_t at)
{
	const struct sink *sink = &tracker->ledger->recording->sink;
	if (!tracker->timeline.started) {
		timeline_start(&tracker->timeline, sink, tracker->run,
		               value_or(tracker->run->totals.begin, at));
	}
	return timeline_advance(&tracker->timeline, sink, tracker->run, at, tracker->ledger->failure);
}

void tracker_wait(struct tracker *tracker, int64_t quiet_ns)
{
	struct timeline *timeline = &tracker->timeline;
	if (!tracker->ledger->recording->sink.step || !timeline->started) {
		return;
	}
	/* Only a step in which the JVM showed life: a silent one may have died. */
	int64_t last_seen = tracker->run->continuity.end;
	if (last_seen >= timeline->step.value[S_AT] &&
	    value_sum(last_seen, quiet_ns) >= timeline->end &&
	    timeline->end <= tracker->coverage.placed.to) {
		advance_timeline(tracker, value_max(last_seen, timeline->end));
	}
}

void tracker_close(struct tracker *tracker)
{
	struct run *run = tracker->run;
	const struct sink *sink = &tracker->ledger->recording->sink;
	/* Where a window's edge lies depends a little on the event that follows, so it may yet move. */
	if (tracker->coverage.window) {
		tracker_settle(tracker);
		tracker->keeper.closing_is_used |= known(run->totals.span);
	}
	edge_keeper_close(&tracker->keeper, run);
	if (!tracker->coverage.window) {
		if (run->edges && run->edges->closing) {
			totals_take_span(&run->totals, run->edges->closing);
		}
		tracker_settle(tracker);
	}
	if (run->number && sink->step && known(run->totals.span) &&
	    advance_timeline(tracker, run->totals.end - 1)) {
		timeline_finish(&tracker->timeline, sink, run, run->totals.end, tracker->ledger->failure);
	}
	if (!run->number) {
		tracker->ledger->dropped_lines |= run->edges && run->edges->head.bytes.length;
		run_free(run);
	} else if (is_fleet(tracker->ledger) && !tracker->ledger->recording->follows) {
		totals_pack(&run->totals);
	}
	tracker->run = NULL;
}

void tracker_restart(struct tracker *tracker, enum beginning beginning)
{
	tracker->jumps += beginning == BEGINS_WITH_JUMP;
	int64_t decorators = tracker->run->continuity.decorators;
	tracker_close(tracker);
	begin_stretch(tracker, beginning);
	tracker_see_decorators(tracker, decorators);
}

void tracker_cut(struct tracker *tracker)
{
	struct heritage heritage = heritage_of(tracker->run);
	struct continuity before = tracker->run->continuity;
	tracker_restart(tracker, BEGINS_MIDWAY);
	heritage_bestow(&heritage, tracker->run);
	tracker->run->continuity.cut_at = before.end;
	tracker->run->continuity.longest_silence = before.longest_silence;
	recognise(tracker);
}

/* What the event shows about the log, whether or not it lies in the window. */
static void learn_from(struct tracker *tracker, const struct event *event)
{
	struct continuity *log = &tracker->run->continuity;
	int64_t start = event->value[F_AT];
	tracker_see_collector(tracker, event->meaning.collector);
	if (event->type == EVENT_SAFEPOINT) {
		log->traits |= TRAIT_SAFEPOINTS |
		               (event->name || continuity_has(log, TRAIT_PAUSES | TRAIT_JVM_START)
		                    ? 0
		                    : TRAIT_UNNAMED_SAFEPOINTS) |
		               (event_hints(event, HINT(GC_OPERATION)) ? TRAIT_COLLECTED : 0);
	} else if (event_is_row(event)) {
		log->traits |= TRAIT_COLLECTED;
	}
	log->traits |= event->type == EVENT_PAUSE ? TRAIT_PAUSES : 0;
	if (event_hints(event, HINT(INSIDE_PAUSE))) {
		return; /* a join may yet find the pause around it, which began earlier */
	}
	if (event->type == EVENT_PAUSE) {
		log->traits |= event->meaning.kind == KIND_YOUNG ? TRAIT_YOUNG_PAUSES : 0;
		log->last_pause = value_max(log->last_pause, start);
	}
	if (event->type == EVENT_PAUSE || event_hints(event, HINT(CYCLE))) {
		int64_t at = event->type == EVENT_PAUSE ? start : event_end(event);
		int64_t silence = value_minus(at, log->last_collection);
		log->longest_silence = value_max(log->longest_silence, silence > 0 ? silence : UNKNOWN);
		log->first_collection = value_or(log->first_collection, at);
		log->last_collection = value_max(log->last_collection, at);
	}
}

static void watch_for_interleaving(struct tracker *tracker, const struct event *pause)
{
	enum interleaving_sign sign = interleaving_see(&tracker->interleaving, pause);
	tracker->ledger->is_irregular |= sign != INTERLEAVING_NONE;
	tracker->run->continuity.traits |= sign == INTERLEAVING_SHOWN ? TRAIT_INTERLEAVED : 0;
}

static void keep(struct tracker *tracker, struct event *event)
{
	const struct sink *sink = &tracker->ledger->recording->sink;
	struct run *run = tracker->run;
	if (!tracker->is_counted && (event->type == EVENT_PAUSE || event_hints(event, HINT(CYCLE)))) {
		struct ledger *ledger = tracker->ledger;
		tracker->is_counted = true;
		/* A server takes old stretches out of the list. */
		ledger->collecting_count = ledger->collecting_count < ledger->stretches.count
		                               ? ledger->collecting_count + 1
		                               : ledger->stretches.count;
		runs_are_within_limit(ledger->collecting_count, ledger->recording, ledger->failure);
	}
	bool has_place = step_takes(event);
	if (has_place && !run->totals.is_bare) {
		/* A cycle's sizes are those at its end. */
		int64_t at = event->type == EVENT_CONCURRENT ? event_end(event) : event->value[F_AT];
		event->value[F_PLACE] = tracker->place = value_max(tracker->place, at);
	}
	bool is_in_step = has_place && sink->step && advance_timeline(tracker, event->value[F_AT]);
	totals_add_event(&run->totals, event, run_collector(run));
	if (is_in_step) {
		timeline_add(&tracker->timeline, event);
	}
	if (sink->event && (event_is_row(event) || sink->takes_every_event)) {
		sink->event(sink->context, run, event);
	}
}

struct date tracker_place_date(const struct tracker *tracker, int64_t local_ns)
{
	const struct continuity *log = &tracker->run->continuity;
	struct zone zone = tracker->ledger->recording->window.zone;
	/* The edges of a saved report are read again in the zone that it was made with. */
	if (!zone.kind && known(log->last_zone)) {
		zone = (struct zone){ ZONE_FIXED, log->last_zone };
	}
	return zone.kind ? zone_place(&zone, local_ns, value_plus(log->end, log->last_origin))
	                 : (struct date){ local_ns, UNKNOWN };
}

void tracker_record(struct tracker *tracker, struct event *event)
{
	struct run *run = tracker->run;
	if (!known(event->value[F_AT]) &&
	    unstamped_repeats_drop(&tracker->unstamped, event, &tracker->ledger->is_irregular)) {
		return;
	}
	if (known(event->value[F_WRAPPER_TIME]) && !known(event->value[F_ZONE])) {
		struct date date = tracker_place_date(tracker, event->value[F_WRAPPER_TIME]);
		event->value[F_WRAPPER_TIME] = date.utc_ns;
		event->value[F_ZONE] = date.zone_ns;
	}
	clock_place(&tracker->clock, &run->continuity, event);
	learn_from(tracker, event);
	/* An application's own log can hold a warning, but that does not make it a GC log. */
	if (event->type != EVENT_NOTICE || event_has(event, MARK(UNFINISHED)) ||
	    event_hints(event, HINT(JVM_LINE))) {
		tracker->ledger->signs_of_gc++;
		recognise(tracker);
	}
	if (event->type != EVENT_SAFEPOINT && event->type != EVENT_STALL) {
		totals_date_empty_heap(&run->totals, run->continuity.begin);
		occupancy_complete(event, run_collector(run));
	}
	if (event->type == EVENT_PAUSE) {
		watch_for_interleaving(tracker, event);
	}
	symptoms_mark(&tracker->symptoms, &run->settings, event);
	charge_event(event, &run->settings);
	edge_keeper_see(&tracker->keeper, run, event);
	if (tracker->coverage.window &&
	    !window_has_zone_for(tracker->coverage.window, run, tracker->ledger->failure)) {
		return;
	}
	coverage_admit(&tracker->coverage, run, event);
	if (!event->is_outside_window) {
		keep(tracker, event);
		return;
	}
	totals_add_event(&run->totals, event, run_collector(run));
	if (event->type == EVENT_PAUSE && tracker->coverage.window->around.kind) {
		totals_add_pause_outside(&run->totals, event->value[F_DURATION]);
	}
}
