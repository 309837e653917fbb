#include "parse/assemble/dialects.h"

#include "base/memory.h"
#include "parse/assemble/g1.h"
#include "parse/assemble/selection.h"
#include "track/join/links.h"

void assembler_open(struct assembler *assembler, struct ledger *ledger, const char *source)
{
	*assembler = (struct assembler){ .held = memory_zeroed(1, sizeof(struct event)),
		                             .spare = memory_zeroed(1, sizeof(struct event)) };
	tracker_open(&assembler->tracker, ledger, source);
}

/* True if the lines to come may add to the pause that is held. */
static bool awaits_more(const struct assembler *assembler)
{
	bool has_details = (assembler->times_seen || assembler->pauses_seen < 2) &&
	                   !collectors[assembler->held->meaning.collector].is_concurrent;
	return has_details || unified_may_nest(assembler);
}

static void finish_dialects(struct assembler *assembler)
{
	struct edges *edges = assembler->tracker.run->edges;
	if (edges && !assembler->tracker.keeper.inner) {
		if (assembler->holding && !awaits_more(assembler)) {
			assembler_release(assembler);
		}
		edges->holds_pause = assembler->holding;
		edges->ends_with_rotation = assembler->after_rotation;
		tracker_begin_closing(&assembler->tracker);
	}
	unified_finish(assembler);
	legacy_finish(assembler);
	openj9_finish(assembler);
	assembler_release(assembler);
	free(assembler->zgc);
	assembler->zgc = NULL;
	assembler->operation = assembler->stall_heading = NULL;
	assembler->threads = 0;
	assembler->pauses_seen = assembler->like_pauses = 0;
	assembler->times_seen = false;
}

void assembler_restart(struct assembler *assembler, enum beginning beginning)
{
	if (assembler->is_mending) {
		assembler->would_have_broken = true;
		return;
	}
	finish_dialects(assembler);
	tracker_restart(&assembler->tracker, beginning);
}

void assembler_cut(struct assembler *assembler)
{
	finish_dialects(assembler);
	tracker_cut(&assembler->tracker);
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
	struct tracker *tracker = &assembler->tracker;
	bool matters = true;
	if (lexed->dialect == DIALECT_UNIFIED) {
		struct gc_ids before = tracker->ids;
		unified_take(assembler, line, lexed);
		matters = lexed->token_count > 1 || tracker->ids.highest != before.highest ||
		          tracker->ids.recent != before.recent || unified_is_damaged(assembler, lexed);
	} else if (lexed->dialect == DIALECT_LEGACY) {
		bool was_in_record = legacy_is_in_record(assembler);
		legacy_take(assembler, line, lexed);
		/* An application's lines have brackets and sizes too. */
		matters = lexed->has_rule || was_in_record || legacy_is_in_record(assembler) ||
		          lexed->tokens->role == ROLE_STAMP ||
		          lexed->tokens[lexed->token_count - 1].role == ROLE_CLOSE ||
		          (tracker->run->edges && tracker->run->edges->head_weight);
	} else {
		openj9_take(assembler, line, lexed);
	}
	struct kept_line *torn =
	    line->torn && tracker->run->edges ? kept_line_at(&tracker->run->edges->torn_line, 0) : NULL;
	if (torn) {
		torn->has_rule |= lexed->has_rule || unified_is_the_jvms(assembler, lexed);
	}
	if (matters && tracker->run->edges) {
		edge_keeper_keep(&tracker->keeper, tracker->run, line_to_keep(line, lexed), line->text);
	}
}

static void take_record(void *assembler, const struct line *line, const struct lexed *lexed)
{
	assembler_take(assembler, line, lexed);
}

void assembler_take_kept(struct assembler *assembler, struct lexer *lexer,
                         const struct kept_line *kept, bool torn)
{
	if (torn) {
		assembler_expect_torn(assembler, &(struct line){ .text = kept_line_text(kept).text,
		                                                 .length = kept->length,
		                                                 .file = kept->file,
		                                                 .number = kept->number,
		                                                 .wrapper_date = kept->wrapper_date });
	}
	lexer_visit_kept(lexer, kept, torn, take_record, assembler);
}

void assembler_expect_torn(struct assembler *assembler, const struct line *line)
{
	if (tracker_begin_closing(&assembler->tracker)) {
		struct edges *edges = assembler->tracker.run->edges;
		edges->holds_pause = assembler->holding;
		kept_lines_add(&edges->torn_line, line_to_keep(line, NULL), line->text);
	}
}

static struct stamp with_zone(const struct tracker *tracker, struct stamp stamp)
{
	if (known(stamp.wall_ns) && !known(stamp.zone_ns)) {
		struct date date = tracker_place_date(tracker, stamp.wall_ns);
		stamp.wall_ns = date.utc_ns;
		stamp.zone_ns = date.zone_ns;
	}
	return stamp;
}

bool assembler_expects_unstamped(const struct assembler *assembler, const struct lexed *lexed)
{
	return lexed->dialect != DIALECT_LEGACY || legacy_is_in_record(assembler) ||
	       (assembler->holding && awaits_more(assembler));
}

struct glance assembler_glance(const struct assembler *assembler, const struct line *line,
                               const struct lexed *lexed)
{
	struct glance glance = { NO_STAMP, UNKNOWN, UNKNOWN, false };
	const struct token *first = lexed->tokens;
	if (first->role == ROLE_STAMP) {
		if (!lexed->has_rule && !unified_is_the_jvms(assembler, lexed)) {
			return glance;
		}
		glance.stamp = with_zone(&assembler->tracker, stamp_of(first, line));
		glance.id = lexed->has_id ? id_of(first, line) : UNKNOWN;
		glance.at = clock_instant(&assembler->tracker.run->continuity, &glance.stamp);
	} else if (!assembler_expects_unstamped(assembler, lexed)) {
		glance.is_orphan = first->role != ROLE_PAUSE_START && first->role != ROLE_BANNER &&
		                   first->role != ROLE_SETTING && first->role != ROLE_FILE_OPENED &&
		                   first->role != ROLE_FILE_CLOSED && first->role != ROLE_REFUSE;
	}
	return glance;
}

bool assembler_would_break(const struct assembler *assembler, const struct lexed *lexed,
                           const struct glance *glance)
{
	const struct token *token = lexed->token_count > 1 ? &lexed->tokens[1] : NULL;
	enum order order = ORDER_LOOSE;
	if (token && lexed->dialect == DIALECT_UNIFIED) {
		order = unified_order_of(token);
	} else if (token && (token->role == ROLE_PAUSE_START || token->role == ROLE_SAFEPOINT)) {
		order = token->role == ROLE_SAFEPOINT ? ORDER_CLOSE : ORDER_STRICT;
	}
	return tracker_breaks(&assembler->tracker, &glance->stamp, glance->id, order);
}

bool assembler_is_past_start(const struct assembler *assembler)
{
	const struct run *run = assembler->tracker.run;
	return assembler->pauses_seen || run_has(run, TRAIT_JVM_START) ||
	       (run_has(run, TRAIT_PAUSES) && !(run->edges && run->edges->head_weight));
}

void assembler_tick(struct assembler *assembler)
{
	if (assembler->holding && ++assembler->ticks_held > 1 && !unified_may_nest(assembler)) {
		assembler_release(assembler);
	}
}

int64_t assembler_keep_time(struct assembler *assembler, struct stamp *stamp, int64_t id,
                            enum order order)
{
	struct tracker *tracker = &assembler->tracker;
	if (tracker_expects(tracker, stamp, id)) {
		return tracker_see_line(tracker, stamp, id, order);
	}
	*stamp = with_zone(tracker, *stamp);
	/* A held pause is placed by the clocks as they were when it ran. */
	if (assembler->holding && clock_has_jumped(&tracker->run->continuity, stamp) &&
	    !unified_may_nest(assembler)) {
		assembler_release(assembler);
	}
	if (tracker_breaks(tracker, stamp, id, order)) {
		assembler_restart(assembler,
		                  gc_ids_jump_ahead(&tracker->ids, id) ? BEGINS_WITH_JUMP : BEGINS_MIDWAY);
	}
	return tracker_see_line(tracker, stamp, id, order);
}

void assembler_see_banner(struct assembler *assembler, enum trait dialect)
{
	if (!assembler->after_rotation) {
		if (assembler->tracker.run->number ||
		    run_has(assembler->tracker.run, TRAIT_LEGACY | TRAIT_UNIFIED)) {
			assembler_restart(assembler, BEGINS_MIDWAY);
		}
		tracker_jvm_started(&assembler->tracker);
	}
	assembler->after_rotation = false;
	tracker_see_trait(&assembler->tracker, dialect);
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
		g1_complete(&assembler->tracker.run->settings, assembler->held);
		tracker_record(&assembler->tracker, assembler->held);
	}
}

void assembler_hold(struct assembler *assembler, struct event **pause, const struct line *line)
{
	struct event *event = *pause;
	assembler_release(assembler);
	note_wrapper(event, line);
	event->meaning.kind = event->meaning.kind ? event->meaning.kind : KIND_CYCLE;
	if (selection_repeats_step(&assembler->like_pauses, assembler->held, event,
	                           assembler->tracker.run->settings.collector)) {
		tracker_lose(&assembler->tracker, 1);
	}
	/* In a unified log the GC ids tell. */
	if (event->meaning.kind == KIND_FULL && assembler->pauses_seen &&
	    run_has(assembler->tracker.run, TRAIT_LEGACY) &&
	    selection_implies_young(assembler->held, event)) {
		tracker_see_trait(&assembler->tracker, TRAIT_YOUNG_IMPLIED);
	}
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
	if (assembler->holding && (event->type == EVENT_SAFEPOINT || !awaits_more(assembler))) {
		assembler_release(assembler);
	}
	note_wrapper(event, line);
	assembler->like_pauses = event->type == EVENT_CONCURRENT ? 0 : assembler->like_pauses;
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

void assembler_lost(struct assembler *assembler, const struct event *pause)
{
	char *text =
	    text_format("%s: no duration follows", pause->name ? pause->name->text : "a pause");
	tracker_note_unread(&assembler->tracker, pause->file, pause->line, span_of(text));
	free(text);
	tracker_lose(&assembler->tracker, 1);
}

void assembler_unread(struct assembler *assembler, const struct line *line, bool pause_lost)
{
	if (!line->torn) {
		tracker_note_unread(&assembler->tracker, line->file, line->number,
		                    (struct span){ line->text, line->length });
		tracker_lose(&assembler->tracker, pause_lost);
	}
}

void assembler_add_part(struct event *pause, const struct token *token, const struct line *line)
{
	if (token->role == ROLE_PHASE) {
		event_add_phase(pause, token->name, token_value(token, line, F_DURATION));
	} else if (token->role == ROLE_AGE) {
		event_set_age(pause, token_value(token, line, F_NUMBER), token_value(token, line, F_BYTES));
	} else if (token->role == ROLE_REFERENCES) {
		event_add_references(pause, token_value(token, line, F_REFERENCES));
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

static void take_settings(struct tracker *tracker, const struct token *token,
                          const struct line *line)
{
	struct settings *settings = &tracker->run->settings;
	for (size_t i = 0; i < token->number_count; i++) {
		settings_state(settings, token->numbers[i].field, site_value(&token->numbers[i], line));
	}
	if (token->meaning.hints & HINT(COMMAND_LINE)) {
		settings_state_flags(settings, (struct span){ line->text, line->length });
	}
	settings_state_version(settings, name_text(token->name));
	tracker_see_collector(tracker, token->meaning.collector);
}

static void take_rotation(struct assembler *assembler, const struct token *token,
                          const struct line *line)
{
	struct tracker *tracker = &assembler->tracker;
	int64_t time = token_value(token, line, F_TIME);
	int64_t number = token_value(token, line, F_NUMBER);
	if (token->role == ROLE_FILE_CLOSED) {
		tracker_see_file_closed(tracker, time, number);
		return;
	}
	assembler_release(assembler);
	/* An heir cannot see the line before its first; the join will. */
	bool follows = link_rotation_follows(tracker->run, time, number) ||
	               (tracker->is_heir && !tracker->keeper.lines.bytes.length);
	if (!follows) {
		assembler_restart(assembler, BEGINS_WITH_FILE);
	}
	tracker_see_file_opened(tracker, time, number, !follows && !assembler->is_mending);
	assembler->after_rotation = true;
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
	if (type == EVENT_SAFEPOINT && assembler->threads) {
		event->value[F_THREADS] = assembler->threads;
		assembler->threads = 0;
	}
	event->name = type == EVENT_STALL ? assembler->stall_heading : event->name;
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
		assembler->operation = token->name;
		assembler->threads = value_or(token_value(token, line, F_THREADS), assembler->threads);
		break;
	case ROLE_STALL_HEADING:
		assembler->stall_heading = token->name;
		break;
	case ROLE_BANNER:
	case ROLE_SETTING:
		take_settings(&assembler->tracker, token, line);
		break;
	case ROLE_FILE_CLOSED:
	case ROLE_FILE_OPENED:
		take_rotation(assembler, token, line);
		break;
	case ROLE_DROPPED:
		tracker_lose(&assembler->tracker, value_or(token_value(token, line, F_NUMBER), 1));
		break;
	case ROLE_UNREADABLE:
	case ROLE_UNREADABLE_PAUSE:
		assembler_unread(assembler, line,
		                 token->role == ROLE_UNREADABLE_PAUSE ||
		                     token->meaning.marks & MARK(ALLOCATION_STALL));
		break;
	case ROLE_REFUSE:
		fail(assembler->tracker.ledger->failure, "this is %s, which gcsift does not read",
		     token->rule->source->message ? token->rule->source->message
		                                  : token->rule->source->name);
		break;
	default:
		break;
	}
}
