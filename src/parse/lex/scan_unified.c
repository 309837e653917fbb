/* A unified line: decorators in brackets, perhaps "GC(n)", and a message for the rules. */
#include "parse/lex/scan.h"

enum {
	LONGEST_DECORATOR = 260,
	MOST_DECORATORS = 16,
	EPOCH_MS_DIGITS = 13,
	LONGEST_CUT_DECORATOR = 32
};
enum { HAS_CLOCK = HAS_DATE | HAS_UPTIME | HAS_TICKS };

struct decorators {
	unsigned present;
	bool verbose; /* debug or trace level */
	struct number_site time, uptime, ticks;
	struct number numbers[2];
	size_t number_count;
	struct span host, last;
	struct number id;
	const char *message;
};

static void read_clock(const struct scan *scan, struct decorators *found, struct number number)
{
	int64_t scale = unit_scale(UNIT_S, number.unit);
	/* Of two nanosecond fields the second is uptime; one alone may be either. */
	if (scale == 1 && !(found->present & HAS_TICKS)) {
		found->present |=
		    site_for_number(&found->ticks, scan->line, number, F_TICKS, 1) ? HAS_TICKS : 0;
	} else if (scale == MILLISECOND && number.point - number.start >= EPOCH_MS_DIGITS) {
		if (!(found->present & HAS_DATE) &&
		    site_for_number(&found->time, scan->line, number, F_TIME, scale)) {
			found->present |= HAS_DATE;
		}
	} else if (site_for_number(&found->uptime, scan->line, number, F_UPTIME, scale)) {
		found->present |= HAS_UPTIME;
	}
}

static bool read_level(struct decorators *found, struct span field)
{
	static const char *const levels[] = { "trace", "debug", "info", "warning", "error" };
	for (size_t i = 0; i < COUNT_OF(levels); i++) {
		if (span_equal(field, span_of(levels[i]))) {
			found->present |= HAS_LEVEL;
			found->verbose = i < 2;
			return true;
		}
	}
	return false;
}

/* The host comes before pid, level and tags. A last field of plain lower case is taken for tags. */
static void read_word(struct decorators *found, struct span field, bool last)
{
	bool plain = true;
	bool host_name = field.length > 0;
	for (size_t i = 0; i < field.length; i++) {
		char c = field.text[i];
		plain &= c >= 'a' && c <= 'z';
		host_name &= is_letter(c) || is_digit(c) || c == '-' || c == '.' || c == '_';
	}
	if (host_name && !(last && plain) && !(found->present & (HAS_LEVEL | HAS_NUMBER | HAS_WORD))) {
		found->host = field;
	}
	found->present |= HAS_WORD;
}

static void read_decorator(const struct scan *scan, struct decorators *found, struct span field,
                           bool last)
{
	const char *end = field.text + field.length;
	struct date_layout date = date_scan(field.text, end);
	struct number number = number_scan(field.text, end);
	bool numeric = number.end > number.start && number.unit.text + number.unit.length == end;
	if (date.length) {
		/* With two dates, the first is local and the second UTC. */
		found->time =
		    found->present & HAS_DATE ? found->time : site_for_date(scan->line, field.text, date);
		found->present |= HAS_DATE;
	} else if (numeric && number.unit.length && end[-1] == 's') {
		read_clock(scan, found, number);
	} else if (numeric && number.point == end && field.length < 11) {
		found->numbers[found->number_count > 0] = number;
		found->number_count++;
		found->present |= HAS_NUMBER;
	} else if (!read_level(found, field)) {
		read_word(found, field, last);
	}
}

static const char *read_id(struct decorators *found, const char *at, const char *end)
{
	const char *digits = skip_word(at, end, "GC(");
	const char *close = digits ? skip_digits(digits, end) : NULL;
	if (close == digits || close == end || *close != ')') {
		return at;
	}
	found->id = (struct number){ .start = digits, .point = close, .end = close };
	return skip_spaces(close + 1, end);
}

/* Decorators have a fixed order, so a clock out of turn begins the line that a cut one ran into. */
static bool begins_another_line(const struct decorators *found, struct span field)
{
	const char *end = field.text + field.length;
	struct number number = number_scan(field.text, end);
	bool is_uptime = number.point < number.end && span_equal(number.unit, span_of("s"));
	bool is_first_clock = is_uptime || date_scan(field.text, end).length;
	return found->present & HAS_LEVEL
	           ? number.end > number.start
	           : found->present & HAS_UPTIME && is_first_clock && field.text[-2] == ']';
}

static struct decorators read_decorators(const struct scan *scan, const char *at)
{
	struct decorators found = { 0 };
	for (int i = 0; i < MOST_DECORATORS && at < scan->end && *at == '['; i++) {
		size_t left = (size_t)(scan->end - at);
		const char *close = memchr(at, ']', left < LONGEST_DECORATOR ? left : LONGEST_DECORATOR);
		if (!close || memchr(at + 1, '[', (size_t)(close - at))) {
			break;
		}
		struct span field = span_between(skip_spaces(at + 1, close), close);
		while (field.length && field.text[field.length - 1] == ' ') {
			field.length--;
		}
		if (found.present & HAS_CLOCK && begins_another_line(&found, field)) {
			break;
		}
		found.last = field;
		/* People who retype a line often put spaces between the brackets. */
		at = skip_spaces(close + 1, scan->end);
		read_decorator(scan, &found, field, at == scan->end || *at != '[');
	}
	found.message = read_id(&found, at, scan->end);
	return found;
}

/* The next place where a line of the JVM's seems to begin: it writes whole lines, but the
 * application, or a JVM that died, may have left its own unfinished. */
static const char *find_later_record(const struct scan *scan, const char *from)
{
	for (const char *at = from; at < scan->end && (at = memchr(at, '[', (size_t)(scan->end - at)));
	     at++) {
		if ((at[-1] != ']' || at == from) && is_digit(at[1])) {
			struct decorators found = read_decorators(scan, at);
			if (found.present & HAS_CLOCK && (found.id.start || found.present & HAS_LEVEL)) {
				return at;
			}
		}
	}
	return NULL;
}

static void add_stamp(struct scan *scan, const struct decorators *found)
{
	scan_add_token(scan, ROLE_STAMP);
	if (found->present & (HAS_UPTIME | HAS_TICKS)) {
		scan_add_site(scan, found->present & HAS_UPTIME ? found->uptime : found->ticks);
	}
	scan->lexed.has_id = found->id.start && scan_add_number(scan, found->id, F_GC_ID, 1);
	if (found->number_count) {
		scan_add_number(scan, found->numbers[0], found->number_count > 1 ? F_PID : F_PID_OR_TID, 1);
	}
	if (found->host.length) {
		scan_add_text(scan, found->host, TEXT_THREAD);
	}
	if (found->present & HAS_DATE) {
		scan_add_site(scan, found->time);
	}
	scan->lexed.names_jvm = found->number_count || found->host.length;
	scan->lexed.decorators = (uint8_t)found->present;
}

static void match_message(struct scan *scan, const struct decorators *found)
{
	bool lacks_id = !scan->lexed.has_id;
	const char *next = scan_rules(scan, found->message, lacks_id);
	struct token *token = &scan->tokens[1];
	if (next && token->role == ROLE_PREFIX) {
		struct meaning meaning = token->meaning;
		scan_truncate(scan, 1);
		if (!scan_rules(scan, skip_spaces(next, scan->end), lacks_id)) {
			return;
		}
		meaning_add(&token->meaning, meaning);
	}
	scan_truncate(scan, 2);
	/* Parts of pauses are logged at these levels in the very words of a pause. */
	if (found->verbose && scan->lexed.token_count > 1 &&
	    (token->role == ROLE_PAUSE || token->role == ROLE_PAUSE_START ||
	     token->role == ROLE_UNREADABLE_PAUSE)) {
		token->role = ROLE_IGNORE;
	}
	/* At those levels a stall's start is logged too, which looks like its end cut short. */
	if (scan->lexed.token_count > 1 && token->role == ROLE_UNREADABLE &&
	    token->meaning.marks & MARK(ALLOCATION_STALL) && scan->end[-1] == ')' &&
	    (found->verbose || !(found->present & HAS_LEVEL))) {
		token->role = ROLE_IGNORE;
	}
}

/* True if the message is "Pause" in part or behind stray marks, or is cut off before that word. */
static bool may_have_been_pause(const struct scan *scan, const struct decorators *found)
{
	const char *at = found->message;
	const char *end = scan->end;
	while (end > at && end[-1] == ' ') {
		end--;
	}
	struct span rest = span_between(at, end);
	if (!scan->lexed.has_id) {
		bool within_id =
		    rest.length && is_letter(*at) &&
		    (rest.length > 3 ? skip_word(at, end, "GC(") && skip_digits(at + 3, end) == end
		                     : memcmp(at, "GC(", rest.length) == 0);
		bool within_decorator = rest.length && *at == '[' && !memchr(at, ']', rest.length) &&
		                        !memchr(at, '(', rest.length) &&
		                        rest.length < LONGEST_CUT_DECORATOR;
		if (!(found->present & HAS_CLOCK) || within_id || within_decorator) {
			return found->present & HAS_CLOCK;
		}
	}
	/* Other tags have blank lines of their own. */
	if (!rest.length) {
		return found->present & HAS_WORD && !span_equal(found->last, found->host)
		           ? span_equal(found->last, span_of("gc")) ||
		                 span_equal(found->last, span_of("gc,phases"))
		           : scan->lexed.has_id;
	}
	if (strchr("yYO", *at) && (rest.length == 1 || at[1] == ':')) {
		at = rest.length > 2 ? at + 2 : end; /* ZGC's generation */
	}
	while (at < end && !is_letter(*at) && !is_digit(*at)) {
		const char *tag_end = *at == '<' ? memchr(at, '>', (size_t)(end - at)) : NULL;
		at = (tag_end ? tag_end : at) + 1;
	}
	size_t length = (size_t)(end - at);
	return scan->lexed.has_id && (length || is_letter(*rest.text)) &&
	       memcmp(at, "Pause ", length < strlen("Pause ") ? length : strlen("Pause ")) == 0;
}

static bool scan_from(struct scan *scan, const struct decorators *found)
{
	scan_begin(scan, DIALECT_UNIFIED);
	add_stamp(scan, found);
	match_message(scan, found);
	const struct token *token = &scan->tokens[1];
	bool matched = scan->lexed.token_count > 1 && token->role != ROLE_IGNORE;
	if (matched && !found->present && !scan->lexed.has_id &&
	    token->rule->dialects & 1U << DIALECT_LEGACY) {
		return false; /* it may stand inside a legacy record */
	}
	scan->lexed.is_cut =
	    scan->lexed.token_count == 1 && !found->verbose && may_have_been_pause(scan, found);
	scan->lexed.has_no_message =
	    found->present & HAS_CLOCK && !scan->lexed.has_id && found->message >= scan->end;
	if (!matched && found->present & HAS_DATE && found->present & (HAS_UPTIME | HAS_TICKS)) {
		scan->tokens[0].number_count--; /* reading the date would add nothing */
	}
	return matched || scan->lexed.has_id || scan->lexed.is_cut || scan->lexed.has_no_message ||
	       found->present & HAS_LEVEL;
}

/* With neither a GC id nor a level, only a rule can show that a clock in brackets is the JVM's. */
static bool scan_behind_prefix(struct scan *scan)
{
	const char *at = memchr(scan->line, '[', (size_t)(scan->end - scan->line));
	if (!at || !is_digit(at[1])) {
		return false;
	}
	struct decorators found = read_decorators(scan, at);
	return found.present & HAS_CLOCK && scan_from(scan, &found) && scan->lexed.has_rule;
}

bool scan_unified(struct scan *scan)
{
	const char *start = skip_spaces(scan->line, scan->end);
	struct decorators found = read_decorators(scan, start);
	const char *whole_end = scan->end;
	const char *later = found.message < whole_end
	                        ? find_later_record(scan, found.message + (found.message == start))
	                        : NULL;
	scan->end = later ? later : whole_end;
	bool certain = scan_from(scan, &found);
	scan->end = whole_end;
	if (later) {
		scan_truncate(scan, certain ? SCAN_TOKENS : 0);
		scan->lexed.rest = (uint16_t)(later - scan->line);
		return true;
	}
	/* The start of the input may have torn the decorators off. */
	for (const char *at = found.message; !certain && (at = text_find(at, whole_end, "GC(")); at++) {
		struct decorators bare = { 0 };
		bare.message = read_id(&bare, at, whole_end);
		if (bare.id.start) {
			return scan_from(scan, &bare) && scan->lexed.has_rule;
		}
	}
	if (!certain && !found.present && scan_behind_prefix(scan)) {
		return true;
	}
	if (certain || !(found.present & HAS_CLOCK)) {
		return certain;
	}
	/* A time in brackets may also be a wrapper's, ahead of a legacy record. */
	if (!scan_legacy(scan) || !scan->lexed.has_rule) {
		scan_from(scan, &found);
	}
	return true;
}
