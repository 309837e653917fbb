/* OpenJ9: a pause is an exclusive-access block that holds one or more collections. */
#include "base/memory.h"
#include "parse/assemble/dialects.h"

#define NO_SIDE SIDE_COUNT

struct openj9 {
	struct event *pause;
	bool open, collected;
	enum side side;
	int64_t promoted_between; /* by a concurrent scavenge, since the last block */
};

static void open_block(struct assembler *assembler, const struct place *place)
{
	struct openj9 *openj9 = assembler->openj9;
	if (openj9->open) {
		assembler_lost(assembler, openj9->pause);
	}
	*openj9 = (struct openj9){ openj9->pause, .open = true, .side = NO_SIDE,
		                       .promoted_between = openj9->promoted_between };
	openj9->pause = openj9->pause ? openj9->pause : memory_zeroed(1, sizeof *openj9->pause);
	event_reset(openj9->pause, EVENT_PAUSE);
	event_locate(openj9->pause, place);
	openj9->pause->meaning.collector = COLLECTOR_OPENJ9;
}

/* The block starts once the threads have stopped; the time to stop them comes on top. */
static void send_safepoint(struct assembler *assembler, const struct event *block,
                           const struct line *line)
{
	struct event *safepoint = assembler->spare;
	int64_t reach = block->value[F_REACH];
	event_reset(safepoint, EVENT_SAFEPOINT);
	safepoint->file = block->file;
	safepoint->line = block->line;
	safepoint->meaning.collector = COLLECTOR_OPENJ9;
	safepoint->value[F_REACH] = reach;
	safepoint->value[F_DURATION] = value_sum(block->value[F_DURATION], reach);
	safepoint->value[F_AT] = value_minus(block->value[F_AT], value_or(reach, 0));
	assembler_send(assembler, safepoint, line);
}

static void close_block(struct assembler *assembler, const struct token *token,
                        const struct line *line)
{
	struct openj9 *openj9 = assembler->openj9;
	struct event *pause = openj9->pause;
	openj9->open = false;
	pause->value[F_DURATION] = token_value(token, line, F_DURATION);
	if (!known(pause->value[F_DURATION])) {
		assembler_unread(assembler, line, true);
		return;
	}
	/* A global collection that only finishes concurrent marking is not a full one. */
	if (event_hints(pause, HINT(ENDS_OLD_CYCLE)) && pause->meaning.kind == KIND_FULL) {
		pause->meaning.hints =
		    (pause->meaning.hints & ~HINT(ENDS_OLD_CYCLE)) | HINT(SHOWS_LIVE_SET);
		pause->meaning.kind = KIND_CYCLE;
	}
	/* An increment of marking frees nothing, so the next collection counts its allocation again. */
	if (pause->meaning.kind) {
		pause->meaning.hints &= ~HINT(REPEATS_SIZES);
	} else if (event_hints(pause, HINT(REPEATS_SIZES))) {
		pause->value[F_ALLOCATED] = UNKNOWN;
	}
	if (openj9->collected && openj9->promoted_between) {
		pause->value[F_PROMOTED] = value_sum(pause->value[F_PROMOTED], openj9->promoted_between);
		openj9->promoted_between = 0;
	}
	if (openj9->collected) {
		assembler_hold(assembler, &openj9->pause, line);
	}
	send_safepoint(assembler, pause, line);
}

/* The survivor half of the nursery is listed as full, though it holds nothing. So is the half
 * that a concurrent scavenge is emptying. */
static void add_space(struct openj9 *openj9, const struct token *token, const struct line *line)
{
	int64_t *value = openj9->pause->value;
	int64_t capacity = token_value(token, line, F_CAPACITY);
	int64_t used = value_not_negative(value_minus(capacity, token_value(token, line, F_FREE)));
	if (token->space == SPACE_SURVIVOR) {
		int64_t *heap = &value[space_field(SPACE_HEAP, openj9->side)];
		int64_t *young = &value[space_field(SPACE_YOUNG, openj9->side)];
		*heap = value_not_negative(value_minus(*heap, used));
		*young = value_not_negative(value_minus(*young, used));
	} else {
		value[space_field(token->space, openj9->side)] = used;
		value[space_field(token->space, SIDE_CAPACITY)] = capacity;
	}
}

/* The figures of several collections in one block add up. */
static void add_detail(struct event *pause, const struct token *token, const struct line *line)
{
	static const enum field summed[] = { F_USER, F_SYS, F_REAL, F_ALLOCATED, F_PROMOTED };
	int64_t earlier[COUNT_OF(summed)];
	for (size_t i = 0; i < COUNT_OF(summed); i++) {
		earlier[i] = pause->value[summed[i]];
		pause->value[summed[i]] = UNKNOWN;
	}
	assembler_add_part(pause, token, line);
	for (size_t i = 0; i < COUNT_OF(summed); i++) {
		pause->value[summed[i]] = value_sum(earlier[i], pause->value[summed[i]]);
	}
}

static void take_within_block(struct assembler *assembler, const struct token *token,
                              const struct line *line)
{
	struct openj9 *openj9 = assembler->openj9;
	if (token->role == ROLE_PAUSE) {
		close_block(assembler, token, line);
		return;
	}
	if (token->role == ROLE_SIZES_BEFORE) {
		openj9->side = openj9->collected ? NO_SIDE : SIDE_BEFORE;
		openj9->collected = true;
	} else if (token->role == ROLE_SIZES_AFTER || token->role == ROLE_SIZES_END) {
		openj9->side = token->role == ROLE_SIZES_AFTER ? SIDE_AFTER : NO_SIDE;
	} else if (token->role == ROLE_SPACE && openj9->side != NO_SIDE) {
		add_space(openj9, token, line);
	}
	add_detail(openj9->pause, token, line);
}

static void take_token(struct assembler *assembler, const struct token *token,
                       const struct line *line)
{
	struct stamp stamp = NO_STAMP;
	/* Each file of a rotated set repeats the banner, but elements are numbered from the JVM's
	 * start. */
	bool repeated = token->role == ROLE_BANNER && token_value(token, line, F_NUMBER) > 1;
	if (token->role == ROLE_BANNER && !repeated) {
		assembler_see_banner(assembler, 0);
	}
	if (!repeated) {
		stamp = stamp_of(token, line);
	}
	int64_t at = assembler_keep_time(assembler, &stamp, UNKNOWN, ORDER_CLOSE);
	struct place place = { line, at, stamp.wall_ns, UNKNOWN };
	switch (token->role) {
	case ROLE_PAUSE_START:
		open_block(assembler, &place);
		break;
	case ROLE_PAUSE:
	case ROLE_DETAIL:
	case ROLE_PHASE:
	case ROLE_SPACE:
	case ROLE_SIZES_BEFORE:
	case ROLE_SIZES_AFTER:
	case ROLE_SIZES_END:
		if (assembler->openj9->open) {
			take_within_block(assembler, token, line);
		} else if (token->role == ROLE_PAUSE && assembler_is_past_start(assembler)) {
			assembler_unread(assembler, line, true);
		} else if (assembler_is_past_start(assembler)) {
			assembler->openj9->promoted_between = value_sum(assembler->openj9->promoted_between,
			                                                token_value(token, line, F_PROMOTED));
		}
		break;
	default:
		assembler->openj9->open &= token->role != ROLE_UNREADABLE_PAUSE || line->torn;
		assembler_take_common(assembler, token, &place);
	}
}

void openj9_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed)
{
	if (!assembler->openj9) {
		assembler->openj9 = memory_zeroed(1, sizeof *assembler->openj9);
	}
	for (size_t i = 0; i < lexed->token_count; i++) {
		take_token(assembler, &lexed->tokens[i], line);
	}
}

void openj9_finish(struct assembler *assembler)
{
	struct openj9 *openj9 = assembler->openj9;
	if (!openj9) {
		return;
	}
	if (openj9->open) {
		assembler_unfinished(assembler, openj9->pause);
	}
	free(openj9->pause);
	*openj9 = (struct openj9){ 0 };
}
