#include "follow/follow.h"

#include <poll.h>

#include "base/memory.h"
#include "follow/follower.h"

static void tick(const struct follower *follower, const struct sink *sink)
{
	struct run_list stretches = { 0 };
	struct input_counts counts = { 0 };
	follower_collect(follower, &stretches, &counts);
	sink->tick(sink->context, &stretches, &counts);
	free(stretches.runs);
}

static void follow(struct follower *follower, const struct reading *reading)
{
	bool is_stopping = false;
	while (!follower->failure->failed) {
		if (*reading->waiting->stop && !is_stopping) {
			is_stopping = true;
			follower_hurry(follower);
		}
		int wait_ms = follower_step(follower);
		/* Totals from part of the backlog would read as counters that have been reset. */
		if (follower->has_ticked && follower->has_caught_up && reading->recording.sink.tick) {
			tick(follower, &reading->recording.sink);
		}
		if (is_stopping && (wait_ms || !follower->has_caught_up)) {
			break;
		}
		if (wait_ms && reading->stops_when_caught_up) {
			break;
		}
		poll(NULL, 0, wait_ms);
	}
}

bool load_following(struct loaded *loaded, const char *const *paths, size_t count,
                    const struct reading *reading, struct failure *failure)
{
	struct follower follower = { { paths, count, reading }, loaded, NULL, failure };
	if (follower_start(&follower)) {
		follow(&follower, reading);
	}
	follower_finish(&follower);
	loaded->window = window_to_json(&reading->recording.window);
	return !failure->failed && load_conclude(loaded, reading, failure);
}
