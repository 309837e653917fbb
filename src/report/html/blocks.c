#include "report/html/blocks.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/escape.h"
#include "report/html/chart_data.h"
#include "report/html/charts.h"
#include "report/render.h"

enum { FEWEST_POINTS = 16, MOST_DRAWN_SLICES = 480 };

struct finding_list {
	const struct summary *summary;
	bool wants_main; /* or else all the others */
	FILE *out;
};

static void write_link(const struct run *run, int64_t from, int64_t to, const char *label,
                       FILE *out)
{
	fprintf(out,
	        " <a href=\"#run-%" PRId64 "\" data-from=\"%" PRId64 "\" data-to=\"%" PRId64
	        "\">%s</a>",
	        run->number, chart_data_instant(from), chart_data_instant(value_or(to, from)), label);
}

static void write_links(const struct finding *finding, FILE *out)
{
	const struct period period = period_of(finding->run);
	const int64_t *worst = finding->worst ? finding->worst->value : NULL;
	if (period.span <= 0 || !finding->run->totals.series.count || !worst ||
	    !known(worst[SNAP_AT])) {
		return;
	}
	fputs("<p class=\"links\">On the charts:", out);
	if (finding->id == FINDING_HEAP_LEAK) {
		write_link(finding->run, finding->rise[0].at, finding->rise[1].at, "the rise", out);
		fputs("</p>", out);
		return;
	}
	write_link(finding->run, worst[SNAP_AT], value_plus(worst[SNAP_AT], worst[SNAP_DURATION]),
	           finding->count == 1 ? "this one" : "the worst", out);
	for (size_t i = 0; finding->count > 1 && i < finding->episode_count; i++) {
		const struct episode *episode = &finding->episodes[i];
		char *label = text_format("%s (%" PRId64 "&times;)",
		                          clock_text(&period, episode->from).text, episode->count);
		write_link(finding->run, episode->from, episode->to, label, out);
		free(label);
	}
	fputs("</p>", out);
}

static void write_finding(void *context, const struct finding *finding, bool is_consequence)
{
	const struct finding_list *list = context;
	const struct summary *summary = list->summary;
	const char *severity = severity_names[finding->severity];
	const struct finding *root = findings_root(&summary->total.findings, finding);
	FILE *out = list->out;
	if ((finding == section_main_finding(summary)) != list->wants_main) {
		return;
	}
	fprintf(out, "<div class=\"finding %s\"><h3><span>%s</span> %s", severity, severity,
	        finding_names[finding->id]);
	if (is_consequence) {
		fprintf(out, " <small>a result of %s</small>", finding_names[root->id]);
	}
	write_escaped(out, write_markup, "</h3><p>", text_copy(span_of(finding->message)), "</p>");
	write_escaped(out, write_markup, "<p class=\"quiet\">", section_evidence(summary, finding),
	              "</p>");
	write_escaped(out, write_markup, "<p><b>Try:</b> ", section_advice(summary, finding), "</p>");
	write_escaped(out, write_markup, "<p><b>Add:</b> ", section_flags(summary, finding), "</p>");
	write_links(finding, out);
	fputs("</div>\n", out);
}

static void write_reasons(const struct summary *summary, FILE *out)
{
	struct grid grid = section_reasons(summary);
	size_t columns = strlen(grid.alignments);
	if (grid.count > columns) {
		fprintf(out, "<div class=\"reasons\"><h3>%s</h3><table>", grid.title);
		for (char **cell = grid.cells + columns; cell < grid.cells + grid.count; cell += columns) {
			fprintf(out,
			        "<tr class=\"for-%s\"><td><b>%s</b> %s<i style=\"width:%s\"></i></td>"
			        "<td class=\"r\">%s</td><td class=\"r\">%s</td></tr>",
			        cell[0], cell[0], cell[3], cell[2], cell[1], cell[2]);
		}
		fputs("</table></div>", out);
	}
	grid_free(&grid);
}

void block_answer(const struct summary *summary, FILE *out)
{
	write_escaped(out, write_markup, "<p class=\"verdict\">", section_verdict(summary), "</p>\n");
	fputs("<div class=\"answer\">", out);
	section_each_finding(summary, write_finding, &(struct finding_list){ summary, true, out });
	if (!summary->total.findings.count) {
		fprintf(out, "<p class=\"finding clear\">%s</p>", section_all_clear(summary));
	}
	write_reasons(summary, out);
	fputs("</div>\n", out);
}

void block_other_findings(const struct summary *summary, FILE *out)
{
	if (summary->total.findings.count > 1) {
		fputs(summary->count > 1 ? "<h2>Other findings, in all runs</h2>\n"
		                         : "<h2>Other findings</h2>\n",
		      out);
		section_each_finding(summary, write_finding, &(struct finding_list){ summary, false, out });
	}
}

void block_facts(struct grid facts, FILE *out)
{
	for (size_t i = 0; i < facts.count; i += 2) {
		fprintf(out, "<dt>%s</dt><dd>", facts.cells[i]);
		write_markup(out, facts.cells[i + 1]);
		fputs("</dd>\n", out);
	}
	grid_free(&facts);
}

static size_t within(size_t value, size_t least, size_t most)
{
	return value < least ? least : value > most ? most : value;
}

void block_timeline(const struct analysed_run *run, struct detail detail, const char *inputs,
                    FILE *out)
{
	if (!history_exists(run)) {
		return;
	}
	size_t points = within(detail.slices / 4, FEWEST_POINTS, CHART_POINTS);
	fputs("<section class=\"timeline\">", out);
	if (detail.is_drawn) {
		struct history coarse = history_of(run, within(points, 0, SERIES_POINTS),
		                                   within(detail.slices, 0, MOST_DRAWN_SLICES));
		charts_write_timeline(&coarse, out);
		history_free(&coarse);
	} else {
		fputs("<p class=\"quiet\">In a fleet this large, these charts need scripts.</p>", out);
	}
	struct history history = history_of(run, points, detail.slices);
	chart_data_write(&history, inputs, out);
	history_free(&history);
	fputs("</section>\n", out);
}
