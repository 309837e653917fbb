/* The types of value that options take: how each is read, and what a shell offers for it. */
#ifndef OPTION_VALUES_H
#define OPTION_VALUES_H
#include "cli/arguments/options.h"

enum { MOST_THREADS = 64, MOST_RECORDED_RUNS = 1000 };

enum offer {
	OFFER_NOTHING,
	OFFER_FILES,
	OFFER_CHOICE,
	OFFER_CHOICE_LIST, /* several choices, with commas between them */
	OFFER_FORMATS,     /* those of the command */
	OFFER_METRICS,
};

struct value_type {
	/* Stores `text` in `member`, which lies in struct options. */
	void (*read)(const char *text, void *member, struct failure *failure);
	/* NULL if the member owns nothing. */
	void (*release)(void *member);
	enum offer offer;
	const char *const *choices; /* some may be NULL */
	size_t choice_count;
	bool accumulates; /* giving the option again adds to its value */
};

extern const struct value_type flag_type, format_type, path_type, paths_type, budgets_type,
    time_type, duration_type, period_type, labels_type, threads_type, runs_type, event_types_type,
    severity_type, tolerance_type, floor_type, shell_type, heaps_type, word_type, pid_type,
    zone_type;

/* For a row of the option table: its type, and the member of struct options that takes the value.
 * A member of the wrong C type does not compile. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type's name cannot be put in parentheses
#define STORED(value_type, c_type, member) \
	.type = &(value_type), .offset = _Generic(((struct options *)0)->member, c_type \
	                                          : offsetof(struct options, member))
// NOLINTEND(bugprone-macro-parentheses)
#define AS_FLAG(member) STORED(flag_type, bool, member)
#define AS_FORMAT(member) STORED(format_type, const char *, member)
#define AS_WORD(member) STORED(word_type, const char *, member)
#define AS_PID(member) STORED(pid_type, struct words, member)
#define AS_PATH(member) STORED(path_type, const char *, member)
#define AS_PATHS(member) STORED(paths_type, struct words, member)
#define AS_BUDGETS(member) STORED(budgets_type, struct words, member)
#define AS_TIME(member) STORED(time_type, struct bound, member)
#define AS_ZONE(member) STORED(zone_type, struct zone, member)
#define AS_DURATION(member) STORED(duration_type, int64_t, member)
/* A duration of at least a millisecond. */
#define AS_PERIOD(member) STORED(period_type, int64_t, member)
#define AS_LABELS(member) STORED(labels_type, json_t *, member)
#define AS_THREADS(member) STORED(threads_type, size_t, member)
#define AS_RUNS(member) STORED(runs_type, size_t, member)
#define AS_EVENT_TYPES(member) STORED(event_types_type, unsigned, member)
#define AS_SEVERITY(member) STORED(severity_type, enum severity, member)
#define AS_TOLERANCE(member) STORED(tolerance_type, struct tolerances, member)
#define AS_FLOOR(member) STORED(floor_type, struct tolerances, member)
#define AS_HEAPS(member) STORED(heaps_type, struct heap_sizes, member)
#define AS_SHELL(member) STORED(shell_type, enum shell, member)
#endif
