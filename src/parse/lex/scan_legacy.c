/* A legacy line: stamps, brackets, sizes and durations in any order, with words for the rules. */
#include "parse/lex/scan.h"

enum { UPTIME_DECIMALS = 3 };

/* The brackets that this line has opened so far. */
struct brackets {
	struct bracket {
		size_t token;
		bool unknown; /* no rule opened it */
	} open[SCAN_TOKENS];
	size_t depth;
};

/* Stamps that two threads write at once run together: "6.1006.100: ". */
static const char *uptime_end(const char *at, const char *end, int glued)
{
	const char *point = skip_digits(at, end);
	if (point == at || end - point < UPTIME_DECIMALS + 2 || (*point != '.' && *point != ',') ||
	    skip_digits(point + 1, end) <= point + UPTIME_DECIMALS) {
		return NULL;
	}
	const char *next = point + 1 + UPTIME_DECIMALS;
	bool ends =
	    *next == ':' || date_scan(next, end).length || (glued && uptime_end(next, end, glued - 1));
	return ends ? next : NULL;
}

static void continue_stamp(struct scan *scan)
{
	size_t count = scan->lexed.token_count;
	if (!count || scan->tokens[count - 1].role != ROLE_STAMP ||
	    scan->tokens[count - 1].number_count > 2) {
		scan_add_token(scan, ROLE_STAMP);
	}
}

static const char *scan_stamp(struct scan *scan, const char *at)
{
	struct date_layout date = date_scan(at, scan->end);
	const char *next = at + date.length;
	if (date.length) {
		if (date.zone_offset && next < scan->end && (*next == ':' || is_digit(*next))) {
			continue_stamp(scan);
			scan_add_site(scan, site_for_date(scan->line, at, date));
		}
		return next;
	}
	next = uptime_end(at, scan->end, 2);
	if (next) {
		continue_stamp(scan);
		scan_add_number(scan, number_scan(at, next), F_UPTIME, SECOND);
	}
	return next;
}

static const char *scan_id(struct scan *scan, const char *at)
{
	struct number number = number_scan(at + 1, scan->end);
	if (number.end > number.start && skip_word(number.point, scan->end, ": ")) {
		continue_stamp(scan);
		scan_add_number(scan, number, F_GC_ID, 1);
	}
	return number.end;
}

/* A size that lacks its unit, as when retyped, has that of the size before. */
static const char *scan_size(struct scan *scan, const char *at, enum field field, int64_t *scale)
{
	struct number number = number_scan(skip_spaces(at, scan->end), scan->end);
	*scale = number.unit.length ? unit_scale(UNIT_BYTES, number.unit) : *scale;
	if (!scan_add_number(scan, number, field, *scale)) {
		return NULL;
	}
	return skip_spaces(number.unit.text + number.unit.length, scan->end);
}

/* "before->after(capacity)", perhaps without the capacity; or a snapshot, "used(capacity)". */
static const char *scan_sizes(struct scan *scan, const char *at)
{
	struct token *token = scan_add_token(scan, ROLE_SIZES);
	int64_t scale = 0;
	const char *end = scan->end;
	const char *next = scan_size(scan, at, F_BEFORE, &scale);
	const char *arrow = next ? skip_word(next, end, "->") : NULL;
	if (arrow) {
		next = scan_size(scan, arrow, F_AFTER, &scale);
	} else if (next) {
		token->numbers[0].field = F_BYTES;
	}
	if (next && skip_word(next, end, "(")) {
		next = scan_size(scan, next + 1, F_CAPACITY, &scale);
		next = next ? skip_word(next, end, ")") : NULL;
	} else if (!arrow || (next && next < end && *next != ',' && *next != ']')) {
		next = NULL;
	}
	if (!next) {
		scan_truncate(scan, scan->lexed.token_count - 1U);
	}
	return next;
}

static bool has_rule_since(const struct scan *scan, size_t first)
{
	for (size_t i = first; i < scan->lexed.token_count; i++) {
		if (scan->tokens[i].rule && scan->tokens[i].role != ROLE_IGNORE) {
			return true;
		}
	}
	return false;
}

/* An unknown bracket that closes on its own line is dropped with all that it holds. */
static bool add_close(struct scan *scan, struct brackets *brackets)
{
	if (brackets->depth) {
		const struct bracket *bracket = &brackets->open[--brackets->depth];
		if (bracket->unknown && !has_rule_since(scan, bracket->token)) {
			scan_truncate(scan, bracket->token);
			return false;
		}
	}
	scan_add_token(scan, ROLE_CLOSE);
	return true;
}

/* ", 0.0123 secs]". The comma and the fraction tell it from the tail of a damaged number. */
static const char *scan_duration(struct scan *scan, struct brackets *brackets, struct number number)
{
	const char *before = number.start;
	while (before > scan->line && before[-1] == ' ') {
		before--;
	}
	const char *close = skip_spaces(number.unit.text + number.unit.length, scan->end);
	if (before == scan->line || (before[-1] != ',' && before[-1] != ')') ||
	    number.point == number.end || close == scan->end || *close != ']') {
		return NULL;
	}
	if (add_close(scan, brackets)) {
		scan_add_number(scan, number, F_DURATION, unit_scale(UNIT_S, number.unit));
	}
	return close + 1;
}

static const char *scan_number(struct scan *scan, struct brackets *brackets, const char *at)
{
	struct number number = number_scan(at, scan->end);
	const char *next = scan_stamp(scan, at);
	if (!next && number.unit.length) {
		char unit = number.unit.text[0];
		if (unit == 's' || (unit == 'm' && number.unit.length > 1)) {
			next = scan_duration(scan, brackets, number);
		} else if (number.unit.length <= 2) {
			next = scan_sizes(scan, at);
		}
	}
	return next ? next : number.end;
}

static bool opens_bracket(enum role role)
{
	return role == ROLE_PAUSE_START || role == ROLE_CONCURRENT_START || role == ROLE_PHASE_START ||
	       role == ROLE_SPACE;
}

static const char *scan_structure(struct scan *scan, struct brackets *brackets, const char *at)
{
	if (is_digit(*at)) {
		return scan_number(scan, brackets, at);
	}
	if (*at == '#') {
		return scan_id(scan, at);
	}
	if (*at == '[') {
		brackets->open[brackets->depth++] = (struct bracket){ scan->lexed.token_count, true };
		scan_add_token(scan, ROLE_OPEN);
	} else if (*at == ']') {
		add_close(scan, brackets);
	}
	bool word = is_letter(*at++);
	while (word && at < scan->end && is_letter(*at)) {
		at++;
	}
	return at;
}

/* An unknown bracket left open is an array's type or an address range, unless the JVM stamped it.
 */
static void drop_strays(struct scan *scan, const struct brackets *brackets)
{
	for (size_t i = 0; i < brackets->depth; i++) {
		size_t token = brackets->open[i].token;
		if (brackets->open[i].unknown && !(token && scan->tokens[token - 1].role == ROLE_STAMP)) {
			scan->tokens[token].role = ROLE_IGNORE;
		}
	}
}

bool scan_legacy(struct scan *scan)
{
	struct brackets brackets;
	brackets.depth = 0;
	scan_begin(scan, DIALECT_LEGACY);
	const char *at = scan->line;
	while ((at = skip_spaces(at, scan->end)) < scan->end && scan_has_room(scan, at)) {
		const char *next = scan_rules(scan, at, false);
		size_t last = scan->lexed.token_count - 1U;
		if (next && opens_bracket(scan->tokens[last].role)) {
			brackets.open[brackets.depth++] = (struct bracket){ last, false };
		}
		at = next ? next : scan_structure(scan, &brackets, at);
	}
	drop_strays(scan, &brackets);
	return scan->lexed.token_count > 0;
}
