#include "pipeline/jvm_demux.h"

#include "base/limits.h"
#include "base/memory.h"

static const char *label_of(struct streams *streams, struct span key)
{
	return key.length ? names_intern(streams->labels, key)->text : NULL;
}

static struct stream *add_stream(struct streams *streams, const struct channel *channel)
{
	struct stream *stream = memory_zeroed(1, sizeof *stream);
	assembler_open(&stream->assembler, streams->ledger, streams->intake,
	               label_of(streams, channel->key));
	APPEND(streams->all, streams->count, stream);
	if (streams->count > LIMIT_RUNS) {
		fail(streams->ledger->failure, "more than the limit of %d runs", LIMIT_RUNS);
	}
	return stream;
}

static void identify(struct streams *streams, struct stream *stream, struct span identity)
{
	struct tracker *tracker = &stream->assembler.tracker;
	if (identity.length) {
		buffer_add(&stream->identity, identity);
		tracker->run->source = tracker->source = label_of(streams, identity);
	}
}

static struct span slot_text(const struct token *token, const char *line, enum field field)
{
	for (size_t i = 0; i < token->slot_count; i++) {
		if (token->slots[i].field == field) {
			return (struct span){ line + token->slots[i].offset, token->slots[i].whole };
		}
	}
	return (struct span){ 0 };
}

static struct stream *by_host_and_pid(struct streams *streams, struct channel *channel,
                                      struct span key, bool may_add)
{
	struct stream *stream = channel->latest;
	if (stream && span_equal(key, buffer_span(&stream->identity))) {
		return stream;
	}
	stream = map_get(&streams->streams_by_key, key);
	if (stream || !may_add) {
		return stream;
	}
	/* A torn first line has lost its decorators, but is still this JVM's. */
	stream = channel->latest && !channel->latest->identity.length ? channel->latest
	                                                              : add_stream(streams, channel);
	identify(streams, stream, key);
	map_put(&streams->streams_by_key, key, stream);
	return stream;
}

/* One number alone may be a pid or a tid. Either way, a JVM logs its banner under one number and
 * all its collections under one number, so a further such number is a further JVM. */
static struct stream *by_lone_number(struct streams *streams, struct channel *channel,
                                     struct stream *usual, const struct line *line,
                                     const struct lexed *lexed)
{
	buffer_add(&streams->key, span_of("#"));
	buffer_add(&streams->key, slot_text(lexed->tokens, line->text, F_PID_OR_TID));
	struct span key = buffer_span(&streams->key);
	struct stream *stream = map_get(&streams->streams_by_key, key);
	const struct token *token = lexed->token_count > 1 ? &lexed->tokens[1] : NULL;
	bool banner = token && token->role == ROLE_BANNER;
	bool collection = token && token_is_whole_collection(token);
	if (!stream && (banner || collection)) {
		stream = usual;
		if (banner ? stream->assembler.tracker.run->number != 0 : stream->has_collected) {
			stream = add_stream(streams, channel);
			identify(streams, stream, buffer_span(&usual->identity));
		}
		map_put(&streams->streams_by_key, key, stream);
	}
	if (!stream) {
		return usual;
	}
	stream->has_collected |= collection;
	return stream;
}

struct stream *streams_find(struct streams *streams, struct channel *channel,
                            const struct line *line, const struct lexed *lexed)
{
	bool is_gc_output = lexed->has_rule || lexed->has_id;
	struct stream *stream = channel->latest;
	struct span pid = { 0 };
	const struct label *host = NULL;
	streams->key.length = 0;
	key_add_part(&streams->key, channel->key);
	if (lexed->names_jvm) {
		pid = slot_text(lexed->tokens, line->text, F_PID);
		host = token_label(lexed->tokens, LABEL_THREAD);
	}
	if (host || pid.length) {
		key_add_part(&streams->key, host ? (struct span){ line->text + host->offset, host->length }
		                                 : (struct span){ 0 });
		key_add_part(&streams->key, pid);
		stream = by_host_and_pid(streams, channel, buffer_span(&streams->key), is_gc_output);
	} else if (!stream && is_gc_output) {
		stream = add_stream(streams, channel);
	}
	if (stream && lexed->names_jvm && !pid.length &&
	    slot_text(lexed->tokens, line->text, F_PID_OR_TID).length) {
		stream = by_lone_number(streams, channel, stream, line, lexed);
	}
	channel->latest = stream ? stream : channel->latest;
	return stream;
}

void streams_close(struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++) {
		assembler_close(&streams->all[i]->assembler);
		free(streams->all[i]->identity.text);
		free(streams->all[i]);
	}
	map_clear(&streams->streams_by_key, NULL);
	free(streams->all);
	free(streams->key.text);
	*streams = (struct streams){ .ledger = streams->ledger,
		                         .intake = streams->intake,
		                         .labels = streams->labels };
}
