#include "report/html/run_panels.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/memory.h"
#include "report/escape.h"
#include "report/html/blocks.h"
#include "report/html/heap_curve.h"
#include "report/html/history.h"

enum {
	FEWEST_SLICES = 8,
	FAVOURED_RUNS = 3, /* the worst, which get this much however many there are: */
	FAVOURED_BYTES = 120000,
	LEAST_DRAWN_BYTES = 24000,
	FRAME_BYTES = 1000, /* around the rows and panels */
	MOST_INPUTS_NAMED = 12,
};

void draft_open(struct draft *draft)
{
	draft->out = memory_checked(open_memstream(&draft->text, &draft->length));
}

void draft_close(struct draft *draft)
{
	memory_checked(fclose(draft->out) ? NULL : draft->text);
}

static void add_shell_word(struct buffer *command, const char *raw)
{
	char *word = text_printable(span_of(raw));
	bool is_plain = true;
	for (const char *at = word; *at; at++) {
		is_plain &= is_letter(*at) || is_digit(*at) || strchr("-_./:=+,@%", *at);
	}
	buffer_format(command, " %s%s", is_plain ? "" : "'", *word == '-' && word[1] ? "./" : "");
	for (const char *at = word; *at; at++) {
		buffer_add(command, *at == '\'' ? span_of("'\\''") : (struct span){ at, 1 });
	}
	buffer_add(command, span_of(is_plain ? "" : "'"));
	free(word);
}

/* True if all the run's stops are in its first file, and that is one that can be named. */
static bool has_own_file(const struct run *run)
{
	for (size_t type = 0; type < STOP_TYPE_COUNT; type++) {
		for (size_t i = 0; i < run->totals.stops[type].count; i++) {
			if (!text_same(run->totals.stops[type].items[i].longest.file, run->file)) {
				return false;
			}
		}
	}
	return run->file && access(run->file, F_OK) == 0;
}

/* The end of an `events` command that lists the run's stops. */
static char *inputs_of(const struct summary *summary, const struct run *run, struct style style)
{
	struct buffer words = { 0 };
	buffer_add(&words, span_of(run->source ? "" : " --format text"));
	if (summary->count > 1 && !run->saved && has_own_file(run)) {
		add_shell_word(&words, run->file);
	} else if (run->saved || !style.input_count || style.input_count > MOST_INPUTS_NAMED) {
		buffer_add(&words, span_of(" LOG"));
	} else {
		for (size_t i = 0; i < style.input_count; i++) {
			add_shell_word(&words, style.inputs[i]);
		}
	}
	if (run->source) {
		struct buffer source = { 0 };
		buffer_add_json(&source, run->source);
		buffer_add(&words, span_of(" | grep -F"));
		add_shell_word(&words, source.text);
		free(source.text);
	}
	return words.text;
}

static void write_panel(const struct summary *summary, const struct analysed_run *run,
                        struct detail detail, const char *inputs, FILE *out)
{
	struct summary alone = *summary;
	alone.total = *run;
	alone.runs = &alone.total;
	alone.count = 1;
	const struct input_counts unknown_files = { 0 };
	alone.counts = summary->count > 1 ? &unknown_files : summary->counts;
	fprintf(out, "<div class=\"run\" id=\"run-%" PRId64 "\">", run->run->number);
	if (summary->count > 1) {
		fprintf(out, "<h2>Run %" PRId64 ": ", run->run->number);
		write_escaped(out, write_markup, "", section_jvm(&alone), "</h2>");
		write_escaped(out, write_markup, "<p class=\"quiet\">", section_span(&alone), "</p>");
		block_answer(&alone, out);
	} else if (history_exists(run)) {
		fputs("<h2>Timeline</h2>", out);
	}
	block_timeline(run, detail, inputs, out);
	block_other_findings(&alone, out);
	if (summary->count > 1) {
		fputs("<dl>", out);
		block_facts(section_headline(&alone), out);
		fputs("</dl>", out);
	}
	if (detail.is_drawn && !summary->incident.blame) {
		heap_curve_write(run, false, out);
	}
	fputs("</div>\n", out);
}

/* The most detailed panel that fits its share, or else the least detailed. */
static struct draft fit_panel(const struct summary *summary, const struct analysed_run *run,
                              struct style style, size_t share)
{
	char *inputs = inputs_of(summary, run->run, style);
	struct detail detail = { summary->count > FEW_JVMS ? CROWD_SLICES : CHART_SLICES,
		                     share >= LEAST_DRAWN_BYTES };
	struct draft draft;
	for (;; free(draft.text)) {
		draft_open(&draft);
		write_panel(summary, run, detail, inputs, draft.out);
		draft_close(&draft);
		if (draft.length <= share || detail.slices <= FEWEST_SLICES) {
			break;
		}
		for (size_t size = draft.length; size > share && detail.slices > FEWEST_SLICES; size /= 2) {
			detail.slices /= 2;
		}
	}
	free(inputs);
	return draft;
}

/* A cell that sorts by its value. */
static void write_figure(enum unit unit, double value, FILE *out)
{
	fprintf(out, "<td class=\"r\" data-value=\"%.9g\">%s</td>", isnan(value) ? -1 : value,
	        unit_format(unit, value).text);
}

static void write_row(const struct analysed_run *run, size_t rank, FILE *out)
{
	const double *figure = run->figures.value;
	enum severity severity = findings_severity(&run->findings);
	struct reason_time ranked[REASON_COUNT];
	fputs("<tr>", out);
	write_figure(UNIT_COUNT, (double)rank, out);
	fprintf(out, "<td><a href=\"#run-%" PRId64 "\">", run->run->number);
	write_markup(out, run_title(run->run));
	fprintf(out, "</a> <small>run %" PRId64 "</small></td><td data-value=\"%d\">", run->run->number,
	        (int)severity);
	if (severity) {
		fprintf(out, "<span class=\"%s\">%s</span> %s", severity_names[severity],
		        severity_names[severity], finding_names[run->findings.items->id]);
	}
	fputs("</td>", out);
	write_figure(UNIT_MS, run->longest_stop_ns ? real_of(run->longest_stop_ns) : NAN, out);
	write_figure(UNIT_PCT, figure[METRIC_PAUSED], out);
	bool has_reason = stopped_time_rank(&run->figures.stopped, false, ranked);
	fprintf(out, "<td>%s</td>", has_reason ? reason_names[ranked->reason] : "");
	write_figure(UNIT_COUNT, figure[METRIC_PAUSES_COUNT], out);
	write_figure(UNIT_S, figure[METRIC_DURATION], out);
	fputs("</tr>\n", out);
}

static void write_table(const struct summary *summary, const char *rows, size_t shown, FILE *out)
{
	fprintf(out,
	        "<h2>Runs</h2><p class=\"quiet\">Ranked by warnings and critical findings, and then by "
	        "the longest stop. Choose one to open it.</p><div class=\"table fleet\"><table><thead>"
	        "<tr><th class=\"r\">Rank</th><th>JVM</th><th>Gravest finding</th>"
	        "<th class=\"r\">Longest stop</th><th class=\"r\">Paused</th><th>Main reason</th>"
	        "<th class=\"r\">Pauses</th><th class=\"r\">Span</th></tr></thead><tbody>\n%s</tbody>"
	        "</table></div>\n",
	        rows);
	if (shown < summary->count) {
		fprintf(out,
		        "<p>The page has no room for the %zu runs that rank below these. They count in its "
		        "figures; <code>--details</code> lists them.</p>\n",
		        summary->count - shown);
	}
}

void run_panels_write(const struct summary *summary, struct style style, size_t budget, FILE *out)
{
	struct draft rows;
	struct buffer panels = { 0 };
	size_t left = budget > FRAME_BYTES ? budget - FRAME_BYTES : 0;
	size_t shown = 0;
	draft_open(&rows);
	for (bool fits = true; fits && shown < summary->count; shown += fits) {
		const struct analysed_run *run = summary->worst_first[shown];
		struct draft row;
		draft_open(&row);
		write_row(run, shown + 1, row.out);
		draft_close(&row);
		size_t share = left / (summary->count - shown);
		share = shown < FAVOURED_RUNS && share < FAVOURED_BYTES ? FAVOURED_BYTES : share;
		struct draft panel =
		    fit_panel(summary, run, style, share > row.length ? share - row.length : 0);
		fits = row.length + panel.length <= left;
		if (fits) {
			left -= row.length + panel.length;
			fputs(row.text, rows.out);
			buffer_add(&panels, (struct span){ panel.text, panel.length });
		}
		free(panel.text);
		free(row.text);
	}
	draft_close(&rows);
	if (summary->count > 1) {
		write_table(summary, rows.text, shown, out);
	}
	fprintf(out, "<div class=\"runs\">%s</div>\n", buffer_span(&panels).text);
	free(panels.text);
	free(rows.text);
}
