/* Turns whatever stamps a stretch of log has into one clock that never runs backward. */
#ifndef CLOCK_H
#define CLOCK_H
#include "model/run.h"

/* What one line says of the time. Any part may be unknown. */
struct stamp {
	int64_t uptime_ns;
	int64_t ticks_ns; /* a lone nanosecond decorator: uptime, or System.nanoTime */
	int64_t wall_ns, zone_ns;
};
#define NO_STAMP ((struct stamp){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN })

/* How closely a kind of line keeps to the order of time, given that threads race to log. */
enum order { ORDER_LOOSE, ORDER_CLOSE, ORDER_STRICT, ORDER_COUNT };

enum clock_source { CLOCK_UNSET, CLOCK_UPTIME, CLOCK_TICKS, CLOCK_WALL };

struct clock {
	enum clock_source source;
	int64_t latest[ORDER_COUNT];
};

void clock_start(struct clock *clock);
/* True if the stamp lies too far back to belong to this stretch. */
bool clock_goes_back(const struct clock *clock, const struct run *run, const struct stamp *stamp,
                     enum order order);
/* Returns the stamp on the run's clock, and extends the run's log to it. */
int64_t clock_read(struct clock *clock, struct run *run, const struct stamp *stamp,
                   enum order order);
/* Completes the event's F_AT, F_UPTIME, F_TIME and F_ZONE from each other and from the run. */
void clock_place(struct clock *clock, struct run *run, struct event *event);
#endif
