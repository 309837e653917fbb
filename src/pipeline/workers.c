#include "pipeline/workers.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "base/threads.h"
#include "pipeline/chunks.h"
#include "pipeline/identity/side_by_side.h"

/* With more batches than this, a chart's finer series would take too much memory. */
enum { MOST_FINELY_CHARTED = 16 };
/* What is left of a line shorter than this is at most a stamp, and harmless to join to anything. */
enum { SHORTEST_RECORD = 32 };
/* Each chunk costs a join, and the last ones leave threads idle for half their length. */
enum { SHORTEST_CHUNK = 1 << 20, LONGEST_CHUNK = 8 << 20, CHUNKS_A_THREAD = 8 };

/* Files whose lines may carry on from one to the next. */
struct batch {
	struct ordered_file *files;
	size_t count;
	struct run_list stretches;
	struct input_counts counts;
	/* The rest is only for one that is read in chunks, and is guarded by the job's lock. */
	struct chunk *chunks;
	bool *is_read;
	size_t chunk_count, taken, joined_count;
	bool is_joining, is_given_up; /* `joined` belongs to the thread that is joining */
	struct bequests bequests;
	struct joined_chunks joined;
};

struct job {
	const struct input_files *inputs;
	const struct reading *reading;
	struct batch *batches;
	size_t count, thread_count;
	pthread_mutex_t lock;
	pthread_cond_t chunk_joined;
	size_t next;
	bool failed;
	_Atomic int64_t bytes_done;
	int64_t bytes_total;
};

struct worker {
	struct job *job;
	struct reader *reader;
	struct failure failure;
	struct batch *last_batch;
	bool is_main, is_warm;
};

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
	if (file->head && reader_may_repeat_in(reader, file->head)) {
		bool continues = reader_continues_into(reader, file->head, file->begins_record);
		if (file->begins_record || !continues) {
			reader_expect_repeat(reader, !continues);
			return;
		}
	}
	if (file->begins_record && reader->lines.kept >= SHORTEST_RECORD) {
		lines_flush(&reader->lines, LINE_WHOLE); /* it only lacked its newline */
	}
	if (file->head && !reader_continues_into(reader, file->head, file->begins_record)) {
		reader_finish(reader);
	}
}

static void read_in_turn(struct worker *worker, struct batch *batch,
                         const struct read_progress *progress)
{
	struct reader *reader = worker->reader;
	struct ledger *ledger = &reader->ledger;
	reader->demux.cuts_at_silences =
	    worker->job->count == 1 && recording_keeps_edges(ledger->recording);
	for (struct ordered_file *file = batch->files; file != END_OF(batch->files, batch->count);
	     file++) {
		workers_cross_into(reader, file);
		int64_t signs = ledger->signs_of_gc;
		int64_t bytes = ledger->counts.bytes;
		reader_begin_file(reader, file->input->name, file->family, file->input->number);
		if (!reader_read_file(reader, worker->job->inputs, file->input, progress)) {
			return;
		}
		if (file + 1 == batch->files + batch->count) {
			reader_finish(reader);
		}
		file->is_empty = ledger->counts.bytes == bytes;
		file->recognised = file->head || ledger->signs_of_gc > signs;
		/* In a fleet, the next runs can use its memory. */
		run_free(file->head);
		file->head = NULL;
	}
	reader->demux.cuts_at_silences = false;
	if (worker->failure.failed) {
		failure_locate(&worker->failure, "%s", batch->files[batch->count - 1].input->name);
	}
}

static void read_in_one_pass(struct worker *worker, struct batch *batch)
{
	const struct read_progress progress = { count_progress, worker };
	const struct recording *recording = worker->reader->ledger.recording;
	if (batch->files->output) {
		side_by_side_read(worker->reader, batch->files, batch->count, worker->job->inputs,
		                  &progress);
	} else {
		read_in_turn(worker, batch, &progress);
	}
	if (!worker->failure.failed && recording_keeps_edges(recording) && !recording->sink.tick) {
		reader_hand_over(worker->reader, &batch->stretches, &batch->counts);
	}
}

/* Call it with the lock held. Joins the chunks that are ready, unless another thread is at it. */
static void join_ready(struct worker *worker, struct batch *batch,
                       const struct chunk_reading *reading)
{
	struct job *job = worker->job;
	while (!batch->is_joining && batch->joined_count < batch->chunk_count &&
	       batch->is_read[batch->joined_count]) {
		struct chunk *chunk = &batch->chunks[batch->joined_count];
		batch->is_joining = true;
		pthread_mutex_unlock(&job->lock);
		chunk_join(&batch->joined, chunk, reading);
		struct bequests bequests = chunks_bequeath(&batch->joined);
		pthread_mutex_lock(&job->lock);
		free(batch->bequests.items);
		batch->bequests = bequests;
		batch->is_given_up = batch->joined.is_irregular;
		batch->is_joining = false;
		batch->joined_count++;
		pthread_cond_broadcast(&job->chunk_joined);
	}
}

/* Call it with the lock held. True if that finished the batch's chunks. */
static bool take_chunk(struct worker *worker, struct batch *batch)
{
	struct job *job = worker->job;
	const struct chunk_reading reading = { worker->reader,
		                                   job->inputs,
		                                   { count_progress, worker } };
	size_t index = batch->taken++;
	struct chunk *chunk = &batch->chunks[index];
	job->next += batch->taken == batch->chunk_count;
	if (!batch->is_given_up) {
		size_t count = batch->bequests.count;
		chunk->bequests = (struct bequests){ memory_zeroed(count, sizeof(struct bequest)), count };
		for (size_t i = 0; i < count; i++) {
			chunk->bequests.items[i] = batch->bequests.items[i];
		}
		pthread_mutex_unlock(&job->lock);
		chunk_read(chunk, &reading);
		pthread_mutex_lock(&job->lock);
	}
	batch->is_read[index] = true;
	size_t joined_before = batch->joined_count;
	join_ready(worker, batch, &reading);
	return batch->joined_count == batch->chunk_count && joined_before < batch->chunk_count;
}

/* Chunks that run far ahead of the join would pile up, and know little of what they inherit. */
static bool must_wait(const struct job *job, const struct batch *batch)
{
	size_t ahead = batch->taken - batch->joined_count;
	return batch->chunks && ahead &&
	       (ahead >= 2 * job->thread_count || (!batch->joined_count && batch->chunks->is_plain));
}

/* Call it with the lock held. A thread that has read nothing yet has a lexer to warm meanwhile. */
static void wait_for_join(struct worker *worker, const struct batch *batch)
{
	struct job *job = worker->job;
	if (worker->is_warm || batch->joined_count || !batch->chunks->is_plain) {
		pthread_cond_wait(&job->chunk_joined, &job->lock);
		return;
	}
	struct chunk first = { batch->files, 0, batch->chunks->to, true };
	worker->is_warm = true;
	pthread_mutex_unlock(&job->lock);
	chunk_rehearse(first, &(struct chunk_reading){ worker->reader, job->inputs });
	pthread_mutex_lock(&job->lock);
}

static void *work(void *context)
{
	struct worker *worker = context;
	struct job *job = worker->job;
	pthread_mutex_lock(&job->lock);
	while (job->next < job->count && !(job->failed && !job->batches[job->next].taken)) {
		struct batch *batch = &job->batches[job->next];
		if (must_wait(job, batch)) {
			wait_for_join(worker, batch);
			continue;
		}
		worker->is_warm = true;
		job->next += !batch->chunks;
		if (batch->chunks && !(take_chunk(worker, batch) && batch->is_given_up)) {
			continue;
		}
		pthread_mutex_unlock(&job->lock);
		worker->last_batch = batch;
		run_list_free(&batch->joined.stretches);
		read_in_one_pass(worker, batch);
		pthread_mutex_lock(&job->lock);
		if (worker->failure.failed) {
			job->failed = true;
			break;
		}
	}
	pthread_mutex_unlock(&job->lock);
	return NULL;
}

static void tick(void *context)
{
	struct worker *worker = context;
	const struct sink *sink = &worker->job->reading->recording.sink;
	const struct ledger *ledger = &worker->reader->ledger;
	reader_tick(worker->reader);
	sink->tick(sink->context, &ledger->stretches, &ledger->counts);
}

/* Returns how many threads could be kept busy. */
static size_t divide(struct job *job, struct file_order *order)
{
	const struct reading *reading = job->reading;
	for (struct ordered_file *file = order->files; file != END_OF(order->files, order->count);
	     file++) {
		if (file->begins_batch || !job->count) {
			APPEND(job->batches, job->count, (struct batch){ .files = file });
		}
		job->batches[job->count - 1].count++;
		job->bytes_total = value_plus(job->bytes_total, file->input->size);
	}
	if (reading->threads < 2 || !recording_keeps_edges(&reading->recording) ||
	    reading->recording.sink.tick) {
		return 1;
	}
	int64_t share = value_or(job->bytes_total, 0) / (int64_t)(reading->threads * CHUNKS_A_THREAD);
	int64_t chunk_bytes = reading->chunk_bytes
	                          ? reading->chunk_bytes
	                          : value_min(value_max(share, SHORTEST_CHUNK), LONGEST_CHUNK);
	size_t tasks = 0;
	for (struct batch *batch = job->batches; batch != END_OF(job->batches, job->count); batch++) {
		batch->chunk_count = chunks_cut(batch->files, batch->count, chunk_bytes, &batch->chunks);
		batch->is_read = batch->chunks ? memory_zeroed(batch->chunk_count, sizeof(bool)) : NULL;
		tasks += batch->chunks ? batch->chunk_count : 1;
	}
	return (size_t)value_max(value_min((int64_t)tasks, (int64_t)reading->threads), 1);
}

static void gather(struct loaded *loaded, struct run_list *stretches,
                   const struct input_counts *counts)
{
	if (stretches->count || counts->unread_lines) {
		input_counts_merge(&loaded->counts, counts);
	}
	for (size_t i = 0; i < stretches->count; i++) {
		run_list_add(&loaded->runs, stretches->runs[i]);
	}
	free(stretches->runs);
	*stretches = (struct run_list){ 0 };
}

static void finish_batch(struct loaded *loaded, struct batch *batch)
{
	gather(loaded, &batch->stretches, &batch->counts);
	if (batch->chunks && !batch->is_given_up) {
		gather(loaded, &batch->joined.stretches, &batch->joined.counts);
		loaded->chunks_joined += batch->joined_count;
	}
	run_list_free(&batch->joined.stretches);
	chunks_finish(&batch->joined);
	free(batch->bequests.items);
	free(batch->is_read);
	free(batch->chunks);
}

bool workers_read(struct loaded *loaded, struct file_order *order, const struct input_files *inputs,
                  const struct reading *reading, struct failure *failure)
{
	struct job job = { .inputs = inputs,
		               .reading = reading,
		               .lock = PTHREAD_MUTEX_INITIALIZER,
		               .chunk_joined = PTHREAD_COND_INITIALIZER };
	size_t count = job.thread_count = divide(&job, order);
	struct recording recording = reading->recording;
	recording.stop_slices = recording.stop_slices ? CROWD_SLICES : 0;
	recording.series_points = SERIES_POINTS;
	recording.is_fleet = job.count > LARGEST_SMALL_FLEET;
	struct worker *workers = memory_zeroed(count, sizeof *workers);
	bool is_coarse = job.count > MOST_FINELY_CHARTED && recording_keeps_edges(&recording);
	for (struct worker *worker = workers; worker < workers + count; worker++) {
		worker->job = &job;
		worker->reader = reader_new(reading->grammar, is_coarse ? &recording : &reading->recording,
		                            loaded_new_vocabulary(loaded), &worker->failure);
	}
	if (reading->waiting) {
		reading->waiting->idle = recording.sink.tick ? tick : NULL;
		reading->waiting->context = workers;
	}
	workers->is_main = true;
	threads_run(work, workers, count, sizeof *workers);
	/* Batches are taken in order, so the earliest failure is the one that one thread would meet. */
	const struct worker *failed = NULL;
	for (const struct worker *worker = workers; worker < workers + count; worker++) {
		if (worker->failure.failed && (!failed || worker->last_batch < failed->last_batch)) {
			failed = worker;
		}
	}
	if (failed) {
		fail(failure, "%s", failed->failure.message);
	}
	for (size_t i = 0; i < job.count; i++) {
		finish_batch(loaded, &job.batches[i]);
	}
	reader_abandon(workers->reader);
	/* A reader with a sink keeps its stretches: it numbers new ones by them, or shows them all. */
	gather(loaded, &workers->reader->ledger.stretches, &workers->reader->ledger.counts);
	for (size_t i = 0; i < count; i++) {
		reader_free(workers[i].reader);
	}
	free(workers);
	free(job.batches);
	return !failure->failed;
}
