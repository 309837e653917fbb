#include <inttypes.h>
#include <stdlib.h>

#include "report/sections.h"

enum { MOST_TALLY_ROWS = 20 };

struct grid section_reasons(const struct summary *summary)
{
	enum { MOST_ROWS = 5 };
	struct reason_time ranked[REASON_COUNT];
	size_t count = stopped_time_rank(&summary->total.figures.stopped, false, ranked);
	struct grid grid = { "Where the stopped time went", "lrrl" };
	GRID_ROW(&grid, "Stopped for", "time", "share", "");
	for (size_t i = 0; i < count && i < MOST_ROWS && ranked[i].share_pct >= 2; i++) {
		GRID_ROW(&grid, reason_names[ranked[i].reason], format_time(ranked[i].total_ns).text);
		grid_add_owned(&grid, text_format("%.0f%%", ranked[i].share_pct));
		grid_add(&grid, reason_words[ranked[i].reason]);
	}
	return grid;
}

struct grid section_pauses(const struct summary *summary)
{
	static const enum statistic statistics[] = { STATISTIC_COUNT, STATISTIC_TOTAL, STATISTIC_MEAN,
		                                         STATISTIC_P50,   STATISTIC_P90,   STATISTIC_P99,
		                                         STATISTIC_MAX };
	const struct figures *figures = &summary->total.figures;
	struct grid grid = { "Pauses", "lrrrrrrr" };
	GRID_ROW(&grid, "Pauses", "count", "total", "mean", "p50", "p90", "p99", "max");
	for (enum kind kind = KIND_NONE; kind < KIND_COUNT; kind++) {
		int group = metric_of_pauses(kind, STATISTIC_COUNT);
		bool only_kind = kind && figures->value[group] == figures->value[METRIC_PAUSES_COUNT];
		if (only_kind && figures->value[group] > 0) {
			free(grid.cells[strlen(grid.alignments)]);
			grid.cells[strlen(grid.alignments)] = text_format("all (%s)", kinds[kind].name);
		} else if (figures->value[group] > 0) {
			grid_add(&grid, kind ? kinds[kind].name : "all");
			for (size_t i = 0; i < COUNT_OF(statistics); i++) {
				grid_add(&grid, figure_text(figures, metric_of_pauses(kind, statistics[i])).text);
			}
		}
	}
	return grid;
}

struct grid section_runs(const struct summary *summary, size_t most)
{
	struct grid grid = { "Runs, worst first", "rlrrrrl" };
	GRID_ROW(&grid, "Run", "source", "span", "pauses", "max", "paused", "finding");
	for (size_t i = 0; summary->count > 1 && i < summary->count && i < most; i++) {
		const struct analysed_run *run = summary->worst_first[i];
		grid_add_owned(&grid, text_format("%" PRId64, run->run->number));
		GRID_ROW(&grid, run_title(run->run), figure_text(&run->figures, METRIC_DURATION).text,
		         figure_text(&run->figures, METRIC_PAUSES_COUNT).text,
		         figure_text(&run->figures, METRIC_PAUSES_MAX).text,
		         figure_text(&run->figures, METRIC_PAUSED).text,
		         run->findings.count ? finding_names[run->findings.items[0].id] : "");
	}
	if (summary->count > most) {
		grid_add(&grid, "");
		grid_add_owned(&grid, text_format("and %zu more", summary->count - most));
		GRID_ROW(&grid, "", "", "", "", "");
	}
	return grid;
}

static struct grid tally_grid(const struct summary *summary, enum table table)
{
	static const char *const titles[TABLE_COUNT][2] = {
		{ "Causes", "Cause" },
		{ "Phases of pauses", "Phase of a pause" },
		{ "Concurrent phases", "Concurrent phase" },
		{ "Safepoint operations", "Safepoint operation" },
		{ "Stalls", "Stall" },
	};
	const struct tally *tally = &summary->total.run->totals.tables[table];
	struct grid grid = { titles[table][0], "lrrr" };
	GRID_ROW(&grid, titles[table][1], "count", "total", "max");
	for (size_t i = 0; i < tally->count && i < MOST_TALLY_ROWS; i++) {
		const struct tally_row *row = &tally->rows[i];
		GRID_ROW(&grid, row->name, unit_format(UNIT_COUNT, (double)row->count).text,
		         format_time(row->total_ns).text, format_time(row->max_ns).text);
	}
	if (tally->count > MOST_TALLY_ROWS) {
		grid_add_owned(&grid, text_format("and %zu more", tally->count - MOST_TALLY_ROWS));
		GRID_ROW(&grid, "", "", "");
	}
	return grid;
}

const char *const section_worst_titles[WORST_LIST_COUNT] = {
	"Worst pauses",
	"Slowest safepoints to reach",
	"Safepoint time outside pauses",
	"Worst stalls",
};

struct grid section_worst(const struct summary *summary, enum worst_list list)
{
	const struct worst *worst = &summary->total.run->totals.worst[list];
	struct grid grid = { section_worst_titles[list], list == W_PAUSES ? "rllrll" : "rll" };
	GRID_ROW(&grid, "Duration", "what");
	if (list == W_PAUSES) {
		GRID_ROW(&grid, "kind", "heap", "why");
	}
	grid_add(&grid, "when and where");
	for (const struct event_snapshot *snapshot = worst->snapshots;
	     snapshot != END_OF(worst->snapshots, worst->count); snapshot++) {
		grid_add(&grid, format_time(snapshot->value[SNAP_DURATION]).text);
		grid_add_owned(&grid, snapshot_title(snapshot));
		if (list == W_PAUSES) {
			GRID_ROW(&grid, snapshot->kind ? kinds[snapshot->kind].name : "",
			         section_heap_change(snapshot->value[SNAP_HEAP_BEFORE],
			                             snapshot->value[SNAP_HEAP_AFTER])
			             .text);
			grid_add_owned(&grid,
			               snapshot->reason ? snapshot_why(snapshot) : text_copy(span_of("")));
		}
		grid_add_owned(&grid, section_place(summary, snapshot));
	}
	return grid;
}

static struct grid ages_grid(const struct summary *summary)
{
	struct grid grid = { "Tenuring distribution", "rr" };
	GRID_ROW(&grid, "Survivor age", "mean size");
	for (int age = 0; age < EVENT_AGES; age++) {
		int64_t mean = totals_mean_age_bytes(&summary->total.run->totals, age);
		if (known(mean)) {
			GRID_ROW(&grid, unit_format(UNIT_COUNT, age).text, format_size(mean).text);
		}
	}
	return grid;
}

void section_each_detail(const struct summary *summary, void (*write)(struct grid *grid, FILE *out),
                         FILE *out)
{
	struct grid grid;
	for (enum table table = 0; table < TABLE_COUNT; table++) {
		grid = tally_grid(summary, table);
		write(&grid, out);
	}
	grid = ages_grid(summary);
	write(&grid, out);
}
