#include "follow/follower.h"

#include <sys/resource.h>

#include "base/limits.h"
#include "base/memory.h"

#define TICK (200 * MILLISECOND)
#define TURN MILLISECOND
#define SCAN (500 * MILLISECOND)
enum {
	POLL_MS = 20,
	LOGS_PER_POLL = 50, /* more logs than this are each looked at less often, down to once a tick */
	TICKS_TO_SETTLE = 3,
	ENDED_STRETCHES_KEPT = 4,
	SPARE_STREAMS = 8,
	NAMES_PER_STREAM = 64, /* which take about as much memory */
	PATIENCE = 128,
};

static bool is_open(const struct reader *reader, const struct run *stretch)
{
	for (size_t i = 0; i < reader->demux.count; i++) {
		if (reader->demux.all[i]->assembler.tracker.run == stretch) {
			return true;
		}
	}
	return false;
}

/* Leaves the open stretches, and the last few of the others. */
static void retire_stretches(const struct watcher *watcher, struct reader *reader, size_t keep)
{
	struct run_list *list = &reader->ledger.stretches;
	size_t surplus = list->count -
	                 (size_t)value_min((int64_t)list->count, (int64_t)(reader->demux.count + keep));
	size_t kept = 0;
	for (size_t i = 0; i < list->count; i++) {
		if (surplus && !is_open(reader, list->runs[i])) {
			watcher->retire(watcher->context, list->runs[i]);
			run_free(list->runs[i]);
			surplus--;
		} else {
			list->runs[kept++] = list->runs[i];
		}
	}
	list->count = kept;
}

static void enter(struct follower *follower, struct followed_log *log)
{
	follower->current = log;
	log->reader->ledger.run_count = follower->run_count;
}

static void leave(struct follower *follower, struct followed_log *log, bool has_changed)
{
	const struct watcher *watcher = follower->watcher;
	follower->run_count = log->reader->ledger.run_count;
	if (watcher && has_changed) {
		watcher->update(watcher->context, log);
		retire_stretches(watcher, log->reader, ENDED_STRETCHES_KEPT);
	}
}

static struct reader *new_reader(struct follower *follower)
{
	struct vocabulary *vocabulary = follower->watcher ? memory_zeroed(1, sizeof *vocabulary)
	                                                  : loaded_new_vocabulary(follower->loaded);
	return reader_with_lexer(follower->lexer, &follower->finder.reading->recording, vocabulary,
	                         follower->failure);
}

static void add_stretches(struct run_list *list, const struct run_list *more)
{
	for (size_t i = 0; i < more->count; i++) {
		run_list_add(list, more->runs[i]);
	}
}

static void finish_reader(struct follower *follower, struct followed_log *log)
{
	enter(follower, log);
	reader_finish(log->reader);
	leave(follower, log, true);
}

/* Frees a finished reader. Its stretches are retired or, without a watcher, kept. */
static void drop_reader(struct follower *follower, struct reader *reader)
{
	if (follower->watcher) {
		retire_stretches(follower->watcher, reader, 0);
		vocabulary_free(reader->vocabulary);
		free(reader->vocabulary);
	} else {
		struct run_list stretches;
		struct input_counts counts;
		reader_hand_over(reader, &stretches, &counts);
		add_stretches(&follower->loaded->runs, &stretches);
		input_counts_merge(&follower->loaded->counts, &counts);
		free(stretches.runs);
	}
	reader_free(reader);
}

static void drop_former(struct follower *follower, struct followed_log *log)
{
	if (log->former) {
		drop_reader(follower, log->former);
	}
	log->former = NULL;
}

static void replace_finished_reader(struct follower *follower, struct followed_log *log)
{
	drop_former(follower, log);
	log->former = log->reader;
	followed_log_set_reader(log, new_reader(follower));
}

static void new_lexer(struct follower *follower)
{
	follower->titles = follower->watcher ? memory_zeroed(1, sizeof *follower->titles)
	                                     : &loaded_new_vocabulary(follower->loaded)->titles;
	follower->lexer =
	    lexer_new(follower->finder.reading->grammar, follower->titles, follower->failure);
}

static void free_lexer(const struct follower *follower, struct lexer *lexer, struct names *titles)
{
	lexer_free(lexer);
	if (follower->watcher) {
		names_free(titles);
		free(titles);
	}
}

/* The titles that all readers share have reached their limit, so all start afresh. */
static void renew_lexer(struct follower *follower)
{
	struct lexer *lexer = follower->lexer;
	struct names *titles = follower->titles;
	new_lexer(follower);
	for (size_t i = 0; i < follower->count; i++) {
		finish_reader(follower, follower->logs[i]);
		replace_finished_reader(follower, follower->logs[i]);
		drop_former(follower, follower->logs[i]);
	}
	free_lexer(follower, lexer, titles);
}

/* One log's trouble must not end the watch on the others. It is taken up again where it stands. */
static void recover(struct follower *follower, struct followed_log *log)
{
	log_set_complain(log->set, follower->finder.reading, follower->failure->message);
	*follower->failure = (struct failure){ 0 };
	if (follower->titles->by_text.count > LIMIT_NAMES) {
		renew_lexer(follower);
	} else {
		finish_reader(follower, log);
		replace_finished_reader(follower, log);
	}
	*follower->failure = (struct failure){ 0 };
}

/* A reader keeps a stream for each pid that it has met, and the name of each sender and file. A new
 * one may lose the record that it begins in, so it waits for a lull unless there is far too much.
 */
static bool is_cluttered(const struct followed_log *log)
{
	const struct reader *reader = log->reader;
	bool is_lull = log->ticks_since_read >= TICKS_TO_SETTLE - 1 && !reader_is_within_line(reader);
	size_t allowance = (SPARE_STREAMS + 2 * log->jvm_count) * (is_lull ? 1 : PATIENCE);
	size_t names = reader->vocabulary->origins.by_text.count + reader->senders.by_key.count;
	return reader->demux.count > allowance || names > allowance * NAMES_PER_STREAM;
}

static void keep_going(struct follower *follower, struct followed_log *log)
{
	if (follower->watcher && follower->failure->failed) {
		recover(follower, log);
	} else if (follower->watcher && is_cluttered(log)) {
		finish_reader(follower, log);
		replace_finished_reader(follower, log);
	}
}

static void poll_log(struct follower *follower, struct followed_log *log, int64_t now)
{
	enter(follower, log);
	log->is_busy = followed_log_poll(log);
	log->ticks_since_read = log->is_busy ? 0 : log->ticks_since_read;
	int64_t turns = 1 + (int64_t)follower->count / LOGS_PER_POLL;
	log->next_poll = now + value_min((turns - 1) * POLL_MS * MILLISECOND, TICK);
	leave(follower, log, log->is_busy);
	keep_going(follower, log);
}

/* A short backlog is done with in one turn, so that many are not all open at once. */
static void take_turn(struct follower *follower, struct followed_log *log, int64_t now)
{
	poll_log(follower, log, now);
	int64_t end = log->is_busy ? date_monotonic() + TURN : 0;
	while (log->is_busy && !follower->failure->failed && date_monotonic() < end) {
		poll_log(follower, log, now);
	}
}

static void tick_log(struct follower *follower, struct followed_log *log)
{
	enter(follower, log);
	/* Time that passes while a backlog is read says nothing about the lines still to come. */
	if (log->has_caught_up) {
		reader_tick(log->reader);
	}
	if (!log->is_busy && log->ticks_since_read == TICKS_TO_SETTLE) {
		tail_let_go_if_deleted(&log->tail);
	}
	leave(follower, log, log->ticks_since_read < TICKS_TO_SETTLE || log->tail.descriptor < 0);
	log->ticks_since_read += log->ticks_since_read < TICKS_TO_SETTLE;
	keep_going(follower, log);
}

static void close_log(struct follower *follower, struct followed_log *log)
{
	finish_reader(follower, log);
	drop_former(follower, log);
	drop_reader(follower, log->reader);
	log->set->is_followed = log->set->is_due = false;
	followed_log_close(log);
}

static void close_ended_logs(struct follower *follower)
{
	for (size_t i = 0; i < follower->count;) {
		struct followed_log *log = follower->logs[i];
		if (!log->set->is_gone && (!log->may_rest || log->is_busy)) {
			i++;
			continue;
		}
		log->is_busy = log->set->is_gone;
		while (log->is_busy && !follower->failure->failed) {
			poll_log(follower, log, 0);
		}
		followed_log_leave_past(log);
		memmove(follower->logs + i, follower->logs + i + 1,
		        (--follower->count - i) * sizeof(struct followed_log *));
		close_log(follower, log);
	}
}

/* `mv gc.log gc.log.old` makes a new set of a file that has been read already. */
static bool is_another_logs(const struct follower *follower, const struct followed_log *log)
{
	for (size_t i = 0; i < follower->count; i++) {
		if (tail_has_read(&follower->logs[i]->tail, &log->tail.status)) {
			return true;
		}
	}
	return false;
}

static void open_log(struct follower *follower, struct log_set *set)
{
	const struct log_finder *finder = &follower->finder;
	struct failure failure = { 0 };
	bool whole = !set->is_named || follower->watcher || finder->reading->follows_whole_sets;
	struct followed_log *log =
	    followed_log_open(set, whole ? NULL : finder, finder->reading->grammar, &failure);
	set->is_due = !log && !failure.failed;
	if (failure.failed && set->is_named && !follower->has_caught_up && !follower->watcher) {
		fail(follower->failure, "%s", failure.message);
	} else if (failure.failed) {
		log_set_complain(set, finder->reading, failure.message);
	} else if (log && is_another_logs(follower, log)) {
		followed_log_close(log);
	} else if (log) {
		set->is_followed = true;
		followed_log_set_reader(log, new_reader(follower));
		APPEND(follower->logs, follower->count, log);
	}
}

static bool reads_history(const struct follower *follower)
{
	for (size_t i = 0; i < follower->count; i++) {
		if (follower->logs[i]->reads_history) {
			return true;
		}
	}
	return false;
}

/* Old logs are opened one at a time, so that their rows do not interleave and thousands of them are
 * not all in memory at once. Returns true while any is being read or waits its turn. */
static bool open_old_logs(struct follower *follower)
{
	const struct log_finder *finder = &follower->finder;
	bool is_reading = reads_history(follower);
	while (!is_reading && follower->next_set < finder->set_count) {
		struct log_set *set = finder->sets[follower->next_set++];
		if (set->is_due && !set->is_gone && !set->is_followed) {
			open_log(follower, set);
			is_reading = set->is_followed;
		}
	}
	return is_reading;
}

static void scan(struct follower *follower)
{
	struct log_finder *finder = &follower->finder;
	int64_t start = date_monotonic();
	log_finder_scan(finder);
	/* A huge tree may take no more than a fifth of our time. */
	follower->next_scan =
	    start + value_max(SCAN, finder->scans > 1 ? 5 * (date_monotonic() - start) : 0);
	follower->next_set = 0;
	for (size_t i = 0; i < finder->set_count; i++) {
		struct log_set *set = finder->sets[i];
		if (set->is_due && !set->is_gone && !set->is_followed && !set->past_count) {
			open_log(follower, set);
		}
	}
	close_ended_logs(follower);
}

bool follower_start(struct follower *follower)
{
	/* Each log holds a descriptor, and the usual soft limit is 1,024. */
	struct rlimit files;
	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		/* macOS calls the hard limit infinite, but may refuse more than this. */
		const rlim_t most_on_macos = 10240;
		if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){ files.rlim_max, files.rlim_max }) != 0 &&
		    files.rlim_cur < most_on_macos) {
			setrlimit(RLIMIT_NOFILE, &(struct rlimit){ most_on_macos, files.rlim_max });
		}
	}
	new_lexer(follower);
	if (log_finder_check_paths(&follower->finder, follower->failure)) {
		scan(follower);
	}
	return !follower->failure->failed;
}

int follower_step(struct follower *follower)
{
	int64_t now = date_monotonic();
	if (now >= follower->next_scan) {
		scan(follower);
	}
	bool is_busy = open_old_logs(follower);
	follower->has_ticked = now >= follower->next_tick;
	follower->next_tick = follower->has_ticked ? now + TICK : follower->next_tick;
	bool has_backlog = is_busy;
	for (size_t i = 0; i < follower->count && !follower->failure->failed; i++) {
		struct followed_log *log = follower->logs[i];
		if (log->is_busy || now >= log->next_poll) {
			take_turn(follower, log, now);
		}
		if (follower->has_ticked) {
			tick_log(follower, log);
		}
		is_busy |= log->is_busy;
		has_backlog |= !log->has_caught_up;
	}
	follower->has_caught_up |= !has_backlog;
	return is_busy ? 0 : POLL_MS;
}

void follower_hurry(struct follower *follower)
{
	follower->next_scan = 0;
	for (size_t i = 0; i < follower->count; i++) {
		follower->logs[i]->next_poll = 0;
	}
}

void follower_collect(const struct follower *follower, struct run_list *stretches,
                      struct input_counts *counts)
{
	if (follower->loaded) {
		add_stretches(stretches, &follower->loaded->runs);
		input_counts_merge(counts, &follower->loaded->counts);
	}
	for (size_t i = 0; i < follower->count; i++) {
		const struct reader *readers[] = { follower->logs[i]->former, follower->logs[i]->reader };
		for (size_t n = !readers[0]; n < COUNT_OF(readers); n++) {
			add_stretches(stretches, &readers[n]->ledger.stretches);
			input_counts_merge(counts, &readers[n]->ledger.counts);
		}
	}
}

void follower_finish(struct follower *follower)
{
	for (size_t i = 0; i < follower->count; i++) {
		close_log(follower, follower->logs[i]);
	}
	free(follower->logs);
	free_lexer(follower, follower->lexer, follower->titles);
	log_finder_free(&follower->finder);
}
