#include "follow/followed_log.h"

#include <errno.h>

#include "base/memory.h"
#include "io/file_status.h"
#include "io/rotation.h"
#include "pipeline/workers.h"

struct backlog {
	struct input_files inputs;
	struct failure failure;
	struct file_order order;
	const struct input_file *live;
	size_t next; /* in the order */
	struct opened opened;
	bool is_open;
};

struct listing {
	struct input_files *inputs;
	const struct log_finder *only;
	const char *stem;
	struct stat *files;
	size_t count;
	struct failure first_failure;
};

static bool was_named(const struct log_finder *finder, const char *path, const struct stat *status)
{
	for (size_t i = 0; i < finder->path_count; i++) {
		if (text_same(path_base(finder->paths[i]), path_base(path)) &&
		    path_leads_to(finder->paths[i], status)) {
			return true;
		}
	}
	return false;
}

static void add_member(void *context, const char *path, int64_t number)
{
	struct listing *listing = context;
	struct stat status;
	(void)number;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
		return;
	}
	APPEND(listing->files, listing->count, status);
	if ((!listing->only || rotation_is_live(path, listing->stem) ||
	     was_named(listing->only, path, &status)) &&
	    !input_files_add(listing->inputs, path)) {
		fail(&listing->first_failure, "%s", listing->inputs->failure->message);
		*listing->inputs->failure = (struct failure){ 0 };
	}
}

static const struct input_file *live_file(const struct input_files *inputs, const char *stem)
{
	const struct input_file *live = NULL;
	for (const struct input_file *input = inputs->all; input != END_OF(inputs->all, inputs->count);
	     input++) {
		if (input->payload != PAYLOAD_TEXT || known(input->spooled_at) || input->is_snapshot ||
		    rotation_is_compressed(input->name)) {
			continue;
		}
		int order =
		    live ? rotation_is_live(input->name, stem) - rotation_is_live(live->name, stem) : 1;
		live = order > 0 || (!order && input->modified_ns > live->modified_ns) ? input : live;
	}
	return live;
}

static void backlog_free(struct backlog *backlog)
{
	if (backlog) {
		if (backlog->is_open) {
			input_file_close(&backlog->opened);
		}
		file_order_free(&backlog->order);
		input_files_free(&backlog->inputs);
		free(backlog);
	}
}

static int64_t past_size(const struct log_set *set, const struct stat *status)
{
	for (size_t i = 0; i < set->past_count; i++) {
		if (set->past[i].inode == status->st_ino && set->past[i].size <= status->st_size) {
			return set->past[i].size;
		}
	}
	return 0;
}

static int by_modification(const void *left, const void *right)
{
	return value_compare(file_modified(left), file_modified(right));
}

/* False if the live file is not the one that was listed: it has been rotated since. */
static bool open_live(struct followed_log *log, struct listing *listing, struct failure *failure)
{
	const struct input_file *live = log->backlog->live;
	if (!live) {
		return listing->first_failure.failed
		           ? fail(failure, "%s", listing->first_failure.message)
		           : listing->count &&
		                 fail(failure,
		                      "%s: only a plain file can be followed, or one pipe by itself",
		                      log->backlog->inputs.count ? log->backlog->inputs.all->name
		                                                 : listing->stem);
	}
	if (!tail_open(&log->tail, live->name, listing->stem)) {
		return errno != ENOENT && fail(failure, "%s: %s", live->name, strerror(errno));
	}
	bool was_listed = false;
	memory_sort(listing->files, listing->count, sizeof *listing->files, by_modification);
	for (size_t i = 0; i < listing->count; i++) {
		if (file_is_same(&listing->files[i], &log->tail.status)) {
			was_listed = true;
		} else {
			tail_remember(&log->tail, &listing->files[i]);
		}
	}
	log->tail.pause_at = past_size(log->set, &log->tail.status);
	return was_listed;
}

struct followed_log *followed_log_open(struct log_set *set, const struct log_finder *only,
                                       const struct grammar *grammar, struct failure *failure)
{
	struct followed_log *log = memory_zeroed(1, sizeof *log);
	struct backlog *backlog = memory_zeroed(1, sizeof *backlog);
	*log = (struct followed_log){ .set = set,
		                          .tail.descriptor = -1,
		                          .backlog = backlog,
		                          .reads_history = set->past_count,
		                          .is_busy = true };
	backlog->inputs.failure = &backlog->failure;
	struct listing listing = { &backlog->inputs, only, set->stem };
	rotation_visit(set->stem, add_member, &listing);
	backlog->live = live_file(&backlog->inputs, set->stem);
	bool is_open = open_live(log, &listing, failure);
	free(listing.files);
	if (!is_open) {
		followed_log_close(log);
		return NULL;
	}
	backlog->failure = listing.first_failure;
	file_order_make(&backlog->order, &backlog->inputs, grammar, 1);
	return log;
}

void followed_log_set_reader(struct followed_log *log, struct reader *reader)
{
	const struct backlog *backlog = log->backlog;
	int64_t line = log->reader ? log->reader->line.number : 1;
	log->reader = reader;
	if (!backlog) {
		tail_attach(&log->tail, reader);
	} else if (backlog->is_open) {
		const struct input_file *input = backlog->opened.input;
		reader_begin_file(reader, input->name, rotation_family(input->stem), input->number);
	}
	reader->line.number = line;
}

static void turn_to_live_file(struct followed_log *log)
{
	const struct file_order *order = &log->backlog->order;
	for (size_t i = 0; i < order->count; i++) {
		if (order->files[i].input == log->backlog->live) {
			workers_cross_into(log->reader, &order->files[i]);
		}
	}
	backlog_free(log->backlog);
	log->backlog = NULL;
	tail_attach(&log->tail, log->reader);
}

static void open_next(struct followed_log *log)
{
	struct backlog *backlog = log->backlog;
	const struct ordered_file *file = &backlog->order.files[backlog->next++];
	if (file->input != backlog->live) {
		workers_cross_into(log->reader, file);
		reader_begin_file(log->reader, file->input->name, file->family, file->input->number);
		input_file_open(&backlog->inputs, file->input, &backlog->opened, &backlog->failure);
		backlog->is_open = true;
	}
}

static bool read_backlog(struct followed_log *log)
{
	struct backlog *backlog = log->backlog;
	struct failure *failure = log->reader->failure;
	if (backlog->is_open) {
		size_t room = 0;
		char *space = reader_space(log->reader, &room);
		ssize_t got = backlog->failure.failed ? 0 : bytes_read(backlog->opened.bytes, space, room);
		const char *name = backlog->opened.input->name;
		if (got > 0) {
			reader_add(log->reader, (size_t)got);
		} else {
			input_file_close(&backlog->opened);
			backlog->is_open = false;
		}
		if (backlog->failure.failed) {
			fail(failure, "%s", backlog->failure.message);
		}
		if (failure->failed) {
			failure_locate(failure, "%s", name);
		}
	} else if (backlog->failure.failed) {
		fail(failure, "%s", backlog->failure.message);
	} else if (backlog->next < backlog->order.count) {
		open_next(log);
		return true;
	} else {
		turn_to_live_file(log);
		return true;
	}
	backlog->failure.failed = false;
	return true;
}

/* This takes two polls, so that the pause that was held back is seen as history too. */
static void end_history(struct followed_log *log)
{
	if (known(log->tail.pause_at)) {
		reader_tick(log->reader);
		reader_tick(log->reader);
		log->tail.pause_at = UNKNOWN;
	} else {
		log->reads_history = false;
	}
}

bool followed_log_poll(struct followed_log *log)
{
	struct tail *tail = &log->tail;
	if (log->backlog) {
		return read_backlog(log);
	}
	if (log->reads_history && tail->offset >= tail->pause_at) {
		end_history(log);
		return true;
	}
	if (!log->is_busy && !log->set->is_stirred && !tail_may_have_more(tail)) {
		return false;
	}
	log->set->is_stirred = false;
	bool progressed = tail_poll(tail);
	log->has_grown |= progressed && log->has_caught_up;
	if (log->reader->failure->failed) {
		failure_locate(log->reader->failure, "%s", tail->path);
	} else if (!progressed) {
		/* The file may have been cut short since it was measured. */
		log->reads_history = false;
		log->has_caught_up = true;
	}
	lines_rest(&log->reader->lines);
	return progressed;
}

int64_t followed_log_written(const struct followed_log *log)
{
	const struct backlog *backlog = log->backlog;
	return backlog && backlog->opened.input ? backlog->opened.input->modified_ns
	                                        : file_modified(&log->tail.status);
}

static void add_past(void *context, const char *path, int64_t number)
{
	const struct followed_log *log = context;
	struct log_set *set = log->set;
	struct stat status;
	(void)number;
	if (stat(path, &status) == 0) {
		bool is_open = file_is_same(&status, &log->tail.status);
		APPEND(set->past, set->past_count,
		       (struct past_file){ status.st_ino, is_open ? log->tail.offset : status.st_size });
	}
}

void followed_log_leave_past(const struct followed_log *log)
{
	log->set->past_count = 0;
	rotation_visit(log->set->stem, add_past, (void *)log);
}

void followed_log_close(struct followed_log *log)
{
	backlog_free(log->backlog);
	tail_close(&log->tail);
	free(log);
}
