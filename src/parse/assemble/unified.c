/* Unified logs: a pause's lines share a GC id, and several ids can be open at once. */
#include "base/limits.h"
#include "base/memory.h"
#include "parse/assemble/dialects.h"

/* Details may come for ids that never have a pause; only the latest few are kept. */
enum { UNSTARTED_KEPT = 3 };
/* A pause that has not ended by the time this many others have, never will. */
enum { MOST_OUTLIVED = 3 };

struct record {
	int64_t id;
	bool started; /* its gc,start line was seen */
	int outlived;
	struct event *event;
};

struct unified {
	size_t count; /* entries past this keep their event's memory for reuse */
	struct record records[LIMIT_OPEN_IDS];
};

static struct record *find_record(struct unified *unified, int64_t id)
{
	for (size_t i = unified->count; i-- > 0;) {
		if (unified->records[i].id == id) {
			return &unified->records[i];
		}
	}
	return NULL;
}

static void remove_record(struct unified *unified, struct record *record)
{
	struct record removed = *record;
	struct record *last = &unified->records[--unified->count];
	for (; record < last; record++) {
		record[0] = record[1];
	}
	*last = removed;
}

/* Parallel collects only in pauses, so its sizes show one even if `grep` has left nothing else. */
static bool awaits_pause(const struct record *record)
{
	return record->started || (record->event->meaning.collector == COLLECTOR_PARALLEL &&
	                           known(record->event->value[F_YOUNG_AFTER]));
}

static void make_room(struct assembler *assembler)
{
	struct unified *unified = assembler->unified;
	size_t unstarted = 0;
	for (size_t i = unified->count; i-- > 0;) {
		if (!unified->records[i].started && ++unstarted >= UNSTARTED_KEPT) {
			if (awaits_pause(&unified->records[i]) && assembler->pauses_seen) {
				assembler_lost(assembler, unified->records[i].event);
			}
			remove_record(unified, &unified->records[i]);
		}
	}
}

/* NULL past the limit. */
static struct record *open_record(struct assembler *assembler, int64_t id)
{
	struct unified *unified = assembler->unified;
	struct record *record = find_record(unified, id);
	if (record) {
		return record;
	}
	make_room(assembler);
	if (unified->count == LIMIT_OPEN_IDS) {
		fail(assembler->tracker.ledger->failure,
		     "more than the limit of %d GC ids are open: their pauses start and never end",
		     LIMIT_OPEN_IDS);
		return NULL;
	}
	record = &unified->records[unified->count++];
	*record = (struct record){ .id = id,
		                       .event = record->event ? record->event
		                                              : memory_zeroed(1, sizeof(struct event)) };
	event_reset(record->event, EVENT_PAUSE);
	return record;
}

static void start_pause(struct assembler *assembler, const struct token *token,
                        const struct place *place)
{
	struct record *record = open_record(assembler, place->id);
	if (!record) {
		return;
	}
	if (!unified_may_nest(assembler)) {
		assembler_release(assembler);
	}
	if (record->started && record->event->name != token->name && !place->line->torn) {
		assembler_lost(assembler, record->event);
		event_reset(record->event, EVENT_PAUSE);
	}
	record->started = true;
	record->outlived = 0;
	token_apply(token, place->line, record->event);
	event_locate(record->event, place);
}

bool unified_may_nest(const struct assembler *assembler)
{
	const struct event *held = assembler->held;
	if (!assembler->holding || !assembler->unified ||
	    !run_collector(assembler->tracker.run)->nests_pauses || !known(held->value[F_GC_ID])) {
		return false;
	}
	const struct record *outer = find_record(assembler->unified, held->value[F_GC_ID] - 1);
	return event_hints(held, HINT(INSIDE_PAUSE)) ||
	       (held->meaning.kind == KIND_FULL &&
	        (outer ? outer->started
	               : gc_ids_skipped(&assembler->tracker.ids, held->value[F_GC_ID] - 1)));
}

/* The inner pause has a later id, but ends first. */
static bool contains(const struct event *outer, const struct event *inner)
{
	return inner->value[F_GC_ID] > outer->value[F_GC_ID] &&
	       inner->value[F_DURATION] <= outer->value[F_DURATION] &&
	       (event_hints(inner, HINT(INSIDE_PAUSE)) ||
	        (inner->meaning.kind == KIND_FULL && outer->meaning.kind == KIND_YOUNG));
}

/* Two -Xlog outputs on one stream, or a log shipper's retry, give a line twice. */
static bool repeats(const struct event *pause, const struct event *held)
{
	return pause->value[F_GC_ID] == held->value[F_GC_ID] && pause->name == held->name &&
	       pause->value[F_DURATION] == held->value[F_DURATION];
}

static void age_records(struct assembler *assembler)
{
	struct unified *unified = assembler->unified;
	for (size_t i = unified->count; i-- > 0;) {
		struct record *record = &unified->records[i];
		if (awaits_pause(record) && ++record->outlived > MOST_OUTLIVED) {
			assembler_lost(assembler, record->event);
			remove_record(unified, record);
		}
	}
}

/* The summary line has whole mebibytes; the generations' own lines have kibibytes. */
static void refine_heap(int64_t *value)
{
	for (enum side side = 0; side < SIDE_COUNT && known(value[F_YOUNG_BEFORE]); side++) {
		int64_t *heap = &value[space_field(SPACE_HEAP, side)];
		int64_t sum =
		    value_plus(value[space_field(SPACE_YOUNG, side)], value[space_field(SPACE_OLD, side)]);
		*heap = value_near(sum, *heap, MIB) ? sum : *heap;
	}
}

static void end_pause(struct assembler *assembler, const struct token *token,
                      const struct place *place)
{
	struct record *record = find_record(assembler->unified, place->id);
	/* The pauses of a cycle share an id, and a line that was cut short looks like a start. */
	if (record && record->started && record->event->name != token->name && record->event->name) {
		assembler_lost(assembler, record->event);
		event_reset(record->event, EVENT_PAUSE);
	}
	struct event *pause = record ? record->event : assembler->spare;
	if (record) {
		record->event = assembler->spare;
		assembler->spare = pause;
		remove_record(assembler->unified, record);
	} else {
		event_reset(pause, EVENT_PAUSE);
	}
	token_apply(token, place->line, pause);
	if (!known(pause->value[F_DURATION])) {
		assembler_unread(assembler, place->line, true);
		return;
	}
	event_locate(pause, place);
	event_move_to_start(pause);
	refine_heap(pause->value);
	if (assembler->pauses_seen && repeats(pause, assembler->held)) {
		return;
	}
	if (assembler->holding && contains(pause, assembler->held)) {
		pause->meaning.kind = pause->meaning.kind ? pause->meaning.kind : KIND_CYCLE;
		event_absorb(pause, assembler->held);
		pause->meaning.hints &= ~HINT(INSIDE_PAUSE);
		assembler->holding = false;
	}
	pause->meaning.collector = (uint8_t)collector_more_specific(
	    pause->meaning.collector, assembler->tracker.run->settings.collector);
	assembler_hold(assembler, &assembler->spare, place->line);
	age_records(assembler);
}

static struct record *latest_started(struct unified *unified)
{
	for (size_t i = unified->count; i-- > 0;) {
		if (unified->records[i].started) {
			return &unified->records[i];
		}
	}
	return NULL;
}

static void add_part(struct assembler *assembler, const struct token *token,
                     const struct place *place)
{
	struct record *record = NULL;
	if (!known(place->id)) {
		record = latest_started(assembler->unified);
	} else if (token->role == ROLE_PHASE || token->role == ROLE_REFERENCES) {
		/* Concurrent phases have parts too, worded like those of a pause. */
		record = find_record(assembler->unified, place->id);
	} else {
		record = open_record(assembler, place->id);
	}
	if (record) {
		if (!record->event->file) {
			event_locate(record->event, place);
		}
		assembler_add_part(record->event, token, place->line);
	}
}

static void garbled_pause(struct assembler *assembler, const struct token *token,
                          const struct place *place)
{
	struct record *record = find_record(assembler->unified, place->id);
	if (place->line->torn && !(record && record->started)) {
		start_pause(assembler, token, place);
	} else if (!place->line->torn) {
		assembler_unread(assembler, place->line, true);
		if (record) {
			remove_record(assembler->unified, record);
		}
	}
}

static void take_token(struct assembler *assembler, const struct token *token,
                       const struct place *place)
{
	switch (token->role) {
	case ROLE_PAUSE_START:
		start_pause(assembler, token, place);
		break;
	case ROLE_PAUSE:
		end_pause(assembler, token, place);
		break;
	case ROLE_DETAIL:
	case ROLE_PHASE:
	case ROLE_AGE:
	case ROLE_REFERENCES:
		add_part(assembler, token, place);
		break;
	case ROLE_TIMES:
		if (assembler->holding && assembler->held->value[F_GC_ID] == place->id) {
			assembler_add_times(assembler, token, place->line);
		}
		break;
	case ROLE_CYCLE_START:
	case ROLE_CYCLE_DETAIL:
	case ROLE_CYCLE:
		zgc_take(assembler, token, place);
		break;
	case ROLE_UNREADABLE_PAUSE:
		garbled_pause(assembler, token, place);
		break;
	default:
		assembler_take_common(assembler, token, place);
	}
}

enum order unified_order_of(const struct token *token)
{
	switch (token->role) {
	case ROLE_PAUSE_START:
	case ROLE_PAUSE:
		return token_is_whole_collection(token) ? ORDER_STRICT : ORDER_CLOSE;
	case ROLE_SAFEPOINT:
	case ROLE_SETTING:
	case ROLE_CYCLE_START:
	case ROLE_CYCLE:
		return ORDER_CLOSE;
	default:
		return ORDER_LOOSE;
	}
}

bool unified_is_the_jvms(const struct assembler *assembler, const struct lexed *lexed)
{
	return lexed->dialect == DIALECT_UNIFIED &&
	       (lexed->token_count > 1 || lexed->has_id ||
	        lexed->decorators == assembler->tracker.run->continuity.decorators);
}

bool unified_is_damaged(const struct assembler *assembler, const struct lexed *lexed)
{
	if (!lexed->is_cut && !lexed->has_no_message) {
		return false;
	}
	int64_t usual = assembler->tracker.run->continuity.decorators;
	bool has_no_others = known(usual) && !(lexed->decorators & ~usual);
	return lexed->has_id || (has_no_others && (lexed->is_cut || lexed->decorators != usual));
}

static void take_damaged(struct assembler *assembler, const struct line *line,
                         const struct lexed *lexed)
{
	struct record *record =
	    find_record(assembler->unified, token_value(lexed->tokens, line, F_GC_ID));
	assembler_unread(assembler, line, true);
	if (record && !line->torn) {
		remove_record(assembler->unified, record);
	}
}

void unified_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed)
{
	if (!assembler->unified) {
		assembler->unified = memory_zeroed(1, sizeof *assembler->unified);
	}
	struct stamp stamp = stamp_of(lexed->tokens, line);
	const struct token *token = lexed->token_count > 1 ? &lexed->tokens[1] : NULL;
	/* Two -Xlog outputs on one stream each have the banner. */
	const struct run *run = assembler->tracker.run;
	if (token && token->role == ROLE_BANNER &&
	    (lexed->decorators == run->continuity.decorators || run_has(run, TRAIT_COLLECTED) ||
	     !run_has(run, TRAIT_JVM_START))) {
		assembler_see_banner(assembler, TRAIT_UNIFIED);
	}
	if (unified_is_damaged(assembler, lexed)) {
		take_damaged(assembler, line, lexed);
	}
	if (!unified_is_the_jvms(assembler, lexed)) {
		return;
	}
	/* Safepoints may come from another of its outputs, with other decorators. */
	if (lexed->has_id || assembler->tracker.run->continuity.decorators <= 0 ||
	    (token && token->role == ROLE_BANNER)) {
		tracker_see_decorators(&assembler->tracker, lexed->decorators);
	}
	enum order order = token ? unified_order_of(token) : ORDER_LOOSE;
	struct place place = { .line = line, .id = id_of(lexed->tokens, line) };
	place.at = assembler_keep_time(assembler, &stamp, place.id, order);
	place.wall_ns = stamp.wall_ns;
	if (token) {
		take_token(assembler, token, &place);
	}
}

void unified_finish(struct assembler *assembler)
{
	struct unified *unified = assembler->unified;
	if (!unified) {
		return;
	}
	/* The held pause is a part of one whose own line never came. It counts for that much. */
	bool cut_short = unified_may_nest(assembler);
	if (cut_short) {
		assembler->held->meaning.hints |= HINT(INSIDE_PAUSE);
		assembler_unfinished(assembler, assembler->held);
	}
	bool unfinished = cut_short;
	for (size_t i = unified->count; i-- > 0;) {
		const struct record *record = &unified->records[i];
		if (awaits_pause(record) && record->outlived > cut_short) {
			assembler_lost(assembler, record->event);
		} else if (record->started && !unfinished) {
			assembler_unfinished(assembler, record->event);
			unfinished = true;
		}
	}
	for (size_t i = 0; i < LIMIT_OPEN_IDS; i++) {
		free(unified->records[i].event);
		unified->records[i].event = NULL;
	}
	unified->count = 0;
}
