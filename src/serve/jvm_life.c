#include "serve/jvm_life.h"

#include "base/memory.h"

/* A JVM's last lines may be read, or written, a little after its successor's first. */
#define HANDOVER_NS (2 * SECOND)
/* A log that appears with nothing newer than this in it has been copied in. */
#define STALE_NS (15 * MINUTE)

struct jvm_life *jvm_life_new(const struct run *stretch, struct followed_log *log,
                              int64_t event_number, int64_t recent_ns)
{
	struct jvm_life *life = memory_zeroed(1, sizeof *life);
	life->stretch = stretch;
	life->log = log;
	life->tenure = (struct tenure){ .log = text_hash(span_of(log->set->key)),
		                            .first_time = UNKNOWN,
		                            .last_time = UNKNOWN,
		                            .first_event = event_number,
		                            .run_number = stretch->number };
	life->has_news = true;
	life->first_at = life->last_at = UNKNOWN;
	life->first_read = date_now();
	life->recent.half_ns = recent_ns / 2;
	readings_forget(&life->seen);
	readings_forget(&life->counted);
	return life;
}

/* A date without its zone may be hours out. */
static int64_t date_of(const struct jvm_life *life, const struct event *event)
{
	return known(life->stretch->continuity.last_zone)
	           ? value_plus(event->value[F_TIME], value_or(event->value[F_DURATION], 0))
	           : UNKNOWN;
}

void jvm_life_add_event(struct jvm_life *life, const struct event *event, int64_t event_number)
{
	struct tenure *tenure = &life->tenure;
	int64_t date = date_of(life, event);
	if (known(date)) {
		tenure->first_time = value_min(tenure->first_time, date);
		tenure->last_time = life->has_dates ? value_max(tenure->last_time, date) : date;
		life->has_dates = true;
	}
	tenure->last_events[2] = tenure->last_events[1];
	tenure->last_events[1] = tenure->last_events[0];
	tenure->last_events[0] = event_number;
	life->first_at = value_min(life->first_at, event->value[F_AT]);
	life->last_at = value_max(life->last_at, event->value[F_AT]);
	life->has_news = true;
	pause_readings_add(life->pauses, event);

	const struct followed_log *log = life->log;
	int64_t now = date_now();
	int64_t time = now;
	if (log->reads_history) {
		time = date;
	} else if (!log->has_grown) {
		time = value_or(date, followed_log_written(log));
	}
	if (time > now - 2 * life->recent.half_ns) {
		recent_findings_add(&life->recent, life->stretch, event, value_min(time, now));
	}
}

static bool is_history(const struct jvm_life *life, int64_t start, int64_t now)
{
	const struct followed_log *log = life->log;
	return log->reads_history || (!log->has_grown && !log->set->past_count &&
	                              (followed_log_written(log) < start - HANDOVER_NS ||
	                               (life->has_dates && life->tenure.last_time < now - STALE_NS)));
}

static void place_in_time(struct jvm_life *life, bool is_old, int64_t now)
{
	struct tenure *tenure = &life->tenure;
	if (!life->has_dates) {
		int64_t span = is_old ? value_or(value_minus(life->last_at, life->first_at), 0) : 0;
		tenure->last_time = is_old ? followed_log_written(life->log) : now;
		tenure->first_time = value_min(tenure->first_time, value_minus(tenure->last_time, span));
	}
	life->last_seen = is_old ? value_min(tenure->last_time, now) : now;
	tenure->last_uptime = run_has(life->stretch, TRAIT_UPTIME) ? life->last_at : UNKNOWN;
}

bool jvm_life_update(struct jvm_life *life, int64_t start, struct readings *rise)
{
	int64_t now = date_now();
	bool is_old = is_history(life, start, now);
	if (life->has_news) {
		place_in_time(life, is_old, now);
	}
	life->has_news = false;
	struct readings current = { .time_ns = UNKNOWN };
	memcpy(current.pauses, life->pauses, sizeof current.pauses);
	readings_take(&current, life->stretch, value_or(life->stretch->totals.unread_lines, 0));
	if (is_old) {
		readings_rise(rise, &life->seen, &current);
	}
	readings_rise(rise, &life->seen, &current);
	struct readings earlier = life->counted;
	life->counted = *rise;
	readings_carry(&life->counted, &earlier);
	return !is_old;
}

bool jvm_life_is_restart(const struct jvm_life *life, const struct tenure *before)
{
	const struct run *stretch = life->stretch;
	return run_has(stretch, TRAIT_JVM_START) ||
	       (stretch->number != before->run_number && run_has(stretch, TRAIT_UPTIME) &&
	        value_minus(before->last_uptime, life->first_at) > HANDOVER_NS);
}

void jvm_life_free(struct jvm_life *life)
{
	for (size_t i = 0; i < NAME_COUNT; i++) {
		free(life->names[i]);
	}
	recent_findings_free(&life->recent);
	free(life);
}

bool tenure_is_later(const struct tenure *a, const struct tenure *b)
{
	return a->log == b->log || a->first_time == b->first_time ? a->first_event > b->first_event
	                                                          : a->first_time > b->first_time;
}

bool tenures_overlap(const struct tenure *a, const struct tenure *b)
{
	const struct tenure *later = tenure_is_later(a, b) ? a : b;
	const struct tenure *earlier = later == a ? b : a;
	if (a->name == b->name) {
		return false;
	}
	return a->log == b->log ? earlier->last_events[2] > later->first_event
	                        : value_minus(earlier->last_time, later->first_time) > HANDOVER_NS;
}
