#include "input/streams.h"

#include "base/limits.h"
#include "base/memory.h"

static void add_part(struct buffer *key, struct span part)
{
	if (part.length) {
		buffer_add(key, span_of(key->length ? "/" : ""));
		buffer_add(key, part);
	}
}

static struct span key_of(const struct buffer *key)
{
	return (struct span){ key->length ? key->text : "", key->length };
}

struct channel *streams_channel(struct streams *streams, const struct unwrapped *origin)
{
	streams->key.length = 0;
	if (origin) {
		add_part(&streams->key, origin->pod);
		add_part(&streams->key, origin->host);
		add_part(&streams->key, origin->pid);
	}
	struct span key = key_of(&streams->key);
	struct channel *channel = streams->recent;
	if (!channel || !span_equal(key, (struct span){ channel->key, channel->key_length })) {
		channel = map_get(&streams->channels_by_key, key);
	}
	if (!channel) {
		channel = memory_zeroed(1, sizeof *channel);
		*channel = (struct channel){ .key = text_copy(key), .key_length = key.length };
		map_put(&streams->channels_by_key, key, channel);
		APPEND(streams->channels, streams->channel_count, channel);
	}
	if (streams->channel_count > LIMIT_RUNS) {
		fail(streams->ledger->failure, "more than the limit of %d runs", LIMIT_RUNS);
	}
	return streams->recent = channel;
}

static const char *label_of(struct streams *streams, struct span key)
{
	return key.length ? names_intern(streams->labels, key)->text : NULL;
}

static struct stream *add_stream(struct streams *streams, const struct channel *channel)
{
	struct stream *stream = memory_zeroed(1, sizeof *stream);
	assembler_open(&stream->assembler, streams->ledger, streams->intake,
	               label_of(streams, (struct span){ channel->key, channel->key_length }));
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
	if (stream && span_equal(key, key_of(&stream->identity))) {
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
	struct span key = key_of(&streams->key);
	struct stream *stream = map_get(&streams->streams_by_key, key);
	const struct token *token = lexed->token_count > 1 ? &lexed->tokens[1] : NULL;
	bool banner = token && token->role == ROLE_BANNER;
	bool collection = token && token_is_whole_collection(token);
	if (!stream && (banner || collection)) {
		stream = usual;
		if (banner ? stream->assembler.tracker.run->number != 0 : stream->has_collected) {
			stream = add_stream(streams, channel);
			identify(streams, stream, key_of(&usual->identity));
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
	add_part(&streams->key, (struct span){ channel->key, channel->key_length });
	if (lexed->names_jvm) {
		pid = slot_text(lexed->tokens, line->text, F_PID);
		host = token_label(lexed->tokens, LABEL_THREAD);
	}
	if (host || pid.length) {
		add_part(&streams->key, host ? (struct span){ line->text + host->offset, host->length }
		                             : (struct span){ 0 });
		add_part(&streams->key, pid);
		stream = by_host_and_pid(streams, channel, key_of(&streams->key), is_gc_output);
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
	for (size_t i = 0; i < streams->channel_count; i++) {
		struct channel *channel = streams->channels[i];
		free(channel->fragments[0].text.text);
		free(channel->fragments[1].text.text);
		free(channel->key);
		free(channel);
	}
	map_clear(&streams->channels_by_key, NULL);
	map_clear(&streams->streams_by_key, NULL);
	free(streams->channels);
	free(streams->all);
	free(streams->key.text);
	*streams = (struct streams){ .ledger = streams->ledger,
		                         .intake = streams->intake,
		                         .labels = streams->labels };
}
