#include "report/sections.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/date.h"
#include "report/size/size_sections.h"
#include "track/window.h"

char *section_jvm(const struct summary *summary)
{
	const struct run *run = summary->total.run;
	const struct figures *figures = &summary->total.figures;
	struct buffer text = { 0 };
	buffer_format(&text, "%s", figures->collector->title);
	if (figures->version && !figures->collector->has_own_version) {
		buffer_format(&text, ", JDK %.*s", (int)strcspn(figures->version, "+-"), figures->version);
	}
	if (summary->count > 1) {
		buffer_format(&text, ", %zu runs", summary->count);
		return text.text;
	}
	if (!isnan(figures->value[METRIC_HEAP_MAX])) {
		buffer_format(&text, ", %s heap", figure_text(figures, METRIC_HEAP_MAX).text);
	}
	buffer_format(&text, ": %s", run_title(run));
	if (summary->counts->files > 1 && !run->source) {
		buffer_format(&text, " and %" PRId64 " more", summary->counts->files - 1);
	}
	return text.text;
}

char *section_span(const struct summary *summary)
{
	const struct period *period = &summary->total.figures.period;
	struct buffer text = { 0 };
	const char *lack = run_has(summary->total.run, TRAIT_INTERLEAVED)
	                       ? "No span: JVMs are interleaved"
	                       : "No time stamps";
	buffer_format(&text, "%s", known(period->span) ? format_time(period->span).text : lack);
	if (summary->count > 1 && known(period->span)) {
		buffer_format(&text, " in all");
	}
	if (known(period->begin_time)) {
		buffer_format(&text, " from %s", date_local(period->begin_time, period->zone).text);
	} else if (summary->count == 1 && known(period->span) && period->is_uptime) {
		buffer_format(&text, " from %s",
		              period->begin ? section_clock(period, period->begin).text
		                            : "the JVM's start");
	}
	if (json_is_object(summary->window)) {
		char *window = window_describe(summary->window);
		buffer_format(&text, " (window: %s)", window);
		free(window);
	}
	for (void *at = json_object_iter(summary->labels); at;
	     at = json_object_iter_next(summary->labels, at)) {
		char *label = text_printable(span_of(json_string_value(json_object_iter_value(at))));
		buffer_format(&text, ", %s=%s", json_object_iter_key(at), label);
		free(label);
	}
	return text.text;
}

struct quantity_text section_clock(const struct period *period, int64_t at)
{
	struct quantity_text text = { "" };
	int64_t time = value_plus(period->begin_time, value_minus(at, period->begin));
	if (known(time)) {
		const struct date_text local = date_local(time, period->zone);
		bool days = period->span > DAY;
		snprintf(text.text, sizeof text.text, "%.*s",
		         days ? 11 : 8 + 4 * (period->span < 20 * SECOND), local.text + (days ? 5 : 11));
	} else {
		int64_t since = period->is_uptime ? at : value_minus(at, period->begin);
		snprintf(text.text, sizeof text.text, "+%.*fs", period->span < MINUTE ? 2 : 0,
		         unit_express(UNIT_S, real_of(since)));
	}
	return text;
}

struct quantity_text section_heap_change(int64_t before, int64_t after)
{
	struct quantity_text text = { "" };
	if (known(before) && known(after)) {
		/* No size is longer than "-8388608 TiB". */
		stpcpy(stpcpy(stpcpy(text.text, format_size(before).text), " -> "),
		       format_size(after).text);
	}
	return text;
}

static void say_episodes(struct buffer *text, const struct summary *summary,
                         const struct finding *finding)
{
	const struct analysed_run *analysed = summary->runs;
	while (analysed->run != finding->run) {
		analysed++;
	}
	if (finding->count < 2 || !finding->episode_count || finding->id == FINDING_HEAP_LEAK) {
		return;
	}
	const struct period *period = &analysed->figures.period;
	if (finding->episode_count > 1) {
		buffer_format(text, ". In %zu episodes from ", finding->episode_count);
	} else {
		buffer_format(text, ". All from ");
	}
	buffer_format(text, "%s to %s", section_clock(period, finding->episodes->from).text,
	              section_clock(period, finding->episodes[finding->episode_count - 1].to).text);
}

char *section_evidence(const struct summary *summary, const struct finding *finding)
{
	struct buffer text = { 0 };
	if (summary->count > 1) {
		buffer_format(&text, "In run %" PRId64 " (%s)", finding->run->number,
		              run_title(finding->run));
		if (finding->run_count > 1) {
			buffer_format(&text, ", the worst of %zu runs with it", finding->run_count);
		}
		buffer_format(&text, finding->worst ? ". " : ".");
	}
	if (finding->worst) {
		char *place = snapshot_place(finding->worst);
		int64_t duration = finding->worst->value[SNAP_DURATION];
		if (finding->id == FINDING_HEAP_LEAK) {
			buffer_format(&text, "Last seen at %s", place);
		} else if (known(duration) && finding->count > 1) {
			buffer_format(&text, "Worst: %s at %s", format_time(duration).text, place);
		} else {
			buffer_format(&text, "%s %s", finding->count > 1 ? "First at" : "At", place);
		}
		free(place);
		say_episodes(&text, summary, finding);
	}
	return text.text;
}

/* The first finding with the same advice, which may be this one. */
static const struct finding *first_to_advise(const struct summary *summary,
                                             const struct finding *finding)
{
	const struct finding *first = summary->total.findings.items;
	while (first != finding && !(text_same(first->advice, finding->advice) &&
	                             text_same(first->flags, finding->flags))) {
		first++;
	}
	return first;
}

char *section_advice(const struct summary *summary, const struct finding *finding)
{
	const struct finding *first = first_to_advise(summary, finding);
	if (findings_root(&summary->total.findings, finding) != finding) {
		return NULL;
	}
	return first == finding ? text_copy(span_of(finding->advice))
	                        : text_format("The same as for %s.", finding_names[first->id]);
}

char *section_flags(const struct summary *summary, const struct finding *finding)
{
	if (first_to_advise(summary, finding) != finding) {
		return NULL;
	}
	if (!finding->flags || finding->saving_ns <= 0) {
		return finding->flags ? text_copy(span_of(finding->flags)) : NULL;
	}
	return text_format("%s (saves at most %s)", finding->flags,
	                   format_time(finding->saving_ns).text);
}

char *section_unknowns(const struct summary *summary)
{
	const struct caveats *caveats = &summary->caveats;
	struct buffer text = { 0 };
	for (size_t i = 0; i < caveats->unknown_count; i++) {
		const struct unknown *unknown = &caveats->unknowns[i];
		bool shares_flag = unknown->flag && i + 1 < caveats->unknown_count &&
		                   text_same(unknown->flag, unknown[1].flag);
		buffer_format(&text, "%s", unknown->what);
		if (unknown->flag && !shares_flag) {
			buffer_format(&text, " (add %s)", unknown->flag);
		}
		if (i + 1 < caveats->unknown_count) {
			buffer_format(&text, shares_flag ? ", " : "; ");
		}
	}
	return text.text;
}

const char *section_all_clear(const struct summary *summary)
{
	const struct run *run = summary->total.run;
	if (!run_has_collected(run)) {
		return "No collection has been logged.";
	}
	return run_shows_pauses(run) && run_is_complete(run)
	           ? "Healthy: no problems found."
	           : "No problems found in what this log shows.";
}

void section_each_finding(const struct summary *summary,
                          void (*write)(void *context, const struct finding *finding,
                                        bool is_consequence),
                          void *context)
{
	const struct findings *findings = &summary->total.findings;
	bool written[FINDING_COUNT] = { false };
	/* A group takes the place of its most serious member. */
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *root = findings_root(findings, &findings->items[i]);
		if (written[root->id]) {
			continue;
		}
		written[root->id] = true;
		write(context, root, false);
		for (const struct finding *next = findings->items;
		     next != END_OF(findings->items, findings->count); next++) {
			if (next != root && findings_root(findings, next) == root) {
				write(context, next, true);
			}
		}
	}
}

void section_each_note(const struct summary *summary,
                       void (*write)(void *context, const char *text), void *context)
{
	const struct input_counts *counts = summary->counts;
	for (size_t i = 0; i < summary->caveats.note_count; i++) {
		write(context, summary->caveats.notes[i]);
	}
	for (size_t i = 0; i < counts->unread_shown; i++) {
		char *text = text_format("Unread line %" PRId64 " of %" PRId64 ", %s:%" PRId64 ": %s",
		                         (int64_t)i + 1, counts->unread_lines, counts->unread[i].file,
		                         counts->unread[i].line, counts->unread[i].text);
		write(context, text);
		free(text);
	}
}

/* One figure of a fact: `before`, the figure, and `after`. */
struct part {
	enum metric_id metric;
	const char *before, *after;
};

/* Adds a fact made of the parts that are known, if any is. The list ends with a NULL `before`. */
static void add_fact(struct grid *grid, const struct figures *figures, const char *label,
                     const struct part *part)
{
	struct buffer text = { 0 };
	for (; part->before; part++) {
		if (!isnan(figures->value[part->metric])) {
			buffer_format(&text, "%s%s%s%s", text.length ? ", " : "", part->before,
			              figure_text(figures, (int)part->metric).text,
			              part->after ? part->after : "");
		}
	}
	if (text.length) {
		grid_add(grid, label);
		grid_add_owned(grid, text.text);
	}
}
#define FACT(label, ...) \
	add_fact(&grid, figures, label, (const struct part[]){ __VA_ARGS__, { 0 } })

/* True if the pauses alone would understate how the application was stopped. */
static bool safepoints_add_much(const double *figure)
{
	return figure[METRIC_SAFEPOINTS_COUNT] > 0 &&
	       (!(figure[METRIC_LONGEST_STOP] <= 1.1 * figure[METRIC_PAUSES_MAX]) ||
	        figure[METRIC_STOPPED] > 1.1 * figure[METRIC_PAUSED]);
}

static void add_long_stops(struct grid *grid, const struct stopped_time *stopped)
{
	enum { MOST_NAMED = 3 };
	struct reason_time ranked[REASON_COUNT];
	size_t count = stopped_time_rank(stopped, true, ranked);
	struct buffer text = { 0 };
	if (!count) {
		return;
	}
	buffer_format(&text, "%" PRId64 ", taking %s:", stopped->long_count,
	              format_time(stopped->long_ns).text);
	for (size_t i = 0; i < count && i < MOST_NAMED && ranked[i].share_pct >= 1; i++) {
		buffer_format(&text, "%s %.0f%% %s", i ? "," : "", ranked[i].share_pct,
		              reason_names[ranked[i].reason]);
	}
	grid_add(grid, "Long stops");
	grid_add_owned(grid, text.text);
}

struct grid section_headline(const struct summary *summary)
{
	const struct figures *figures = &summary->total.figures;
	const struct worst *worst = &summary->total.run->totals.worst[W_PAUSES];
	struct grid grid = { .alignments = "ll" };
	FACT("Throughput", { METRIC_THROUGHPUT, "" }, { METRIC_WORST_1S, "worst 1 s " },
	     { METRIC_WORST_10S, "10 s " }, { METRIC_WORST_60S, "60 s " });
	if (worst->count) {
		char *title = snapshot_title(worst->snapshots);
		char *place = snapshot_place(worst->snapshots);
		grid_add(&grid, "Worst pause");
		grid_add_owned(&grid,
		               text_format("%s, %s, at %s", figure_text(figures, METRIC_PAUSES_MAX).text,
		                           title, place));
		free(title);
		free(place);
	}
	if (safepoints_add_much(figures->value)) {
		FACT("Stopped", { METRIC_STOPPED, "", " with safepoints" },
		     { METRIC_STOPPED_1S, "worst 1 s " }, { METRIC_LONGEST_STOP, "longest stop " });
	} else if (!(figures->value[METRIC_SAFEPOINTS_COUNT] > 0) &&
	           figures->value[METRIC_LONGEST_STOP] > 1.01 * figures->value[METRIC_PAUSES_MAX]) {
		FACT("Longest stop", { METRIC_LONGEST_STOP, "", ", in pauses back to back" });
	}
	add_long_stops(&grid, &figures->stopped);
	if (summary->total.cadence) {
		GRID_ROW(&grid, "How often", summary->total.cadence);
	}
	return grid;
}

static const char *hedge(enum quality quality)
{
	static const char *const hedges[QUALITY_COUNT] = {
		[QUALITY_MEASURED] = "",
		[QUALITY_ESTIMATE] = "about ",
		[QUALITY_LOWER_BOUND] = "at least ",
		[QUALITY_UPPER_BOUND] = "at most ",
	};
	return hedges[quality];
}

struct grid section_facts(const struct summary *summary)
{
	const struct figures *figures = &summary->total.figures;
	struct grid grid = { .alignments = "ll" };
	FACT("Peak use", { METRIC_HEAP_USED, "heap " }, { METRIC_YOUNG_USED, "young " },
	     { METRIC_OLD_USED, "old " }, { METRIC_METASPACE_USED, "metaspace " });
	const char *doubt = figures_live_set_doubt(figures);
	char *aside = doubt ? text_format(" (%s)", doubt) : NULL;
	bool has_live_set = !isnan(figures->value[METRIC_LIVE_MAX]);
	bool has_typical = !isnan(figures->value[METRIC_LIVE_TYPICAL]);
	FACT(has_live_set ? "Live set" : "Heap",
	     { METRIC_LIVE_MAX, "peak ", has_typical ? NULL : aside },
	     { METRIC_LIVE_TYPICAL, "typical ", aside }, { METRIC_HEAP_COMMITTED, "committed " });
	free(aside);
	char *remark = size_remark(summary);
	if (remark) {
		grid_add(&grid, "Heap size");
		grid_add_owned(&grid, remark);
	}
	bool timed = !isnan(figures->value[METRIC_ALLOCATION_RATE]);
	FACT("Allocation",
	     { timed ? METRIC_ALLOCATION_RATE : METRIC_ALLOCATED, hedge(figures->allocation_quality) },
	     { timed ? METRIC_PROMOTION_RATE : METRIC_PROMOTED, hedge(figures->promotion_quality),
	       " promoted" });
	if (!isnan(figures->value[METRIC_USER])) {
		FACT("GC CPU", { METRIC_USER, "user " }, { METRIC_SYS, "sys " }, { METRIC_REAL, "real " },
		     { METRIC_WORKERS_MAX, "threads " });
	}
	FACT("Safepoints", { METRIC_SAFEPOINTS_COUNT, "" }, { METRIC_SAFEPOINTS_TOTAL, "total " },
	     { METRIC_SAFEPOINTS_MAX, "max " }, { METRIC_REACH_MAX, "slowest to reach " });
	FACT("Stalls", { METRIC_STALLS_COUNT, "" }, { METRIC_STALLS_TOTAL, "total " },
	     { METRIC_STALLS_MAX, "max " });
	if (figures->collector->is_concurrent) {
		FACT("Cycles", { METRIC_CYCLES, "" });
	}
	return grid;
}
