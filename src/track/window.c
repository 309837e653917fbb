#include "track/window.h"

#include <stdio.h>

#include "base/date.h"
#include "base/memory.h"

/* Tries `text` between two fillers, which complete it to a date and time. */
static bool parse_completed(const char *before, const char *text, const char *after,
                            struct date *date)
{
	char *completed = text_format("%s%s%s", before, text, after);
	/* Reports print a space ahead of the offset, and people paste that. */
	char *space = strrchr(completed, ' ');
	if (space && (space[1] == '+' || space[1] == '-')) {
		memmove(space, space + 1, strlen(space));
	}
	bool parsed = date_parse(completed, date);
	free(completed);
	return parsed;
}

bool bound_parse(const char *text, int64_t now, struct bound *bound)
{
	struct date date;
	double ns = 0;
	*bound = (struct bound){ .zone_ns = UNKNOWN, .text = text };
	if (parse_completed("", text, "", &date) || parse_completed("", text, "T00:00", &date)) {
		bound->kind = known(date.zone_ns) ? BOUND_UTC : BOUND_LOCAL;
		bound->ns = date.utc_ns;
	} else if (parse_completed("1970-01-01T", text, "", &date) ||
	           parse_completed("1970-01-01T0", text, "", &date)) {
		bound->kind = BOUND_TIME_OF_DAY;
		bound->ns = value_sum(date.utc_ns, date.zone_ns);
		bound->zone_ns = date.zone_ns;
	} else if (unit_parse(UNIT_S, text + (*text == '+'), &ns)) {
		bound->kind = *text == '+' ? BOUND_UPTIME : BOUND_UTC;
		bound->ns = *text == '+' ? (int64_t)ns : now - (int64_t)ns;
	}
	return bound->kind != BOUND_NONE;
}

bool window_is_open(const struct window *window)
{
	return !window->since.kind && !window->until.kind && !window->around.kind && !window->skip_ns;
}

bool window_needs_survey(const struct window *window)
{
	return window->since.kind == BOUND_TIME_OF_DAY || window->until.kind == BOUND_TIME_OF_DAY ||
	       window->around.kind == BOUND_TIME_OF_DAY || window->split.kind == BOUND_TIME_OF_DAY;
}

/* The instants at which the logs pass a time of day, and the nearest one that they miss. */
struct passages {
	struct date found[2], nearest;
	size_t count;
	int64_t distance;
};

static void find_passages(struct passages *passages, const struct bound *bound, struct interval log,
                          int64_t zone)
{
	int64_t offset = bound->ns - value_or(bound->zone_ns, value_or(zone, 0));
	int64_t instant = value_plus(value_floor(value_minus(log.from, offset), DAY), offset);
	for (; known(instant) && passages->count < 2; instant = value_plus(instant, DAY)) {
		int64_t distance = value_max(value_minus(log.from, instant), value_minus(instant, log.to));
		if (distance <= 0 && (!passages->count || passages->found[0].utc_ns != instant)) {
			passages->found[passages->count++] = (struct date){ instant, zone };
		} else if (distance > 0 && distance < passages->distance) {
			passages->nearest = (struct date){ instant, zone };
			passages->distance = distance;
		}
		if (instant > log.to) {
			break;
		}
	}
}

static bool settle_bound(struct bound *bound, const struct run_list *survey,
                         struct failure *failure)
{
	if (bound->kind != BOUND_TIME_OF_DAY) {
		return true;
	}
	struct passages passages = { .distance = INT64_MAX };
	for (size_t i = 0; i < survey->count; i++) {
		const struct continuity *log = &survey->runs[i]->continuity;
		const struct totals *totals = &survey->runs[i]->totals;
		if (!known(totals->begin_time) || !known(totals->end_time)) {
			continue;
		}
		int64_t change = value_or(log->zone_change, totals->end_time);
		find_passages(&passages, bound, (struct interval){ totals->begin_time, change },
		              log->first_zone);
		find_passages(&passages, bound, (struct interval){ change, totals->end_time },
		              log->last_zone);
	}
	if (passages.count > 1) {
		return fail(
		    failure, "the log passes %s more than once, as at %s and %s; give the %s too",
		    bound->text, date_local(passages.found[0].utc_ns, passages.found[0].zone_ns).text,
		    date_local(passages.found[1].utc_ns, passages.found[1].zone_ns).text,
		    value_near(passages.found[0].utc_ns, passages.found[1].utc_ns, DAY / 2) ? "offset"
		                                                                            : "date");
	}
	struct date found = passages.count ? passages.found[0] : passages.nearest;
	bound->kind = known(found.zone_ns) || known(bound->zone_ns) ? BOUND_UTC : BOUND_LOCAL;
	bound->ns = found.utc_ns;
	return true;
}

bool window_settle(struct window *window, const struct run_list *survey, struct failure *failure)
{
	return settle_bound(&window->since, survey, failure) &&
	       settle_bound(&window->until, survey, failure) &&
	       settle_bound(&window->around, survey, failure) &&
	       settle_bound(&window->split, survey, failure);
}

static int64_t on_run_clock(const struct bound *bound, const struct run *run, int64_t otherwise)
{
	int64_t origin = run->continuity.last_origin;
	switch (bound->kind) {
	case BOUND_NONE:
		return otherwise;
	case BOUND_UPTIME:
		return run_has(run, TRAIT_UPTIME) ? bound->ns : UNKNOWN;
	case BOUND_LOCAL:
		return value_minus(bound->ns - value_or(run->continuity.last_zone, 0), origin);
	default:
		return value_minus(bound->ns, origin);
	}
}

static struct interval bounds_on_run_clock(const struct window *window, const struct run *run)
{
	struct interval interval = { on_run_clock(&window->since, run, -INT64_MAX),
		                         on_run_clock(&window->until, run, INT64_MAX) };
	if (window->around.kind) {
		int64_t centre = on_run_clock(&window->around, run, 0);
		interval.from = value_minus(centre, window->width_ns / 2);
		interval.to = value_plus(centre, window->width_ns / 2);
	}
	if (window->skip_ns && known(interval.from)) {
		/* A log that begins late in a JVM's life has no warm-up to skip. */
		int64_t start = run_has(run, TRAIT_UPTIME) ? 0 : run->continuity.clock_start;
		int64_t warm = value_plus(start, window->skip_ns);
		interval.from = known(warm) ? value_max(interval.from, warm) : UNKNOWN;
	}
	return interval;
}

bool window_applies_to(const struct window *window, const struct run *run)
{
	struct interval interval = bounds_on_run_clock(window, run);
	return known(interval.from) && known(interval.to);
}

struct interval window_interval(const struct window *window, const struct run *run)
{
	return window_applies_to(window, run) ? bounds_on_run_clock(window, run)
	                                      : (struct interval){ INT64_MAX, INT64_MAX };
}

bool window_has_zone_for(const struct window *window, const struct run *run,
                         struct failure *failure)
{
	const struct bound *bounds[] = { &window->since, &window->until, &window->around };
	for (size_t i = 0; i < COUNT_OF(bounds) && run_lacks_zone(run); i++) {
		if (bounds[i]->kind == BOUND_UTC) {
			return fail(
			    failure,
			    "the log's dates have no time zone, so %s cannot be placed in it; add --zone "
			    "with the JVM's, as in --zone Europe/Berlin, UTC or local",
			    bounds[i]->text);
		}
	}
	return true;
}

/* `before` and `after` are the zones on each side of the change. */
static bool is_plain_at(const struct bound *bound, struct interval change, int64_t before,
                        int64_t after, struct failure *failure)
{
	if (bound->kind != BOUND_LOCAL || !known(before) || !known(after) || !known(change.from) ||
	    !known(change.to)) {
		return true;
	}
	bool is_before = bound->ns - before < change.from;
	bool is_after = bound->ns - after >= change.to;
	if (is_before && is_after) {
		return fail(failure,
		            "the clocks went back, so the log passes %s twice; add the offset, as in "
		            "\"%s\" or \"%s\"",
		            bound->text, date_local(bound->ns - before, before).text,
		            date_local(bound->ns - after, after).text);
	}
	return is_before || is_after || change.from < change.to ||
	       fail(failure, "the clocks went forward, so there was no %s; add an offset", bound->text);
}

bool window_is_unambiguous(const struct window *window, const struct run_list *runs,
                           struct failure *failure)
{
	const struct bound *bounds[] = { &window->since, &window->until, &window->around };
	for (size_t i = 0; i < runs->count * COUNT_OF(bounds) && !failure->failed; i++) {
		const struct bound *bound = bounds[i % COUNT_OF(bounds)];
		size_t index = i / COUNT_OF(bounds);
		const struct continuity *log = &runs->runs[index]->continuity;
		is_plain_at(bound, (struct interval){ log->zone_change, log->zone_change }, log->first_zone,
		            log->last_zone, failure);
		/* The JVM may have been restarted as the clocks changed. */
		const struct continuity *earlier = index ? &runs->runs[index - 1]->continuity : log;
		struct interval down = { value_plus(earlier->end, earlier->last_origin),
			                     value_plus(log->begin, log->first_origin) };
		if (down.from < down.to) {
			is_plain_at(bound, down, earlier->last_zone, log->first_zone, failure);
		}
	}
	return !failure->failed;
}

bool bound_is_covered(const struct bound *bound, const struct run *run)
{
	const struct continuity *log = &run->continuity;
	const struct totals *totals = &run->totals;
	struct interval covered = { totals->begin_time, totals->end_time };
	if (bound->kind == BOUND_UPTIME) {
		covered = (struct interval){ totals->begin, totals->end };
	} else if (bound->kind == BOUND_LOCAL) {
		int64_t change = value_or(log->zone_change, INT64_MAX);
		covered.from =
		    value_sum(covered.from, covered.from < change ? log->first_zone : log->last_zone);
		covered.to = value_sum(covered.to, covered.to < change ? log->first_zone : log->last_zone);
	}
	return known(covered.from) && known(covered.to) && covered.from - SECOND <= bound->ns &&
	       bound->ns <= covered.to + SECOND;
}

bool window_fail_uncovered(const struct window *window, const struct run_list *runs,
                           struct failure *failure)
{
	struct interval dates = { UNKNOWN, UNKNOWN };
	struct interval uptimes = { UNKNOWN, UNKNOWN };
	int64_t zone = UNKNOWN;
	int64_t jump = 0;
	bool applies = false;
	for (size_t i = 0; i < runs->count; i++) {
		const struct run *run = runs->runs[i];
		const struct continuity *log = &run->continuity;
		dates.from = value_min(dates.from, value_plus(log->begin, log->first_origin));
		dates.to = value_max(dates.to, value_plus(log->end, log->last_origin));
		zone = value_or(zone, log->first_zone);
		jump = value_max(jump, value_minus(log->last_origin, log->first_origin));
		applies |= window_applies_to(window, run);
		if (run_has(run, TRAIT_UPTIME)) {
			uptimes.from = value_min(uptimes.from, log->begin);
			uptimes.to = value_max(uptimes.to, log->end);
		}
	}
	struct buffer span = { 0 };
	if (known(dates.from)) {
		buffer_format(&span, "it covers %s to %s", date_local(dates.from, zone).text,
		              date_local(dates.to, zone).text);
		if (jump >= MINUTE) {
			buffer_format(&span,
			              ", less %s in which the machine slept or its clock was set forward",
			              format_time(jump).text);
		}
	} else {
		buffer_format(&span, "it has no dates (add the time decorator to -Xlog, or "
		                     "-XX:+PrintGCDateStamps)");
	}
	if (known(uptimes.from)) {
		buffer_format(&span, "; its uptimes run from +%.3fs to +%.3fs",
		              unit_express(UNIT_S, (double)uptimes.from),
		              unit_express(UNIT_S, (double)uptimes.to));
	} else {
		buffer_format(&span, "; it has no uptimes");
	}
	fail(failure, "%s: %s",
	     applies ? "the log does not cover that window"
	             : "cannot tell where that window lies in the log",
	     span.text);
	free(span.text);
	return false;
}

static void add_bound(json_t *object, const char *key, const struct bound *bound)
{
	struct date_text text = date_iso_in(bound->ns, bound->kind == BOUND_LOCAL ? UNKNOWN : 0);
	if (bound->kind == BOUND_UPTIME) {
		snprintf(text.text, sizeof text.text, "+%.15gs", unit_express(UNIT_S, (double)bound->ns));
	}
	json_object_set_new(object, key, bound->kind ? json_string(text.text) : json_null());
}

static json_t *seconds_or_null(int64_t ns)
{
	return ns ? json_real(unit_express(UNIT_S, (double)ns)) : json_null();
}

json_t *window_to_json(const struct window *window)
{
	if (window_is_open(window)) {
		return json_null();
	}
	json_t *object = json_object();
	add_bound(object, "since", &window->since);
	add_bound(object, "until", &window->until);
	add_bound(object, "around", &window->around);
	json_object_set_new(object, "width_s",
	                    seconds_or_null(window->around.kind ? window->width_ns : 0));
	json_object_set_new(object, "skip_s", seconds_or_null(window->skip_ns));
	return object;
}

static void read_bound(const json_t *object, const char *key, struct bound *bound)
{
	const char *text = json_string_value(json_object_get(object, key));
	if (text) {
		bound_parse(text, 0, bound);
	}
}

static int64_t read_seconds(const json_t *object, const char *key)
{
	return llround(fmax(0, fmin(json_number_value(json_object_get(object, key)), 1e9)) * SECOND);
}

struct window window_from_json(const json_t *object)
{
	struct window window = { .width_ns = read_seconds(object, "width_s"),
		                     .skip_ns = read_seconds(object, "skip_s") };
	read_bound(object, "since", &window.since);
	read_bound(object, "until", &window.until);
	read_bound(object, "around", &window.around);
	return window;
}

char *window_describe(const json_t *window)
{
	static const char *const keys[] = { "since", "until", "around", "width_s", "skip_s" };
	struct buffer text = { 0 };
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const json_t *value = json_object_get(window, keys[i]);
		const char *space = text.length ? " " : "";
		if (json_is_string(value)) {
			buffer_format(&text, "%s--%s %s", space, keys[i], json_string_value(value));
		} else if (json_is_number(value)) {
			buffer_format(&text, "%s--%.*s %.15gs", space, (int)strlen(keys[i]) - 2, keys[i],
			              json_number_value(value));
		}
	}
	char *description = text_printable(span_of(text.length ? text.text : "no window"));
	free(text.text);
	return description;
}

bool window_match(const json_t *saved, const json_t *wanted, struct failure *failure)
{
	char *own = window_describe(saved);
	char *other = window_describe(wanted);
	bool same = text_same(own, other) || fail(failure,
	                                          "a saved report cannot be cut again: figures made "
	                                          "with %s cannot stand beside figures made with %s",
	                                          own, other);
	free(own);
	free(other);
	return same;
}
