/* The report as one HTML file that needs no network and no script. */
#include <stdlib.h>

#include "base/embedded.h"
#include "report/escape.h"
#include "report/html/charts.h"
#include "report/html/heap_curve.h"
#include "report/render.h"
#include "report/sections.h"

enum { RUNS_LISTED = 100, RUNS_CHARTED = 3 };

struct page {
	const struct summary *summary;
	FILE *out;
};

static const char *asset(const char *name)
{
	const struct embedded_file *file = embedded_page;
	while (!text_same(file->name, name)) {
		file++;
	}
	return (const char *)file->bytes;
}

static void write_finding(void *context, const struct finding *finding, bool is_consequence)
{
	const struct page *page = context;
	const char *severity = severity_names[finding->severity];
	fprintf(page->out, "<div class=\"finding %s%s\"><h3><span>%s</span> %s%s</h3>", severity,
	        is_consequence ? " consequence" : "", severity, is_consequence ? "leading to " : "",
	        finding_names[finding->id]);
	write_escaped(page->out, write_markup, "<p>", text_copy(span_of(finding->message)), "</p>");
	write_escaped(page->out, write_markup, "<p class=\"quiet\">",
	              section_evidence(page->summary, finding), "</p>");
	write_escaped(page->out, write_markup, "<p><b>Try:</b> ",
	              section_advice(page->summary, finding), "</p>");
	write_escaped(page->out, write_markup, "<p><b>Add:</b> ", section_flags(page->summary, finding),
	              "</p>");
	fputs("</div>\n", page->out);
}

static void write_key_figures(const struct figures *figures, FILE *out)
{
	static const struct {
		enum metric_id metric;
		const char *label;
	} cards[] = {
		{ METRIC_THROUGHPUT, "throughput" },  { METRIC_PAUSES_MAX, "worst pause" },
		{ METRIC_PAUSES_P99, "p99 pause" },   { METRIC_PAUSES_COUNT, "pauses" },
		{ METRIC_STALLS_COUNT, "stalls" },    { METRIC_HEAP_USED, "peak heap" },
		{ METRIC_LIVE_MAX, "peak live set" },
	};
	fputs("<div class=\"cards\">", out);
	for (size_t i = 0; i < COUNT_OF(cards); i++) {
		if (!isnan(figures->value[cards[i].metric])) {
			const char *doubt = metrics[cards[i].metric].subject == ABOUT_LIVE_SET
			                        ? figures_live_set_doubt(figures)
			                        : NULL;
			fprintf(out, "<div><b>%s</b>%s%s%s</div>",
			        figure_text(figures, (int)cards[i].metric).text, cards[i].label,
			        doubt ? ", " : "", doubt ? doubt : "");
		}
	}
	fputs("</div>\n", out);
}

static void write_facts(struct grid facts, FILE *out)
{
	for (size_t i = 0; i < facts.count; i += 2) {
		fprintf(out, "<dt>%s</dt><dd>", facts.cells[i]);
		write_markup(out, facts.cells[i + 1]);
		fputs("</dd>\n", out);
	}
	grid_free(&facts);
}

static void write_note(void *context, const char *text)
{
	write_escaped(context, write_markup, "<dt>Note</dt><dd>", text_copy(span_of(text)), "</dd>\n");
}

static void write_head(const struct summary *summary, FILE *out)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
	      "'unsafe-inline'; script-src 'unsafe-inline'\">\n",
	      out);
	write_escaped(out, write_markup, "<title>GC report: ", section_jvm(summary), "</title>\n");
	fprintf(out, "<style>\n%s</style></head><body>\n", asset("page.css"));
	write_escaped(out, write_markup, "<h1>", section_jvm(summary), "</h1>\n");
	write_escaped(out, write_markup, "<p class=\"quiet\">", section_span(summary), "</p>\n");
}

void report_write_html(const struct summary *summary, struct style style, FILE *out)
{
	(void)style;
	const struct incident_view *view = &summary->incident;
	write_head(summary, out);
	write_key_figures(&summary->total.figures, out);
	if (view->blame) {
		write_escaped(out, write_markup, "<h2>Was it the JVM?</h2><p>",
		              text_copy(span_of(view->explanation)), "</p>\n");
		write_escaped(out, write_markup, "<p class=\"quiet\">Usual level, ",
		              view->usual ? text_copy(span_of(view->usual)) : NULL, "</p>\n");
	}
	fputs("<h2>Findings</h2>\n", out);
	section_each_finding(summary, write_finding, &(struct page){ summary, out });
	if (!summary->total.findings.count) {
		fprintf(out, "<p class=\"finding clear\">%s</p>\n", section_all_clear(summary));
	}
	struct grid grid = section_reasons(summary);
	grid_write_html(&grid, out);
	grid = section_runs(summary, RUNS_LISTED);
	grid_write_html(&grid, out);
	for (size_t i = 0; i < summary->count && i < RUNS_CHARTED; i++) {
		charts_write_timeline(summary->worst_first[i], summary->count > 1, out);
	}
	charts_write_distribution(summary->total.run, out);
	for (size_t i = 0; i < summary->count && i < RUNS_CHARTED && !view->blame; i++) {
		heap_curve_write(summary->worst_first[i], summary->count > 1, out);
	}
	fputs("<h2>Figures</h2><dl>\n", out);
	write_facts(section_headline(summary), out);
	write_facts(section_facts(summary), out);
	write_escaped(out, write_markup, "<dt>Not logged</dt><dd>", section_unknowns(summary),
	              "</dd>\n");
	section_each_note(summary, write_note, out);
	fputs("</dl>\n", out);
	grid = section_pauses(summary);
	grid_write_html(&grid, out);
	for (enum worst_list list = 0; list < WORST_LIST_COUNT; list++) {
		grid = section_worst(summary, list);
		grid_write_html(&grid, out);
	}
	fputs("<div class=\"columns\">\n", out);
	section_each_detail(summary, grid_write_html, out);
	fprintf(out, "</div>\n<script>\n%s</script></body></html>\n", asset("page.js"));
}
