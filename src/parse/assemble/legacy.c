/* Legacy logs: a record is a nest of brackets, and other threads write into the middle of it. */
#include "base/limits.h"
#include "base/memory.h"
#include "parse/assemble/dialects.h"

/* Two threads' stamps can come out together, leaving the second record without its own. */
enum { STAMP_LIFE_LINES = 2 };

struct frame {
	uint8_t role, space;
	struct name *name;
};

struct legacy {
	struct stamp fresh, used;
	int64_t id, stamp_line;
	struct frame frames[LIMIT_BRACKET_DEPTH];
	size_t depth;
	struct event *outer, *inner; /* `inner` is a pause inside `outer` */
	size_t open_records;         /* 0, 1 or 2 */
	bool inner_ended;
	int64_t closed_line; /* where the last record ended */
	bool may_be_folded;  /* the last line ended in a digit, or in a mail program's "=" */
	bool foreign_times;  /* the next [Times belongs to a concurrent phase */
};

static struct legacy *state_of(struct assembler *assembler)
{
	if (!assembler->legacy) {
		assembler->legacy = memory_zeroed(1, sizeof *assembler->legacy);
		assembler->legacy->fresh = assembler->legacy->used = NO_STAMP;
		assembler->legacy->id = UNKNOWN;
	}
	return assembler->legacy;
}

static void add_stamp(struct assembler *assembler, const struct token *token,
                      const struct line *line)
{
	struct legacy *legacy = assembler->legacy;
	if (line->number - legacy->stamp_line > STAMP_LIFE_LINES) {
		legacy->fresh = NO_STAMP;
	}
	stamp_add(&legacy->fresh, token, line);
	legacy->id = value_or(id_of(token, line), legacy->id);
	legacy->stamp_line = line->number;
}

static void drop_stamp(struct legacy *legacy)
{
	legacy->fresh = NO_STAMP;
	legacy->id = UNKNOWN;
}

/* A record that is cut within a number lends those digits to the uptime of the line that it runs
 * into, which makes it over twice as large and at least ten seconds later. */
static bool has_borrowed_digits(const struct legacy *legacy, const struct stamp *stamp,
                                const struct line *line)
{
	int64_t opened = legacy->used.uptime_ns;
	return legacy->open_records && legacy->outer->line == line->number && !known(stamp->wall_ns) &&
	       value_minus(stamp->uptime_ns, opened) >= value_max(opened, 10 * SECOND);
}

/* `borrows`: without a stamp of its own, the record takes the one just used. */
static struct place take_stamp(struct assembler *assembler, const struct line *line,
                               enum order order, bool borrows)
{
	struct legacy *legacy = assembler->legacy;
	struct stamp stamp = legacy->fresh;
	if (line->number - legacy->stamp_line > STAMP_LIFE_LINES) {
		stamp = NO_STAMP;
	} else if ((!known(stamp.uptime_ns) && !known(stamp.wall_ns) && borrows) ||
	           has_borrowed_digits(legacy, &stamp, line)) {
		stamp = legacy->used;
		order = ORDER_LOOSE;
	}
	struct place place = { line, UNKNOWN, UNKNOWN, legacy->id };
	legacy->used = stamp;
	drop_stamp(legacy);
	place.at = assembler_keep_time(assembler, &stamp, UNKNOWN, order);
	place.wall_ns = stamp.wall_ns;
	return place;
}

/* What details belong to: the innermost open record, or else the pause that has just ended. */
static struct event *current_record(const struct assembler *assembler)
{
	const struct legacy *legacy = assembler->legacy;
	if (legacy->open_records) {
		return legacy->open_records > 1 ? legacy->inner : legacy->outer;
	}
	return assembler->holding ? assembler->held : NULL;
}

static void push(struct assembler *assembler, const struct token *token)
{
	struct legacy *legacy = assembler->legacy;
	if (legacy->depth == LIMIT_BRACKET_DEPTH) {
		fail(assembler->tracker.ledger->failure, "brackets nest deeper than the limit of %d",
		     LIMIT_BRACKET_DEPTH);
		return;
	}
	struct name *name = token->role == ROLE_PHASE_START ? token->name : NULL;
	legacy->frames[legacy->depth++] = (struct frame){ token->role, token->space, name };
}

static void abandon(struct assembler *assembler, const struct line *line)
{
	struct legacy *legacy = assembler->legacy;
	if (legacy->open_records && legacy->outer->type == EVENT_PAUSE) {
		assembler_lost(assembler, legacy->outer);
		if (legacy->inner_ended) {
			assembler_hold(assembler, &legacy->inner, line);
		}
	}
	legacy->depth = legacy->open_records = 0;
	legacy->inner_ended = false;
}

/* A scavenge inside a remark, or a collection that escalates, opens a record within a record. */
static bool nests(const struct legacy *legacy, const struct line *line)
{
	return legacy->open_records == 1 && legacy->depth == 1 && !legacy->inner_ended &&
	       legacy->outer->type == EVENT_PAUSE &&
	       (legacy->outer->line == line->number || event_hints(legacy->outer, HINT(HOLDS_PAUSE)));
}

static void open_record(struct assembler *assembler, const struct token *token,
                        const struct line *line)
{
	struct legacy *legacy = assembler->legacy;
	bool is_pause = token->role == ROLE_PAUSE_START;
	if (token->number_count) {
		add_stamp(assembler, token, line);
	}
	struct place place = take_stamp(assembler, line, is_pause ? ORDER_STRICT : ORDER_LOOSE, true);
	if (legacy->open_records == 1 && known(place.at) && legacy->outer->value[F_AT] == place.at &&
	    legacy->outer->line == line->number - 1 && !event_hints(legacy->outer, HINT(HOLDS_PAUSE)) &&
	    legacy->depth == 1) {
		/* A copier took half a line, and then all of it. */
		legacy->depth = legacy->open_records = 0;
	}
	if (!is_pause || !nests(legacy, line)) {
		abandon(assembler, line);
		assembler_release(assembler);
	}
	struct event **record = legacy->open_records++ ? &legacy->inner : &legacy->outer;
	*record = *record ? *record : memory_zeroed(1, sizeof **record);
	event_reset(*record, is_pause ? EVENT_PAUSE : EVENT_CONCURRENT);
	token_apply(token, line, *record);
	event_locate(*record, &place);
	tracker_see_trait(&assembler->tracker, TRAIT_LEGACY);
	push(assembler, token);
}

static void close_record(struct assembler *assembler, int64_t duration, const struct line *line)
{
	struct legacy *legacy = assembler->legacy;
	struct event *record = current_record(assembler);
	record->value[F_DURATION] = duration;
	if (--legacy->open_records) {
		legacy->inner_ended = true;
		return;
	}
	if (legacy->inner_ended) {
		event_absorb(record, legacy->inner);
		legacy->inner_ended = false;
	}
	if (collectors[record->meaning.collector].stamps_end) {
		event_move_to_start(record);
	}
	legacy->closed_line = line->number;
	legacy->foreign_times = false;
	if (record->type == EVENT_PAUSE) {
		assembler_hold(assembler, &legacy->outer, line);
	} else {
		assembler_send(assembler, record, line);
	}
}

/* A duration that closes nothing is the tail of a record whose head is gone. */
static void close_nothing(struct assembler *assembler, int64_t duration, const struct line *line)
{
	if (assembler->holding && assembler->legacy->closed_line == line->number) {
		/* An inner bracket's opening was damaged, so the pause was closed one bracket early. */
		assembler->held->value[F_DURATION] =
		    value_max(assembler->held->value[F_DURATION], duration);
	} else if (assembler_is_past_start(assembler)) {
		assembler_unread(assembler, line, true);
	}
}

static void close_bracket(struct assembler *assembler, const struct token *token,
                          const struct line *line, bool ends_line)
{
	struct legacy *legacy = assembler->legacy;
	int64_t duration = token->number_count ? site_value(token->numbers, line) : UNKNOWN;
	if (!legacy->depth) {
		if (known(duration) && ends_line && run_has(assembler->tracker.run, TRAIT_LEGACY)) {
			close_nothing(assembler, duration, line);
		}
		return;
	}
	const struct frame *frame = &legacy->frames[legacy->depth - 1];
	bool is_record = frame->role == ROLE_PAUSE_START || frame->role == ROLE_CONCURRENT_START;
	if (is_record && !known(duration)) {
		return; /* someone else's bracket */
	}
	legacy->depth--;
	if (is_record) {
		close_record(assembler, duration, line);
	} else if (frame->name && legacy->open_records) {
		event_add_phase(current_record(assembler), frame->name, duration);
	}
}

static void add_sizes(struct assembler *assembler, const struct token *token,
                      const struct line *line)
{
	const struct legacy *legacy = assembler->legacy;
	struct event *record = current_record(assembler);
	if (!legacy->depth || !record) {
		return;
	}
	const struct frame *frame = &legacy->frames[legacy->depth - 1];
	if (legacy->may_be_folded && !token->numbers->offset) {
		assembler_unread(assembler, line, true); /* its first digits are on the line before */
		return;
	}
	if (frame->role == ROLE_OPEN || frame->role == ROLE_PHASE_START ||
	    frame->space == SPACE_SURVIVOR) {
		return;
	}
	if (frame->space == SPACE_HEAP && known(record->value[F_HEAP_AFTER]) &&
	    token->numbers->field == F_BEFORE) {
		/* One of the two is a generation's, whose name was broken in two. */
		record->value[F_HEAP_BEFORE] = record->value[F_HEAP_AFTER] =
		    record->value[F_HEAP_CAPACITY] = UNKNOWN;
		assembler_unread(assembler, line, true);
		return;
	}
	static const uint8_t sides[FIELD_COUNT] = {
		[F_BEFORE] = SIDE_BEFORE, [F_AFTER] = SIDE_AFTER, [F_CAPACITY] = SIDE_CAPACITY
	};
	for (const struct number_site *site = token->numbers;
	     site < token->numbers + token->number_count; site++) {
		if (site->field != F_BYTES) {
			record->value[space_field(frame->space, sides[site->field])] = site_value(site, line);
		} else if (frame->space == SPACE_HEAP) {
			/* Only CMS's marking pauses give a snapshot. */
			record->value[F_HEAP_USED] = site_value(site, line);
			meaning_add(&record->meaning,
			            (struct meaning){ .kind = KIND_CYCLE, .collector = COLLECTOR_CMS });
		}
	}
	if (frame->space == SPACE_OLD && known(record->value[F_OLD_AFTER])) {
		record->meaning.kind = KIND_FULL;
	} else if (frame->space == SPACE_METASPACE && !event_hints(record, HINT(COMMITTED_METASPACE))) {
		record->value[F_METASPACE_CAPACITY] = UNKNOWN; /* reserved address space, not a footprint */
	}
}

static void take_times(struct assembler *assembler, const struct token *token,
                       const struct line *line)
{
	struct legacy *legacy = assembler->legacy;
	if (legacy->foreign_times || legacy->open_records) {
		legacy->foreign_times = false;
	} else if (assembler->holding) {
		assembler_add_times(assembler, token, line);
	}
}

static void open_part(struct assembler *assembler, const struct token *token,
                      const struct line *line)
{
	struct event *record = current_record(assembler);
	if (record && token->rule) {
		/* What a phase's name means is said of the phase, not of the pause. */
		meaning_add(&record->meaning, token->rule->meaning);
		if (token->number_count) {
			event_add_references(record, token_value(token, line, F_REFERENCES));
		}
	}
	drop_stamp(assembler->legacy); /* an inner bracket's stamp says nothing new */
	push(assembler, token);
}

static void take_standalone(struct assembler *assembler, const struct token *token,
                            const struct line *line)
{
	struct legacy *legacy = assembler->legacy;
	struct place place = { line, UNKNOWN, UNKNOWN, UNKNOWN };
	if (token->role == ROLE_BANNER) {
		assembler_see_banner(assembler, TRAIT_LEGACY);
	} else if (token->role != ROLE_SETTING) {
		place =
		    take_stamp(assembler, line, token->role == ROLE_SAFEPOINT ? ORDER_CLOSE : ORDER_LOOSE,
		               token->role == ROLE_CONCURRENT);
	}
	legacy->foreign_times |= (token->meaning.hints & HINT(OWN_TIMES)) != 0;
	assembler_take_common(assembler, token, &place);
}

void legacy_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed)
{
	struct legacy *legacy = state_of(assembler);
	const struct token *end = lexed->tokens + lexed->token_count;
	for (const struct token *token = lexed->tokens; token < end; token++) {
		switch (token->role) {
		case ROLE_STAMP:
			add_stamp(assembler, token, line);
			break;
		case ROLE_PAUSE_START:
		case ROLE_CONCURRENT_START:
			open_record(assembler, token, line);
			break;
		case ROLE_SIZES:
			add_sizes(assembler, token, line);
			break;
		case ROLE_CLOSE:
			close_bracket(assembler, token, line, token + 1 == end || token[1].role == ROLE_TIMES);
			break;
		case ROLE_TIMES:
			take_times(assembler, token, line);
			break;
		case ROLE_OPEN:
		case ROLE_SPACE:
		case ROLE_PHASE_START:
			open_part(assembler, token, line);
			break;
		case ROLE_DETAIL:
		case ROLE_PHASE:
		case ROLE_AGE:
		case ROLE_REFERENCES:
			if (current_record(assembler)) {
				assembler_add_part(current_record(assembler), token, line);
			}
			break;
		default:
			take_standalone(assembler, token, line);
		}
	}
	char last = line->text[line->length - 1];
	legacy->may_be_folded = is_digit(last) || last == '=';
	/* Outside a record, a generation's bracket is a torn piece; a timed phase may span lines. */
	if (!legacy->open_records && !lexed->rest && legacy->depth) {
		legacy->depth = legacy->frames[0].role != ROLE_SPACE;
	}
}

bool legacy_is_in_record(const struct assembler *assembler)
{
	return assembler->legacy && (assembler->legacy->open_records || assembler->legacy->depth);
}

void legacy_finish(struct assembler *assembler)
{
	struct legacy *legacy = assembler->legacy;
	if (!legacy) {
		return;
	}
	if (legacy->open_records && legacy->outer->type == EVENT_PAUSE) {
		assembler_unfinished(assembler, legacy->outer);
	}
	free(legacy->outer);
	free(legacy->inner);
	*legacy = (struct legacy){ .fresh = NO_STAMP, .used = NO_STAMP, .id = UNKNOWN };
}
