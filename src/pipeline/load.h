/* Everything that was read from a set of inputs. */
#ifndef LOAD_H
#define LOAD_H
#include "io/input_files.h"
#include "pipeline/reader.h"

/* How to read. Any function may be NULL. */
struct reading {
	const struct grammar *grammar;
	struct recording recording;
	struct waiting *waiting; /* the one that the inputs were given */
	size_t threads;
	int64_t chunk_bytes; /* 0 to suit the input */
	bool keeps_edges;    /* the runs are to be saved, and so may be joined to others later */
	bool takes_reports;
	/* For following. */
	const char *output;      /* our own, which is no input; may be NULL */
	bool follows_whole_sets; /* a named file brings its rotated files with it */
	bool stops_when_caught_up;
	void (*note)(const char *message);
	void (*progress)(int64_t done, int64_t total); /* the total may be unknown */
};

/* A zeroed one is empty. */
struct loaded {
	struct run_list runs;
	struct input_counts counts;
	json_t *window; /* the one that all the figures were made with */
	json_t *labels; /* those that all the saved reports share; NULL if there were none */
	struct vocabulary **vocabularies;
	size_t vocabulary_count;
	size_t chunks_joined;
	json_t *skipped_whole; /* the titles of the runs that ended before --skip did; NULL if none */
};

/* Reads the inputs to their ends. `loaded` has to be freed even after a failure. */
bool load_files(struct loaded *loaded, const struct input_files *inputs,
                const struct reading *reading, struct failure *failure);
/* Joins copies of stretches that are still being read. False if they hold nothing to show yet. */
bool load_so_far(struct loaded *loaded, const struct run_list *stretches,
                 const struct input_counts *counts, const struct reading *reading);
void loaded_free(struct loaded *loaded);

/* For the files of this folder, and for following. */
struct vocabulary *loaded_new_vocabulary(struct loaded *loaded);
/* Joins the stretches into runs, and keeps those that lie in the window. */
bool load_conclude(struct loaded *loaded, const struct reading *reading, struct failure *failure);
void reading_note(const struct reading *reading, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#endif
