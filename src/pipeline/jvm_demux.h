/* Sorts the lines of one input among the JVMs that wrote them. */
#ifndef JVM_DEMUX_H
#define JVM_DEMUX_H
#include "parse/assemble/assembler.h"
#include "pipeline/senders.h"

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
	struct map streams_by_key;
	struct stream **all;
	size_t count;
	struct buffer key;
};

/* NULL if the line would be the first of a stream and is not GC output. */
struct stream *streams_find(struct streams *streams, struct channel *channel,
                            const struct line *line, const struct lexed *lexed);
/* Ends every stream. The structure can then be used again. */
void streams_close(struct streams *streams);
#endif
