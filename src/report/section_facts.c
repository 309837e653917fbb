/* The figures of a report, each as a label and a sentence. */
#include <inttypes.h>
#include <stdlib.h>

#include "report/sections.h"
#include "report/size/size_sections.h"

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
		double value = figures->value[part->metric];
		enum unit unit = metrics[part->metric].unit;
		/* A size of 0 only says that the log's own rounding, or its length, shows none. */
		if (!isnan(value) && (value > 0 || (unit != UNIT_BYTES && unit != UNIT_BYTES_PER_S))) {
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

/* With a concurrent collector, pauses are the least of what holds a thread. */
static void add_time_held(struct grid *grid, const struct figures *figures)
{
	const struct stopped_time *stopped = &figures->stopped;
	const double *figure = figures->value;
	int64_t stalled = value_or(stopped->by_reason[REASON_ALLOCATION_STALL].total_ns, 0);
	double paused = fmax(0, figure[METRIC_PAUSES_TOTAL]);
	const struct {
		double ns;
		const char *where;
	} parts[] = {
		{ (double)stalled, "waiting for memory" },
		{ paused, "in pauses" },
		{ real_of(stopped->total_ns) - (double)stalled - paused, "at safepoints" },
	};
	struct buffer text = { 0 };
	if (stopped->total_ns <= 0) {
		return;
	}
	buffer_format(&text, "%s", format_time(stopped->total_ns).text);
	const char *lead = ":";
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (parts[i].ns >= MICROSECOND) {
			bool is_all = parts[i].ns + MICROSECOND > (double)stopped->total_ns;
			buffer_format(&text, "%s %s %s", is_all ? "," : lead,
			              is_all ? "all" : unit_format(UNIT_MS, parts[i].ns).text, parts[i].where);
			lead = ",";
		}
	}
	grid_add(grid, "Threads held");
	grid_add_owned(grid, text.text);
}

/* With the worst second and the longest other window, or the longest that was all pause. */
static void add_throughput(struct grid *grid, const struct figures *figures)
{
	static const struct {
		enum metric_id metric;
		const char *length;
	} windows[] = { { METRIC_WORST_1S, "second" },
		            { METRIC_WORST_10S, "10 seconds" },
		            { METRIC_WORST_60S, "minute" } };
	struct buffer text = { 0 };
	size_t first = 0;
	size_t count = 0;
	if (isnan(figures->value[METRIC_THROUGHPUT])) {
		return;
	}
	for (; count < COUNT_OF(windows) && !isnan(figures->value[windows[count].metric]); count++) {
		first = figures->value[windows[count].metric] > 0 ? first : count;
	}
	buffer_format(&text, "%s outside pauses", figure_text(figures, METRIC_THROUGHPUT).text);
	for (size_t i = first; i < count && figures->value[METRIC_THROUGHPUT] < 100; i++) {
		if (figures->value[windows[i].metric] <= 0) {
			buffer_format(&text, "; paused for all of the worst %s", windows[i].length);
		} else if (i == first || i + 1 == count) {
			buffer_format(&text, "; worst %s %s", windows[i].length,
			              figure_text(figures, (int)windows[i].metric).text);
		}
	}
	grid_add(grid, "Throughput");
	grid_add_owned(grid, text.text);
}

static void add_worst(struct grid *grid, const struct summary *summary, enum worst_list list,
                      const char *label)
{
	const struct worst *worst = &summary->total.run->totals.worst[list];
	if (!worst->count) {
		return;
	}
	const struct event_snapshot *snapshot = worst->snapshots;
	char *title = snapshot->kind && snapshot->cause
	                  ? text_format("%s (%s)", kinds[snapshot->kind].name, snapshot->cause)
	                  : snapshot_title(snapshot);
	char *place = section_place(summary, snapshot);
	grid_add(grid, label);
	grid_add_owned(grid,
	               text_format("%s, %s, at %s", format_time(snapshot->value[SNAP_DURATION]).text,
	                           title, place));
	free(title);
	free(place);
}

struct grid section_headline(const struct summary *summary)
{
	const struct figures *figures = &summary->total.figures;
	struct grid grid = { .alignments = "ll" };
	if (figures->collector->is_concurrent) {
		add_time_held(&grid, figures);
		add_worst(&grid, summary, W_STALLS, "Worst stall");
	}
	add_throughput(&grid, figures);
	add_worst(&grid, summary, W_PAUSES, "Worst pause");
	if (safepoints_add_much(figures->value)) {
		FACT("Stopped", { METRIC_STOPPED, "", " of the time with safepoints" },
		     { METRIC_LONGEST_STOP, "for up to ", " at once" });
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
	if (figures->value[METRIC_STALLS_COUNT] > 0) {
		FACT("Stalls", { METRIC_STALLS_COUNT, "" }, { METRIC_STALLS_TOTAL, "total " },
		     { METRIC_STALLS_MAX, "max " });
	}
	if (figures->collector->is_concurrent) {
		FACT("Cycles",
		     { METRIC_CYCLES, "",
		       figures->value[METRIC_STALLS_COUNT] == 0 ? ", with no allocation stall" : NULL });
	}
	return grid;
}
