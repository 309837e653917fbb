#include "parse/assemble/dialects.h"

#include "base/memory.h"
#include "track/join.h"

void assembler_open(struct assembler *assembler, struct ledger *ledger, struct input_counts *counts,
                    const char *source)
{
	*assembler = (struct assembler){ .counts = counts,
		                             .held = memory_zeroed(1, sizeof(struct event)),
		                             .spare = memory_zeroed(1, sizeof(struct event)) };
	tracker_open(&assembler->tracker, ledger, source);
}

static void finish_dialects(struct assembler *assembler)
{
	unified_finish(assembler);
	legacy_finish(assembler);
	openj9_finish(assembler);
	assembler_release(assembler);
	free(assembler->zgc);
	assembler->zgc = NULL;
	assembler->operation = NULL;
	assembler->regions = (struct g1_regions){ 0 };
	assembler->pauses_seen = 0;
	assembler->times_seen = false;
}

/* What follows does not continue what came before. */
static void restart(struct assembler *assembler, enum beginning beginning)
{
	finish_dialects(assembler);
	tracker_restart(&assembler->tracker, beginning);
}

void assembler_close(struct assembler *assembler)
{
	finish_dialects(assembler);
	tracker_close(&assembler->tracker);
	free(assembler->unified);
	free(assembler->legacy);
	free(assembler->openj9);
	free(assembler->held);
	free(assembler->spare);
}

void assembler_take(struct assembler *assembler, const struct line *line, const struct lexed *lexed)
{
	if (lexed->dialect == DIALECT_UNIFIED) {
		unified_take(assembler, line, lexed);
	} else if (lexed->dialect == DIALECT_LEGACY) {
		legacy_take(assembler, line, lexed);
	} else {
		openj9_take(assembler, line, lexed);
	}
}

void assembler_tick(struct assembler *assembler)
{
	if (assembler->holding && ++assembler->ticks_held > 1 && !unified_may_nest(assembler)) {
		assembler_release(assembler);
	}
}

int64_t stamp_read(const struct token *token, const struct line *line, struct stamp *stamp)
{
	int64_t id = UNKNOWN;
	for (const struct number_site *site = token->numbers;
	     site < token->numbers + token->number_count; site++) {
		if (site->field == F_UPTIME) {
			stamp->uptime_ns = site_value(site, line);
		} else if (site->field == F_GC_ID) {
			id = site_value(site, line);
		} else if (site->form == SITE_DATE) {
			stamp->wall_ns = site_value(site, line);
			stamp->zone_ns = line->values[site->index + 1];
		} else if (site->field == F_TIME) {
			stamp->wall_ns = site_value(site, line);
			stamp->zone_ns = 0;
		} else if (site->field == F_TICKS) {
			stamp->ticks_ns = site_value(site, line);
		}
	}
	return id;
}

int64_t assembler_keep_time(struct assembler *assembler, const struct stamp *stamp, int64_t id,
                            enum order order)
{
	struct tracker *tracker = &assembler->tracker;
	if (tracker_breaks(tracker, stamp, id, order)) {
		restart(assembler, BEGINS_MIDWAY);
	}
	return clock_read(&tracker->clock, tracker->run, stamp, order);
}

void assembler_see_banner(struct assembler *assembler, enum trait dialect)
{
	if (!assembler->after_rotation) {
		if (assembler->tracker.run->number ||
		    run_has(assembler->tracker.run, TRAIT_LEGACY | TRAIT_UNIFIED)) {
			restart(assembler, BEGINS_MIDWAY);
		}
		tracker_jvm_started(&assembler->tracker);
	}
	assembler->after_rotation = false;
	assembler->tracker.run->value[R_TRAITS] |= dialect;
}

void event_locate(struct event *event, const struct place *place)
{
	event->file = place->line->file;
	event->line = place->line->number;
	event->value[F_AT] = place->at;
	event->value[F_TIME] = place->wall_ns;
	event->value[F_GC_ID] = place->id;
}

void event_move_to_start(struct event *event)
{
	int64_t duration = value_or(event->value[F_DURATION], 0);
	event->value[F_AT] = value_minus(event->value[F_AT], duration);
	event->value[F_TIME] = value_minus(event->value[F_TIME], duration);
}

static void note_wrapper(struct event *event, const struct line *line)
{
	event->value[F_WRAPPER_TIME] = line->wrapper_date.utc_ns;
	event->value[F_ZONE] = line->wrapper_date.zone_ns;
}

void assembler_release(struct assembler *assembler)
{
	if (assembler->holding) {
		assembler->holding = false;
		g1_complete(&assembler->regions, assembler->tracker.run, assembler->held);
		tracker_record(&assembler->tracker, assembler->held);
	}
}

void assembler_hold(struct assembler *assembler, struct event **pause, const struct line *line)
{
	struct event *event = *pause;
	assembler_release(assembler);
	note_wrapper(event, line);
	event->meaning.kind = event->meaning.kind ? event->meaning.kind : KIND_CYCLE;
	event->thread.length = 0;
	*pause = assembler->held;
	assembler->held = event;
	assembler->holding = true;
	assembler->ticks_held = 0;
	assembler->pauses_seen += assembler->pauses_seen < 2;
	assembler->after_rotation = false;
}

void assembler_send(struct assembler *assembler, struct event *event, const struct line *line)
{
	/* A concurrent thread can write between a pause's duration and the lines that complete it. */
	if (assembler->holding) {
		bool completed_later = (assembler->times_seen || assembler->pauses_seen < 2) &&
		                       !collector_is_concurrent(assembler->held->meaning.collector);
		if (event->type == EVENT_SAFEPOINT || !(completed_later || unified_may_nest(assembler))) {
			assembler_release(assembler);
		}
	}
	note_wrapper(event, line);
	event->meaning.kind = KIND_NONE;
	tracker_record(&assembler->tracker, event);
}

void assembler_unfinished(struct assembler *assembler, struct event *pause)
{
	assembler_release(assembler);
	struct event notice;
	event_reset(&notice, EVENT_NOTICE);
	notice.name = pause->name;
	notice.cause = pause->cause;
	notice.file = pause->file;
	notice.line = pause->line;
	notice.value[F_AT] = pause->value[F_AT];
	notice.meaning =
	    (struct meaning){ .marks = MARK(UNFINISHED), .collector = pause->meaning.collector };
	tracker_record(&assembler->tracker, &notice);
}

static void count_lost(struct assembler *assembler, int64_t records)
{
	int64_t *lost = &assembler->tracker.run->value[R_LOST];
	*lost = value_sum(*lost, records);
}

void assembler_lost(struct assembler *assembler, const struct event *pause)
{
	char *text =
	    text_format("%s: no duration follows", pause->name ? pause->name->text : "a pause");
	input_counts_add_unread(assembler->counts, name_text(pause->file), pause->line, span_of(text));
	free(text);
	count_lost(assembler, 1);
}

void assembler_unread(struct assembler *assembler, const struct line *line, bool pause_lost)
{
	if (!line->torn) {
		input_counts_add_unread(assembler->counts, name_text(line->file), line->number,
		                        (struct span){ line->text, line->length });
		count_lost(assembler, pause_lost);
	}
}

void assembler_add_part(struct event *pause, const struct token *token, const struct line *line)
{
	if (token->role == ROLE_PHASE) {
		event_add_phase(pause, token_name(token), token_value(token, line, F_DURATION));
	} else if (token->role == ROLE_AGE) {
		event_set_age(pause, token_value(token, line, F_NUMBER), token_value(token, line, F_BYTES));
	} else {
		token_apply(token, line, pause);
	}
}

void assembler_add_times(struct assembler *assembler, const struct token *token,
                         const struct line *line)
{
	assembler->times_seen = true;
	token_apply(token, line, assembler->held);
	if (!unified_may_nest(assembler)) {
		assembler_release(assembler);
	}
}

static void take_settings(struct run *run, const struct token *token, const struct line *line)
{
	static const enum run_value settings[] = { R_HEAP_MAX, R_HEAP_INITIAL,     R_REGION_SIZE,
		                                       R_CPUS,     R_PARALLEL_WORKERS, R_PAUSE_GOAL };
	_Static_assert(COUNT_OF(settings) == FIELD_COUNT - F_HEAP_MAX,
	               "one for each of the last fields");
	for (const struct number_site *site = token->numbers;
	     site < token->numbers + token->number_count; site++) {
		if (site->field >= F_HEAP_MAX) {
			int64_t *setting = &run->value[settings[site->field - F_HEAP_MAX]];
			*setting = value_or(*setting, site_value(site, line));
		}
	}
	run->value[R_COLLECTOR] = value_max(run->value[R_COLLECTOR], token->meaning.collector);
	run->value[R_TRAITS] |= token->meaning.collector == COLLECTOR_ZGC ? TRAIT_STALLS : 0;
	run->version = run->version ? run->version : name_text(token_name(token));
}

static void take_rotation(struct assembler *assembler, const struct token *token,
                          const struct line *line)
{
	int64_t time = token_value(token, line, F_TIME);
	int64_t number = token_value(token, line, F_NUMBER);
	struct run *run = assembler->tracker.run;
	if (token->role == ROLE_FILE_OPENED) {
		assembler_release(assembler);
		if (!join_rotation_follows(run, time, number)) {
			restart(assembler, BEGINS_WITH_FILE);
			run = assembler->tracker.run;
			run->value[R_OPENED_TIME] = time;
			run->value[R_OPENED_NUMBER] = number;
		}
		assembler->after_rotation = true;
		time = number = UNKNOWN;
	}
	run->value[R_CLOSED_TIME] = time;
	run->value[R_CLOSED_NUMBER] = number;
}

static void take_event(struct assembler *assembler, enum event_type type, const struct token *token,
                       const struct place *place)
{
	struct event *event = assembler->spare;
	event_reset(event, type);
	event_locate(event, place);
	if (type == EVENT_SAFEPOINT && assembler->operation) {
		event->name = assembler->operation;
		event->meaning = event->name->meaning;
		assembler->operation = NULL;
	}
	token_apply(token, place->line, event);
	if ((type == EVENT_STALL || type == EVENT_SAFEPOINT) && !known(event->value[F_DURATION])) {
		assembler_unread(assembler, place->line, false);
		return;
	}
	event_move_to_start(event);
	assembler_send(assembler, event, place->line);
}

void assembler_take_common(struct assembler *assembler, const struct token *token,
                           const struct place *place)
{
	const struct line *line = place->line;
	switch (token->role) {
	case ROLE_CONCURRENT:
		take_event(assembler, EVENT_CONCURRENT, token, place);
		break;
	case ROLE_STALL:
		take_event(assembler, EVENT_STALL, token, place);
		break;
	case ROLE_SAFEPOINT:
		take_event(assembler, EVENT_SAFEPOINT, token, place);
		break;
	case ROLE_SAMPLE:
		take_event(assembler, EVENT_SAMPLE, token, place);
		break;
	case ROLE_NOTICE:
		take_event(assembler, EVENT_NOTICE, token, place);
		break;
	case ROLE_OPERATION:
		assembler->operation = token_name(token);
		break;
	case ROLE_BANNER:
	case ROLE_SETTING:
		take_settings(assembler->tracker.run, token, line);
		break;
	case ROLE_FILE_CLOSED:
	case ROLE_FILE_OPENED:
		take_rotation(assembler, token, line);
		break;
	case ROLE_DROPPED:
		count_lost(assembler, value_or(token_value(token, line, F_NUMBER), 1));
		break;
	case ROLE_UNREADABLE:
	case ROLE_UNREADABLE_PAUSE:
		assembler_unread(assembler, line, token->role == ROLE_UNREADABLE_PAUSE);
		break;
	case ROLE_REFUSE:
		fail(assembler->tracker.ledger->failure, "this is %s, which gcsift does not read",
		     token->rule->message ? token->rule->message : token->rule->name);
		break;
	default:
		break;
	}
}
