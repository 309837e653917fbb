#include "serve/fleet.h"

#include "base/memory.h"

/* Counters outlast their log, so that the last rise is scraped and a slow restart goes on with
 * them. */
#define LINGER_NS (5 * MINUTE)
/* Where it matters, a JVM that seemed to have been replaced will soon write again. */
#define REPLACED_REST_NS (3 * SECOND)
/* Judging a JVM takes far less than this, so that it stays a small share of our time. */
#define JUDGING_TURN_NS (5 * MILLISECOND)
enum { SILENCES_TO_REST = 24, MOST_LOGS_WITH_SILENT = 4096, MOST_LINGERING = 1000 };

/* A name that two JVMs have gone by at the same time. They use their more exact names instead. */
struct shared_name {
	char *name;
	int64_t last_used;
};

static struct span key_of(const struct run *const *stretch)
{
	return (struct span){ (const char *)stretch, sizeof(struct run *) };
}

static struct jvm_life *life_of(struct fleet *fleet, const struct run *stretch)
{
	struct jvm_life *life = map_get(&fleet->lives_by_stretch, key_of(&stretch));
	if (!life) {
		life =
		    jvm_life_new(stretch, fleet->follower->current, ++fleet->event_count, fleet->recent_ns);
		namer_name(&fleet->namer, life->log->set->shown, stretch->source, life->names);
		life->tenure.name = text_hash(span_of(life->names[NAME_IN_FULL]));
		life->index = fleet->life_count;
		map_put(&fleet->lives_by_stretch, key_of(&stretch), life);
		APPEND(fleet->lives, fleet->life_count, life);
	}
	return life;
}

static void take_event(void *context, const struct run *run, const struct event *event)
{
	struct fleet *fleet = context;
	if (run->number) {
		struct jvm_life *life = life_of(fleet, run);
		jvm_life_add_event(life, event, ++fleet->event_count);
	}
}

/* The vaguest name that is its own. */
static const char *name_for(struct fleet *fleet, const struct jvm_life *life)
{
	for (size_t i = 0; i < NAME_IN_FULL; i++) {
		struct shared_name *shared = map_get(&fleet->shared_by_name, span_of(life->names[i]));
		if (!shared) {
			return life->names[i];
		}
		shared->last_used = date_now();
	}
	return life->names[NAME_IN_FULL];
}

static struct jvm_series *series_named(struct fleet *fleet, const char *name)
{
	struct jvm_series *series = map_get(&fleet->series_by_name, span_of(name));
	if (!series) {
		series = memory_zeroed(1, sizeof *series);
		series->name = text_copy(span_of(name));
		series->heap_limit = UNKNOWN;
		readings_forget(&series->readings);
		map_put(&fleet->series_by_name, span_of(name), series);
		APPEND(fleet->series, fleet->series_count, series);
	}
	return series;
}

static void leave_series(struct jvm_life *life)
{
	struct jvm_series *series = life->series;
	if (series) {
		series->latest = series->latest == life ? NULL : series->latest;
		series->previous = series->previous == life ? NULL : series->previous;
		series->life_count--;
		series->emptied = date_now();
	}
	life->series = NULL;
}

static bool share_name(struct fleet *fleet, const char *name)
{
	if (map_get(&fleet->shared_by_name, span_of(name))) {
		return false;
	}
	struct shared_name *shared = memory_zeroed(1, sizeof *shared);
	*shared = (struct shared_name){ text_copy(span_of(name)), date_now() };
	map_put(&fleet->shared_by_name, span_of(name), shared);
	APPEND(fleet->shared, fleet->shared_count, shared);
	fleet->naming++;
	return true;
}

/* The series for the life, given what is now known of the others that go by its names. */
static struct jvm_series *choose_series(struct fleet *fleet, struct jvm_life *life)
{
	struct jvm_series *series = life->series;
	do {
		if (!series || life->naming != fleet->naming) {
			series = series_named(fleet, name_for(fleet, life));
			life->naming = fleet->naming;
		}
	} while (series->has_had_life && tenures_overlap(&life->tenure, &series->tenure) &&
	         share_name(fleet, series->name));
	return series;
}

static void take_over(struct jvm_series *series, struct jvm_life *life)
{
	if (series->latest != life) {
		series->previous = series->latest;
		series->heap_limit =
		    jvm_life_is_restart(life, &series->tenure) ? UNKNOWN : series->heap_limit;
	}
	series->latest = life;
	series->tenure = life->tenure;
	series->heap_limit = value_or(life->stretch->settings.heap_max, series->heap_limit);
	series->has_had_life = true;
}

static void update_life(struct fleet *fleet, struct jvm_life *life)
{
	struct readings rise;
	bool is_news = jvm_life_update(life, fleet->start, &rise);
	struct jvm_series *series = choose_series(fleet, life);
	if (series != life->series) {
		series->restarts += is_news && !life->series && series->has_had_life &&
		                    jvm_life_is_restart(life, &series->tenure);
		leave_series(life);
		life->series = series;
		series->life_count++;
		/* It brings all that it has counted. */
		rise = life->counted;
	}
	if (series->latest == life || !series->has_had_life ||
	    tenure_is_later(&life->tenure, &series->tenure) ||
	    (!series->latest && life->tenure.last_time > series->tenure.last_time)) {
		take_over(series, life);
		readings_carry(&rise, &series->readings);
		series->readings = rise;
	} else {
		readings_carry(&series->readings, &rise);
	}
}

static void update_log(void *context, struct followed_log *log)
{
	const struct run_list *stretches = &log->reader->ledger.stretches;
	for (size_t i = 0; i < stretches->count; i++) {
		update_life(context, life_of(context, stretches->runs[i]));
	}
}

static void retire(void *context, const struct run *stretch)
{
	struct fleet *fleet = context;
	struct jvm_life *life = life_of(fleet, stretch);
	int64_t now = date_now();
	recent_findings_judge(&life->recent, stretch, now);
	for (size_t id = 0; id < FINDING_COUNT; id++) {
		struct left_finding *left = &life->series->left_findings[id];
		enum severity severity = life->recent.severities[id];
		if (severity && id != FINDING_HEAP_LEAK &&
		    (severity >= left->severity || left->until < now)) {
			*left = (struct left_finding){ severity, life->last_seen + fleet->recent_ns / 2 };
		}
	}
	leave_series(life);
	map_remove(&fleet->lives_by_stretch, key_of(&stretch));
	fleet->lives[life->index] = fleet->lives[--fleet->life_count];
	fleet->lives[life->index]->index = life->index;
	jvm_life_free(life);
}

void fleet_open(struct fleet *fleet, struct follower *follower, struct sink *sink, json_t *labels)
{
	fleet->follower = follower;
	fleet->watcher = (struct watcher){ fleet, update_log, retire };
	fleet->start = date_now();
	follower->watcher = &fleet->watcher;
	*sink = (struct sink){ .context = fleet, .event = take_event, .takes_every_event = true };
	namer_open(&fleet->namer, labels);
}

static void judge(struct fleet *fleet, int64_t now)
{
	for (size_t i = 0; i < fleet->series_count; i++) {
		struct jvm_series *series = fleet->series[i];
		for (size_t id = 0; id < FINDING_COUNT; id++) {
			const struct left_finding *left = &series->left_findings[id];
			series->findings[id] = left->until > now ? left->severity : SEVERITY_NONE;
		}
	}
	for (size_t i = 0; i < fleet->life_count; i++) {
		struct jvm_life *life = fleet->lives[i];
		struct jvm_series *series = life->series;
		recent_findings_judge(&life->recent, life->stretch, now);
		for (size_t id = 0; id < FINDING_COUNT; id++) {
			/* A restart cures a leak, for the time being. */
			if (id != FINDING_HEAP_LEAK || series->latest == life) {
				series->findings[id] =
				    (enum severity)value_max(series->findings[id], life->recent.severities[id]);
			}
		}
	}
}

/* The report keeps each JVM's run before its latest, since that is the one that crashed. */
static bool is_wanted(const struct fleet *fleet, const struct jvm_life *life, int64_t now)
{
	int64_t silence = now - life->last_seen;
	if (life != life->series->latest && life != life->series->previous) {
		return silence < REPLACED_REST_NS;
	}
	if (fleet->follower->count > MOST_LOGS_WITH_SILENT) {
		return silence < fleet->silence_ns;
	}
	return value_min(silence, now - life->first_read) / SILENCES_TO_REST < fleet->silence_ns;
}

static void review_logs(struct fleet *fleet, int64_t now)
{
	for (size_t i = 0; i < fleet->life_count; i++) {
		struct followed_log *log = fleet->lives[i]->log;
		log->may_rest = log->has_caught_up;
		log->jvm_count = 0;
	}
	for (size_t i = 0; i < fleet->life_count; i++) {
		const struct jvm_life *life = fleet->lives[i];
		life->log->may_rest &= !is_wanted(fleet, life, now);
		life->log->jvm_count +=
		    life == life->series->latest && now - life->last_seen < fleet->silence_ns;
	}
}

static void free_series(void *item)
{
	free(((struct jvm_series *)item)->name);
	free(item);
}

static void drop_empty_series(struct fleet *fleet, int64_t now)
{
	size_t lingering = 0;
	size_t kept = 0;
	for (size_t i = 0; i < fleet->series_count; i++) {
		lingering += !fleet->series[i]->life_count;
	}
	for (size_t i = 0; i < fleet->series_count; i++) {
		struct jvm_series *series = fleet->series[i];
		if (series->life_count ||
		    (now - series->emptied < LINGER_NS && lingering <= MOST_LINGERING &&
		     !map_get(&fleet->shared_by_name, span_of(series->name)))) {
			fleet->series[kept++] = series;
		} else {
			lingering--;
			map_remove(&fleet->series_by_name, span_of(series->name));
			free_series(series);
		}
	}
	fleet->series_count = kept;
}

static void free_shared(void *item)
{
	free(((struct shared_name *)item)->name);
	free(item);
}

/* A name stays shared for as long as some life passes over it. */
static void review_names(struct fleet *fleet, int64_t now)
{
	for (size_t i = 0; fleet->shared_count && i < fleet->life_count; i++) {
		if (!text_same(name_for(fleet, fleet->lives[i]), fleet->lives[i]->series->name)) {
			update_life(fleet, fleet->lives[i]);
		}
	}
	size_t kept = 0;
	for (size_t i = 0; i < fleet->shared_count; i++) {
		struct shared_name *shared = fleet->shared[i];
		if (now - shared->last_used < LINGER_NS) {
			fleet->shared[kept++] = shared;
		} else {
			map_remove(&fleet->shared_by_name, span_of(shared->name));
			free_shared(shared);
		}
	}
	fleet->shared_count = kept;
}

void fleet_tick(struct fleet *fleet)
{
	int64_t now = date_now();
	review_names(fleet, now);
	if (date_monotonic() >= fleet->next_judging) {
		judge(fleet, now);
		fleet->next_judging = date_monotonic() + (int64_t)fleet->series_count * JUDGING_TURN_NS;
	}
	review_logs(fleet, now);
	drop_empty_series(fleet, now);
}

void fleet_close(struct fleet *fleet)
{
	map_clear(&fleet->series_by_name, free_series);
	map_clear(&fleet->shared_by_name, free_shared);
	map_clear(&fleet->lives_by_stretch, NULL);
	free(fleet->series);
	free(fleet->shared);
	free(fleet->lives);
	namer_close(&fleet->namer);
}
