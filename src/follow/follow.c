#include "follow/follow.h"

#include <poll.h>

#include "base/memory.h"
#include "follow/follower.h"
#include "track/identity/overlaps.h"

/* Comparing the logs may take no more than this share of our time. */
enum { COMPARING_ONE_PART_IN = 100 };

static void tick(const struct follower *follower, const struct sink *sink)
{
	struct run_list stretches = { 0 };
	struct input_counts counts = { 0 };
	follower_collect(follower, &stretches, &counts);
	sink->tick(sink->context, &stretches, &counts);
	free(stretches.runs);
}

static void refuse(void *failure, const struct run *fuller, const struct run *lesser)
{
	if (run_has(lesser, TRAIT_PAUSES)) {
		fail(failure,
		     "%s and %s hold the same pauses of one JVM, so its rows come twice; follow only one "
		     "of them",
		     run_file_name(fuller), run_file_name(lesser));
	}
}

/* A report can leave out one of a JVM's two outputs, but a row cannot be taken back. */
static void refuse_doubled_rows(const struct run_list *stretches, const struct sink *sink,
                                struct failure *failure)
{
	if (stretches->count < 2 || !(sink->event || sink->step)) {
		return;
	}
	struct run_list copies = { 0 };
	for (size_t i = 0; i < stretches->count; i++) {
		run_list_add(&copies, run_copy(stretches->runs[i]));
	}
	runs_keep_fuller_outputs(&copies, refuse, failure);
	run_list_free(&copies);
}

/* Returns when to do it again. */
static int64_t compare_logs(const struct follower *follower, const struct sink *sink)
{
	int64_t start = date_monotonic();
	struct run_list stretches = { 0 };
	follower_collect(follower, &stretches, &(struct input_counts){ 0 });
	refuse_doubled_rows(&stretches, sink, follower->failure);
	free(stretches.runs);
	return start + value_max(SECOND, COMPARING_ONE_PART_IN * (date_monotonic() - start));
}

static void follow(struct follower *follower, const struct reading *reading)
{
	bool is_stopping = false;
	int64_t next_comparison = 0;
	while (!follower->failure->failed) {
		if (*reading->waiting->stop && !is_stopping) {
			is_stopping = true;
			follower_hurry(follower);
		}
		int wait_ms = follower_step(follower);
		if (follower->has_ticked && follower->count > 1 && date_monotonic() >= next_comparison) {
			next_comparison = compare_logs(follower, &reading->recording.sink);
		}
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
	refuse_doubled_rows(&loaded->runs, &reading->recording.sink, failure);
	loaded->window = window_to_json(&reading->recording.window);
	return !failure->failed && load_conclude(loaded, reading, failure);
}
