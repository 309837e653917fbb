#include "pipeline/jvm_demux.h"

#include "base/memory.h"

static const char *source_named(struct jvm_demux *demux, struct span key)
{
	return key.length ? names_intern(demux->origins, key)->text : NULL;
}

static struct jvm_stream *add_stream(struct jvm_demux *demux, struct span source)
{
	struct jvm_stream *stream = memory_zeroed(1, sizeof *stream);
	struct tracker *tracker = &stream->assembler.tracker;
	stream->order =
	    (struct line_order){ &stream->assembler, demux->lexer, demux->cuts_at_silences };
	births_start(&stream->births, stream);
	repeats_start(&stream->repeats, &stream->order);
	assembler_open(&stream->assembler, demux->ledger, source_named(demux, source));
	struct bequest *bequest = map_get(&demux->bequests, source);
	if (bequest && !bequest->heir) {
		tracker_inherit(tracker, &bequest->heritage);
		totals_take_grain(&tracker->run->totals, bequest->grain);
		bequest->heir = tracker->run;
	}
	APPEND(demux->all, demux->count, stream);
	if (demux->ledger->jvms_seen < demux->count) {
		demux->ledger->jvms_seen = demux->count;
	}
	jvms_are_within_limit(demux->count, demux->ledger->failure);
	return stream;
}

struct jvm_stream *jvm_demux_add_beside(struct jvm_demux *demux, const struct jvm_stream *first)
{
	const char *source = first->assembler.tracker.source;
	demux->ledger->is_irregular = true;
	return add_stream(demux, span_of(source ? source : ""));
}

static void identify(struct jvm_demux *demux, struct jvm_stream *stream, struct span identity)
{
	if (identity.length) {
		buffer_add(&stream->identity, identity);
		tracker_name_source(&stream->assembler.tracker, source_named(demux, identity));
	}
}

static struct span number_text(const struct token *token, const char *line, enum field field)
{
	for (size_t i = 0; i < token->number_count; i++) {
		if (token->numbers[i].field == field) {
			return (struct span){ line + token->numbers[i].offset, token->numbers[i].whole };
		}
	}
	return (struct span){ 0 };
}

static struct jvm_stream *by_host_and_pid(struct jvm_demux *demux, struct sender *sender,
                                          struct span key, bool may_add)
{
	struct jvm_stream *stream = sender->latest;
	if (stream && span_equal(key, buffer_span(&stream->identity))) {
		return stream;
	}
	stream = map_get(&demux->streams_by_key, key);
	if (stream || !may_add) {
		return stream;
	}
	/* A torn first line has lost its decorators, but is still this JVM's. */
	stream = sender->latest && !sender->latest->identity.length ? sender->latest
	                                                            : add_stream(demux, key);
	identify(demux, stream, key);
	map_put(&demux->streams_by_key, key, stream);
	return stream;
}

/* One number alone may be a pid or a tid. Either way, a JVM logs its banner under one number and
 * all its collections under one number, so a further such number is a further JVM. */
static struct jvm_stream *by_lone_number(struct jvm_demux *demux, struct sender *sender,
                                         struct jvm_stream *usual, const struct line *line,
                                         const struct lexed *lexed)
{
	buffer_add(&demux->key, span_of("#"));
	buffer_add(&demux->key, number_text(lexed->tokens, line->text, F_PID_OR_TID));
	struct span key = buffer_span(&demux->key);
	struct jvm_stream *stream = map_get(&demux->streams_by_key, key);
	const struct token *token = lexed->token_count > 1 ? &lexed->tokens[1] : NULL;
	bool banner = token && token->role == ROLE_BANNER;
	bool collection = token && token_is_whole_collection(token);
	if (!stream && (banner || collection)) {
		stream = usual;
		if (banner ? stream->assembler.tracker.run->number != 0 : stream->has_collected) {
			stream = add_stream(demux, usual->identity.length ? buffer_span(&usual->identity)
			                                                  : sender->key);
			identify(demux, stream, buffer_span(&usual->identity));
		}
		map_put(&demux->streams_by_key, key, stream);
	}
	if (!stream) {
		return usual;
	}
	stream->has_collected |= collection;
	return stream;
}

struct jvm_stream *jvm_demux_find(struct jvm_demux *demux, struct sender *sender,
                                  const struct line *line, const struct lexed *lexed)
{
	bool is_gc_output = lexed->has_rule || lexed->has_id;
	struct jvm_stream *stream = sender->latest;
	struct span pid = { 0 };
	const struct text_site *host = NULL;
	demux->key.length = 0;
	key_add_part(&demux->key, sender->key);
	if (lexed->names_jvm) {
		pid = number_text(lexed->tokens, line->text, F_PID);
		host = token_text(lexed->tokens, TEXT_THREAD);
	}
	if (host || pid.length) {
		key_add_part(&demux->key, host ? (struct span){ line->text + host->offset, host->length }
		                               : (struct span){ 0 });
		key_add_part(&demux->key, pid);
		stream =
		    by_host_and_pid(demux, sender, buffer_span(&demux->key),
		                    is_gc_output || map_get(&demux->bequests, buffer_span(&demux->key)));
	} else if (!stream && (is_gc_output || map_get(&demux->bequests, sender->key))) {
		stream = add_stream(demux, sender->key);
	}
	if (stream && lexed->names_jvm && !pid.length &&
	    number_text(lexed->tokens, line->text, F_PID_OR_TID).length) {
		stream = by_lone_number(demux, sender, stream, line, lexed);
	}
	sender->latest = stream ? stream : sender->latest;
	return stream;
}

void jvm_demux_flush(struct jvm_demux *demux)
{
	for (size_t i = 0; i < demux->count; i++) {
		births_flush(demux, demux->all[i]);
		repeats_flush(&demux->all[i]->repeats);
		line_order_flush(&demux->all[i]->order);
	}
}

void jvm_demux_close(struct jvm_demux *demux)
{
	for (size_t i = 0; i < demux->count; i++) {
		births_close(demux, demux->all[i]);
		repeats_close(&demux->all[i]->repeats);
		line_order_flush(&demux->all[i]->order);
		line_order_free(&demux->all[i]->order);
		assembler_close(&demux->all[i]->assembler);
		free(demux->all[i]->identity.text);
		free(demux->all[i]);
	}
	map_clear(&demux->streams_by_key, NULL);
	free(demux->all);
	free(demux->key.text);
	demux->all = NULL;
	demux->count = 0;
	demux->key = (struct buffer){ 0 };
}
