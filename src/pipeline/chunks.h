/* Reads a long log in chunks, which any thread can take, and joins them as they come. A chunk is
 * read with a guess at what it inherits from those before it, and again if the guess was wrong.
 * Where the lines do not simply carry on from chunk to chunk, the log is left to one pass. */
#ifndef CHUNKS_H
#define CHUNKS_H
#include "pipeline/order/file_order.h"

struct bequests {
	struct bequest *items;
	size_t count;
};

/* The lines that begin in a range of bytes of one file. */
struct chunk {
	struct ordered_file *file;
	int64_t from, to; /* `to` is unknown in a file's last chunk */
	bool is_plain;    /* else it is all of a file that has to be decoded */
	bool is_last;     /* of its files */
	struct bequests bequests;
	/* What reading it gave. */
	struct run_list stretches;
	struct input_counts counts;
	bool has_signs_of_gc, is_irregular;
};

/* The chunks so far, joined. Start it zeroed. */
struct joined_chunks {
	struct run_list stretches;
	struct input_counts counts;
	struct map open;        /* by source: the stretch that the next chunk may carry on */
	struct run_list opened; /* the same stretches, which it does not own */
	int64_t lines_in_file;
	bool is_irregular;
};

struct chunk_reading {
	struct reader *reader;
	const struct input_files *inputs;
	struct read_progress progress;
};

/* Cuts files that are to be read in turn; none if one pass would be as fast. Returns how many. */
size_t chunks_cut(struct ordered_file *files, size_t count, int64_t chunk_bytes,
                  struct chunk **chunks);
/* The caller sets the chunk's bequests first. */
void chunk_read(struct chunk *chunk, const struct chunk_reading *reading);
/* Reads a plain chunk only so that the reader's lexer learns its shapes. */
void chunk_rehearse(struct chunk chunk, const struct chunk_reading *reading);
/* Consumes what the chunk holds. */
void chunk_join(struct joined_chunks *joined, struct chunk *chunk,
                const struct chunk_reading *reading);
/* What the next chunk inherits. The caller frees the items. */
struct bequests chunks_bequeath(const struct joined_chunks *joined);
/* The stretches are left. */
void chunks_finish(struct joined_chunks *joined);
#endif
