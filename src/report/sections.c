#include "report/sections.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/date.h"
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
		              period->begin ? clock_text(period, period->begin).text : "the JVM's start");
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

struct quantity_text section_heap_change(int64_t before, int64_t after)
{
	struct quantity_text text = { "" };
	if (known(before) && known(after)) {
		/* No size is longer than "-8388608 TiB". */
		text = format_size(before);
		char *end = span_put(text.text + strlen(text.text), span_of(" -> "));
		memcpy(end, format_size(after).text, sizeof "-8388608 TiB");
	}
	return text;
}

const struct finding *section_main_finding(const struct summary *summary)
{
	const struct findings *findings = &summary->total.findings;
	return findings->count ? findings_root(findings, findings->items) : NULL;
}

static void say_stopped(struct buffer *text, const struct figures *figures)
{
	const struct stopped_time *stopped = &figures->stopped;
	double share = fmax(figures->value[METRIC_STOPPED], figures->value[METRIC_PAUSED]);
	if (stopped->total_ns <= 0) {
		return;
	}
	/* Stalls hold single threads, side by side, so their sum is no share of the time. */
	if (stopped->by_reason[REASON_ALLOCATION_STALL].total_ns > 0) {
		buffer_format(text, " Threads were held for %s in all.",
		              format_time(stopped->total_ns).text);
		return;
	}
	buffer_format(text, " The application was stopped for %s", format_time(stopped->total_ns).text);
	if (!isnan(share)) {
		buffer_format(text, ", %s of the time", unit_format(UNIT_PCT, share).text);
	}
	buffer_format(text, ".");
}

char *section_verdict(const struct summary *summary)
{
	static const char *const leads[SEVERITY_COUNT] = { [SEVERITY_INFO] = "Nothing serious",
		                                               [SEVERITY_WARNING] = "Needs attention",
		                                               [SEVERITY_CRITICAL] = "Critical" };
	const struct findings *findings = &summary->total.findings;
	struct buffer text = { 0 };
	if (!findings->count) {
		return NULL;
	}
	buffer_format(&text, "%s: %s", leads[findings_severity(findings)],
	              finding_names[section_main_finding(summary)->id]);
	if (findings->count > 1) {
		buffer_format(&text, ", and %zu more finding%s", findings->count - 1,
		              findings->count > 2 ? "s" : "");
	}
	buffer_format(&text, ".");
	say_stopped(&text, &summary->total.figures);
	return text.text;
}

/* True if the run's first date, which the heading gives, has this one's day and zone. */
static bool is_on_first_day(const struct period *period, int64_t time, int64_t zone)
{
	return known(time) && known(period->begin_time) && zone == period->zone &&
	       value_floor(value_sum(time, zone), DAY) ==
	           value_floor(value_sum(period->begin_time, zone), DAY);
}

/* `named` is a file that the reader has just been told of; it may be NULL. */
static char *place_beside(const struct summary *summary, const char *named,
                          const struct event_snapshot *snapshot)
{
	const int64_t *value = snapshot->value;
	const char *file = snapshot->file ? snapshot->file : "";
	const char *slash = strrchr(file, '/');
	struct buffer text = { 0 };
	if (summary->count == 1 &&
	    is_on_first_day(&summary->total.figures.period, value[SNAP_TIME], value[SNAP_ZONE])) {
		buffer_format(&text, "%.12s, ", date_local(value[SNAP_TIME], value[SNAP_ZONE]).text + 11);
	} else {
		snapshot_say_when(snapshot, &text);
	}
	bool is_only_file = summary->counts->files == 1 && !summary->runs->run->saved;
	bool is_of_a_set = summary->count == 1 && summary->counts->files > 1;
	if (is_only_file || (text_same(file, named) && !is_of_a_set)) {
		buffer_format(&text, "line %" PRId64, snapshot->line);
	} else {
		bool shares_folder = slash && named && !strncmp(file, named, (size_t)(slash - file) + 1) &&
		                     !strchr(named + (slash - file) + 1, '/');
		buffer_format(&text, "%s:%" PRId64, shares_folder ? slash + 1 : file, snapshot->line);
	}
	return text.text;
}

char *section_place(const struct summary *summary, const struct event_snapshot *snapshot)
{
	const struct run *run = summary->total.run;
	return place_beside(summary, summary->count == 1 && !run->source ? run->file : NULL, snapshot);
}

static void say_episodes(struct buffer *text, const struct finding *finding)
{
	if (finding->count < 2 || !finding->episode_count || finding->id == FINDING_HEAP_LEAK) {
		return;
	}
	const struct period period = period_of(finding->run);
	if (finding->episode_count > 1) {
		buffer_format(text, ". In %zu episodes from ", finding->episode_count);
	} else {
		buffer_format(text, ". All from ");
	}
	buffer_format(text, "%s to %s", clock_text(&period, finding->episodes->from).text,
	              clock_text(&period, finding->episodes[finding->episode_count - 1].to).text);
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
		char *place =
		    place_beside(summary, finding->run->source ? NULL : finding->run->file, finding->worst);
		int64_t duration = finding->worst->value[SNAP_DURATION];
		if (finding->id == FINDING_HEAP_LEAK) {
			buffer_format(&text, "Last seen at %s", place);
		} else if (known(duration) && finding->count > 1) {
			buffer_format(&text, "Worst: %s at %s", format_time(duration).text, place);
		} else {
			buffer_format(&text, "%s %s", finding->count > 1 ? "First at" : "At", place);
		}
		free(place);
		say_episodes(&text, finding);
		buffer_format(&text, ".");
	}
	return text.text;
}

/* The first finding with the same advice, which may be this one. */
static const struct finding *first_to_advise(const struct summary *summary,
                                             const struct finding *finding)
{
	const struct findings *findings = &summary->total.findings;
	/* In the order in which they are written. */
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *root = findings_root(findings, &findings->items[i]);
		if (text_same(root->advice, finding->advice) && text_same(root->flags, finding->flags)) {
			return root;
		}
	}
	return finding;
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
