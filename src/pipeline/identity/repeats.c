#include "pipeline/identity/repeats.h"

#include "track/join/links.h"

/* Among many runs of one program, a few pauses do agree to the microsecond by chance. */
enum { HITS_WITHOUT_DATES = 3, HITS_WITHOUT_CLOCK = 5 };
/* Beyond those that the sample leaves out: another output may have lines that the first lacked. */
enum { MISSES_ALLOWED = 4, MOST_HELD_BYTES = 8 << 20 };
/* So much at once is a file being read again, of which more is about to come. */
enum { BACKLOG_BYTES = 1 << 16 };
/* A repeat has the disorder of the original; a longer step back is the start of something else. */
#define SKIPPED_DISORDER_NS SECOND
/* No JVM's uptime is this long. */
#define EARLIEST_DATE (10000 * DAY)

void repeats_start(struct repeats *repeats, struct line_order *order)
{
	*repeats = (struct repeats){
		.order = order, .taken_at = UNKNOWN, .passed_at = UNKNOWN, .came_twice = true
	};
	seen_lines_start(&repeats->seen);
}

static struct ledger *ledger_of(const struct repeats *repeats)
{
	return repeats->order->assembler->tracker.ledger;
}

/* The end of a record may say no more than its duration, so it takes the stamp of the start. */
static struct fingerprint with_stamp(struct fingerprint print, const struct lexed *lexed,
                                     int64_t at)
{
	if (!known(print.at) && lexed->print.duration >= 0) {
		print.hash = fingerprint_mix(print.hash + (uint64_t)at, 0) | 1;
	}
	return print;
}

static void restart(struct repeats *repeats, enum beginning beginning)
{
	line_order_flush(repeats->order);
	assembler_restart(repeats->order->assembler, beginning);
	seen_lines_break(&repeats->seen);
}

static void pass(struct repeats *repeats, const struct line *line, const struct lexed *lexed,
                 const struct fingerprint *print)
{
	if (repeats->is_elsewhere) {
		repeats->is_elsewhere = false;
		restart(repeats, BEGINS_MIDWAY);
	} else if (lexed->print.role == ROLE_BANNER && !known(print->at) &&
	           !repeats->order->assembler->after_rotation) {
		seen_lines_break(&repeats->seen);
	}
	if (lexed->print.role == ROLE_STALL && known(print->at) &&
	    print->at < repeats->seen.open.latest) {
		repeats->late_stall_after = repeats->seen.unique_count;
	}
	repeats->passed_at = value_or(print->at, repeats->passed_at);
	seen_lines_add(&repeats->seen, print, line, lexed);
	line_order_take(repeats->order, line, lexed);
}

static void pass_torn(struct repeats *repeats, bool is_last)
{
	EACH_KEPT_LINE (line, &repeats->torn) {
		line_order_flush(repeats->order);
		assembler_take_kept(repeats->order->assembler, repeats->order->lexer, line, is_last);
	}
	repeats->torn.bytes.length = 0;
}

static void pass_kept(void *context, const struct line *line, const struct lexed *lexed)
{
	struct repeats *repeats = context;
	struct fingerprint print = with_stamp(fingerprint_of(line, lexed), lexed, repeats->passed_at);
	pass(repeats, line, lexed, &print);
}

static void release(struct repeats *repeats)
{
	repeats->mode = REPEATS_PASSING;
	pass_torn(repeats, repeats->is_unrelated);
	if (repeats->is_unrelated) {
		repeats->is_unrelated = repeats->is_elsewhere = false;
		restart(repeats, BEGINS_WITH_FILE);
	}
	EACH_KEPT_LINE (line, &repeats->held) {
		lexer_visit_kept(repeats->order->lexer, line, false, pass_kept, repeats);
	}
	kept_lines_free(&repeats->held);
}

static void enter_piece(struct repeats *repeats, size_t number)
{
	const struct piece_seen *piece = seen_piece(&repeats->seen, number);
	repeats->piece = number;
	repeats->lines_left = piece->last_unique ? UNKNOWN : piece->lines_after;
	repeats->sum_left = piece->sum_after;
	repeats->is_elsewhere = number != repeats->seen.closed_count;
}

static void drop_held(struct repeats *repeats)
{
	ledger_of(repeats)->is_irregular = true;
	if (repeats->holds_new_record || repeats->late_stall_after == repeats->seen.unique_count) {
		tracker_lose(&repeats->order->assembler->tracker, 1);
	}
	repeats->may_be_spliced = !line_order_drop_unstamped(repeats->order) && !repeats->begins_file;
	kept_lines_free(&repeats->held);
	repeats->is_unrelated = false;
	repeats->mode = REPEATS_SKIPPING;
}

static bool is_past_piece(const struct repeats *repeats, const struct fingerprint *print,
                          const struct line *line, const struct lexed *lexed)
{
	const struct piece_seen *piece = seen_piece(&repeats->seen, repeats->piece);
	if (print->at > piece->latest) {
		return true;
	}
	if (known(repeats->lines_left)) {
		return print->hash && (!repeats->lines_left || fingerprint_is_unique(line, lexed));
	}
	return known(print->at) && print->at == piece->latest && !repeats->is_elsewhere &&
	       fingerprint_is_unique(line, lexed) && !seen_lines_just_had(&repeats->seen, print);
}

static bool begins_anew(const struct repeats *repeats, const struct fingerprint *print,
                        const struct lexed *lexed)
{
	int64_t first_at = seen_piece(&repeats->seen, repeats->piece)->first_at;
	return (lexed->print.role == ROLE_BANNER && !repeats->after_rotation &&
	        lexed->dialect != DIALECT_OPENJ9) ||
	       value_minus(repeats->skipped_to, print->at) > SKIPPED_DISORDER_NS ||
	       (lexed->print.is_ordered && value_minus(first_at, print->at) > USUAL_DISORDER_NS);
}

static bool is_clockless(const struct repeats *repeats, const struct fingerprint *print)
{
	return !known(print->at) && !known(repeats->seen.open.latest);
}

/* Without a clock a JVM may well write a line again, so a repeat has to keep their order too.
 * False if this unique line does not. */
static bool keeps_sequence(struct repeats *repeats, const struct fingerprint *print,
                           struct sighted *found)
{
	if (!known(repeats->place)) {
		*found = seen_lines_find(&repeats->seen, print);
		repeats->place = value_plus(found->place, 1);
		return true;
	}
	return !seen_lines_compare(&repeats->seen, repeats->place++, print, found) ||
	       known(found->piece);
}

/* A JDK 8 record has no stamp on its later lines. If the repeat did not end as the original did,
 * some of its first lines were taken for the rest of another record. */
static void leave_piece(struct repeats *repeats)
{
	struct tracker *tracker = &repeats->order->assembler->tracker;
	if (repeats->is_elsewhere) {
		return;
	}
	repeats->torn.bytes.length = 0;
	if (repeats->may_be_spliced && run_has(tracker->run, TRAIT_LEGACY) &&
	    (repeats->lines_left || repeats->sum_left)) {
		tracker_lose(tracker, 1);
	}
}

/* False if the repeat has ended before this line. */
static bool skip(struct repeats *repeats, const struct line *line, const struct lexed *lexed,
                 const struct fingerprint *print)
{
	const struct seen_lines *seen = &repeats->seen;
	while (is_past_piece(repeats, print, line, lexed)) {
		const struct piece_seen *next = seen_piece(seen, repeats->piece + 1);
		if (!repeats->is_elsewhere || !next->follows || print->at < next->first_at) {
			leave_piece(repeats);
			return false;
		}
		enter_piece(repeats, repeats->piece + 1);
	}
	const struct piece_seen *piece = seen_piece(seen, repeats->piece);
	if (begins_anew(repeats, print, lexed) ||
	    (is_clockless(repeats, print) && !known(repeats->skipped_to) &&
	     fingerprint_is_unique(line, lexed) &&
	     !keeps_sequence(repeats, print, &(struct sighted){ 0 }))) {
		return false;
	}
	if (lexed->print.role == ROLE_SAFEPOINT && lexed->dialect == DIALECT_UNIFIED &&
	    !seen->has_safepoints && seen->unique_count > HITS_WITHOUT_DATES &&
	    fingerprint_is_unique(line, lexed) && print->at < piece->latest) {
		fail(ledger_of(repeats)->failure, "%s", TWO_OUTPUTS_IN_TURN);
	}
	repeats->after_rotation = lexed->print.role == ROLE_FILE_OPENED;
	repeats->skipped_to = value_max(repeats->skipped_to, print->at);
	if (print->hash && print->hash == piece->last_unique) {
		repeats->lines_left = piece->lines_after;
		repeats->sum_left = piece->sum_after;
	} else if (print->hash) {
		repeats->lines_left = value_minus(repeats->lines_left, 1);
		repeats->sum_left -= print->hash;
	}
	return true;
}

static bool proves_repeat(const struct repeats *repeats, size_t number,
                          const struct fingerprint *print)
{
	const struct piece_seen *piece = seen_piece(&repeats->seen, number);
	bool is_latest = number == repeats->seen.closed_count && piece->last_unique == print->hash &&
	                 !repeats->holds_new_record;
	if (is_clockless(repeats, print)) {
		return repeats->hits >= HITS_WITHOUT_CLOCK ||
		       (is_latest && repeats->hits >= HITS_WITHOUT_DATES);
	}
	return repeats->hits >= HITS_WITHOUT_DATES || repeats->taken_at > EARLIEST_DATE ||
	       piece_has_birth(piece, print) || is_latest;
}

static void hold(struct repeats *repeats, const struct line *line, const struct lexed *lexed,
                 const struct fingerprint *print)
{
	const struct seen_lines *seen = &repeats->seen;
	bool is_unique = fingerprint_is_unique(line, lexed);
	/* The end of a record may have no stamp of its own. */
	struct fingerprint placed = { is_unique ? repeats->taken_at : print->at, print->birth };
	bool is_new = known(placed.at) && (is_unique || placed.at > seen->open.latest) &&
	              !seen_lines_cover(seen, &placed);
	struct sighted found = { UNKNOWN, UNKNOWN };
	if (is_unique && is_clockless(repeats, print)) {
		is_new = !keeps_sequence(repeats, print, &found);
	} else if (is_unique && !is_new) {
		found = seen_lines_find(seen, print);
	}
	if (known(found.piece)) {
		repeats->hits++;
		repeats->misses = 0;
		if (proves_repeat(repeats, (size_t)found.piece, print)) {
			drop_held(repeats);
			enter_piece(repeats, (size_t)found.piece);
			repeats->skipped_to = UNKNOWN;
			repeats->place = found.place;
			skip(repeats, line, lexed, print);
			return;
		}
	}
	if (repeats->begins_file && known(print->at) && print->hash &&
	    print->hash == seen->last_start && !repeats->is_unrelated) {
		repeats->held.bytes.length = 0; /* they come before a line that has been seen */
	}
	if (is_unique && !known(found.piece)) {
		repeats->misses++;
		repeats->holds_new_record |= seen->stride == 1 && known(print->at) &&
		                             !lexed->print.may_recur && lexed->print.role != ROLE_SAFEPOINT;
	}
	kept_lines_add(&repeats->held, line_to_keep(line, lexed), line->text);
	if (is_new || repeats->misses > seen->stride + MISSES_ALLOWED ||
	    repeats->held.bytes.length > MOST_HELD_BYTES) {
		release(repeats);
	}
}

static void begin_holding(struct repeats *repeats)
{
	repeats->mode = REPEATS_HOLDING;
	repeats->is_calm = false;
	repeats->hits = repeats->misses = 0;
	repeats->place = UNKNOWN;
	repeats->ticks = 0;
	repeats->begins_file = repeats->holds_new_record = false;
}

static bool may_begin_repeat(struct repeats *repeats, const struct line *line,
                             const struct lexed *lexed, const struct fingerprint *print)
{
	struct seen_lines *seen = &repeats->seen;
	if (lexed->print.heads_log) {
		return seen->unique_count;
	}
	if (!known(print->at) || !seen->unique_count) {
		return is_clockless(repeats, print) && fingerprint_is_unique(line, lexed) &&
		       known(seen_lines_find(seen, print).piece);
	}
	int64_t step = value_or(value_minus(print->at, seen->open.latest), 0);
	if (step < -USUAL_DISORDER_NS || step / 2 > seen->open.longest_step || repeats->is_elsewhere) {
		return seen_lines_cover(seen, print);
	}
	return (print->at >= seen->next_first && seen_lines_reach(seen, print)) ||
	       (print->hash == seen->last_start && print->hash && lexed->dialect != DIALECT_UNIFIED) ||
	       (print->at <= seen->last_unique_at && fingerprint_is_unique(line, lexed) &&
	        !fingerprint_is_brief(line, lexed) && seen_lines_just_had(seen, print));
}

/* A JVM may write some lines twice itself, but not line after line, and never a cycle's pause. */
static bool is_doubled(struct repeats *repeats, const struct lexed *lexed,
                       const struct fingerprint *print)
{
	bool is_same = print->hash == repeats->last_hash && print->birth == repeats->last_birth;
	repeats->last_hash = print->hash;
	repeats->last_birth = print->birth;
	if (lexed->has_rule) {
		repeats->is_doubling = is_same ? repeats->is_doubling : repeats->came_twice;
		repeats->came_twice = is_same;
	}
	return is_same && (repeats->is_doubling || lexed->print.takes_turns);
}

static void examine(struct repeats *repeats, const struct line *line, const struct lexed *lexed,
                    const struct fingerprint *plain)
{
	if (plain->hash && is_doubled(repeats, lexed, plain)) {
		ledger_of(repeats)->is_irregular = true;
		return;
	}
	repeats->taken_at = value_or(plain->at, repeats->taken_at);
	const struct fingerprint stamped = with_stamp(*plain, lexed, repeats->taken_at);
	const struct fingerprint *print = &stamped;
	if (repeats->mode == REPEATS_SKIPPING) {
		if (skip(repeats, line, lexed, print)) {
			return;
		}
		repeats->mode = REPEATS_PASSING;
	}
	if (repeats->mode == REPEATS_PASSING) {
		if (line->torn || !may_begin_repeat(repeats, line, lexed, print)) {
			pass(repeats, line, lexed, print);
			return;
		}
		begin_holding(repeats);
	}
	hold(repeats, line, lexed, print);
}

void repeats_examine(struct repeats *repeats, const struct line *line, const struct lexed *lexed,
                     const struct fingerprint *plain)
{
	examine(repeats, line, lexed, plain);
	repeats->is_calm = repeats->mode == REPEATS_PASSING && !repeats->is_elsewhere &&
	                   !repeats->came_twice && !repeats->is_doubling;
}

bool repeats_may_include(const struct repeats *repeats, const struct run *head)
{
	const struct continuity *log = &head->continuity;
	struct fingerprint first = { log->begin,
		                         link_start_is_known(head) ? log->first_origin : UNKNOWN };
	return known(first.at) ? seen_lines_cover(&repeats->seen, &first)
	                       : is_clockless(repeats, &first) && repeats->seen.unique_count;
}

void repeats_expect(struct repeats *repeats, bool is_unrelated)
{
	repeats_flush(repeats);
	begin_holding(repeats);
	repeats->begins_file = true;
	repeats->is_unrelated = is_unrelated;
}

void repeats_flush(struct repeats *repeats)
{
	if (repeats->mode != REPEATS_HOLDING) {
		return;
	}
	if (repeats->hits >= (known(repeats->place) ? HITS_WITHOUT_DATES : 1) && !repeats->misses &&
	    !repeats->holds_new_record) {
		drop_held(repeats);
		repeats->mode = REPEATS_PASSING;
	} else {
		release(repeats);
	}
}

void repeats_tick(struct repeats *repeats)
{
	size_t held = repeats->held.bytes.length;
	if (held && (held < BACKLOG_BYTES || ++repeats->ticks > 1)) {
		repeats_flush(repeats);
	}
}

void repeats_close(struct repeats *repeats)
{
	repeats_flush(repeats);
	pass_torn(repeats, true);
	seen_lines_free(&repeats->seen);
	kept_lines_free(&repeats->held);
	kept_lines_free(&repeats->torn);
}
