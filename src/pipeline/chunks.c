#include "pipeline/chunks.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"
#include "pipeline/seam.h"
#include "track/identity/overlaps.h"

/* The other chunks wait for the first, whose header they inherit; so it is kept short. So are
 * the last few, while which other threads fall idle. */
enum { FIRST_CHUNK_SHARE = 32, LAST_CHUNK_SHARE = 4, SHORTEST_LAST_CHUNK = 1 << 18 };

size_t chunks_cut(struct ordered_file *files, size_t count, int64_t chunk_bytes,
                  struct chunk **chunks)
{
	int64_t total = 0;
	size_t cut = 0;
	for (size_t i = 0; i < count; i++) {
		total = files[i].input->piped || files[i].output ? UNKNOWN
		                                                 : value_plus(total, files[i].input->size);
	}
	*chunks = NULL;
	int64_t left = total;
	for (struct ordered_file *file = files; total >= chunk_bytes && file < files + count; file++) {
		struct chunk chunk = { file, 0, 0, file->input->is_plain };
		while (known(chunk.to)) {
			int64_t length = cut ? value_min(chunk_bytes, value_max(left / LAST_CHUNK_SHARE,
			                                                        SHORTEST_LAST_CHUNK))
			                     : value_max(chunk_bytes / FIRST_CHUNK_SHARE, 2 * KIB);
			bool is_rest = !chunk.is_plain || chunk.to + length + length / 4 >= file->input->size;
			chunk.from = chunk.to;
			chunk.to = is_rest ? UNKNOWN : chunk.from + length;
			left -= value_or(chunk.to, file->input->size) - chunk.from;
			chunk.is_last = is_rest && file + 1 == files + count;
			APPEND(*chunks, cut, chunk);
		}
	}
	if (cut == 1) {
		free(*chunks);
		*chunks = NULL;
		cut = 0;
	}
	return cut;
}

/* Feeds the reader from the first line that begins in the range through the last. */
static void read_range(struct chunk *chunk, struct bytes *bytes,
                       const struct chunk_reading *reading)
{
	struct reader *reader = reading->reader;
	int64_t offset = chunk->from - 1;
	int64_t last = value_or(chunk->to, INT64_MAX) - 1;
	bool has_begun = !chunk->from;
	for (bool has_ended = false; !has_ended;) {
		size_t room = 0;
		char *space = reader_space(reader, &room);
		ssize_t got = bytes_read(
		    bytes, space,
		    (size_t)value_min((int64_t)room,
		                      value_min(value_max(last - offset, 0), (int64_t)room) + KIB));
		if (got <= 0) {
			break;
		}
		offset = value_max(chunk->from - 1, 0) + bytes->position - got;
		size_t from_last = (size_t)value_min(value_max(last - offset, 0), got);
		const char *end = memchr(space + from_last, '\n', (size_t)got - from_last);
		const char *begin = has_begun ? space : memchr(space, '\n', from_last);
		has_ended = end || (!begin && from_last < (size_t)got);
		if (begin) {
			begin += !has_begun;
			has_begun = true;
			size_t length = (size_t)((end ? end + 1 : space + got) - begin);
			memmove(space, begin, begin == space ? 0 : length);
			has_ended |= !reader_add(reader, length);
			read_progress_add(&reading->progress, (int64_t)length);
		}
		offset += got;
	}
}

static void read_plain(struct chunk *chunk, const struct chunk_reading *reading)
{
	const struct input_file *input = chunk->file->input;
	struct failure *failure = reading->reader->failure;
	bool is_spooled = known(input->spooled_at);
	int descriptor = is_spooled ? reading->inputs->spool : open(input->name, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0) {
		fail(failure, "%s", strerror(errno));
		return;
	}
	int64_t start = value_max(chunk->from - 1, 0);
	struct bytes *bytes =
	    bytes_from_descriptor(descriptor, value_or(input->spooled_at, 0) + start,
	                          is_spooled ? input->size - start : INT64_MAX, NULL, failure);
	reading->reader->lines.seeks_members = true;
	read_range(chunk, bytes, reading);
	reading->reader->lines.seeks_members = false;
	bytes_close(bytes);
	if (!is_spooled) {
		close(descriptor);
	}
}

static struct span source_key(const char *source)
{
	return span_of(source ? source : "");
}

void chunk_read(struct chunk *chunk, const struct chunk_reading *reading)
{
	struct reader *reader = reading->reader;
	const struct ordered_file *file = chunk->file;
	int64_t signs = reader->ledger.signs_of_gc;
	for (size_t i = 0; i < chunk->bequests.count; i++) {
		struct bequest *bequest = &chunk->bequests.items[i];
		map_put(&reader->demux.bequests, source_key(bequest->source), bequest);
	}
	reader_begin_file(reader, file->input->name, file->family, file->input->number);
	reader->ledger.counts.files = !chunk->from;
	reader->awaits_first_line &= !chunk->from && !chunk->bequests.count;
	if (chunk->is_plain) {
		read_plain(chunk, reading);
	} else {
		reader_read_file(reader, reading->inputs, file->input, &reading->progress);
	}
	chunk->is_irregular |=
	    reader->lines.saw_binary || (!chunk->is_last && reader_is_within_line(reader));
	reader_finish(reader);
	map_clear(&reader->demux.bequests, NULL);
	/* One pass will meet the same failure, and can say on which line. */
	chunk->is_irregular |= reader->failure->failed || reader->ledger.is_irregular ||
	                       (reader->ledger.dropped_lines && !chunk->is_last);
	*reader->failure = (struct failure){ 0 };
	chunk->has_signs_of_gc = reader->ledger.signs_of_gc > signs;
	reader_hand_over(reader, &chunk->stretches, &chunk->counts);
}

void chunk_rehearse(struct chunk chunk, const struct chunk_reading *reading)
{
	chunk_read(&chunk, reading);
	run_list_free(&chunk.stretches);
}

struct bequests chunks_bequeath(const struct joined_chunks *joined)
{
	struct bequests bequests = { memory_zeroed(joined->opened.count, sizeof(struct bequest)),
		                         joined->opened.count };
	for (size_t i = 0; i < bequests.count; i++) {
		const struct run *run = joined->opened.runs[i];
		bequests.items[i] =
		    (struct bequest){ run->source, heritage_of(run), totals_grain(&run->totals), NULL };
	}
	return bequests;
}

static size_t *place_of(const struct joined_chunks *joined, const char *source)
{
	return map_get(&joined->open, source_key(source));
}

static struct run *open_stretch(const struct joined_chunks *joined, const char *source)
{
	const size_t *place = place_of(joined, source);
	return place && joined->opened.runs ? joined->opened.runs[*place] : NULL;
}

/* Places never change while the lines carry on, so a bequest has that of its source. */
static const struct bequest *bequest_for(const struct joined_chunks *joined,
                                         const struct chunk *chunk, const char *source)
{
	const size_t *place = place_of(joined, source);
	const struct bequest *bequest =
	    place && *place < chunk->bequests.count ? &chunk->bequests.items[*place] : NULL;
	return bequest && text_same(bequest->source, source) ? bequest : NULL;
}

static bool guessed_right(const struct joined_chunks *joined, const struct chunk *chunk)
{
	for (size_t i = 0; i < chunk->bequests.count; i++) {
		const struct bequest *bequest = &chunk->bequests.items[i];
		const struct run *earlier = open_stretch(joined, bequest->source);
		struct heritage heritage = earlier ? heritage_of(earlier) : (struct heritage){ 0 };
		if (bequest->heir && !(earlier && heritage_equal(&heritage, &bequest->heritage) &&
		                       grain_is_within(bequest->grain, totals_grain(&earlier->totals)))) {
			return false;
		}
	}
	for (size_t i = 0; i < chunk->stretches.count; i++) {
		const char *source = chunk->stretches.runs[i]->source;
		if (open_stretch(joined, source) && !bequest_for(joined, chunk, source)) {
			return false;
		}
	}
	return true;
}

static void begin_file(struct joined_chunks *joined, const struct ordered_file *file)
{
	bool continues = !file->head;
	for (size_t i = 0; i < joined->opened.count && !continues; i++) {
		enum link link = link_between(joined->opened.runs[i], file->head, true);
		continues = link == LINK_DIRECT;
		const struct run *open = joined->opened.runs[i];
		bool may_overlap = link_same_start(open, file->head) && link == LINK_NONE;
		joined->is_irregular |= may_overlap || (link == LINK_ACROSS_GAP && !file->begins_record);
	}
	if (!continues) {
		chunks_finish(joined);
	}
	for (size_t i = 0; i < joined->opened.count; i++) {
		heritage_pass_into_file(joined->opened.runs[i], file->family, file->input->number);
	}
	joined->lines_in_file = 0;
}

static void keep_open(struct joined_chunks *joined, struct run *run)
{
	size_t *place = place_of(joined, run->source);
	if (!place) {
		place = memory_zeroed(1, sizeof *place);
		*place = joined->opened.count;
		map_put(&joined->open, source_key(run->source), place);
		run_list_add(&joined->opened, run);
	}
	joined->opened.runs[*place] = run;
	run_list_add(&joined->stretches, run);
}

/* JDK 8's lines within one millisecond are often the same, so only its last is compared. */
static bool begins_with_tail_line(const struct run *earlier, const struct run *later)
{
	const struct kept_line *first = kept_line_at(&later->edges->head, 0);
	bool is_found = false;
	EACH_KEPT_LINE (line, &earlier->edges->tail) {
		is_found = (is_found && run_has(earlier, TRAIT_UNIFIED)) ||
		           (first && span_equal(kept_line_text(line), kept_line_text(first)));
	}
	return is_found;
}

/* True if the later one's lines may be a repeat, or another JVM's. Only one pass can tell. */
static bool may_not_follow(const struct run *earlier, const struct run *later)
{
	const struct continuity *a = &earlier->continuity;
	const struct continuity *b = &later->continuity;
	return begins_with_tail_line(earlier, later) ||
	       value_minus(a->last_collection, b->begin) > USUAL_DISORDER_NS ||
	       (a->last_collection == b->first_collection &&
	        value_minus(a->end, a->last_collection) > 2 * MILLISECOND) ||
	       (link_start_is_known(earlier) && link_start_is_known(later) &&
	        !value_near(a->last_origin, b->first_origin, SAME_BIRTH_NS));
}

/* Consumes the stretch. False if one pass might have taken its lines otherwise. */
static bool join_stretch(struct joined_chunks *joined, const struct chunk *chunk, struct run *run,
                         struct seam *seam)
{
	struct run *earlier = open_stretch(joined, run->source);
	const struct bequest *bequest = bequest_for(joined, chunk, run->source);
	run_shift(run, (struct shift_by){ .lines = joined->lines_in_file });
	if (!bequest || bequest->heir != run) {
		/* JDK 8's banner may belong to a rotation line in the chunk before. */
		bool follows_rotation = earlier && earlier->edges->ends_with_rotation;
		keep_open(joined, run);
		return !earlier || (run_has(run, TRAIT_JVM_START) && !follows_rotation);
	}
	bool ids_follow = value_near(value_or(link_id_step(earlier, run), 0), 0, 1) ||
	                  run->continuity.first_id <= earlier->continuity.last_id;
	bool follows = ids_follow && !may_not_follow(earlier, run);
	return join_directly(earlier, run, seam_mender(seam)) && follows;
}

void chunk_join(struct joined_chunks *joined, struct chunk *chunk,
                const struct chunk_reading *reading)
{
	if (!chunk->from) {
		begin_file(joined, chunk->file);
	}
	if (!joined->is_irregular && !guessed_right(joined, chunk)) {
		run_list_free(&chunk->stretches);
		free(chunk->bequests.items);
		chunk->bequests = chunks_bequeath(joined);
		chunk_read(chunk, &(struct chunk_reading){ reading->reader, reading->inputs });
	}
	struct seam seam = { .window = &reading->reader->ledger.recording->window,
		                 .lexer = reading->reader->lexer };
	joined->is_irregular |= chunk->is_irregular;
	for (size_t i = 0; i < chunk->stretches.count && !joined->is_irregular; i++) {
		joined->is_irregular = !join_stretch(joined, chunk, chunk->stretches.runs[i], &seam);
		chunk->stretches.runs[i] = NULL;
	}
	if (chunk->is_last && !joined->is_irregular) {
		/* A stretch that begins with its JVM may still be a second copy of an earlier one. */
		joined->is_irregular = !runs_are_apart(&joined->stretches, &(struct failure){ 0 });
	}
	for (size_t i = 0; i < chunk->counts.unread_shown; i++) {
		chunk->counts.unread[i].line += joined->lines_in_file;
	}
	joined->lines_in_file += chunk->counts.lines;
	input_counts_merge(&joined->counts, &chunk->counts);
	chunk->file->recognised |= chunk->file->head || chunk->has_signs_of_gc;
	chunk->file->is_empty = !chunk->from && !chunk->counts.bytes;
	run_list_free(&chunk->stretches);
	free(chunk->bequests.items);
}

void chunks_finish(struct joined_chunks *joined)
{
	map_clear(&joined->open, free);
	free(joined->opened.runs);
	joined->opened = (struct run_list){ 0 };
}
