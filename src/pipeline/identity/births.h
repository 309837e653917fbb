/* Tells apart JVMs that share a stream and have no pids, by when each was born: its dates less its
 * uptimes. A restart or a change of the clock moves that too, so lines of a new birth wait to see
 * whether the old one comes back. */
#ifndef BIRTHS_H
#define BIRTHS_H
#include "model/kept_lines.h"
#include "parse/lex/fingerprint.h"

/* Both stamps are whole milliseconds, and are not taken at quite the same time. */
#define SAME_BIRTH_NS (3 * MILLISECOND)

struct jvm_demux;
struct jvm_stream;

/* Belongs to the first stream of those that share the lines. Start it with births_start. */
struct births {
	struct birth *all;
	size_t count;
	size_t noted; /* that of the last line that keeps order */
	struct jvm_stream *current;
	size_t stream_count;
	bool is_plain;                  /* one stream takes the lines, and none is waiting */
	int64_t usual;                  /* the birth of its lines; may be unknown */
	int64_t lines;                  /* with a birth, so far */
	int64_t last_uptime, last_date; /* of the last line that keeps order */
	int64_t steady, unsteady;       /* waiting lines that agree with the last of their birth */
	struct kept_lines waiting;
	struct kept_lines header; /* JDK 8's, which has no stamp to say whose it is */
	bool after_rotation;
};

void births_start(struct births *births, struct jvm_stream *stream);
/* The lexer may be used, so `lexed` does not outlive the call. */
void births_take(struct jvm_demux *demux, struct jvm_stream *first, const struct line *line,
                 const struct lexed *lexed);
/* Decides on the waiting lines with what is known. */
void births_flush(struct jvm_demux *demux, struct jvm_stream *first);
void births_close(struct jvm_demux *demux, struct jvm_stream *first);
#endif
