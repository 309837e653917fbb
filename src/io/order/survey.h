/* Works out from the first lines of an input which way they run, and how to turn them round. */
#ifndef ORDER_SURVEY_H
#define ORDER_SURVEY_H
#include "io/gc_signs.h"
#include "io/wrapper.h"

/* The time that a wrapper or a log store gave a line, and the JVM's own stamp. */
enum timing { BY_STORE, BY_JVM, TIMING_COUNT };
enum { SURVEY_TRACKS = 64 };

struct votes {
	int forward, backward;
};

struct trend {
	struct votes steps;    /* from one time to the next */
	struct votes extremes; /* times later, or earlier, than all before them */
	struct votes ties;     /* between neighbours with the same time */
	struct votes untimed;  /* between neighbours of which one has no time */
};

/* What one line shows. */
struct sighting {
	int64_t time[TIMING_COUNT]; /* each may be unknown */
	struct gc_sign sign;
	int64_t gc_id; /* may be unknown */
	uint64_t sender;
	struct span text;
};

/* Start it zeroed. */
struct survey {
	struct wrapper wrapper;
	struct trend trends[TIMING_COUNT];
	struct track {
		uint64_t key;
		int64_t last, earliest, latest;
	} tracks[SURVEY_TRACKS];
	size_t track_count;
	struct sighting previous;
	struct buffer previous_text;
	int64_t gc_lines;
	int plain_steps_back; /* those that even a log of two lines cannot explain otherwise */
	bool has_store_times;
	struct votes other_steps; /* between the dates of all lines, for when GC lines are scarce */
	int64_t other_last;
	const char *resembles;
	bool is_inside_json;
};

/* A store that sorts by time may leave lines with equal times, or none, as they were written. */
struct reversal {
	enum timing timing;
	bool keeps_ties, keeps_untimed;
};

/* The line is followed by TEXT_SLACK bytes, here and below. */
void survey_take(struct survey *survey, struct span line);
/* True once further lines would not change the verdict. */
bool survey_is_sure_of_forward(const struct survey *survey);
bool survey_finds_backward(const struct survey *survey);
struct reversal survey_reversal(const struct survey *survey);
int64_t survey_time_of(struct survey *survey, struct span line, enum timing timing);
void survey_free(struct survey *survey);
#endif
