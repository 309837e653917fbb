/* The output of `compare`. */
#include <stdlib.h>

#include "base/memory.h"
#include "report/escape.h"
#include "report/render.h"
#include "report/sections.h"
#include "saved/saved.h"

static char *change_text(const struct compared *cell)
{
	if (isnan(cell->low_pct)) {
		return text_format("%s", format_change(cell->change_pct).text);
	}
	/* Adding zero takes the sign off what rounds to it. */
	return text_format("%s (%+.0f to %+.0f)", format_change(cell->change_pct).text,
	                   rint(cell->low_pct) + 0.0, rint(cell->high_pct) + 0.0);
}

/* The first side, and the sides from `first` up to `end`. */
static struct grid grid_of(const struct comparison *comparison, size_t first, size_t end,
                           char *alignments)
{
	size_t columns = 2 + 2 * (end - first);
	memset(alignments, 'r', columns);
	alignments[0] = 'l';
	alignments[columns] = '\0';
	struct grid grid = { NULL, alignments };
	GRID_ROW(&grid, "Median of runs", "#1");
	for (size_t side = first; side < end; side++) {
		grid_add_owned(&grid, text_format("#%zu", side + 1));
		grid_add(&grid, "change");
	}
	for (const struct comparison_row *row = comparison->rows;
	     row != END_OF(comparison->rows, comparison->row_count); row++) {
		enum unit unit = metrics[row->metric].unit;
		/* A reason goes without its ".total", to fit the screen. */
		const struct metric *metric = &metrics[row->metric];
		const char *cut = metric->subject == ABOUT_REASONS ? strrchr(metric->name, '.')
		                                                   : strchr(metric->name, '\0');
		grid_add_owned(&grid, text_copy(span_between(metric->name, cut)));
		grid_add(&grid, unit_format(unit, row->cells[0].median).text);
		for (size_t side = first; side < end; side++) {
			grid_add(&grid, unit_format(unit, row->cells[side].median).text);
			grid_add_owned(&grid, change_text(&row->cells[side]));
		}
	}
	return grid;
}

static char *describe_side(const struct comparison *comparison, size_t side)
{
	const struct summary *summary = &comparison->sides[side];
	char *name = text_printable(span_of(comparison->names[side]));
	char *jvm = section_jvm(summary);
	struct buffer text = { 0 };
	buffer_format(&text, "#%zu %s: %.*s%s", side + 1, name, (int)strcspn(jvm, ":"), jvm,
	              summary->count == 1 ? ", 1 run" : "");
	if (!summary->total.figures.is_complete) {
		buffer_format(&text, "; pauses may be missing: ");
		describe_losses(summary->total.run, &text);
	}
	const char *doubt = figures_live_set_doubt(&summary->total.figures);
	if (doubt) {
		buffer_format(&text, "; live set: %s", doubt);
	}
	free(jvm);
	free(name);
	return text.text;
}

/* Calls `write` with each sentence on how the later sides differ from the first. */
static void each_difference(const struct comparison *comparison,
                            void (*write)(FILE *, const char *), FILE *out)
{
	for (size_t side = 1; side < comparison->side_count; side++) {
		const struct side_notes *notes = &comparison->notes[side];
		for (size_t i = 0; i <= notes->settings.count; i++) {
			const char *note = i ? notes->settings.items[i - 1] : notes->explanation;
			if (note) {
				char *text =
				    text_format(i ? "#1 and #%zu differ in %s." : "In #%zu, %s.", side + 1, note);
				write(out, text);
				free(text);
			}
		}
	}
}

static void write_paragraph(FILE *out, const char *text)
{
	write_wrapped(out, 0, 2, text);
}

static void write_item(FILE *out, const char *text)
{
	fputs("- ", out);
	write_markdown(out, text);
	fputc('\n', out);
}

static char *describe_uncertainty(const struct comparison *comparison)
{
	double confidence = NAN;
	for (const struct comparison_row *row = comparison->rows;
	     row != END_OF(comparison->rows, comparison->row_count); row++) {
		for (size_t side = 1; side < comparison->side_count; side++) {
			confidence = fmin(confidence, row->cells[side].confidence_pct);
		}
	}
	if (comparison->is_split) {
		return text_format("Changes in counts and totals are for equal running time. The load may "
		                   "have changed too: see allocation.rate.");
	}
	if (isnan(confidence)) {
		return text_format("With one run a side the uncertainty is unknown: runs of unchanged code "
		                   "often differ by 10%%, "
		                   "and by far more in the tail. Give a folder of runs for each side.");
	}
	return text_format(
	    "Changes are against #1; ranges are in percent, with at least %.0f%% confidence.",
	    floor(confidence));
}

void comparison_write_text(const struct comparison *comparison, FILE *out)
{
	size_t count = comparison->side_count;
	bool has_ranges = false;
	for (size_t side = 0; side < count; side++) {
		char *text = describe_side(comparison, side);
		write_wrapped(out, 0, 3, text);
		free(text);
		has_ranges |= comparison->sides[side].count > 1;
	}
	fputc('\n', out);
	each_difference(comparison, write_paragraph, out);
	size_t fitting = has_ranges ? 1 : 2;
	for (size_t first = 1; first < count; first += fitting) {
		char alignments[8];
		struct grid grid = grid_of(comparison, first,
		                           first + fitting < count ? first + fitting : count, alignments);
		fputc('\n', out);
		grid_write_text(&grid, out);
	}
	char *note = describe_uncertainty(comparison);
	fputc('\n', out);
	write_wrapped(out, 0, 0, note);
	free(note);
}

void comparison_write_markdown(const struct comparison *comparison, FILE *out)
{
	fputs("## GC comparison\n\n", out);
	for (size_t side = 0; side < comparison->side_count; side++) {
		char *text = describe_side(comparison, side);
		write_item(out, text);
		free(text);
	}
	each_difference(comparison, write_item, out);
	char *alignments = memory_zeroed(2 * comparison->side_count + 1, 1);
	struct grid grid = grid_of(comparison, 1, comparison->side_count, alignments);
	grid_write_markdown(&grid, out);
	free(alignments);
	char *note = describe_uncertainty(comparison);
	fputc('\n', out);
	write_markdown(out, note);
	fputc('\n', out);
	free(note);
}

static json_t *row_to_json(const struct comparison_row *row, size_t side_count)
{
	const struct metric *metric = &metrics[row->metric];
	const char *suffix = unit_suffix(metric->unit);
	json_t *cells = json_array();
	for (const struct compared *cell = row->cells; cell != END_OF(row->cells, side_count); cell++) {
		json_array_append_new(cells,
		                      json_pack("{s:o s:o s:o s:o s:o}", "median",
		                                saved_number(metric->unit, cell->median), "change_pct",
		                                saved_number(UNIT_PCT, cell->change_pct), "change_low_pct",
		                                saved_number(UNIT_PCT, cell->low_pct), "change_high_pct",
		                                saved_number(UNIT_PCT, cell->high_pct), "confidence_pct",
		                                saved_number(UNIT_PCT, cell->confidence_pct)));
	}
	return json_pack("{s:s s:s? s:o}", "metric", metric->name, "unit", *suffix ? suffix + 1 : NULL,
	                 "sides", cells);
}

void comparison_write_json(const struct comparison *comparison, FILE *out)
{
	json_t *sides = json_array();
	json_t *rows = json_array();
	for (size_t side = 0; side < comparison->side_count; side++) {
		const struct summary *summary = &comparison->sides[side];
		char *name = text_printable(span_of(comparison->names[side]));
		const struct side_notes *notes = &comparison->notes[side];
		json_t *settings = json_array();
		for (size_t i = 0; i < notes->settings.count; i++) {
			json_array_append_new(settings, json_string(notes->settings.items[i]));
		}
		json_array_append_new(sides, json_pack("{s:s s:I s:s? s:b s:s? s:o}", "input", name,
		                                       "run_count", (json_int_t)summary->count, "collector",
		                                       summary->total.figures.collector->name, "complete",
		                                       summary->total.figures.is_complete, "explanation",
		                                       notes->explanation, "differing_settings", settings));
		free(name);
	}
	for (size_t i = 0; i < comparison->row_count; i++) {
		json_array_append_new(rows, row_to_json(&comparison->rows[i], comparison->side_count));
	}
	write_json(json_pack("{s:o s:o s:O s:O}", "sides", sides, "metrics", rows, "window",
	                     comparison->sides->window, "labels", comparison->sides->labels),
	           out);
}
