/* What a wrapper tells apart within one input: a pod, a service, or a host's process. */
#ifndef SENDERS_H
#define SENDERS_H
#include "base/failure.h"
#include "base/map.h"
#include "io/wrapper.h"

struct sender {
	struct span key;           /* such as "pod/api-1/app"; empty for lines without a wrapper */
	struct jvm_stream *latest; /* the one that had its last GC line; belongs to the streams */
	struct fragment {
		struct buffer text;
		int64_t line;
		bool is_open, too_long;
	} fragments[2]; /* of standard output and standard error */
};

/* A zeroed set is empty. */
struct senders {
	struct map by_key;
	struct buffer key;
	struct sender *recent, *unnamed;
};

/* `origin` is NULL for a line without a wrapper. */
struct sender *senders_find(struct senders *senders, const struct unwrapped *origin,
                            struct failure *failure);
/* The set can be used again afterwards. */
void senders_free(struct senders *senders);

/* Appends "/part" to a key; nothing if the part is empty. */
void key_add_part(struct buffer *key, struct span part);
#endif
