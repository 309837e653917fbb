#include "pipeline/reader.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/memory.h"
#include "track/join.h"

enum { BYTES_WORTH_A_THREAD = 1 << 19 };

static size_t trimmed_length(struct span text)
{
	while (text.length && (unsigned char)text.text[text.length - 1] <= ' ') {
		text.length--;
	}
	return text.length;
}

static bool assemble(void *context, const struct parcel *parcel)
{
	struct reader *reader = context;
	struct jvm_stream *stream = parcel->sender->latest;
	if (!stream || parcel->lexed->names_jvm) {
		stream = jvm_demux_find(&reader->demux, parcel->sender, &parcel->line, parcel->lexed);
	}
	if (stream) {
		assembler_take(&stream->assembler, &parcel->line, parcel->lexed);
	}
	if (reader->assembly_failure.failed) {
		return failure_locate(&reader->assembly_failure, "line %" PRId64, parcel->line.number);
	}
	return !sink_has_failed(&reader->ledger.recording->sink);
}

bool reader_catch_up(struct reader *reader)
{
	if (reader->relay) {
		relay_drain(reader->relay);
	}
	reader->counts.lines += reader->new_lines;
	reader->new_lines = 0;
	/* Assembly lags, so its failure is the earlier one in the log. */
	if (reader->assembly_failure.failed) {
		*reader->failure = reader->assembly_failure;
		reader->assembly_failure.failed = false;
	}
	return !reader->failure->failed && !sink_has_failed(&reader->ledger.recording->sink);
}

static void drain(void *context)
{
	const struct reader *reader = context;
	if (reader->relay) {
		relay_drain(reader->relay);
	}
}

/* The sender is found only if the line matters, since syslog holds any number of other programs.
 */
static bool parse(struct reader *reader, struct span text, const struct unwrapped *origin)
{
	struct parcel *parcel = &reader->parcel;
	struct line *line = &parcel->line;
	bool torn = line->torn;
	for (;;) {
		line->text = text.text;
		line->length = trimmed_length(text);
		const struct lexed *lexed = parcel->lexed = lexer_read(reader->lexer, line);
		line->torn = torn && !lexed->rest;
		if (lexed->token_count) {
			parcel->sender = senders_find(&reader->senders, origin, reader->failure);
			lexer_read_values(reader->lexer, lexed, line,
			                  reader->relay ? relay_values(reader->relay) : reader->values);
			if (!(reader->relay ? relay_send(reader->relay, parcel) : assemble(reader, parcel))) {
				return false;
			}
		}
		if (!lexed->rest || reader->failure->failed) {
			return true;
		}
		text = (struct span){ line->text + lexed->rest, line->length - lexed->rest };
	}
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
	int64_t number = reader->parcel.line.number;
	reader->parcel.line.number = fragment->line;
	if (fragment->too_long) {
		inspect_piece(reader, text);
	}
	bool going = fragment->too_long || parse(reader, text, origin);
	reader->parcel.line.number = number;
	fragment->text.length = 0;
	fragment->too_long = false;
	return going;
}

static bool take_wrapped(struct reader *reader, struct span text)
{
	struct unwrapped origin;
	wrapper_remove(&reader->wrapper, text, &origin);
	reader->parcel.line.wrapper_date = origin.date;
	struct fragment *fragment = NULL;
	if (origin.fragment || reader->has_fragments) {
		reader->has_fragments = true;
		fragment = &senders_find(&reader->senders, &origin, reader->failure)
		                ->fragments[origin.from_stderr];
	}
	if (!fragment || (!origin.fragment && !fragment->text.length)) {
		return parse(reader, origin.text, &origin);
	}
	fragment->line = fragment->text.length ? fragment->line : reader->parcel.line.number;
	fragment->too_long |= fragment->text.length + origin.text.length > LIMIT_LINE_BYTES;
	if (!fragment->too_long) {
		buffer_add(&fragment->text, origin.text);
	}
	return origin.fragment || parse_fragments(reader, fragment, &origin);
}

static bool take_line(void *context, struct span text, enum line_end end)
{
	struct reader *reader = context;
	struct line *line = &reader->parcel.line;
	line->torn = end == LINE_TORN;
	text.length -= text.length && text.text[text.length - 1] == '\r';
	bool going = true;
	if (end > LINE_TORN) {
		inspect_piece(reader, text);
	} else if (wrapper_may_apply(text.text, text.length)) {
		going = take_wrapped(reader, text);
	} else {
		line->wrapper_date.utc_ns = UNKNOWN;
		going = parse(reader, text, NULL);
	}
	if (reader->failure->failed) {
		return failure_locate(reader->failure, "line %" PRId64, line->number);
	}
	line->number += end != LINE_PIECE;
	reader->new_lines += end != LINE_PIECE;
	return going;
}

struct reader *reader_new(const struct grammar *grammar, const struct recording *recording,
                          struct vocabulary *vocabulary, struct failure *failure)
{
	struct reader *reader = memory_zeroed(1, sizeof *reader);
	reader->failure = failure;
	reader->vocabulary = vocabulary;
	reader->lexer = lexer_new(grammar, &vocabulary->titles, failure);
	reader->lines = (struct lines){ .take = take_line, .context = reader };
	reader->ledger =
	    (struct ledger){ .recording = recording, .failure = &reader->assembly_failure };
	lexer_before_forgetting(reader->lexer, drain, reader);
	reader->demux = (struct jvm_demux){ .ledger = &reader->ledger,
		                                .counts = &reader->counts,
		                                .origins = &vocabulary->origins };
	return reader;
}

void reader_free(struct reader *reader)
{
	reader->lines.kept = 0;
	reader_finish(reader);
	if (reader->relay) {
		relay_stop(reader->relay);
	}
	run_list_free(&reader->ledger.stretches);
	lexer_free(reader->lexer);
	lines_free(&reader->lines);
	free(reader->wrapper.unescaped.text);
	free(reader);
}

void reader_begin_file(struct reader *reader, const char *name, int64_t family, int64_t number)
{
	reader_catch_up(reader);
	reader->parcel.line.file = names_intern(&reader->vocabulary->origins, span_of(name));
	reader->parcel.line.number = 1;
	reader->ledger.file = (struct file_facts){ reader->parcel.line.file, family, number };
	reader->counts.files++;
	for (size_t i = 0; i < reader->demux.count; i++) {
		reader->demux.all[i]->assembler.tracker.run->value[R_LAST_FILE] = number;
	}
}

char *reader_space(struct reader *reader, size_t *size)
{
	return lines_space(&reader->lines, size);
}

bool reader_add(struct reader *reader, size_t count)
{
	reader->counts.bytes += (int64_t)count;
	if (reader->may_use_thread && reader->counts.bytes > BYTES_WORTH_A_THREAD) {
		reader->may_use_thread = false;
		reader->relay = relay_start(assemble, reader);
	}
	bool going = lines_add(&reader->lines, count);
	return (reader->relay && going) || (reader_catch_up(reader) && going);
}

bool reader_continues_into(struct reader *reader, const struct run *head)
{
	reader_catch_up(reader);
	for (size_t i = 0; i < reader->demux.count; i++) {
		if (join_link(reader->demux.all[i]->assembler.tracker.run, head, true) == LINK_DIRECT) {
			return true;
		}
	}
	return false;
}

void reader_tick(struct reader *reader)
{
	int64_t now = date_monotonic();
	reader_catch_up(reader);
	if (reader->counts.lines != reader->lines_at_tick) {
		reader->lines_at_tick = reader->counts.lines;
		reader->quiet_since = now;
	}
	for (size_t i = 0; i < reader->demux.count; i++) {
		struct assembler *assembler = &reader->demux.all[i]->assembler;
		assembler_tick(assembler);
		if (reader->ledger.recording->follows && !assembler->holding) {
			tracker_wait(&assembler->tracker, now - reader->quiet_since);
		}
		tracker_settle(&assembler->tracker);
	}
	reader_catch_up(reader);
}

void reader_finish(struct reader *reader)
{
	lines_flush(&reader->lines, LINE_TORN);
	reader_catch_up(reader);
	jvm_demux_close(&reader->demux);
	senders_free(&reader->senders);
	reader_catch_up(reader);
}

void vocabulary_free(struct vocabulary *vocabulary)
{
	names_free(&vocabulary->titles);
	names_free(&vocabulary->origins);
}
