/* Turns whatever stamps a stretch of log has into one clock that never runs backward. */
#ifndef CLOCK_H
#define CLOCK_H
#include "model/continuity.h"
#include "model/event.h"

/* What one line says of the time. Any part may be unknown. */
struct stamp {
	int64_t uptime_ns;
	int64_t ticks_ns; /* a lone nanosecond decorator: uptime, or System.nanoTime */
	int64_t wall_ns, zone_ns;
};
#define NO_STAMP ((struct stamp){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN })

/* How closely a kind of line keeps to the order of time, given that threads race to log. */
enum order { ORDER_LOOSE, ORDER_CLOSE, ORDER_STRICT, ORDER_COUNT };

enum { CLOCK_TRAITS = TRAIT_UPTIME | TRAIT_TICKS | TRAIT_WALL_CLOCK };
/* A wrapper's dates may lag the JVM by this much. */
#define WRAPPER_LAG_NS (2 * SECOND)

struct clock {
	int64_t latest[ORDER_COUNT]; /* among the lines that keep at least that order */
};

void clock_start(struct clock *clock);
/* True if the stamp lies further back than that of a line in strict order could. */
bool clock_is_behind(const struct clock *clock, const struct continuity *log,
                     const struct stamp *stamp, enum order order);
/* True if the stamp lies too far back to belong to this stretch. */
bool clock_goes_back(const struct clock *clock, const struct continuity *log,
                     const struct stamp *stamp, enum order order);
/* Returns the stamp on the run's clock, and extends the log to it. */
int64_t clock_read(struct clock *clock, struct continuity *log, const struct stamp *stamp,
                   enum order order);
/* Completes the event's F_AT, F_UPTIME, F_TIME and F_ZONE from each other and from the log. */
void clock_place(struct clock *clock, struct continuity *log, struct event *event);

/* The stamp on the run's clock. */
static inline int64_t clock_instant(const struct continuity *log, const struct stamp *stamp)
{
	int64_t own = value_or(stamp->uptime_ns, stamp->ticks_ns);
	return known(own) && !continuity_has(log, TRAIT_WALL_CLOCK)
	           ? own
	           : value_minus(stamp->wall_ns, log->last_origin);
}

/* True if the wall clock has been set, or the machine has slept, since the last stamp. */
static inline bool clock_has_jumped(const struct continuity *log, const struct stamp *stamp)
{
	return known(stamp->wall_ns) && known(log->last_origin) &&
	       (stamp->zone_ns != log->last_zone ||
	        !value_near(value_minus(stamp->wall_ns, clock_instant(log, stamp)), log->last_origin,
	                    SECOND));
}
#endif
