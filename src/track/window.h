/* The part of a log that the user asked for: --since, --until, --around and --skip. */
#ifndef WINDOW_H
#define WINDOW_H
#include <jansson.h>

#include "base/failure.h"
#include "base/zone.h"
#include "model/run.h"

enum bound_kind { BOUND_NONE, BOUND_UPTIME, BOUND_UTC, BOUND_LOCAL, BOUND_TIME_OF_DAY };

struct bound {
	enum bound_kind kind;
	int64_t ns;
	int64_t zone_ns;  /* of a time of day; unknown for the log's own zone */
	const char *text; /* as typed */
};

/* A zeroed window takes everything. */
struct window {
	struct bound since, until, around;
	struct bound split; /* cuts nothing, but is settled with the others */
	int64_t width_ns, skip_ns;
	struct zone zone; /* of the log's dates that name none */
};

/* The window on one run's own clock, from `from` up to but not including `to`. */
struct interval {
	int64_t from, to;
};

/* Keeps `text`. False if it is no date, time of day, +uptime or time before `now`. */
bool bound_parse(const char *text, int64_t now, struct bound *bound);
bool window_is_open(const struct window *window);
/* A time of day has to be settled against the whole log before any event is kept. */
bool window_needs_survey(const struct window *window);
bool window_settle(struct window *window, const struct run_list *survey, struct failure *failure);
/* Uses the run's latest origin and zone. Empty if the run lacks the clock that a bound needs. */
struct interval window_interval(const struct window *window, const struct run *run);
/* True if the run has every clock that the window needs. */
bool window_applies_to(const struct window *window, const struct run *run);
/* Fails if a bound is an absolute time, and the run's dates are not. */
bool window_has_zone_for(const struct window *window, const struct run *run,
                         struct failure *failure);
/* Fails if a change of the clocks repeats or skips a bound that has no offset. */
bool window_is_unambiguous(const struct window *window, const struct run_list *runs,
                           struct failure *failure);
/* True if the instant lies within a second of the run's span. */
bool bound_is_covered(const struct bound *bound, const struct run *run);
/* The settled window as a report states it; JSON null if it is open. */
json_t *window_to_json(const struct window *window);
/* The window borrows its text from the object. */
struct window window_from_json(const json_t *object);
/* "--since +90s --skip 10s". The caller frees it. */
char *window_describe(const json_t *window);
/* Fails unless a saved report's window is the one that it is to be used with. */
bool window_match(const json_t *saved, const json_t *wanted, struct failure *failure);
/* Fails with the span that the runs do cover. */
bool window_fail_uncovered(const struct window *window, const struct run_list *runs,
                           struct failure *failure);
#endif
