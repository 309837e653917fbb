/* Sorts the lines of one input among the JVMs that wrote them. */
#ifndef JVM_DEMUX_H
#define JVM_DEMUX_H
#include "parse/assemble/assembler.h"
#include "pipeline/senders.h"

/* One JVM, or several in turn. */
struct jvm_stream {
	struct assembler assembler;
	struct buffer identity; /* by the JVM's own host and pid decorators, if it has them */
	bool has_collected;
};

/* Set `ledger`, `counts` and `origins`, and zero the rest. */
struct jvm_demux {
	struct ledger *ledger;
	struct input_counts *counts;
	struct names *origins;
	struct map streams_by_key;
	struct jvm_stream **all;
	size_t count;
	struct buffer key;
};

/* NULL if the line would be the first of a stream and is not GC output. */
struct jvm_stream *jvm_demux_find(struct jvm_demux *demux, struct sender *sender,
                                  const struct line *line, const struct lexed *lexed);
/* Ends every stream. The structure can then be used again. */
void jvm_demux_close(struct jvm_demux *demux);
#endif
