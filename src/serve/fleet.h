/* The JVMs whose logs are followed, each with series that go on through its restarts. */
#ifndef FLEET_H
#define FLEET_H
#include "follow/follower.h"
#include "serve/jvm_life.h"

struct jvm_series {
	char *name;
	struct readings readings; /* the counters of all its lives, and the gauges of the latest */
	int64_t restarts, heap_limit;
	struct jvm_life *latest, *previous; /* NULL once retired */
	struct tenure tenure;               /* of the latest */
	bool has_had_life;
	size_t life_count;
	int64_t emptied; /* when its last life was retired */
	enum severity findings[FINDING_COUNT];
	struct left_finding {
		enum severity severity;
		int64_t until;
	} left_findings[FINDING_COUNT]; /* by lives that have been retired */
};

/* Set the first two members, and zero the rest. It must stay where it is. */
struct fleet {
	int64_t silence_ns; /* after which a JVM's gauges go */
	int64_t recent_ns;  /* the most that findings look back */

	struct follower *follower;
	struct watcher watcher;
	struct namer namer;
	struct jvm_series **series;
	size_t series_count;
	struct jvm_life **lives;
	size_t life_count;
	struct shared_name **shared;
	size_t shared_count;
	struct map series_by_name, lives_by_stretch, shared_by_name;
	int64_t naming; /* goes up whenever a name turns out to be shared */
	int64_t start, event_count, next_judging;
};

/* Makes the fleet the follower's watcher and the sink's context. */
void fleet_open(struct fleet *fleet, struct follower *follower, struct sink *sink, json_t *labels);
/* Judges, and lets go of what has expired. Call it a few times a second. */
void fleet_tick(struct fleet *fleet);
/* Finish the follower first. */
void fleet_close(struct fleet *fleet);

/* Adds every series as Prometheus's text. */
void fleet_add_metrics(const struct fleet *fleet, struct buffer *out);
#endif
