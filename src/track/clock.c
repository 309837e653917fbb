#include "track/clock.h"

/* System.nanoTime counts from boot, and no JVM starts this soon after that. */
#define LATEST_FIRST_UPTIME (5 * SECOND)

static const int64_t slack[ORDER_COUNT] = { 10 * SECOND, SECOND, 100 * MILLISECOND };

void clock_start(struct clock *clock)
{
	clock->source = CLOCK_UNSET;
	values_forget(clock->latest, ORDER_COUNT);
}

static int64_t on_clock(const struct clock *clock, const struct run *run, const struct stamp *stamp)
{
	int64_t own = value_or(stamp->uptime_ns, stamp->ticks_ns);
	return known(own) && clock->source != CLOCK_WALL
	           ? own
	           : value_minus(stamp->wall_ns, run->value[R_LAST_ORIGIN]);
}

bool clock_goes_back(const struct clock *clock, const struct run *run, const struct stamp *stamp,
                     enum order order)
{
	int64_t at = on_clock(clock, run, stamp);
	int64_t back = value_minus(clock->latest[order], at);
	if (back <= slack[ORDER_STRICT]) {
		return false;
	}
	if (clock->source == CLOCK_WALL) {
		/* Within the stretch it is the wall clock being set; GC ids tell the rest. */
		return at < run->value[R_LOG_BEGIN] && back > slack[order] && !known(run->value[R_LAST_ID]);
	}
	return back > slack[order] || (order != ORDER_LOOSE && back > at);
}

static void choose_source(struct clock *clock, struct run *run, const struct stamp *stamp)
{
	if (known(stamp->uptime_ns) ||
	    (known(stamp->ticks_ns) && stamp->ticks_ns < LATEST_FIRST_UPTIME)) {
		clock->source = CLOCK_UPTIME;
		run->value[R_TRAITS] |= TRAIT_UPTIME;
		run->value[R_LOG_BEGIN] = run_has(run, TRAIT_JVM_START) ? 0 : UNKNOWN;
	} else if (known(stamp->ticks_ns)) {
		clock->source = CLOCK_TICKS;
	} else if (known(stamp->wall_ns)) {
		clock->source = CLOCK_WALL;
		run->value[R_FIRST_ORIGIN] = run->value[R_LAST_ORIGIN] = 0;
	}
}

static void follow_wall_clock(struct run *run, int64_t at, const struct stamp *stamp)
{
	int64_t *value = run->value;
	if (stamp->zone_ns != value[R_LAST_ZONE] && known(stamp->zone_ns)) {
		if (known(value[R_LAST_ZONE])) {
			/* Clocks are changed on the hour. */
			int64_t hour = value_floor(stamp->wall_ns + stamp->zone_ns, HOUR) - stamp->zone_ns;
			value[R_ZONE_CHANGE] =
			    value_max(hour, value_plus(value[R_LOG_END], value[R_LAST_ORIGIN]));
		}
		value[R_FIRST_ZONE] = value_or(value[R_FIRST_ZONE], stamp->zone_ns);
		value[R_LAST_ZONE] = stamp->zone_ns;
	}
	value[R_LAST_ORIGIN] = stamp->wall_ns - at;
	value[R_FIRST_ORIGIN] = value_or(value[R_FIRST_ORIGIN], value[R_LAST_ORIGIN]);
}

int64_t clock_read(struct clock *clock, struct run *run, const struct stamp *stamp,
                   enum order order)
{
	if (clock->source == CLOCK_UNSET) {
		choose_source(clock, run, stamp);
	}
	int64_t at = on_clock(clock, run, stamp);
	if (!known(at)) {
		return at;
	}
	int64_t *value = run->value;
	if (clock->source == CLOCK_WALL && value_minus(clock->latest[order], at) > slack[order]) {
		at = value[R_LOG_END]; /* the clock was set back; how much time passed is unknown */
	}
	if (known(stamp->wall_ns)) {
		follow_wall_clock(run, at, stamp);
	}
	value[R_LOG_BEGIN] = value_or(value[R_LOG_BEGIN], at);
	value[R_LOG_END] = value_max(value[R_LOG_END], at);
	for (int looser = ORDER_LOOSE; looser <= (int)order; looser++) {
		clock->latest[looser] = value_max(clock->latest[looser], at);
	}
	return at;
}

/* A wrapper stamps a line when it is complete, which is when its event ends. */
static void use_wrapper_time(struct clock *clock, struct run *run, struct event *event)
{
	int64_t *value = event->value;
	int64_t *origin = &run->value[R_LAST_ORIGIN];
	run->value[R_TRAITS] |= TRAIT_WRAPPER_TIME;
	if (clock->source == CLOCK_UNSET || clock->source == CLOCK_WALL) {
		struct stamp stamp = { UNKNOWN, UNKNOWN, value[F_WRAPPER_TIME], value[F_ZONE] };
		value[F_AT] = value_minus(clock_read(clock, run, &stamp, ORDER_CLOSE),
		                          value_or(value[F_DURATION], 0));
		return;
	}
	/* Wrappers lag, and syslog has only seconds: the JVM's uptime keeps the finer time. */
	int64_t estimate = value_minus(value[F_WRAPPER_TIME], event_end(event));
	if (known(estimate) && !value_near(*origin, estimate, 2 * SECOND)) {
		*origin = estimate;
		run->value[R_FIRST_ORIGIN] = value_or(run->value[R_FIRST_ORIGIN], estimate);
		run->value[R_FIRST_ZONE] = run->value[R_LAST_ZONE] = value[F_ZONE];
	}
}

void clock_place(struct clock *clock, struct run *run, struct event *event)
{
	int64_t *value = event->value;
	if (known(value[F_WRAPPER_TIME]) && !known(value[F_TIME]) &&
	    (run_has(run, TRAIT_WRAPPER_TIME) || !known(run->value[R_LAST_ORIGIN]))) {
		use_wrapper_time(clock, run, event);
	}
	if (!known(value[F_AT])) {
		/* It has no time of its own, but still needs a place among the events that do. */
		int64_t earlier = event->type == EVENT_PAUSE ? 0 : value_or(value[F_DURATION], 0);
		value[F_AT] =
		    value_max(value_minus(run->value[R_LOG_END], earlier), run->value[R_LOG_BEGIN]);
		return;
	}
	if (clock->source == CLOCK_UPTIME) {
		value[F_UPTIME] = value[F_AT] = value_not_negative(value[F_AT]);
	}
	value[F_TIME] = value_or(value[F_TIME], value_plus(value[F_AT], run->value[R_LAST_ORIGIN]));
	value[F_ZONE] = run->value[R_LAST_ZONE];
	if (event->type != EVENT_CONCURRENT) {
		run->value[R_LOG_END] = value_max(run->value[R_LOG_END], event_end(event));
	}
}
