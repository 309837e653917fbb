/* --follow on files: one tail and one reader for each rotated set. */
#include <errno.h>
#include <libgen.h>
#include <poll.h>

#include "base/memory.h"
#include "io/rotation.h"
#include "pipeline/file_tail.h"
#include "pipeline/workers.h"

enum { POLL_MS = 20, TICK_MS = 200 };

struct follower {
	struct loaded *loaded;
	const struct reading *reading;
	struct failure *failure;
	struct tail *tails;
	size_t count;
	int64_t run_count; /* shared by the readers' ledgers, in turn */
};

static struct reader *add_reader(struct follower *follower)
{
	const struct reading *reading = follower->reading;
	return reader_new(reading->grammar, &reading->recording,
	                  loaded_new_vocabulary(follower->loaded), follower->failure);
}

static void add_tail(struct follower *follower, const char *path, struct reader *reader)
{
	struct tail tail;
	tail_open(&tail, path, reader);
	APPEND(follower->tails, follower->count, tail);
}

static const struct ordered_file *live_file(const struct file_order *order, int64_t family)
{
	const struct ordered_file *live = NULL;
	for (const struct ordered_file *file = order->files; file != END_OF(order->files, order->count);
	     file++) {
		const struct input_file *input = file->input;
		if (file->family == family && !known(input->spooled_at) && input->descriptor < 0 &&
		    !rotation_is_compressed(input->name) && !input->is_snapshot &&
		    !(live && text_same(live->input->name, input->stem))) {
			live = file;
		}
	}
	return live;
}

/* Reads a set's older files, and leaves its newest to be followed. */
static void catch_up(struct follower *follower, const struct input_files *inputs,
                     struct file_order *order, int64_t family)
{
	const struct ordered_file *live = live_file(order, family);
	struct reader *reader = add_reader(follower);
	reader->ledger.run_count = follower->run_count;
	for (struct ordered_file *file = order->files; file != END_OF(order->files, order->count);
	     file++) {
		if (file->family != family) {
			continue;
		}
		file->recognised = true;
		if (!live) {
			fail(follower->failure, "%s: only a plain file can be followed, or one pipe by itself",
			     file->input->name);
		} else if (file != live && !follower->failure->failed) {
			workers_cross_into(reader, file);
			reader_begin_file(reader, file->input->name, family, file->input->number);
			reader_read_file(reader, inputs, file->input, &(struct read_progress){ 0 });
		}
	}
	if (live) {
		workers_cross_into(reader, live);
	}
	follower->run_count = reader->ledger.run_count;
	add_tail(follower, live ? live->input->name : "", reader);
}

static bool await_file(struct follower *follower, const char *path)
{
	char *copy = text_copy(span_of(path));
	struct stat status;
	bool may_appear = stat(dirname(copy), &status) == 0;
	free(copy);
	if (!may_appear) {
		return fail(follower->failure, "%s: %s", path, strerror(ENOENT));
	}
	add_tail(follower, path, add_reader(follower));
	struct tail *tail = &follower->tails[follower->count - 1];
	if (!tail_poll(tail)) {
		reading_note(follower->reading, "%s: waiting for it to appear", path);
	}
	return true;
}

static void start(struct follower *follower, const char *const *paths, size_t count)
{
	struct input_files inputs = { .failure = follower->failure,
		                          .waiting = follower->reading->waiting };
	for (size_t i = 0; i < count && !follower->failure->failed; i++) {
		struct stat status;
		if (text_same(paths[i], "-") || stat(paths[i], &status) == 0) {
			input_files_add(&inputs, paths[i]);
		} else {
			await_file(follower, paths[i]);
		}
	}
	struct file_order order;
	file_order_make(&order, &inputs, follower->reading->grammar);
	for (const struct ordered_file *file = order.files;
	     file != END_OF(order.files, order.count) && !follower->failure->failed; file++) {
		bool wanted = file->input->named || file->head || order.count == 1 || !file->input->size;
		if (wanted && !file->recognised) {
			catch_up(follower, &inputs, &order, file->family);
		}
	}
	if (!follower->count) {
		fail(follower->failure, "%s: no GC log to follow", paths[0]);
	}
	file_order_free(&order);
	input_files_free(&inputs);
}

/* The stretches still belong to the readers. */
static void collect(const struct follower *follower, struct run_list *stretches,
                    struct input_counts *counts)
{
	for (size_t i = 0; i < follower->count; i++) {
		const struct reader *reader = follower->tails[i].reader;
		for (size_t n = 0; n < reader->ledger.stretches.count; n++) {
			run_list_add(stretches, reader->ledger.stretches.runs[n]);
		}
		input_counts_merge(counts, &reader->ledger.counts);
	}
}

static bool poll_all(struct follower *follower, bool ticks)
{
	bool progressed = false;
	for (struct tail *tail = follower->tails; tail != END_OF(follower->tails, follower->count);
	     tail++) {
		tail->reader->ledger.run_count = follower->run_count;
		progressed |= tail_poll(tail);
		if (ticks) {
			reader_tick(tail->reader);
		}
		follower->run_count = tail->reader->ledger.run_count;
		if (follower->failure->failed) {
			return failure_locate(follower->failure, "%s", tail->path);
		}
	}
	return progressed;
}

static void follow(struct follower *follower)
{
	const struct sink *sink = &follower->reading->recording.sink;
	const volatile sig_atomic_t *stop = follower->reading->waiting->stop;
	int64_t next_tick = 0;
	bool caught_up = false;
	while (!follower->failure->failed) {
		bool stopping = *stop;
		bool ticks = date_monotonic() >= next_tick;
		bool progressed = poll_all(follower, ticks);
		caught_up |= !progressed;
		if (ticks) {
			next_tick = date_monotonic() + TICK_MS * MILLISECOND;
		}
		/* Totals from part of the backlog would read as counters that have been reset. */
		if (ticks && caught_up && sink->tick) {
			struct run_list stretches = { 0 };
			struct input_counts counts = { 0 };
			collect(follower, &stretches, &counts);
			sink->tick(sink->context, &stretches, &counts);
			free(stretches.runs);
		}
		if (stopping && !(progressed && caught_up)) {
			break;
		}
		if (!progressed) {
			poll(NULL, 0, POLL_MS);
		}
	}
}

bool load_following(struct loaded *loaded, const char *const *paths, size_t count,
                    const struct reading *reading, struct failure *failure)
{
	struct follower follower = { loaded, reading, failure };
	start(&follower, paths, count);
	follow(&follower);
	for (size_t i = 0; i < follower.count; i++) {
		struct reader *reader = follower.tails[i].reader;
		reader->ledger.run_count = follower.run_count;
		reader_finish(reader);
		follower.run_count = reader->ledger.run_count;
	}
	collect(&follower, &loaded->runs, &loaded->counts);
	for (size_t i = 0; i < follower.count; i++) {
		follower.tails[i].reader->ledger.stretches.count = 0;
		reader_free(follower.tails[i].reader);
		tail_close(&follower.tails[i]);
	}
	free(follower.tails);
	loaded->window = window_to_json(&reading->recording.window);
	return !failure->failed && load_conclude(loaded, reading, failure);
}
