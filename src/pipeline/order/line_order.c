#include "pipeline/order/line_order.h"

#include "pipeline/identity/seen_lines.h"

enum { MOST_WAITING_BYTES = 1 << 16 };
/* Each cut costs memory until the log has been read, and a bursty log has many long silences. */
enum { MOST_CUTS = 24, COLLECTIONS_BEFORE_A_CUT = 4 };

static void pass_on(struct line_order *order, size_t break_offset)
{
	struct kept_lines *lines = &order->waiting;
	EACH_KEPT_LINE (line, lines) {
		if (line == kept_line_at(lines, break_offset)) {
			assembler_restart(order->assembler, BEGINS_MIDWAY);
		}
		assembler_take_kept(order->assembler, order->lexer, line, false);
	}
	lines->bytes.length = 0;
}

void line_order_flush(struct line_order *order)
{
	pass_on(order, SIZE_MAX);
}

bool line_order_drop_unstamped(struct line_order *order)
{
	bool has_some = order->waiting.bytes.length > order->unstamped_from;
	if (has_some) {
		order->waiting.bytes.length = order->unstamped_from;
	}
	return has_some;
}

static void add_waiting(struct line_order *order, const struct line *line,
                        const struct lexed *lexed, int64_t at)
{
	if (!order->waiting.bytes.length) {
		order->last_at = order->assembler->tracker.clock.latest[ORDER_LOOSE];
		order->unstamped_from = order->break_offset = 0;
		order->break_step = UNKNOWN;
	}
	kept_lines_add(&order->waiting, line_to_keep(line, lexed), line->text);
	if (known(at)) {
		int64_t step = value_max(value_minus(at, order->last_at), value_minus(order->last_at, at));
		if (step > order->break_step) {
			order->break_step = step;
			order->break_offset = order->unstamped_from;
		}
		order->last_at = at;
		order->unstamped_from = order->waiting.bytes.length;
	}
}

/* Without GC ids or rotation lines, only its length shows that a silence may be a missing piece. */
static bool is_suspect_silence(struct line_order *order, const struct lexed *lexed, int64_t at)
{
	const struct continuity *log = &order->assembler->tracker.run->continuity;
	bool is_suspect = order->collections >= COLLECTIONS_BEFORE_A_CUT && order->cuts < MOST_CUTS &&
	                  value_minus(at, log->end) / 2 > log->longest_silence &&
	                  !known(log->closed_time);
	order->collections += order->collections < COLLECTIONS_BEFORE_A_CUT && lexed->token_count > 1 &&
	                      lexed->tokens[1].role == ROLE_PAUSE_START;
	return is_suspect;
}

/* Nested pauses skip an id too, but not after a long silence. */
static bool skips_an_id(const struct line_order *order, const struct glance *glance)
{
	const struct tracker *tracker = &order->assembler->tracker;
	const struct continuity *log = &tracker->run->continuity;
	return tracker->ids.anchored && glance->id > tracker->ids.highest + 1 &&
	       order->cuts < MOST_CUTS &&
	       !tracker_breaks(tracker, &glance->stamp, glance->id, ORDER_LOOSE) &&
	       value_minus(glance->at, log->end) / 2 > log->longest_silence;
}

static void end_at_gap(struct line_order *order, int64_t at)
{
	const struct continuity *log = &order->assembler->tracker.run->continuity;
	line_order_flush(order);
	assembler_release(order->assembler);
	/* The record's own end has been found, so the bar is higher than between two whole files. */
	if (value_minus(at, log->end) / 10 > log->longest_silence) {
		assembler_restart(order->assembler, BEGINS_WITH_FILE);
	}
}

__attribute__((noinline)) static void
take_with_care(struct line_order *order, const struct line *line, const struct lexed *lexed)
{
	struct assembler *assembler = order->assembler;
	const struct tracker *tracker = &assembler->tracker;
	int64_t latest = tracker->clock.latest[ORDER_LOOSE];
	bool is_waiting = order->waiting.bytes.length;
	bool is_unified = lexed->dialect == DIALECT_UNIFIED;
	if (!known(latest) || line->torn) {
		line_order_flush(order);
		assembler_take(assembler, line, lexed);
		return;
	}
	struct glance glance = assembler_glance(assembler, line, lexed);
	int64_t at = glance.at;
	int64_t step = value_minus(at, latest);
	bool in_doubt = is_waiting && (is_unified || glance.is_orphan);
	if (known(step)) {
		bool needs_id = is_unified && !lexed->has_id && tracker->ids.anchored;
		/* A wall clock may have been set back; ids that carry on show that it was. */
		bool carries_on = run_has(tracker->run, TRAIT_WALL_CLOCK) && tracker->ids.anchored &&
		                  value_near(glance.id, tracker->ids.highest, 1);
		in_doubt = (step < -USUAL_DISORDER_NS && !carries_on) ||
		           (needs_id && (is_waiting || step > USUAL_DISORDER_NS));
	} else if (glance.is_orphan) {
		in_doubt = true;
	}
	bool is_banner = is_unified && lexed->token_count > 1 && lexed->tokens[1].role == ROLE_BANNER;
	bool breaks = (in_doubt || is_waiting) && known(step) &&
	              (is_banner || assembler_would_break(assembler, lexed, &glance));
	if (order->may_hold_gap && known(step)) {
		order->may_hold_gap = false;
		end_at_gap(order, at);
	}
	bool cuts = order->cuts_at_silences && known(step) && !breaks &&
	            (is_unified ? skips_an_id(order, &glance) : is_suspect_silence(order, lexed, at));
	if (cuts) {
		order->cuts++;
		order->collections = 1;
		assembler_cut(assembler);
	}
	if (!is_waiting && (!in_doubt || breaks || is_banner)) {
		assembler_take(assembler, line, lexed);
		return;
	}
	add_waiting(order, line, lexed, at);
	if (breaks) {
		pass_on(order, order->break_offset);
	} else if (!in_doubt || is_banner || order->waiting.bytes.length > MOST_WAITING_BYTES) {
		line_order_flush(order);
	}
}

/* True if the line can be neither the start of another piece nor the rest of a lost one. */
static bool is_in_order(const struct line_order *order, const struct line *line,
                        const struct lexed *lexed)
{
	const struct assembler *assembler = order->assembler;
	const struct tracker *tracker = &assembler->tracker;
	const struct token *first = lexed->tokens;
	if (first->role != ROLE_STAMP) {
		return assembler_expects_unstamped(assembler, lexed);
	}
	int64_t step =
	    value_minus(line->values[first->stamp.uptime], tracker->clock.latest[ORDER_LOOSE]);
	if (step < 0 || !run_has(tracker->run, TRAIT_UPTIME) || order->may_hold_gap) {
		return false;
	}
	if (lexed->dialect == DIALECT_UNIFIED) {
		return lexed->has_id ? id_of(first, line) - 1 <= tracker->ids.highest
		                     : step <= USUAL_DISORDER_NS;
	}
	return !order->cuts_at_silences || (order->collections >= COLLECTIONS_BEFORE_A_CUT &&
	                                    step / 2 <= tracker->run->continuity.longest_silence);
}

void line_order_take(struct line_order *order, const struct line *line, const struct lexed *lexed)
{
	if (!order->waiting.bytes.length && is_in_order(order, line, lexed)) {
		assembler_take(order->assembler, line, lexed);
	} else {
		take_with_care(order, line, lexed);
	}
}

void line_order_free(struct line_order *order)
{
	kept_lines_free(&order->waiting);
}
