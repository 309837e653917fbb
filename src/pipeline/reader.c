#include "pipeline/reader.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/memory.h"
#include "track/join/links.h"

static struct jvm_stream *stream_for(struct reader *reader, struct sender *sender,
                                     const struct lexed *lexed)
{
	if (!lexed || (sender->latest && !lexed->names_jvm)) {
		return sender->latest;
	}
	return jvm_demux_find(&reader->demux, sender, &reader->line, lexed);
}

static struct jvm_stream *stream_of(struct reader *reader, const struct lexed *lexed,
                                    const struct unwrapped *origin)
{
	return stream_for(reader, senders_find(&reader->senders, origin, reader->failure), lexed);
}

/* False if the line is not to be read now. */
static bool expect_torn(struct reader *reader, struct span text, const struct unwrapped *origin)
{
	struct jvm_stream *stream = stream_of(reader, NULL, origin);
	if (!stream) {
		return true;
	}
	jvm_demux_flush(&reader->demux);
	stream = stream->births.current;
	reader->line.text = text.text;
	reader->line.length = text.length;
	if (reader->expects_repeat) {
		stream->repeats.torn.bytes.length = 0;
		kept_lines_add(&stream->repeats.torn, line_to_keep(&reader->line, NULL), text.text);
	} else if (stream->repeats.mode != REPEATS_SKIPPING && stream->births.stream_count == 1) {
		assembler_expect_torn(&stream->assembler, &reader->line);
	}
	return !reader->expects_repeat;
}

/* The sender is found only if the line matters, since syslog holds any number of other programs. */
static bool parse(struct reader *reader, struct span text, const struct unwrapped *origin)
{
	struct line *line = &reader->line;
	bool torn = line->torn;
	if (torn && !expect_torn(reader, text, origin)) {
		return true;
	}
	for (const struct lexed *lexed = NULL;
	     (lexed = lexer_next_record(reader->lexer, &text, torn, line));) {
		struct jvm_stream *stream = stream_of(reader, lexed, origin);
		if (stream && reader->diversion.take) {
			reader->diversion.take(reader->diversion.context, stream->assembler.tracker.source,
			                       line, lexed);
		} else if (stream) {
			births_take(&reader->demux, stream, line, lexed);
		}
	}
	return !sink_has_failed(&reader->ledger.recording->sink);
}

/* A line over the limit is skipped, unless it holds a pause. */
static void inspect_piece(struct reader *reader, struct span piece)
{
	struct line line = { .text = piece.text, .length = piece.length };
	const struct lexed *lexed = lexer_read(reader->lexer, &line);
	bool holds_pause = lexed->rest && lexed->dialect == DIALECT_UNIFIED;
	for (size_t i = 0; i < lexed->token_count; i++) {
		enum role role = lexed->tokens[i].role;
		holds_pause |=
		    role == ROLE_PAUSE || role == ROLE_PAUSE_START || role == ROLE_UNREADABLE_PAUSE;
	}
	if (holds_pause) {
		fail(reader->failure, "a line of GC output is longer than the limit of %d bytes",
		     LIMIT_LINE_BYTES);
	}
}

static bool parse_fragments(struct reader *reader, struct fragment *fragment,
                            const struct unwrapped *origin)
{
	struct span text = { fragment->text.text, fragment->text.length };
	int64_t number = reader->line.number;
	reader->line.number = fragment->line;
	if (fragment->too_long) {
		inspect_piece(reader, text);
	}
	bool going = fragment->too_long || parse(reader, text, origin);
	reader->line.number = number;
	fragment->text.length = 0;
	fragment->too_long = fragment->is_open = false;
	reader->open_fragments--;
	return going;
}

static bool take_unwrapped(struct reader *reader, struct unwrapped origin)
{
	reader->line.wrapper_date = origin.date;
	struct fragment *fragment = NULL;
	if (origin.fragment || reader->open_fragments) {
		fragment = &senders_find(&reader->senders, &origin, reader->failure)
		                ->fragments[origin.from_stderr];
	}
	if (!fragment || (!origin.fragment && !fragment->is_open)) {
		return parse(reader, origin.text, &origin);
	}
	reader->open_fragments += !fragment->is_open;
	fragment->line = fragment->is_open ? fragment->line : reader->line.number;
	fragment->is_open = true;
	fragment->too_long |= fragment->text.length + origin.text.length > LIMIT_LINE_BYTES;
	if (!fragment->too_long) {
		buffer_add(&fragment->text, origin.text);
	}
	return origin.fragment || parse_fragments(reader, fragment, &origin);
}

/* Whose record it was cannot be read, so the loss goes to the sender that spoke last. */
static void lose_record(struct reader *reader, struct span text)
{
	const struct senders *senders = &reader->senders;
	const struct sender *sender = senders->recent ? senders->recent : senders->unnamed;
	reader->line.text = text.text;
	reader->line.length = text.length;
	if (sender && sender->latest) {
		assembler_unread(&sender->latest->births.current->assembler, &reader->line, true);
	} else {
		input_counts_add_unread(&reader->ledger.counts, name_text(reader->line.file),
		                        reader->line.number, text);
	}
}

static bool take_wrapped(struct reader *reader, struct span text)
{
	struct unwrapped origin;
	wrapper_remove(&reader->wrapper, text, &origin);
	reader->last_was_wrapped = origin.text.text != text.text;
	if (origin.is_damaged && !reader->line.torn && reader->ledger.recording->follows) {
		lose_record(reader, text);
		return true;
	}
	if (origin.is_damaged) {
		return reader->line.torn ||
		       fail(reader->failure, "damaged JSON: a record with GC output cannot be parsed");
	}
	bool going = take_unwrapped(reader, origin);
	while (going && wrapper_next(&reader->wrapper, &origin)) {
		going = take_unwrapped(reader, origin);
	}
	return going;
}

static bool take_whole_line(struct reader *reader, struct span text)
{
	if (wrapper_may_apply(text.text, text.length)) {
		return take_wrapped(reader, text);
	}
	reader->line.wrapper_date.utc_ns = UNKNOWN;
	reader->last_was_wrapped = false;
	return parse(reader, text, NULL);
}

/* Parses the lines that waited for the first stamp to be judged. */
static bool end_waiting(struct reader *reader)
{
	struct kept_lines waiting = reader->first_stamp.waiting;
	if (!waiting.bytes.length) {
		return true;
	}
	bool is_torn = first_stamp_is_torn(&reader->first_stamp);
	const struct line current = reader->line;
	bool going = true;
	reader->first_stamp = (struct first_stamp){ 0 };
	EACH_KEPT_LINE (line, &waiting) {
		struct span text = kept_line_text(line);
		size_t lost = is_torn && line == kept_line_at(&waiting, 0) ? first_stamp_length(text) : 0;
		reader->line = (struct line){ .file = line->file, .number = line->number };
		going =
		    going && take_whole_line(reader, (struct span){ text.text + lost, text.length - lost });
	}
	reader->line = current;
	kept_lines_free(&waiting);
	return going;
}

static bool take_line(void *context, struct span text, enum line_end end)
{
	struct reader *reader = context;
	struct line *line = &reader->line;
	line->torn = end == LINE_TORN;
	text.length -= text.length && text.text[text.length - 1] == '\r';
	bool going = true;
	bool waits = reader->first_stamp.waiting.bytes.length;
	if (reader->awaits_first_line) {
		reader->awaits_first_line = false;
		kept_lines_add(&reader->first_line,
		               (struct kept_line){
		                   line->file, line->number, { UNKNOWN, UNKNOWN }, (uint32_t)text.length },
		               text.text);
		/* A chunk begins with a whole line. */
		waits = !reader->demux.bequests.count && first_stamp_length(text);
	}
	if (waits && end == LINE_WHOLE) {
		line->text = text.text;
		line->length = text.length;
		going = first_stamp_add(&reader->first_stamp, reader->lexer, line) || end_waiting(reader);
	} else if (waits && !end_waiting(reader)) {
		going = false;
	} else if (end == LINE_PIECE || end == LINE_LAST_PIECE) {
		inspect_piece(reader, text);
	} else {
		going = take_whole_line(reader, text);
	}
	if (reader->failure->failed) {
		return failure_locate(reader->failure, "line %" PRId64, line->number);
	}
	line->number += end != LINE_PIECE;
	reader->ledger.counts.lines += end != LINE_PIECE;
	return going;
}

/* Only lines without a wrapper have their own shapes remembered, so a familiar one has none. */
static bool take_familiar(void *context, struct span *text)
{
	struct reader *reader = context;
	struct line *line = &reader->line;
	struct sender *sender = reader->senders.unnamed;
	if (reader->last_was_wrapped || !sender || !sender->latest || reader->awaits_first_line ||
	    reader->first_stamp.waiting.bytes.length || reader->open_fragments ||
	    reader->diversion.take) {
		return true;
	}
	line->torn = false;
	line->wrapper_date.utc_ns = UNKNOWN;
	for (const struct lexed *lexed = NULL;
	     (lexed = lexer_next_familiar(reader->lexer, text, line));) {
		struct jvm_stream *stream = lexed->token_count ? stream_for(reader, sender, lexed) : NULL;
		if (stream) {
			births_take(&reader->demux, stream, line, lexed);
		}
		if (reader->failure->failed) {
			return failure_locate(reader->failure, "line %" PRId64, line->number);
		}
		line->number++;
		reader->ledger.counts.lines++;
	}
	return !sink_has_failed(&reader->ledger.recording->sink);
}

struct reader *reader_with_lexer(struct lexer *lexer, const struct recording *recording,
                                 struct vocabulary *vocabulary, struct failure *failure)
{
	struct reader *reader = memory_zeroed(1, sizeof *reader);
	reader->failure = failure;
	reader->vocabulary = vocabulary;
	reader->lexer = lexer;
	reader->lines =
	    (struct lines){ .take = take_line, .take_many = take_familiar, .context = reader };
	reader->ledger = (struct ledger){ .recording = recording, .failure = failure };
	reader->demux = (struct jvm_demux){ &reader->ledger, reader->lexer, &vocabulary->origins };
	reader->awaits_first_line = true;
	return reader;
}

struct reader *reader_new(const struct grammar *grammar, const struct recording *recording,
                          struct vocabulary *vocabulary, struct failure *failure)
{
	struct lexer *lexer = lexer_new(grammar, &vocabulary->titles, failure);
	struct reader *reader = reader_with_lexer(lexer, recording, vocabulary, failure);
	reader->owns_lexer = true;
	return reader;
}

void reader_free(struct reader *reader)
{
	reader_abandon(reader);
	run_list_free(&reader->ledger.stretches);
	if (reader->owns_lexer) {
		lexer_free(reader->lexer);
	}
	lines_free(&reader->lines);
	wrapper_free(&reader->wrapper);
	free(reader);
}

void reader_begin_file(struct reader *reader, const char *name, int64_t family, int64_t number)
{
	reader->line.file = names_intern(&reader->vocabulary->origins, span_of(name));
	reader->line.number = 1;
	reader->ledger.file = (struct file_facts){ reader->line.file, family, number };
	reader->ledger.counts.files++;
	for (size_t i = 0; i < reader->demux.count; i++) {
		heritage_pass_into_file(reader->demux.all[i]->assembler.tracker.run, family, number);
	}
}

char *reader_space(struct reader *reader, size_t *size)
{
	return lines_space(&reader->lines, size);
}

bool reader_add(struct reader *reader, size_t count)
{
	reader->ledger.counts.bytes += (int64_t)count;
	return lines_add(&reader->lines, count);
}

ssize_t reader_pull(struct reader *reader, struct bytes *bytes, size_t most)
{
	size_t room = 0;
	char *space = reader_space(reader, &room);
	ssize_t got = bytes_read(bytes, space, most < room ? most : room);
	return got > 0 && !reader_add(reader, (size_t)got) ? -1 : got;
}

void reader_take_kept(struct reader *reader, const struct kept_line *kept, const char *source,
                      bool torn)
{
	reader->line = (struct line){
		.file = kept->file, .number = kept->number, .wrapper_date = kept->wrapper_date, .torn = torn
	};
	parse(reader, kept_line_text(kept),
	      source ? &(struct unwrapped){ .pod = span_of(source) } : NULL);
	if (reader->failure->failed) {
		failure_locate(reader->failure, "%s: line %" PRId64, name_text(kept->file), kept->number);
	}
}

bool reader_read_file(struct reader *reader, const struct input_files *inputs,
                      struct input_file *input, const struct read_progress *progress)
{
	struct opened opened;
	int64_t reported = 0;
	bool going = input_file_open(inputs, input, &opened, reader->failure);
	while (going) {
		going = reader_pull(reader, opened.bytes, SIZE_MAX) > 0;
		read_progress_add(progress, opened.stored->position - reported);
		reported = opened.stored->position;
	}
	input_file_close(&opened);
	return !reader->failure->failed || failure_locate(reader->failure, "%s", input->name);
}

void reader_end_text(struct reader *reader)
{
	lines_flush(&reader->lines, LINE_TORN);
	end_waiting(reader);
}

bool reader_is_within_line(const struct reader *reader)
{
	return reader->lines.kept || reader->lines.overlong || reader->open_fragments;
}

bool reader_continues_into(struct reader *reader, const struct run *head, bool begins_record)
{
	bool continues = false;
	end_waiting(reader);
	jvm_demux_flush(&reader->demux);
	for (size_t i = 0; i < reader->demux.count; i++) {
		struct jvm_stream *stream = reader->demux.all[i];
		const struct run *run = stream->assembler.tracker.run;
		enum link link = link_between(run, head, true);
		/* The silence may be the length of the very record that the cut went through. */
		stream->order.may_hold_gap =
		    link == LINK_ACROSS_GAP && !begins_record && link_rests_on_silence(run, head);
		continues |= link == LINK_DIRECT || stream->order.may_hold_gap;
	}
	return continues;
}

bool reader_may_repeat_in(struct reader *reader, const struct run *head)
{
	bool may_repeat = false;
	end_waiting(reader);
	jvm_demux_flush(&reader->demux);
	for (size_t i = 0; i < reader->demux.count && !may_repeat; i++) {
		may_repeat = repeats_may_include(&reader->demux.all[i]->repeats, head);
	}
	return may_repeat;
}

void reader_expect_repeat(struct reader *reader, bool is_unrelated)
{
	reader->expects_repeat = true;
	lines_flush(&reader->lines, LINE_TORN);
	reader->expects_repeat = false;
	for (size_t i = 0; i < reader->demux.count; i++) {
		repeats_expect(&reader->demux.all[i]->repeats, is_unrelated);
	}
}

void reader_tick(struct reader *reader)
{
	int64_t now = date_monotonic();
	end_waiting(reader);
	if (reader->ledger.counts.lines != reader->lines_at_tick) {
		reader->lines_at_tick = reader->ledger.counts.lines;
		reader->quiet_since = now;
	}
	for (size_t i = 0; i < reader->demux.count; i++) {
		struct assembler *assembler = &reader->demux.all[i]->assembler;
		births_flush(&reader->demux, reader->demux.all[i]);
		repeats_tick(&reader->demux.all[i]->repeats);
		line_order_flush(&reader->demux.all[i]->order);
		assembler_tick(assembler);
		if (reader->ledger.recording->follows && !assembler->holding) {
			tracker_wait(&assembler->tracker, now - reader->quiet_since);
		}
		tracker_settle(&assembler->tracker);
	}
}

void reader_finish(struct reader *reader)
{
	const struct run_list *stretches = &reader->ledger.stretches;
	reader_end_text(reader);
	jvm_demux_close(&reader->demux);
	senders_free(&reader->senders);
	struct run *first =
	    reader->first_stretch < stretches->count ? stretches->runs[reader->first_stretch] : NULL;
	if (first && first->edges && first->edges->head.bytes.length) {
		first->edges->first_line = kept_lines_copy(&reader->first_line, 0);
	}
	kept_lines_free(&reader->first_line);
	reader->first_stretch = stretches->count;
	reader->awaits_first_line = true;
	reader->open_fragments = 0;
}

void reader_abandon(struct reader *reader)
{
	reader->lines.kept = 0;
	reader_finish(reader);
}

void reader_forget_stretches(struct reader *reader)
{
	run_list_free(&reader->ledger.stretches);
	reader->ledger.collecting_count = reader->first_stretch = 0;
}

void reader_hand_over(struct reader *reader, struct run_list *stretches,
                      struct input_counts *counts)
{
	*stretches = reader->ledger.stretches;
	*counts = reader->ledger.counts;
	reader->ledger.stretches = (struct run_list){ 0 };
	reader->ledger.counts = (struct input_counts){ 0 };
	reader->ledger.dropped_lines = reader->ledger.is_irregular = reader->lines.saw_binary = false;
	reader_forget_stretches(reader);
}

void vocabulary_free(struct vocabulary *vocabulary)
{
	names_free(&vocabulary->titles);
	names_free(&vocabulary->origins);
}
