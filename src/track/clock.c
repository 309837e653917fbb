#include "track/clock.h"

/* System.nanoTime counts from boot, and no JVM starts this soon after that. */
#define LATEST_FIRST_UPTIME (5 * SECOND)

static const int64_t slack[ORDER_COUNT] = {
	[ORDER_LOOSE] = 10 * SECOND, [ORDER_CLOSE] = SECOND, [ORDER_STRICT] = 100 * MILLISECOND
};

void clock_start(struct clock *clock)
{
	values_forget(clock->latest, ORDER_COUNT);
}

bool clock_is_behind(const struct clock *clock, const struct continuity *log,
                     const struct stamp *stamp, enum order order)
{
	return value_minus(clock->latest[order], clock_instant(log, stamp)) > slack[ORDER_STRICT];
}

bool clock_goes_back(const struct clock *clock, const struct continuity *log,
                     const struct stamp *stamp, enum order order)
{
	int64_t at = clock_instant(log, stamp);
	int64_t back = value_minus(clock->latest[order], at);
	if (back <= slack[ORDER_STRICT]) {
		return false;
	}
	if (continuity_has(log, TRAIT_WALL_CLOCK)) {
		/* Within the stretch it is the wall clock being set; GC ids tell the rest. */
		return at < log->clock_start && back > slack[order] && !known(log->last_id);
	}
	return back > slack[order] || (order != ORDER_LOOSE && back > at);
}

static void choose_clock(struct continuity *log, const struct stamp *stamp)
{
	if (known(stamp->uptime_ns) ||
	    (known(stamp->ticks_ns) && stamp->ticks_ns < LATEST_FIRST_UPTIME)) {
		log->traits |= TRAIT_UPTIME;
		log->begin = continuity_has(log, TRAIT_JVM_START) ? 0 : UNKNOWN;
	} else if (known(stamp->ticks_ns)) {
		log->traits |= TRAIT_TICKS;
	} else if (known(stamp->wall_ns)) {
		log->traits |= TRAIT_WALL_CLOCK;
		log->first_origin = log->last_origin = 0;
	}
}

static void follow_wall_clock(struct continuity *log, int64_t at, const struct stamp *stamp)
{
	if (stamp->zone_ns != log->last_zone && known(stamp->zone_ns)) {
		if (known(log->last_zone)) {
			/* Clocks are changed on the hour. */
			int64_t hour = value_floor(stamp->wall_ns + stamp->zone_ns, HOUR) - stamp->zone_ns;
			log->zone_change = value_max(hour, value_plus(log->end, log->last_origin));
		}
		log->first_zone = value_or(log->first_zone, stamp->zone_ns);
		log->last_zone = stamp->zone_ns;
	}
	log->last_origin = stamp->wall_ns - at;
	log->first_origin = value_or(log->first_origin, log->last_origin);
}

int64_t clock_read(struct clock *clock, struct continuity *log, const struct stamp *stamp,
                   enum order order)
{
	if (!continuity_has(log, CLOCK_TRAITS)) {
		choose_clock(log, stamp);
	}
	int64_t at = clock_instant(log, stamp);
	if (!known(at)) {
		return at;
	}
	if (continuity_has(log, TRAIT_WALL_CLOCK) &&
	    value_minus(clock->latest[order], at) > slack[order]) {
		at = value_or(log->end, at); /* the clock was set back; how much time passed is unknown */
	}
	if (known(stamp->wall_ns)) {
		follow_wall_clock(log, at, stamp);
	}
	if (!known(log->begin)) {
		log->begin = at;
		log->clock_start =
		    value_or(log->clock_start, continuity_has(log, TRAIT_UPTIME) ? UNKNOWN : at);
	}
	log->end = value_max(log->end, at);
	clock->latest[ORDER_LOOSE] = value_max(clock->latest[ORDER_LOOSE], at);
	if (order != ORDER_LOOSE) {
		clock->latest[ORDER_CLOSE] = value_max(clock->latest[ORDER_CLOSE], at);
		clock->latest[order] = value_max(clock->latest[order], at);
	}
	return at;
}

/* A wrapper stamps a line when it is complete, which is when its event ends. */
static void use_wrapper_time(struct clock *clock, struct continuity *log, struct event *event)
{
	int64_t *value = event->value;
	log->traits |= TRAIT_WRAPPER_TIME;
	if (!continuity_has(log, TRAIT_UPTIME | TRAIT_TICKS)) {
		struct stamp stamp = { UNKNOWN, UNKNOWN, value[F_WRAPPER_TIME], value[F_ZONE] };
		value[F_AT] = value_minus(clock_read(clock, log, &stamp, ORDER_CLOSE),
		                          value_or(value[F_DURATION], 0));
		return;
	}
	/* Wrappers lag, and syslog has only seconds: the JVM's uptime keeps the finer time. */
	int64_t estimate = value_minus(value[F_WRAPPER_TIME], event_end(event));
	if (known(estimate) && !value_near(log->last_origin, estimate, WRAPPER_LAG_NS)) {
		log->last_origin = estimate;
		log->first_origin = value_or(log->first_origin, estimate);
		log->first_zone = log->last_zone = value[F_ZONE];
	}
}

void clock_place(struct clock *clock, struct continuity *log, struct event *event)
{
	int64_t *value = event->value;
	if (known(value[F_WRAPPER_TIME]) && !known(value[F_TIME]) &&
	    (continuity_has(log, TRAIT_WRAPPER_TIME) || !known(log->last_origin))) {
		use_wrapper_time(clock, log, event);
	}
	if (!known(value[F_AT])) {
		/* It has no time of its own, but still needs a place among the events that do. */
		int64_t earlier = event->type == EVENT_PAUSE ? 0 : value_or(value[F_DURATION], 0);
		value[F_AT] = value_max(value_minus(log->end, earlier), log->begin);
		event->is_unstamped = true;
		return;
	}
	if (continuity_has(log, TRAIT_UPTIME)) {
		value[F_UPTIME] = value[F_AT] = value_not_negative(value[F_AT]);
	}
	value[F_TIME] = value_or(value[F_TIME], value_plus(value[F_AT], log->last_origin));
	value[F_ZONE] = log->last_zone;
	if (event->type != EVENT_CONCURRENT) {
		log->end = value_max(log->end, event_end(event));
	}
}
