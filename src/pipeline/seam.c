#include "pipeline/seam.h"

#include <stdlib.h>

#include "base/limits.h"
#include "parse/assemble/assembler.h"

static void take_all(struct assembler *assembler, struct lexer *lexer,
                     const struct kept_lines *lines, const struct kept_line *except)
{
	EACH_KEPT_LINE (line, lines) {
		if (!except || line->number != except->number || line->file != except->file) {
			assembler_take_kept(assembler, lexer, line, false);
		}
	}
}

/* The two halves of a line that the cut went through, and then the rest of the head. */
static void take_cut(struct assembler *assembler, struct lexer *lexer, const struct kept_line *torn,
                     const struct edges *later)
{
	const struct kept_line *first = torn ? kept_line_at(&later->first_line, 0) : NULL;
	if (torn) {
		struct buffer text = { 0 };
		struct kept_lines whole = { 0 };
		struct kept_line line = first ? *first : *torn;
		buffer_add(&text, kept_line_text(torn));
		buffer_add(&text, first ? kept_line_text(first) : span_of(""));
		line.length = (uint32_t)value_min((int64_t)text.length, LIMIT_LINE_BYTES);
		kept_lines_add(&whole, line, text.text);
		take_all(assembler, lexer, &whole, NULL);
		kept_lines_free(&whole);
		free(text.text);
	}
	take_all(assembler, lexer, &later->head, first);
}

static int64_t unread_in(const struct totals *totals)
{
	return totals ? value_or(totals->unread_lines, 0) : 0;
}

static void correct_counts(struct input_counts *counts, const struct input_counts *found,
                           int64_t withdrawn)
{
	int64_t more = found->unread_lines - withdrawn;
	for (size_t i = 0; more > 0 && i < found->unread_shown; i++) {
		const struct unread_line *line = &found->unread[i];
		if (!input_counts_show(counts, line)) {
			input_counts_add_unread(counts, line->file, line->line, span_of(line->text));
			more--;
		}
	}
	counts->unread_lines = value_max(counts->unread_lines + more, 0);
	counts->unread_shown = (size_t)value_min((int64_t)counts->unread_shown, counts->unread_lines);
}

static bool mend(void *context, struct run *earlier, const struct run *later)
{
	struct seam *seam = context;
	if (!seam->lexer) {
		seam->lexer = lexer_new(seam->grammar, seam->titles, &seam->failure);
		seam->owns_lexer = true;
	}
	struct edges *edges = earlier->edges;
	struct recording recording = { .window = *seam->window };
	struct ledger ledger = { .recording = &recording, .failure = &seam->failure };
	struct heritage heritage = heritage_of(earlier);
	struct assembler assembler;
	assembler_open(&assembler, &ledger, earlier->source);
	assembler.is_mending = true;
	tracker_inherit(&assembler.tracker, &heritage);

	/* What the tail gives is in the totals already; it is read only for the state that it leaves.
	 */
	take_all(&assembler, seam->lexer, &edges->tail, NULL);
	if (!edges->holds_pause) {
		assembler_release(&assembler);
	}
	struct run *scratch = tracker_switch_to(&assembler.tracker, earlier);
	assembler.would_have_broken = false;
	ledger.counts = (struct input_counts){ 0 };

	bool has_more = later->edges->opening != NULL;
	int64_t withdrawn = unread_in(edges->closing) +
	                    (has_more ? unread_in(later->edges->opening)
	                              : unread_in(&later->totals) + unread_in(later->edges->closing));
	struct kept_lines torn = edges->torn_line;
	edges->torn_line = (struct kept_lines){ 0 };
	totals_discard(&edges->closing);
	take_cut(&assembler, seam->lexer, kept_line_at(&torn, 0), later->edges);
	kept_lines_free(&torn);
	struct input_counts found = ledger.counts;
	if (has_more) {
		edges_end_head(earlier);
		tracker_switch_to(&assembler.tracker, scratch);
	} else {
		tracker_see_end(&assembler.tracker, later->continuity.end);
		EACH_KEPT_LINE (line, &later->edges->torn_line) {
			assembler_take_kept(&assembler, seam->lexer, line, true);
		}
	}
	bool carries_on =
	    !assembler.would_have_broken && !ledger.is_irregular && !found.unread_lines && !withdrawn;
	assembler_close(&assembler);
	if (seam->counts) {
		correct_counts(seam->counts, has_more ? &found : &ledger.counts, withdrawn);
	}
	run_list_free(&ledger.stretches);
	return carries_on && !seam->failure.failed;
}

struct mender seam_mender(struct seam *seam)
{
	return (struct mender){ mend, seam };
}

void seam_free(struct seam *seam)
{
	if (seam->owns_lexer) {
		lexer_free(seam->lexer);
	}
}
