#include "pipeline/order/first_stamp.h"

#include "parse/assemble/assembler.h"

enum { STAMPS_AWAITED = 16, FEWEST_STAMPS = 5, MOST_WAITING_BYTES = 1 << 16, MOST_DIGITS = 8 };

static size_t whole_digits(struct span text)
{
	return (size_t)(skip_digits(text.text, text.text + text.length) - text.text);
}

size_t first_stamp_length(struct span text)
{
	const char *end = text.text + text.length;
	size_t digits = whole_digits(text);
	const char *point = text.text + digits;
	bool is_uptime = digits && digits <= MOST_DIGITS && end - point > 4 &&
	                 (*point == '.' || *point == ',') && skip_digits(point + 1, end) == point + 4 &&
	                 point[4] == ':';
	return is_uptime ? digits + strlen(".000:") : 0;
}

/* True if the second stamp is late enough for the first to have lost a digit. */
static bool leaves_room(const struct first_stamp *doubt)
{
	return doubt->second - doubt->first >= doubt->modulus;
}

/* The time to the second stamp, if the first had the leading digits that bring it nearest. */
static int64_t mended_silence(const struct first_stamp *doubt)
{
	return (doubt->second - doubt->first) % doubt->modulus;
}

static void see_stamp(struct first_stamp *doubt, const struct stamp *stamp, bool is_on_first_line)
{
	if (doubt->count == 0) {
		doubt->first = stamp->uptime_ns;
	} else if (doubt->count == 1) {
		doubt->second = stamp->uptime_ns;
		/* The cut took a date too, or a part of the same record has the stamp whole. */
		doubt->is_torn |=
		    leaves_room(doubt) && (known(stamp->wall_ns) ||
		                           (is_on_first_line && mended_silence(doubt) < 100 * MILLISECOND));
	} else {
		doubt->longest_silence =
		    value_max(doubt->longest_silence, stamp->uptime_ns - doubt->latest);
	}
	doubt->latest = stamp->uptime_ns;
	doubt->count++;
}

bool first_stamp_add(struct first_stamp *doubt, struct lexer *lexer, const struct line *line)
{
	struct span text = { line->text, line->length };
	bool is_first = !doubt->waiting.bytes.length;
	if (is_first) {
		doubt->modulus = SECOND;
		for (size_t i = 0; i < whole_digits(text); i++) {
			doubt->modulus *= 10;
		}
		doubt->is_torn = *text.text == '0' && whole_digits(text) > 1;
	}
	kept_lines_add(&doubt->waiting, line_to_keep(line, NULL), line->text);
	struct line record = *line;
	for (const struct lexed *lexed = NULL;
	     (lexed = lexer_next_record(lexer, &text, false, &record));) {
		for (size_t i = 0; lexed->dialect == DIALECT_LEGACY && i < lexed->token_count; i++) {
			struct stamp stamp = NO_STAMP;
			if (lexed->tokens[i].role == ROLE_STAMP) {
				stamp_add(&stamp, &lexed->tokens[i], &record);
			}
			if (known(stamp.uptime_ns)) {
				see_stamp(doubt, &stamp, is_first);
			}
		}
	}
	bool is_whole = doubt->count > 1 && !leaves_room(doubt);
	return !doubt->is_torn && !is_whole && doubt->count < STAMPS_AWAITED &&
	       doubt->waiting.bytes.length < MOST_WAITING_BYTES;
}

bool first_stamp_is_torn(const struct first_stamp *doubt)
{
	return doubt->is_torn || (doubt->count >= FEWEST_STAMPS && leaves_room(doubt) &&
	                          (doubt->second - doubt->first) / 10 > doubt->longest_silence &&
	                          mended_silence(doubt) / 4 <= doubt->longest_silence);
}
