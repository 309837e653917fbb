#include "track/timeline.h"

#include "base/limits.h"

static void open_step(struct timeline *timeline, int64_t width, const struct run *run, int64_t at)
{
	/* Stamps jitter by a millisecond; only a real step of the wall clock moves the grid. */
	if (!value_near(timeline->origin, run->continuity.last_origin, SECOND)) {
		timeline->origin = run->continuity.last_origin;
	}
	int64_t shift = value_or(timeline->origin, 0);
	int64_t aligned = value_floor(value_sum(at, shift), width);
	timeline->end = value_sum(aligned - shift, width);
	step_reset(&timeline->step, at);
	timeline->step.value[S_TIME] = known(timeline->origin) ? aligned : UNKNOWN;
	timeline->step.value[S_UPTIME] = run_has(run, TRAIT_UPTIME) ? at : UNKNOWN;
	timeline->step.value[S_PAUSE_TOTAL] = 0;
}

void timeline_start(struct timeline *timeline, const struct sink *sink, const struct run *run,
                    int64_t begin)
{
	*timeline = (struct timeline){
		.started = true, .origin = UNKNOWN, .pause_from = begin, .pause_to = begin
	};
	open_step(timeline, sink->step_ns, run, begin);
}

/* Gives the open step the paused time up to `until`. */
static void take_paused_time(struct timeline *timeline, int64_t until)
{
	int64_t to = value_min(timeline->pause_to, until);
	if (to > timeline->pause_from) {
		timeline->step.value[S_PAUSE_TOTAL] += to - timeline->pause_from;
		timeline->pause_from = to;
	}
}

static void zero_if_logged(int64_t *count, bool logged)
{
	*count = logged ? value_or(*count, 0) : UNKNOWN;
}

static void deliver(struct timeline *timeline, const struct sink *sink, const struct run *run,
                    int64_t end)
{
	int64_t *value = timeline->step.value;
	/* ZGC may log a safepoint ahead of its first pause; a log with its settings has pauses too. */
	bool pauses =
	    run_shows_pauses(run) || (known(run->settings.heap_max) && run_collector(run)->has_tables &&
	                              !known(run->totals.cycles));
	value[S_SPAN] = end - value[S_AT];
	zero_if_logged(&value[S_PAUSE_COUNT], pauses);
	zero_if_logged(&value[S_PAUSE_TOTAL], pauses);
	zero_if_logged(&value[S_FULL_COUNT], pauses);
	zero_if_logged(&value[S_STALL_COUNT], run_has(run, TRAIT_STALLS));
	zero_if_logged(&value[S_SAFEPOINT_COUNT], run_has(run, TRAIT_SAFEPOINTS));
	EACH_REASON (reason) {
		int64_t *stopped = &value[step_stopped(reason)];
		*stopped = value_or(*stopped, run_shows_reason(run, reason) ? 0 : UNKNOWN);
	}
	if (pauses && value[S_SPAN] > 0) {
		double running = 1 - (double)value[S_PAUSE_TOTAL] / (double)value[S_SPAN];
		value[S_THROUGHPUT] = llround(100 * STEP_PERCENT * fmax(0, running));
	}
	sink->step(sink->context, run, &timeline->step);
}

bool timeline_advance(struct timeline *timeline, const struct sink *sink, const struct run *run,
                      int64_t at, struct failure *failure)
{
	if (at >= timeline->end && !sink->step_grows &&
	    (at - timeline->end) / sink->step_ns > LIMIT_QUIET_STEPS) {
		return fail(failure,
		            "the log is quiet for %s, more than the limit of %d steps; use a longer --step",
		            format_time(at - timeline->end).text, LIMIT_QUIET_STEPS);
	}
	while (at >= timeline->end) {
		take_paused_time(timeline, timeline->end);
		deliver(timeline, sink, run, timeline->end);
		open_step(timeline, sink->step_ns, run, timeline->end);
	}
	return true;
}

void timeline_add(struct timeline *timeline, const struct event *event)
{
	int64_t *value = timeline->step.value;
	step_add_flow(&timeline->step, event);
	step_add_charges(&timeline->step, &event->charges);
	if (event->type != EVENT_PAUSE) {
		step_add(&timeline->step, event);
		return;
	}
	/* Rounded stamps can make pauses overlap; a pause then queues behind the one before. */
	int64_t start = value_max(event->value[F_AT], value[S_AT]);
	if (start > timeline->pause_to) {
		take_paused_time(timeline, start);
		timeline->pause_from = timeline->pause_to = start;
	}
	timeline->pause_to = value_sum(timeline->pause_to, event->value[F_DURATION]);
	int64_t shared_so_far = value[S_PAUSE_TOTAL];
	step_add(&timeline->step, event);
	value[S_PAUSE_TOTAL] = shared_so_far;
}

bool timeline_finish(struct timeline *timeline, const struct sink *sink, const struct run *run,
                     int64_t end, struct failure *failure)
{
	if (!timeline_advance(timeline, sink, run, end - 1, failure)) {
		return false;
	}
	take_paused_time(timeline, INT64_MAX);
	const int64_t *value = timeline->step.value;
	if (end > value[S_AT] || known(value[S_PAUSE_COUNT]) || value[S_PAUSE_TOTAL] > 0) {
		deliver(timeline, sink, run, value_max(end, value[S_AT]));
	}
	return true;
}
