/* Sorts the lines of one input among the JVMs that wrote them. */
#ifndef JVM_DEMUX_H
#define JVM_DEMUX_H
#include "pipeline/identity/births.h"
#include "pipeline/identity/repeats.h"
#include "pipeline/senders.h"

/* One JVM, or several in turn. Lines pass through the first four members in order. */
struct jvm_stream {
	struct births births;
	struct repeats repeats;
	struct line_order order;
	struct assembler assembler;
	struct buffer identity; /* by the JVM's own host and pid decorators, if it has them */
	bool has_collected;
};

/* What the first stream of a source is to carry on from, when a chunk begins in mid-file. */
struct bequest {
	const char *source;
	struct heritage heritage;
	struct grain grain;
	struct run *heir; /* set once it has been taken */
};

/* Set the first three members, and zero the rest. */
struct jvm_demux {
	struct ledger *ledger;
	struct lexer *lexer;
	struct names *origins;
	bool cuts_at_silences;
	struct map bequests; /* by source; not owned */
	struct map streams_by_key;
	struct jvm_stream **all;
	size_t count;
	int64_t stamped_lines; /* of the JVMs', so far */
	struct buffer key;
};

/* NULL if the line would be the first of a stream and is not GC output. */
struct jvm_stream *jvm_demux_find(struct jvm_demux *demux, struct sender *sender,
                                  const struct line *line, const struct lexed *lexed);
/* For a JVM that only its birth tells from that of `first`. */
struct jvm_stream *jvm_demux_add_beside(struct jvm_demux *demux, const struct jvm_stream *first);
/* Passes on all the lines that wait to learn their place. */
void jvm_demux_flush(struct jvm_demux *demux);
/* Ends every stream. The structure can then be used again. */
void jvm_demux_close(struct jvm_demux *demux);
#endif
