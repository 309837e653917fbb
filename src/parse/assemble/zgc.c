/* ZGC prints a cycle's tables just ahead of the line that ends it. One young and one old
 * collection can be under way at a time. */
#include "base/memory.h"
#include "parse/assemble/dialects.h"

enum { YOUNG, OLD, GENERATIONS };

struct zgc {
	struct event cycles[GENERATIONS]; /* a single generation uses YOUNG */
	int64_t started_id, started_at;
	int64_t young_live;
	bool logs_generations;
};

static struct zgc *state_of(struct assembler *assembler)
{
	if (!assembler->zgc) {
		struct zgc *zgc = assembler->zgc = memory_zeroed(1, sizeof *zgc);
		event_reset(&zgc->cycles[YOUNG], EVENT_CONCURRENT);
		event_reset(&zgc->cycles[OLD], EVENT_CONCURRENT);
		zgc->started_id = zgc->young_live = UNKNOWN;
	}
	return assembler->zgc;
}

/* Tables of a cycle that was aborted must not reach the next. */
static struct event *cycle_for(struct zgc *zgc, const struct token *token, int64_t id)
{
	struct event *cycle = &zgc->cycles[token->meaning.hints & HINT(OLD_ONLY) ? OLD : YOUNG];
	if (cycle->value[F_GC_ID] != id) {
		event_reset(cycle, EVENT_CONCURRENT);
		cycle->value[F_GC_ID] = id;
	}
	return cycle;
}

/* The rules read a generation's rows as the young one's, whichever it is. */
static void complete_old(const struct zgc *zgc, struct event *cycle)
{
	int64_t *value = cycle->value;
	value[F_OLD_BEFORE] = value[F_YOUNG_BEFORE];
	value[F_OLD_AFTER] = value[F_YOUNG_AFTER];
	value[F_YOUNG_BEFORE] = value[F_YOUNG_AFTER] = value[F_PROMOTED] = UNKNOWN;
	value[F_LIVE] = value_plus(value[F_LIVE], zgc->young_live);
	cycle->meaning.hints |= HINT(REPEATS_SIZES) | HINT(SHOWS_LIVE_SET);
}

static void complete(struct zgc *zgc, struct settings *settings, struct event *cycle)
{
	int64_t *value = cycle->value;
	if (event_hints(cycle, HINT(OLD_ONLY))) {
		complete_old(zgc, cycle);
	} else if (event_hints(cycle, HINT(YOUNG_ONLY))) {
		zgc->logs_generations = true;
		zgc->young_live = value[F_LIVE];
		value[F_LIVE] = UNKNOWN;
	} else if (zgc->logs_generations) {
		cycle->meaning.hints = (cycle->meaning.hints | HINT(REPEATS_SIZES)) & ~HINT(SHOWS_LIVE_SET);
	}
	/* JDK 11 counts what it relocates as allocated. */
	value[F_ALLOCATED_DURING] =
	    value_not_negative(value_minus(value[F_ALLOCATED_DURING], value_or(value[F_RELOCATED], 0)));
	if (value[F_HEAP_PERCENT] >= 10 && known(value[F_HEAP_AFTER])) {
		settings_infer_heap_max(settings, value[F_HEAP_AFTER] / value[F_HEAP_PERCENT] * 100);
	}
}

/* The cause is counted where the cycle ends; this only lets its pauses be charged to it. */
static void begin_cycle(struct assembler *assembler, const struct token *token,
                        const struct place *place)
{
	struct event *notice = assembler->spare;
	event_reset(notice, EVENT_NOTICE);
	event_locate(notice, place);
	notice->meaning.hints = HINT(BEGINS_CYCLE);
	notice->meaning.reason = (uint8_t)meaning_trigger(token->meaning);
	assembler_send(assembler, notice, place->line);
}

void zgc_take(struct assembler *assembler, const struct token *token, const struct place *place)
{
	struct zgc *zgc = state_of(assembler);
	if (token->role == ROLE_CYCLE_START) {
		zgc->started_id = place->id;
		zgc->started_at = place->at;
		begin_cycle(assembler, token, place);
		return;
	}
	struct event *cycle = cycle_for(zgc, token, place->id);
	token_apply(token, place->line, cycle);
	if (token->role == ROLE_CYCLE) {
		event_locate(cycle, place);
		if (!known(cycle->value[F_DURATION]) && zgc->started_id == place->id) {
			cycle->value[F_DURATION] = value_not_negative(value_minus(place->at, zgc->started_at));
		}
		event_move_to_start(cycle);
		complete(zgc, &assembler->tracker.run->settings, cycle);
		assembler_send(assembler, cycle, place->line);
		cycle->value[F_GC_ID] = UNKNOWN;
	}
}
