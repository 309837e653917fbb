#include "pipeline/identity/side_by_side.h"

#include "base/memory.h"
#include "pipeline/identity/outputs.h"

enum { READ_STEP = 1 << 16 };
/* The outputs have a line in nearly the same place, so only the latest need be remembered. */
enum { TAKEN_SETS = 1024, TAKEN_WAYS = 4 };
#define STAMP_SLACK_NS (2 * MILLISECOND)

struct queued {
	size_t offset; /* of the line */
	int64_t at;    /* on the common clock */
	int64_t id;
	uint64_t hash;
	const char *stranger; /* the source of a line that is not the JVM's; else NULL */
	enum role role;
	bool shows_collection, is_torn, is_whole_record;
};

struct lane {
	struct ordered_file *file, *end; /* the one being read */
	const struct run *head;
	bool by_date, is_open;
	struct reader *reader;
	struct opened opened;
	int64_t reported, latest;
	struct kept_lines lines;
	struct queued *queue;
	size_t count, next;
};

struct taken {
	uint64_t hash;
	uint32_t times[MOST_OUTPUTS];
};

struct merge_state {
	struct reader *reader;
	const struct input_files *inputs;
	const struct read_progress *progress;
	struct lane lanes[MOST_OUTPUTS];
	size_t count;
	int64_t pauses_from, pauses_to; /* the time for which some output has shown the pauses */
	bool awaits_safepoint;          /* of a pause that has ended */
	int64_t pause_id;               /* of that pause */
	struct taken taken[TAKEN_SETS][TAKEN_WAYS];
};

static void enqueue(void *context, const char *source, const struct line *line,
                    const struct lexed *lexed)
{
	struct lane *lane = context;
	bool is_stranger = source && lane->head->source && !text_same(source, lane->head->source);
	struct fingerprint print = fingerprint_of(line, lexed);
	if (lane->by_date) {
		print.at = lexed->decorators & HAS_UPTIME ? value_plus(print.at, print.birth) : print.at;
		print.hash = fingerprint_hash(line, lexed, print.at);
	}
	lane->latest = is_stranger ? lane->latest : value_or(print.at, lane->latest);
	const struct token *last = &lexed->tokens[lexed->token_count - 1];
	APPEND(lane->queue, lane->count,
	       (struct queued){ lane->lines.bytes.length, lane->latest, line->values[lexed->print.id],
	                        print.hash, is_stranger ? source : NULL, lexed->print.role,
	                        lexed->has_id || last->meaning.hints & HINT(GC_OPERATION), line->torn,
	                        fingerprint_is_unique(line, lexed) });
	kept_lines_add(&lane->lines, line_to_keep(line, lexed), line->text);
}

static void read_more(struct merge_state *merge, struct lane *lane)
{
	struct reader *reader = lane->reader;
	struct ordered_file *file = lane->file;
	bool going = true;
	if (!lane->is_open) {
		lane->is_open = file->recognised = true;
		lane->reported = 0;
		reader_begin_file(reader, file->input->name, file->family, file->input->number);
		going = input_file_open(merge->inputs, file->input, &lane->opened, reader->failure);
	}
	if (going) {
		going = reader_pull(reader, lane->opened.bytes, READ_STEP) > 0;
		read_progress_add(merge->progress, lane->opened.stored->position - lane->reported);
		lane->reported = lane->opened.stored->position;
	}
	if (going) {
		return;
	}
	input_file_close(&lane->opened);
	lane->is_open = false;
	if (reader->failure->failed) {
		failure_locate(reader->failure, "%s", file->input->name);
	} else if (++lane->file == lane->end || lane->file->begins_record) {
		reader_end_text(reader);
	}
}

/* NULL at the lane's end. */
static const struct queued *front(struct merge_state *merge, struct lane *lane)
{
	while (lane->next == lane->count && lane->file < lane->end && !lane->reader->failure->failed) {
		lane->next = lane->count = lane->lines.bytes.length = 0;
		read_more(merge, lane);
	}
	return lane->next < lane->count ? &lane->queue[lane->next] : NULL;
}

static struct taken *find_taken(struct merge_state *merge, uint64_t hash)
{
	struct taken *set = merge->taken[(hash >> 32 ^ hash >> 1) % TAKEN_SETS];
	for (size_t i = 0; i < TAKEN_WAYS; i++) {
		if (set[i].hash == hash) {
			return &set[i];
		}
	}
	memmove(set + 1, set, (TAKEN_WAYS - 1) * sizeof *set);
	*set = (struct taken){ hash };
	return set;
}

/* True if another lane has given the line as often as this one now has. */
static bool is_taken(struct merge_state *merge, const struct lane *lane, const struct queued *line)
{
	if (!line->hash || line->stranger) {
		return false;
	}
	uint32_t *times = find_taken(merge, line->hash)->times;
	uint32_t most = 0;
	for (size_t i = 0; i < merge->count; i++) {
		most = times[i] > most ? times[i] : most;
	}
	return ++times[lane - merge->lanes] <= most;
}

static bool shows_pauses(const struct lane *lane)
{
	return run_has(lane->head, TRAIT_PAUSES);
}

/* A pause that encloses the last one has a lower id, and shares its safepoint. */
static bool is_next_pause(const struct merge_state *merge, const struct queued *line)
{
	return line->role == ROLE_PAUSE_START ||
	       (line->role == ROLE_PAUSE && line->id >= merge->pause_id);
}

/* Lines of one millisecond keep the order of their lanes, except that a pause's safepoint comes
 * before the next pause. */
static struct lane *next_lane(struct merge_state *merge)
{
	struct lane *best = NULL;
	const struct queued *first = NULL;
	for (struct lane *lane = merge->lanes; lane < merge->lanes + merge->count; lane++) {
		const struct queued *line = front(merge, lane);
		bool overtakes = line && first && line->at == first->at && merge->awaits_safepoint &&
		                 !shows_pauses(lane) && is_next_pause(merge, first);
		if (line && (!first || line->at < first->at || overtakes)) {
			best = lane;
			first = line;
		}
	}
	return best;
}

/* Time for which only safepoints are left would pass for time without pauses. */
static bool is_uncovered(struct merge_state *merge, struct lane *lane, const struct queued *line)
{
	if (shows_pauses(lane) || !shows_pauses(merge->lanes)) {
		merge->pauses_to = value_max(merge->pauses_to, line->at);
		return false;
	}
	bool pauses_go_on = false;
	for (struct lane *other = merge->lanes; other < merge->lanes + merge->count; other++) {
		pauses_go_on |= shows_pauses(other) && front(merge, other);
	}
	if (!pauses_go_on && line->shows_collection && !merge->awaits_safepoint &&
	    value_minus(line->at, merge->pauses_to) > STAMP_SLACK_NS) {
		merge->pauses_from = INT64_MAX;
	}
	return line->at < merge->pauses_from;
}

static void take_front(struct merge_state *merge, struct lane *lane)
{
	struct queued line = lane->queue[lane->next];
	const struct kept_line *kept = kept_line_at(&lane->lines, line.offset);
	bool is_last = line.is_torn && lane->file == lane->end;
	for (struct lane *other = merge->lanes; is_last && other < merge->lanes + merge->count;
	     other++) {
		is_last = other == lane || !front(merge, other);
	}
	bool is_wanted = (!line.is_torn || line.is_whole_record || is_last) &&
	                 !is_uncovered(merge, lane, &line) && !is_taken(merge, lane, &line);
	lane->next++;
	if (is_wanted) {
		merge->awaits_safepoint =
		    line.role == ROLE_PAUSE || (merge->awaits_safepoint && line.role != ROLE_SAFEPOINT);
		merge->pause_id = line.role == ROLE_PAUSE ? line.id : merge->pause_id;
		reader_take_kept(merge->reader, kept, line.stranger, is_last);
	}
}

static void open_lanes(struct merge_state *merge, struct ordered_file *files, size_t count)
{
	const struct reader *target = merge->reader;
	bool by_date = false;
	for (struct ordered_file *file = files; file < files + count; file++) {
		struct lane *lane = &merge->lanes[file->output - 1];
		if (!lane->file) {
			*lane = (struct lane){ .file = file, .head = file->head, .latest = UNKNOWN };
			by_date |= !run_has(file->head, TRAIT_UPTIME);
			merge->count++;
		}
		lane->end = file + 1;
	}
	merge->pauses_from = INT64_MAX;
	merge->pauses_to = UNKNOWN;
	for (struct lane *lane = merge->lanes; lane < merge->lanes + merge->count; lane++) {
		const struct continuity *log = &lane->head->continuity;
		lane->by_date = by_date;
		lane->reader = reader_with_lexer(target->lexer, target->ledger.recording,
		                                 target->vocabulary, target->failure);
		lane->reader->diversion = (struct diversion){ enqueue, lane };
		if (shows_pauses(lane)) {
			int64_t from = run_has(lane->head, TRAIT_JVM_START)
			                   ? UNKNOWN
			                   : value_plus(log->begin, by_date ? log->first_origin : 0);
			merge->pauses_from = from < merge->pauses_from ? from : merge->pauses_from;
		}
	}
}

void side_by_side_read(struct reader *reader, struct ordered_file *files, size_t count,
                       const struct input_files *inputs, const struct read_progress *progress)
{
	struct merge_state *merge = memory_zeroed(1, sizeof *merge);
	merge->reader = reader;
	merge->inputs = inputs;
	merge->progress = progress;
	open_lanes(merge, files, count);
	reader_begin_file(reader, files->input->name, files->family, files->input->number);
	reader->ledger.counts.files--; /* the lanes count them */
	for (struct lane *lane = NULL; (lane = next_lane(merge)) && !reader->failure->failed &&
	                               !sink_has_failed(&reader->ledger.recording->sink);) {
		take_front(merge, lane);
	}
	reader_finish(reader);
	for (struct lane *lane = merge->lanes; lane < merge->lanes + merge->count; lane++) {
		if (lane->is_open) {
			input_file_close(&lane->opened);
		}
		input_counts_merge(&reader->ledger.counts, &lane->reader->ledger.counts);
		reader_free(lane->reader);
		kept_lines_free(&lane->lines);
		free(lane->queue);
	}
	free(merge);
}
