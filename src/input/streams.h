/* Sorts the lines of one input among the JVMs that wrote them. */
#ifndef STREAMS_H
#define STREAMS_H
#include "input/wrapper.h"
#include "parse/assembler.h"

/* What a wrapper tells apart: a pod, a service, or a host's process. */
struct channel {
	char *key;
	size_t key_length;
	struct stream *latest; /* NULL until it has a GC line */
	struct fragment {
		struct buffer text;
		int64_t line;
		bool too_long;
	} fragments[2]; /* of standard output and standard error */
};

/* One JVM, or several in turn. */
struct stream {
	struct assembler assembler;
	struct buffer identity; /* by the JVM's own host and pid decorators, if it has them */
	bool has_collected;
};

/* Set `ledger`, `intake` and `labels`, and zero the rest. */
struct streams {
	struct ledger *ledger;
	struct intake *intake;
	struct names *labels;
	struct map channels_by_key, streams_by_key;
	struct channel **channels;
	size_t channel_count;
	struct stream **all;
	size_t count;
	struct buffer key;
	struct channel *recent;
};

/* `origin` is NULL for a line without a wrapper. */
struct channel *streams_channel(struct streams *streams, const struct unwrapped *origin);
/* NULL if the line would be the first of a stream and is not GC output. */
struct stream *streams_find(struct streams *streams, struct channel *channel,
                            const struct line *line, const struct lexed *lexed);
/* Ends every stream. The structure can then be used again. */
void streams_close(struct streams *streams);
#endif
