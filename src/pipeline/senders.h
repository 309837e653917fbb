/* What a wrapper tells apart within one input: a pod, a service, or a host's process. */
#ifndef SENDERS_H
#define SENDERS_H
#include "base/failure.h"
#include "base/map.h"
#include "io/wrapper.h"

struct channel {
	struct span key;       /* such as "pod/api-1/app"; empty for lines without a wrapper */
	struct stream *latest; /* the one that had its last GC line; belongs to the streams */
	struct fragment {
		struct buffer text;
		int64_t line;
		bool too_long;
	} fragments[2]; /* of standard output and standard error */
};

/* A zeroed set is empty. */
struct channels {
	struct map by_key;
	struct buffer key;
	struct channel *recent, *unnamed;
};

/* `origin` is NULL for a line without a wrapper. */
struct channel *channels_find(struct channels *channels, const struct unwrapped *origin,
                              struct failure *failure);
/* The set can be used again afterwards. */
void channels_free(struct channels *channels);

/* Appends "/part" to a key; nothing if the part is empty. */
void key_add_part(struct buffer *key, struct span part);
#endif
