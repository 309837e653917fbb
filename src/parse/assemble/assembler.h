/* Builds events from the tokens of one JVM's lines, and hands them to its tracker. */
#ifndef ASSEMBLER_H
#define ASSEMBLER_H
#include "parse/lex/lexer.h"
#include "track/tracker.h"

/* A pause that has ended is held back, since lines that follow may add to it. */
struct assembler {
	struct tracker tracker;
	struct event *held, *spare;
	bool holding;
	int ticks_held;
	int pauses_seen; /* stops counting at 2 */
	int like_pauses; /* see selection.h */
	bool times_seen;
	bool after_rotation;    /* JDK 8 repeats its banner in each file */
	struct name *operation; /* of the coming safepoint, which JDK 11 names on a line of its own */
	int64_t threads;        /* that it will stop; 0 unless a line has said */
	struct name *stall_heading; /* names the stalls that are listed under it */
	/* The lines are being parsed again for a join, so they may not start another stretch. */
	bool is_mending, would_have_broken;
	/* Each dialect's state, made when first needed. */
	struct unified *unified;
	struct legacy *legacy;
	struct openj9 *openj9;
	struct zgc *zgc;
};

void assembler_open(struct assembler *assembler, struct ledger *ledger, const char *source);
void assembler_take(struct assembler *assembler, const struct line *line,
                    const struct lexed *lexed);
/* Lexes and takes a line that was set aside. */
void assembler_take_kept(struct assembler *assembler, struct lexer *lexer,
                         const struct kept_line *kept, bool torn);
/* The input ends within this line, which is about to be taken. */
void assembler_expect_torn(struct assembler *assembler, const struct line *line);
/* What follows does not continue what came before. */
void assembler_restart(struct assembler *assembler, enum beginning beginning);
/* What follows may not continue what came before, but is taken to unless a join finds better. */
void assembler_cut(struct assembler *assembler);

/* True if a line without a stamp can carry on a record that is open. */
bool assembler_expects_unstamped(const struct assembler *assembler, const struct lexed *lexed);

/* Where a line would go, found without taking it. */
struct glance {
	struct stamp stamp; /* the one that it begins with */
	int64_t at, id;
	bool is_orphan; /* it can only be the rest of a record, and none is open */
};
struct glance assembler_glance(const struct assembler *assembler, const struct line *line,
                               const struct lexed *lexed);
/* True if the line, of which that was the glance, would start another stretch. */
bool assembler_would_break(const struct assembler *assembler, const struct lexed *lexed,
                           const struct glance *glance);

/* The input is live and some time has passed: a pause held for two ticks is let go. */
void assembler_tick(struct assembler *assembler);
void assembler_close(struct assembler *assembler);

static inline struct kept_line line_to_keep(const struct line *line, const struct lexed *lexed)
{
	return (struct kept_line){ line->file, line->number, line->wrapper_date,
		                       lexed && lexed->rest ? lexed->rest : (uint32_t)line->length,
		                       lexed && (lexed->has_rule || lexed->has_id) };
}

/* The rest is for the dialects. */

static inline struct stamp stamp_of(const struct token *token, const struct line *line)
{
	return (struct stamp){ line->values[token->stamp.uptime], line->values[token->stamp.ticks],
		                   line->values[token->stamp.wall], line->values[token->stamp.zone] };
}

static inline int64_t id_of(const struct token *token, const struct line *line)
{
	return line->values[token->stamp.id];
}

/* Takes the parts that the token has, and leaves the others alone. */
static inline void stamp_add(struct stamp *stamp, const struct token *token,
                             const struct line *line)
{
	struct stamp more = stamp_of(token, line);
	stamp->uptime_ns = value_or(more.uptime_ns, stamp->uptime_ns);
	stamp->ticks_ns = value_or(more.ticks_ns, stamp->ticks_ns);
	if (token->stamp.wall != NO_VALUE) {
		stamp->wall_ns = more.wall_ns;
		stamp->zone_ns = more.zone_ns;
	}
}

/* Starts another stretch if this line calls for one, and returns its time on the run's clock.
 * Gives the stamp a zone if it lacks one that is known. */
int64_t assembler_keep_time(struct assembler *assembler, struct stamp *stamp, int64_t id,
                            enum order order);
/* A banner was seen: starts another run, unless it only heads a rotated file. */
void assembler_see_banner(struct assembler *assembler, enum trait dialect);

/* Where and when a token stands. */
struct place {
	const struct line *line;
	int64_t at, wall_ns, id;
};

/* False while the rest of a record whose start is missing can be put down to where the log begins.
 */
bool assembler_is_past_start(const struct assembler *assembler);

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
