/* The report for a job summary, a ticket or a wiki. */
#include <stdlib.h>

#include "report/escape.h"
#include "report/render.h"
#include "report/sections.h"

enum { RUNS_LISTED = 20 };

struct page {
	const struct summary *summary;
	FILE *out;
};

static void write_finding(void *context, const struct finding *finding, bool is_consequence)
{
	const struct page *page = context;
	fprintf(page->out, "%s**%s** `%s`: ", is_consequence ? "  - leading to " : "- ",
	        severity_names[finding->severity], finding_names[finding->id]);
	write_markdown(page->out, finding->message);
	write_escaped(page->out, write_markdown, " ", section_evidence(page->summary, finding), "");
	write_escaped(page->out, write_markdown, " *Try:* ", section_advice(page->summary, finding),
	              "");
	write_escaped(page->out, write_markdown, " *Add:* ", section_flags(page->summary, finding), "");
	fputc('\n', page->out);
}

static void write_facts(struct grid facts, FILE *out)
{
	for (size_t i = 0; i < facts.count; i += 2) {
		fprintf(out, "- **%s:** ", facts.cells[i]);
		write_markdown(out, facts.cells[i + 1]);
		fputc('\n', out);
	}
	grid_free(&facts);
}

static void write_note(void *context, const char *text)
{
	write_escaped(context, write_markdown, "\n> ", text_copy(span_of(text)), "\n");
}

void report_write_markdown(const struct summary *summary, struct style style, FILE *out)
{
	(void)style;
	write_escaped(out, write_markdown, "## GC report: ", section_jvm(summary), "\n\n");
	write_escaped(out, write_markdown, "", section_span(summary), "\n\n");
	if (summary->incident.blame) {
		write_escaped(out, write_markdown, "**Was it the JVM?** ",
		              text_copy(span_of(summary->incident.explanation)), "\n\n");
		write_escaped(out, write_markdown, "Usual level, ",
		              summary->incident.usual ? text_copy(span_of(summary->incident.usual)) : NULL,
		              ".\n\n");
	}
	write_escaped(out, write_markdown, "**", section_verdict(summary), "**\n");
	struct grid reasons = section_reasons(summary);
	grid_write_markdown(&reasons, out);
	fputs("\n### Findings\n\n", out);
	section_each_finding(summary, write_finding, &(struct page){ summary, out });
	if (!summary->total.findings.count) {
		fprintf(out, "%s\n", section_all_clear(summary));
	}
	fputs("\n### Key figures\n\n", out);
	write_facts(section_headline(summary), out);
	write_facts(section_facts(summary), out);
	write_escaped(out, write_markdown, "- **Not logged:** ", section_unknowns(summary), "\n");
	section_each_note(summary, write_note, out);
	struct grid grids[] = { section_pauses(summary), section_runs(summary, RUNS_LISTED),
		                    section_worst(summary, W_PAUSES) };
	for (size_t i = 0; i < COUNT_OF(grids); i++) {
		grid_write_markdown(&grids[i], out);
	}
	section_each_detail(summary, grid_write_markdown, out);
}
