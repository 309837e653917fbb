#include "pipeline/senders.h"

#include "base/limits.h"
#include "base/memory.h"

void key_add_part(struct buffer *key, struct span part)
{
	if (part.length) {
		buffer_add(key, span_of(key->length ? "/" : ""));
		buffer_add(key, part);
	}
}

static struct channel *channel_with_key(struct channels *channels, struct span key,
                                        struct failure *failure)
{
	struct channel *channel = map_get(&channels->by_key, key);
	if (!channel) {
		channel = memory_zeroed(1, sizeof *channel);
		channel->key = (struct span){ text_copy(key), key.length };
		map_put(&channels->by_key, key, channel);
	}
	if (channels->by_key.count > LIMIT_RUNS) {
		fail(failure, "more than the limit of %d runs", LIMIT_RUNS);
	}
	return channel;
}

struct channel *channels_find(struct channels *channels, const struct unwrapped *origin,
                              struct failure *failure)
{
	if (!origin || (!origin->pod.length && !origin->host.length)) {
		if (!channels->unnamed) {
			channels->unnamed = channel_with_key(channels, span_of(""), failure);
		}
		return channels->unnamed;
	}
	channels->key.length = 0;
	key_add_part(&channels->key, origin->pod);
	key_add_part(&channels->key, origin->host);
	key_add_part(&channels->key, origin->pid);
	struct span key = buffer_span(&channels->key);
	if (!channels->recent || !span_equal(key, channels->recent->key)) {
		channels->recent = channel_with_key(channels, key, failure);
	}
	return channels->recent;
}

static void free_channel(void *item)
{
	struct channel *channel = item;
	free(channel->fragments[0].text.text);
	free(channel->fragments[1].text.text);
	free((void *)channel->key.text);
	free(channel);
}

void channels_free(struct channels *channels)
{
	map_clear(&channels->by_key, free_channel);
	free(channels->key.text);
	*channels = (struct channels){ 0 };
}
