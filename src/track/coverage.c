#include "track/coverage.h"

void coverage_start(struct coverage *coverage, const struct window *window)
{
	*coverage = (struct coverage){ .window = window_is_open(window) ? NULL : window,
		                           .reached = UNKNOWN,
		                           .placed = { -INT64_MAX, INT64_MAX },
		                           .origin = UNKNOWN };
}

static void cover(struct run *run, int64_t from, int64_t to, int64_t origin)
{
	struct continuity *log = &run->continuity;
	totals_cover(&run->totals, from, from <= log->begin ? log->first_origin : origin, to, origin);
	log->traits |= TRAIT_IN_WINDOW;
}

static bool cover_within(struct run *run, struct interval time, struct interval window,
                         int64_t origin)
{
	int64_t from = value_max(time.from, window.from);
	int64_t to = value_min(time.to, window.to);
	if (from < to) {
		cover(run, from, to, origin);
	}
	return from < to;
}

static void advance(struct coverage *coverage, struct run *run, int64_t at)
{
	struct interval before = coverage->placed;
	struct interval now = coverage->placed = window_interval(coverage->window, run);
	struct interval time = { value_or(coverage->reached, run->continuity.begin), at };
	if (!known(at) || !known(time.from)) {
		return;
	}
	bool covered = cover_within(run, time, now, run->continuity.last_origin);
	/* The machine slept, or its clock was set, at some time in between. */
	if (known(coverage->reached) &&
	    (!value_near(now.from, before.from, SECOND) || !value_near(now.to, before.to, SECOND))) {
		covered |= cover_within(run, time, before, coverage->origin);
	}
	/* A pause is recorded a line late, so a loss seen before it may lie after it. */
	int64_t losses = coverage->new_losses + coverage->earlier_losses;
	if (covered && losses) {
		totals_add_losses(&run->totals, (struct losses){ UNKNOWN, UNKNOWN, UNKNOWN, losses });
	}
	coverage->earlier_losses = covered ? 0 : coverage->new_losses;
	coverage->new_losses = 0;
	coverage->reached = value_max(time.from, at);
	coverage->origin = run->continuity.last_origin;
}

void coverage_admit(struct coverage *coverage, struct run *run, struct event *event)
{
	int64_t start = event->value[F_AT];
	if (coverage->window) {
		advance(coverage, run, start);
		/* Whatever held the application up during an incident counts, whenever it began. */
		int64_t reach = coverage->window->around.kind ? event_end(event) : start;
		event->is_outside_window = reach < coverage->placed.from || start >= coverage->placed.to;
	} else if (coverage->has_admitted) {
		return;
	} else {
		coverage_settle(coverage, run);
	}
	if (!event->is_outside_window && event->type != EVENT_CONCURRENT && known(start)) {
		cover(run, coverage->has_admitted ? UNKNOWN : start, event_end(event),
		      run->continuity.last_origin);
		coverage->has_admitted = true;
	}
}

void coverage_settle(struct coverage *coverage, struct run *run)
{
	struct continuity *log = &run->continuity;
	if (coverage->window) {
		advance(coverage, run, log->end);
		log->traits |= continuity_has(log, TRAIT_IN_WINDOW) ? TRAIT_CLIPPED : 0;
	} else {
		cover(run, log->begin, log->end, log->last_origin);
	}
}
