/* The report for a terminal. */
#include <stdlib.h>

#include "report/render.h"
#include "report/sections.h"

enum {
	LABEL_WIDTH = 13,
	RUNS_LISTED = 8,
	STOPS_LISTED = 5,
	CHART_COLUMNS = SCREEN_COLUMNS - LABEL_WIDTH - sizeof " up to 57.0 MiB" + 1,
	CHART_LEVELS = 8
};

static const enum tint tints[SEVERITY_COUNT] = { TINT_BOLD, TINT_CYAN, TINT_YELLOW, TINT_RED };

struct page {
	const struct summary *summary;
	struct style style;
	FILE *out;
};

void write_tinted(FILE *out, struct style style, enum tint tint, const char *text)
{
	if (style.colour) {
		fprintf(out, "\033[%dm%s\033[0m", (int)tint, text);
	} else {
		fputs(text, out);
	}
}

/* Frees the text, and writes nothing if it is NULL. */
static void write_labelled(FILE *out, const char *label, size_t indent, char *text)
{
	if (text) {
		fprintf(out, "%-*s", (int)indent, label);
		write_wrapped(out, indent, indent, text);
		free(text);
	}
}

static void write_facts(struct grid facts, FILE *out)
{
	for (size_t i = 0; i < facts.count; i += 2) {
		write_labelled(out, facts.cells[i], LABEL_WIDTH, facts.cells[i + 1]);
		facts.cells[i + 1] = NULL;
	}
	grid_free(&facts);
}

static void write_finding(void *context, const struct finding *finding, bool is_consequence)
{
	const struct page *page = context;
	const char *lead = is_consequence ? "  leading to " : "";
	size_t indent = is_consequence ? 4 : 2;
	char *heading =
	    text_format("%s %s:", severity_names[finding->severity], finding_names[finding->id]);
	char *evidence = section_evidence(page->summary, finding);
	char *text = text_format("%s %s", finding->message, evidence ? evidence : "");
	fputs(lead, page->out);
	write_tinted(page->out, page->style, tints[finding->severity], heading);
	fputc(' ', page->out);
	write_wrapped(page->out, strlen(lead) + strlen(heading) + 1, indent, text);
	write_labelled(page->out, "  Try: ", strlen("  Try: "), section_advice(page->summary, finding));
	write_labelled(page->out, "  Add: ", strlen("  Add: "), section_flags(page->summary, finding));
	free(text);
	free(evidence);
	free(heading);
}

static void write_note(void *context, const char *text)
{
	write_labelled(context, "Note", LABEL_WIDTH, text_copy(span_of(text)));
}

/* Two lines for each, since a table would cut the cause or the place short. */
static void write_worst(const struct summary *summary, enum worst_list list, size_t most, FILE *out)
{
	const struct worst *worst = &summary->total.run->totals.worst[list];
	if (worst->count) {
		fprintf(out, "\n%s\n", section_worst_titles[list]);
	}
	for (const struct event_snapshot *snapshot = worst->snapshots;
	     snapshot != END_OF(worst->snapshots, worst->count) && most--; snapshot++) {
		char *title = snapshot_title(snapshot);
		char *label = text_format("%11s", format_time(snapshot->value[SNAP_DURATION]).text);
		struct quantity_text heap = section_heap_change(snapshot->value[SNAP_HEAP_BEFORE],
		                                                snapshot->value[SNAP_HEAP_AFTER]);
		write_labelled(out, label, LABEL_WIDTH,
		               text_format("%s%s%s%s%s", snapshot->kind ? kinds[snapshot->kind].name : "",
		                           snapshot->kind ? ": " : "", title, *heap.text ? ", " : "",
		                           heap.text));
		write_labelled(out, "", LABEL_WIDTH, list == W_PAUSES ? snapshot_why(snapshot) : NULL);
		write_labelled(out, "", LABEL_WIDTH, section_place(summary, snapshot));
		free(label);
		free(title);
	}
}

static void write_chart(const struct step *steps, enum step_value column, const char *label,
                        FILE *out)
{
	static const char *const blocks[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	int64_t most = UNKNOWN;
	for (size_t i = 0; i < CHART_COLUMNS; i++) {
		most = value_max(most, steps[i].value[column]);
	}
	if (most <= 0) {
		return;
	}
	fprintf(out, "%-*s", LABEL_WIDTH, label);
	for (size_t i = 0; i < CHART_COLUMNS; i++) {
		double height = ceil(real_of(steps[i].value[column]) / (double)most * CHART_LEVELS);
		fputs(blocks[(size_t)fmin(CHART_LEVELS, fmax(0, height))], out);
	}
	fprintf(out, " up to %s\n", unit_format(step_fields[column].unit, (double)most).text);
}

static void write_charts(const struct analysed_run *analysed, FILE *out)
{
	const struct series *series = &analysed->run->totals.series;
	const struct period *period = &analysed->figures.period;
	struct step steps[CHART_COLUMNS];
	if (series->count < 2 || period->span <= 0) {
		return;
	}
	series_resample(series, period->begin, period->end, steps, CHART_COLUMNS);
	bool collects = !isnan(analysed->figures.value[METRIC_HEAP_AFTER_GC]);
	write_chart(steps, collects ? S_HEAP_AFTER : S_HEAP_PEAK,
	            collects ? "Left by GC" : "Heap in use", out);
	write_chart(steps, S_PAUSE_MAX, "Pause length", out);
	write_chart(steps, S_STALL_MAX, "Stall length", out);
	fprintf(out, "%*s%-*s%*s\n", LABEL_WIDTH, "", CHART_COLUMNS / 2,
	        clock_text(period, period->begin).text, CHART_COLUMNS - CHART_COLUMNS / 2,
	        clock_text(period, period->end).text);
}

static void write_spaced(struct grid *grid, FILE *out)
{
	if (grid->count > strlen(grid->alignments)) {
		fputc('\n', out);
	}
	grid_write_text(grid, out);
}

static void write_incident(const struct page *page)
{
	static const char question[] = "Was it the JVM?";
	const struct incident_view *view = &page->summary->incident;
	write_tinted(page->out, page->style, TINT_BOLD, question);
	fputc(' ', page->out);
	write_wrapped(page->out, sizeof question, 2, view->explanation);
	write_labelled(page->out, "Usual level", LABEL_WIDTH,
	               view->usual ? text_copy(span_of(view->usual)) : NULL);
	for (enum worst_list list = 0; view->blame == BLAME_YES && list < WORST_LIST_COUNT; list++) {
		write_worst(page->summary, list, list == W_PAUSES ? STOPS_LISTED : 2, page->out);
	}
	fputc('\n', page->out);
}

/* For a healthy log: the main reason in words, and as many more as fit the line. */
static void write_reasons_briefly(const struct summary *summary, FILE *out)
{
	struct grid grid = section_reasons(summary);
	size_t columns = strlen(grid.alignments);
	struct buffer line = { 0 };
	for (size_t row = columns; row < grid.count; row += columns) {
		const char *share = grid.cells[row + 2];
		const char *words = grid.cells[row + 3];
		if (line.length &&
		    LABEL_WIDTH + line.length + strlen(share) + strlen(words) + strlen(";  ()") >
		        SCREEN_COLUMNS) {
			break;
		}
		buffer_format(&line, "%s%s (%s)", line.length ? "; " : "", words, share);
	}
	write_labelled(out, "Why stopped", LABEL_WIDTH, line.text);
	grid_free(&grid);
}

static void write_verdict(const struct page *page)
{
	char *verdict = section_verdict(page->summary);
	size_t lead = strcspn(verdict, ":") + 1;
	verdict[lead] = '\0';
	write_tinted(page->out, page->style, tints[findings_severity(&page->summary->total.findings)],
	             verdict);
	fputc(' ', page->out);
	write_wrapped(page->out, lead + 1, 2, verdict + lead + 1);
	fputc('\n', page->out);
	free(verdict);
}

/* The verdict, the reasons, and the findings with their advice. */
static void write_diagnosis(struct page *page)
{
	const struct summary *summary = page->summary;
	struct grid reasons = section_reasons(summary);
	bool has_reasons = reasons.count > strlen(reasons.alignments);
	if (!summary->incident.blame) {
		fputc('\n', page->out);
		write_verdict(page);
	}
	grid_write_text(&reasons, page->out);
	fputs(has_reasons ? "\n" : "", page->out);
	section_each_finding(summary, write_finding, page);
	fputc('\n', page->out);
}

void report_write_text(const struct summary *summary, struct style style, FILE *out)
{
	struct page page = { summary, style, out };
	write_labelled(out, "", 0, section_jvm(summary));
	write_labelled(out, "", 0, section_span(summary));
	if (summary->incident.blame) {
		fputc('\n', out);
		write_incident(&page);
	}
	if (summary->total.findings.count) {
		write_diagnosis(&page);
	} else if (!summary->incident.blame) {
		write_tinted(out, style, TINT_GREEN, section_all_clear(summary));
		fputc('\n', out);
	}
	write_facts(section_headline(summary), out);
	if (!summary->total.findings.count) {
		write_reasons_briefly(summary, out);
	}
	struct grid grid = section_pauses(summary);
	write_spaced(&grid, out);
	if (totals_pause_count(&summary->total.run->totals)) {
		fputc('\n', out);
	}
	write_facts(section_facts(summary), out);
	if (summary->count == 1) {
		write_charts(&summary->total, out);
	}
	write_labelled(out, "Not logged", LABEL_WIDTH, section_unknowns(summary));
	section_each_note(summary, write_note, out);
	grid = section_runs(summary, style.details ? SIZE_MAX : RUNS_LISTED);
	write_spaced(&grid, out);
	if (style.details) {
		section_each_detail(summary, write_spaced, out);
		for (enum worst_list list = 0; list < WORST_LIST_COUNT; list++) {
			write_worst(summary, list, list == W_PAUSES ? WORST_KEPT : STOPS_LISTED, out);
		}
	}
}
