/* What is kept beside one stretch of a followed log: when it lay, and what of it has been counted.
 */
#ifndef JVM_LIFE_H
#define JVM_LIFE_H
#include "follow/followed_log.h"
#include "report/prometheus/exposition.h"
#include "serve/recent_findings.h"
#include "serve/series_names.h"

/* Enough of a life to tell whether another came after it, or ran beside it. */
struct tenure {
	uint64_t log, name;            /* hashes of its set, and of its full name */
	int64_t first_time, last_time; /* by the log's dates, or else by our clock or the file's */
	/* Events are numbered as they are read. The last two may have been held back past others. */
	int64_t first_event, last_events[3];
	int64_t run_number, last_uptime;
};

struct jvm_life {
	const struct run *stretch;
	struct followed_log *log;
	char *names[NAME_COUNT];
	struct tenure tenure;
	bool has_dates, has_news;
	int64_t first_at, last_at; /* of its events, on its own clock */
	int64_t last_seen;         /* by our clock */
	int64_t first_read;
	struct pause_readings pauses[KIND_COUNT]; /* only the buckets */
	struct readings seen, counted;            /* all that was read, and the part that was news */
	struct recent_findings recent;

	/* For the fleet. */
	struct jvm_series *series;
	int64_t naming; /* the fleet's, when the series was chosen */
	size_t index;
};

struct jvm_life *jvm_life_new(const struct run *stretch, struct followed_log *log,
                              int64_t event_number, int64_t recent_ns);
void jvm_life_add_event(struct jvm_life *life, const struct event *event, int64_t event_number);
/* Sets `rise` to the gauges, and to how far the counters have risen since the last call. Lines from
 * before `start` raise nothing, and then it returns false. */
bool jvm_life_update(struct jvm_life *life, int64_t start, struct readings *rise);
/* True if it is a new JVM, rather than more of the one that had that tenure. */
bool jvm_life_is_restart(const struct jvm_life *life, const struct tenure *before);
void jvm_life_free(struct jvm_life *life);

bool tenure_is_later(const struct tenure *a, const struct tenure *b);
/* True if they are two JVMs that ran at the same time. */
bool tenures_overlap(const struct tenure *a, const struct tenure *b);
#endif
