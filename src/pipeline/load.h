/* Everything that was read from a set of inputs. */
#ifndef LOAD_H
#define LOAD_H
#include "io/input_files.h"
#include "pipeline/reader.h"

/* How to read. Any function may be NULL. */
struct reading {
	const struct grammar *grammar;
	struct recording recording;
	struct waiting *waiting; /* the one that the sources were given */
	size_t threads;
	bool takes_reports;
	bool is_survey; /* a first pass, to which saved reports' windows do not matter */
	void (*note)(const char *message);
	void (*progress)(int64_t done, int64_t total); /* the total may be unknown */
};

/* A zeroed corpus is empty. */
struct corpus {
	struct run_list runs;
	struct intake intake;
	json_t *window; /* the one that all the figures were made with */
	json_t *labels; /* those that all the saved reports share; NULL if there were none */
	struct vocabulary **vocabularies;
	size_t vocabulary_count;
};

/* Reads the sources to their ends. The corpus has to be freed even after a failure. */
bool corpus_read(struct corpus *corpus, const struct sources *sources,
                 const struct reading *reading, struct failure *failure);
/* Reads each path as `tail -F` would, from its start, until the reading is told to stop. */
bool corpus_follow(struct corpus *corpus, const char *const *paths, size_t count,
                   const struct reading *reading, struct failure *failure);
void corpus_free(struct corpus *corpus);

/* For the two above. */
struct vocabulary *corpus_new_vocabulary(struct corpus *corpus);
/* Joins the stretches into runs, and keeps those that lie in the window. */
bool corpus_conclude(struct corpus *corpus, const struct reading *reading, struct failure *failure);
void reading_note(const struct reading *reading, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#endif
