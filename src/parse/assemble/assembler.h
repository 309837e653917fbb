/* Builds events from the tokens of one JVM's lines, and hands them to its tracker. */
#ifndef ASSEMBLER_H
#define ASSEMBLER_H
#include "model/input_counts.h"
#include "parse/assemble/g1.h"
#include "parse/lex/token.h"
#include "track/tracker.h"

/* A pause that has ended is held back, since lines that follow may add to it. */
struct assembler {
	struct tracker tracker;
	struct input_counts *counts;
	struct event *held, *spare;
	bool holding;
	int ticks_held;
	int pauses_seen; /* stops counting at 2 */
	bool times_seen;
	bool after_rotation;    /* JDK 8 repeats its banner in each file */
	struct name *operation; /* of the coming safepoint, which JDK 11 names on a line of its own */
	struct g1_regions regions;
	/* Each dialect's state, made when first needed. */
	struct unified *unified;
	struct legacy *legacy;
	struct openj9 *openj9;
	struct zgc *zgc;
};

void assembler_open(struct assembler *assembler, struct ledger *ledger, struct input_counts *counts,
                    const char *source);
void assembler_take(struct assembler *assembler, const struct line *line,
                    const struct lexed *lexed);
/* The input is live and some time has passed: a pause held for two ticks is let go. */
void assembler_tick(struct assembler *assembler);
void assembler_close(struct assembler *assembler);

/* The rest is for the dialects. */

/* Reads a token's stamps into `stamp`, and returns its GC id. Leaves alone what it lacks. */
int64_t stamp_read(const struct token *token, const struct line *line, struct stamp *stamp);
/* Starts another stretch if this line calls for one, and returns its time on the run's clock. */
int64_t assembler_keep_time(struct assembler *assembler, const struct stamp *stamp, int64_t id,
                            enum order order);
/* A banner was seen: starts another run, unless it only heads a rotated file. */
void assembler_see_banner(struct assembler *assembler, enum trait dialect);

/* Where and when a token stands. */
struct place {
	const struct line *line;
	int64_t at, wall_ns, id;
};

void event_locate(struct event *event, const struct place *place);
/* For an event that was stamped at its end. */
void event_move_to_start(struct event *event);
/* Handles the roles that mean the same in every dialect. */
void assembler_take_common(struct assembler *assembler, const struct token *token,
                           const struct place *place);
/* Handles details, phases and ages, which add to a pause. */
void assembler_add_part(struct event *pause, const struct token *token, const struct line *line);
void assembler_add_times(struct assembler *assembler, const struct token *token,
                         const struct line *line);

/* Holds the pause, and gives another event's memory in exchange. */
void assembler_hold(struct assembler *assembler, struct event **pause, const struct line *line);
void assembler_release(struct assembler *assembler);
/* Records an event that is not a pause. */
void assembler_send(struct assembler *assembler, struct event *event, const struct line *line);
/* A pause began and the stretch ends without its duration. */
void assembler_unfinished(struct assembler *assembler, struct event *pause);
/* A pause began and the log went on without its duration. */
void assembler_lost(struct assembler *assembler, const struct event *pause);
void assembler_unread(struct assembler *assembler, const struct line *line, bool pause_lost);
#endif
