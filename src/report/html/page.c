/* The report as one HTML file that needs no network and no script. */
#include <stdlib.h>

#include "base/embedded.h"
#include "report/escape.h"
#include "report/html/blocks.h"
#include "report/html/charts.h"
#include "report/html/run_panels.h"

enum { MOST_PAGE_BYTES = 2000000 };

static void write_assets(const char *ending, FILE *out)
{
	for (const struct embedded_file *file = embedded_page; file->name; file++) {
		fputs(text_ends_with(file->name, ending) ? (const char *)file->bytes : "", out);
	}
}

static void write_key_figures(const struct figures *figures, FILE *out)
{
	static const struct {
		enum metric_id metric;
		const char *label;
	} cards[] = {
		{ METRIC_THROUGHPUT, "outside pauses" }, { METRIC_PAUSES_MAX, "worst pause" },
		{ METRIC_PAUSES_P99, "p99 pause" },      { METRIC_PAUSES_COUNT, "pauses" },
		{ METRIC_STALLS_COUNT, "stalls" },       { METRIC_STALLS_MAX, "worst stall" },
		{ METRIC_HEAP_USED, "peak heap" },       { METRIC_LIVE_MAX, "peak live set" },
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
	fputs("<style>\n", out);
	write_assets(".css", out);
	fputs("</style></head><body>\n", out);
	write_escaped(out, write_markup, "<h1>", section_jvm(summary), "</h1>\n");
	write_escaped(out, write_markup, "<p class=\"quiet\">", section_span(summary), "</p>\n");
}

static void write_opening(const struct summary *summary, FILE *out)
{
	const struct incident_view *view = &summary->incident;
	write_head(summary, out);
	if (view->blame) {
		write_escaped(out, write_markup, "<h2>Was it the JVM?</h2><p>",
		              text_copy(span_of(view->explanation)), "</p>\n");
		write_escaped(out, write_markup, "<p class=\"quiet\">Usual level, ",
		              view->usual ? text_copy(span_of(view->usual)) : NULL, "</p>\n");
	}
	block_answer(summary, out);
	write_key_figures(&summary->total.figures, out);
}

static void write_script(FILE *out)
{
	fputs("<script>\n\"use strict\";\nconst REASONS = [[\"\", \"\"]", out);
	EACH_REASON (reason) {
		fprintf(out, ", [\"%s\", \"%s\"]", reason_names[reason], reason_words[reason]);
	}
	fputs("];\n", out);
	write_assets(".js", out);
	fputs("</script>", out);
}

static void write_closing(const struct summary *summary, FILE *out)
{
	if (summary->count > 1) {
		block_other_findings(summary, out);
	}
	fprintf(out, "<h2>Figures%s</h2><dl>\n", summary->count > 1 ? " of all runs" : "");
	block_facts(section_headline(summary), out);
	block_facts(section_facts(summary), out);
	write_escaped(out, write_markup, "<dt>Not logged</dt><dd>", section_unknowns(summary),
	              "</dd>\n");
	section_each_note(summary, write_note, out);
	fputs("</dl>\n", out);
	struct grid grid = section_pauses(summary);
	grid_write_html(&grid, out);
	charts_write_distribution(summary->total.run, out);
	for (enum worst_list list = 0; list < WORST_LIST_COUNT; list++) {
		grid = section_worst(summary, list);
		grid_write_html(&grid, out);
	}
	fputs("<div class=\"columns\">\n", out);
	section_each_detail(summary, grid_write_html, out);
	fputs("</div>\n", out);
	write_script(out);
	fputs("</body></html>\n", out);
}

void report_write_html(const struct summary *summary, struct style style, FILE *out)
{
	struct draft opening;
	struct draft closing;
	draft_open(&opening);
	write_opening(summary, opening.out);
	draft_close(&opening);
	draft_open(&closing);
	write_closing(summary, closing.out);
	draft_close(&closing);
	size_t fixed = opening.length + closing.length;
	fputs(opening.text, out);
	run_panels_write(summary, style, fixed < MOST_PAGE_BYTES ? MOST_PAGE_BYTES - fixed : 0, out);
	fputs(closing.text, out);
	free(opening.text);
	free(closing.text);
}
