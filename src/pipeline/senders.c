#include "pipeline/senders.h"

#include "base/memory.h"
#include "track/tracker.h"

void key_add_part(struct buffer *key, struct span part)
{
	if (part.length) {
		buffer_add(key, span_of(key->length ? "/" : ""));
		buffer_add(key, part);
	}
}

static struct sender *sender_with_key(struct senders *senders, struct span key,
                                      struct failure *failure)
{
	struct sender *sender = map_get(&senders->by_key, key);
	if (!sender) {
		sender = memory_zeroed(1, sizeof *sender);
		sender->key = (struct span){ text_copy(key), key.length };
		map_put(&senders->by_key, key, sender);
	}
	jvms_are_within_limit(senders->by_key.count, failure);
	return sender;
}

struct sender *senders_find(struct senders *senders, const struct unwrapped *origin,
                            struct failure *failure)
{
	if (!origin || (!origin->pod.length && !origin->host.length)) {
		if (!senders->unnamed) {
			senders->unnamed = sender_with_key(senders, span_of(""), failure);
		}
		return senders->unnamed;
	}
	senders->key.length = 0;
	key_add_part(&senders->key, origin->pod);
	key_add_part(&senders->key, origin->host);
	key_add_part(&senders->key, origin->pid);
	struct span key = buffer_span(&senders->key);
	if (!senders->recent || !span_equal(key, senders->recent->key)) {
		senders->recent = sender_with_key(senders, key, failure);
	}
	return senders->recent;
}

static void free_sender(void *item)
{
	struct sender *sender = item;
	free(sender->fragments[0].text.text);
	free(sender->fragments[1].text.text);
	free((void *)sender->key.text);
	free(sender);
}

void senders_free(struct senders *senders)
{
	map_clear(&senders->by_key, free_sender);
	free(senders->key.text);
	*senders = (struct senders){ 0 };
}
