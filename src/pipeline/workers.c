#include "pipeline/workers.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"

/* Each batch gives this many runs a chart in full detail, unless there are more batches than this.
 */
enum { CHARTED = 16 };
/* What is left of a line shorter than this is at most a stamp, and harmless to join to anything. */
enum { SHORTEST_RECORD = 32 };

/* Files that have to be read in turn, by one reader. */
struct batch {
	struct ordered_file *files;
	size_t count;
	struct worker *worker;
	size_t first_stretch, end_stretch; /* in its reader's ledger */
	struct input_counts counts;
};

struct job {
	const struct input_files *inputs;
	const struct reading *reading;
	struct batch *batches;
	size_t count;
	atomic_size_t next;
	atomic_bool failed;
	_Atomic int64_t bytes_done;
	int64_t bytes_total;
};

struct worker {
	struct job *job;
	struct reader *reader;
	struct failure failure;
	struct batch *last_batch;
	bool is_main, has_thread;
	pthread_t thread;
};

bool workers_read_file(struct reader *reader, const struct input_files *inputs,
                       struct input_file *input,
                       void (*on_read)(void *context, int64_t stored_bytes), void *context)
{
	struct opened opened;
	int64_t reported = 0;
	bool going = input_file_open(inputs, input, &opened, reader->failure);
	while (going) {
		size_t room = 0;
		char *space = reader_space(reader, &room);
		ssize_t got = bytes_read(opened.bytes, space, room);
		going = got > 0 && reader_add(reader, (size_t)got);
		if (on_read) {
			on_read(context, opened.stored->position - reported);
			reported = opened.stored->position;
		}
	}
	input_file_close(&opened);
	reader_catch_up(reader);
	return !reader->failure->failed || failure_locate(reader->failure, "%s", input->name);
}

static void count_progress(void *context, int64_t bytes)
{
	const struct worker *worker = context;
	struct job *job = worker->job;
	int64_t done = atomic_fetch_add(&job->bytes_done, bytes) + bytes;
	if (worker->is_main && job->reading->progress) {
		job->reading->progress(done, job->bytes_total);
	}
}

void workers_cross_into(struct reader *reader, const struct ordered_file *file)
{
	if (file->begins_record && reader->lines.kept >= SHORTEST_RECORD) {
		lines_flush(&reader->lines, LINE_WHOLE); /* it only lacked its newline */
	}
	if (file->head && !reader_continues_into(reader, file->head)) {
		reader_finish(reader);
	}
}

static bool read_batch(struct worker *worker, struct batch *batch)
{
	struct reader *reader = worker->reader;
	struct ledger *ledger = &reader->ledger;
	batch->worker = worker;
	batch->first_stretch = ledger->stretches.count;
	ledger->charts_left = worker->job->count <= CHARTED ? CHARTED : 0;
	reader->counts = (struct input_counts){ 0 };
	for (struct ordered_file *file = batch->files; file != END_OF(batch->files, batch->count);
	     file++) {
		workers_cross_into(reader, file);
		reader_catch_up(reader);
		int64_t signs = ledger->signs_of_gc;
		int64_t bytes = reader->counts.bytes;
		reader_begin_file(reader, file->input->name, file->family, file->input->number);
		if (!workers_read_file(reader, worker->job->inputs, file->input, count_progress, worker)) {
			return false;
		}
		if (file + 1 == batch->files + batch->count) {
			reader_finish(reader);
		}
		file->is_empty = reader->counts.bytes == bytes;
		file->recognised = file->head || ledger->signs_of_gc > signs;
	}
	batch->end_stretch = ledger->stretches.count;
	batch->counts = reader->counts;
	return !worker->failure.failed ||
	       failure_locate(&worker->failure, "%s", batch->files[batch->count - 1].input->name);
}

static void *work(void *context)
{
	struct worker *worker = context;
	struct job *job = worker->job;
	while (!atomic_load(&job->failed)) {
		size_t index = atomic_fetch_add(&job->next, 1);
		if (index >= job->count) {
			break;
		}
		worker->last_batch = &job->batches[index];
		if (!read_batch(worker, worker->last_batch)) {
			atomic_store(&job->failed, true);
		}
	}
	return NULL;
}

static void tick(void *context)
{
	struct worker *worker = context;
	const struct reading *reading = worker->job->reading;
	reader_tick(worker->reader);
	reading->recording.sink.tick(reading->recording.sink.context, &worker->reader->ledger.stretches,
	                             &worker->reader->counts);
}

static void divide(struct job *job, struct file_order *order)
{
	for (struct ordered_file *file = order->files; file != END_OF(order->files, order->count);
	     file++) {
		if (file->begins_batch || !job->count) {
			APPEND(job->batches, job->count, (struct batch){ .files = file });
		}
		job->batches[job->count - 1].count++;
		job->bytes_total = value_plus(job->bytes_total, file->input->size);
	}
}

static void gather(struct loaded *loaded, const struct job *job)
{
	for (const struct batch *batch = job->batches; batch != END_OF(job->batches, job->count);
	     batch++) {
		struct run **stretches = batch->worker->reader->ledger.stretches.runs;
		for (size_t i = batch->first_stretch; i < batch->end_stretch; i++) {
			run_list_add(&loaded->runs, stretches[i]);
			stretches[i] = NULL;
		}
		if (batch->end_stretch > batch->first_stretch || batch->counts.unread_lines) {
			input_counts_merge(&loaded->counts, &batch->counts);
		}
	}
}

static void run_workers(struct worker *workers, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		/* If a thread cannot be had, the others do its share. */
		workers[i].has_thread = pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0;
	}
	workers[0].is_main = true;
	work(&workers[0]);
	for (size_t i = 1; i < count; i++) {
		if (workers[i].has_thread) {
			pthread_join(workers[i].thread, NULL);
		}
	}
}

bool workers_read(struct loaded *loaded, struct file_order *order, const struct input_files *inputs,
                  const struct reading *reading, struct failure *failure)
{
	const struct sink *sink = &reading->recording.sink;
	struct job job = { .inputs = inputs, .reading = reading };
	divide(&job, order);
	size_t count = reading->threads < job.count ? reading->threads : job.count;
	count = sink->event || sink->step || sink->tick || !count ? 1 : count;
	struct worker *workers = memory_zeroed(count, sizeof *workers);
	for (struct worker *worker = workers; worker < workers + count; worker++) {
		worker->job = &job;
		worker->reader = reader_new(reading->grammar, &reading->recording,
		                            loaded_new_vocabulary(loaded), &worker->failure);
	}
	workers->reader->may_use_thread = count == 1 && reading->threads > 1;
	if (reading->waiting) {
		reading->waiting->idle = sink->tick ? tick : NULL;
		reading->waiting->context = workers;
	}
	run_workers(workers, count);
	/* Batches are taken in order, so the earliest failure is the one that one thread would meet. */
	const struct worker *failed = NULL;
	for (const struct worker *worker = workers; worker < workers + count; worker++) {
		if (worker->failure.failed && (!failed || worker->last_batch < failed->last_batch)) {
			failed = worker;
		}
	}
	if (failed) {
		fail(failure, "%s", failed->failure.message);
	} else {
		gather(loaded, &job);
	}
	for (size_t i = 0; i < count; i++) {
		reader_free(workers[i].reader);
	}
	free(workers);
	free(job.batches);
	return !failure->failed;
}
