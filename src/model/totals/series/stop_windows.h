/* How stops bunch up: the longest chain of them, and the most time stopped in any 1, 10 or 60 s. */
#ifndef STOP_WINDOWS_H
#define STOP_WINDOWS_H
#include "base/value.h"

enum { STOP_WINDOWS = 3 };
extern const int64_t stop_window_ns[STOP_WINDOWS];

/* The stops that begin in one millisecond. */
struct stop {
	int64_t start, length;
};

struct stop_list {
	struct stop *stops;
	size_t count, capacity;
	uint8_t *packed; /* if not NULL, it holds the stops, and `stops` is NULL */
};

/* Stops less than 1 ms apart. Unknown before the first. */
struct stop_chain {
	int64_t start, end, length;
};

/* A window that reaches back before the first stop may hold those of an earlier stretch, so the
 * first minute is kept to be measured later. The last minute serves the windows that follow. */
struct stop_windows {
	int64_t most[STOP_WINDOWS]; /* in the windows measured so far */
	int64_t longest_chain;
	struct stop_chain first_chain, last_chain;
	bool is_split; /* `first` has been set apart; until then `recent` holds every stop */
	struct stop_list first, recent;
	int64_t most_when_packed[STOP_WINDOWS]; /* what stop_windows_measure gave then */
	size_t measured; /* the recent stops at whose ends no window remains to be measured */
};

void stop_windows_start(struct stop_windows *windows);
/* Says, before any stop is added, that nothing earlier will ever be joined. */
void stop_windows_have_no_past(struct stop_windows *windows);
/* Stops must come in order of time. */
void stop_windows_add(struct stop_windows *windows, int64_t start, int64_t length);
void stop_windows_append(struct stop_windows *windows, const struct stop_windows *later);
/* No window spans a gap: what is added next has no past. */
void stop_windows_leave_gap(struct stop_windows *windows);
/* Fills `most` for the stretch taken by itself. */
void stop_windows_measure(const struct stop_windows *windows, int64_t *most);
/* Adds the records of a whole run, which lasted for `span`, to those of a sum of runs. */
void stop_windows_add_run(struct stop_windows *sum, const struct stop_windows *run, int64_t span);
/* Measures what can be, and forgets the stops that are then needless. */
void stop_windows_compact(struct stop_windows *windows);
/* The other functions take packed windows too. */
void stop_windows_pack(struct stop_windows *windows);
/* The copy is not packed. */
void stop_windows_copy(struct stop_windows *copy, const struct stop_windows *windows);
void stop_windows_free(struct stop_windows *windows);

void stop_list_add(struct stop_list *list, struct stop stop);

static inline bool stop_windows_are_packed(const struct stop_windows *windows)
{
	return windows->first.packed || windows->recent.packed;
}
#endif
