#include "report/size/size_sections.h"

#include <stdlib.h>

enum { BAR_COLUMNS = 10, HIGH_OVERHEAD_PCT = 10, FLEET_HEAPS_SHOWN = 3 };
#define SHORT_LOG_NS (10.0 * MINUTE)

static struct quantity_text size_text(double bytes)
{
	return unit_format(UNIT_BYTES, bytes);
}

static struct quantity_text time_text(double ns)
{
	return unit_format(UNIT_MS, ns);
}

static void add_fact(struct grid *facts, const char *label, char *text)
{
	grid_add(facts, label);
	grid_add_owned(facts, text);
}

static char *describe_choice(const struct heap_choices *choices, const struct heap_choice *choice)
{
	const struct heap_request *request = choices->request;
	const struct sizing *sizing = &choice->analysed->sizing;
	struct buffer text = { 0 };
	if (!known(choice->chosen.heap)) {
		buffer_format(&text, "None: no heap up to %s is sure to meet",
		              format_size(sizing->farthest).text);
	} else {
		buffer_format(&text, "%s, ", format_size(choice->chosen.heap).text);
		if (choice->saving) {
			buffer_format(&text, "%s %s than now", format_size(llabs(choice->saving)).text,
			              choice->saving > 0 ? "less" : "more");
		} else {
			buffer_format(&text, "as now");
		}
		const char *why = sizing->would_gain
		                      ? "more may pay too, so size again from a log at this size"
		                      : "from there, twice the -Xmx gains little";
		buffer_format(&text, ": %s", request->budget_count ? "the least that safely meets" : why);
	}
	for (size_t i = 0; i < request->budget_count; i++) {
		buffer_format(&text, "%s %s", i ? " and" : "", request->budgets[i].text);
	}
	buffer_format(&text, ".");
	return text.text;
}

static char *describe_container(const struct heap_choice *choice)
{
	if (!known(choice->metaspace)) {
		return text_format(
		    "Over %s. Add metaspace, thread stacks, compiled code, direct buffers and "
		    "the collector's tables, which this log does not show.",
		    format_size(choice->container).text);
	}
	return text_format("Over %s, with %s of metaspace. Add thread stacks, compiled code, direct "
	                   "buffers and the collector's tables, which no GC log shows.",
	                   format_size(choice->container).text, format_size(choice->metaspace).text);
}

struct grid size_answer(const struct heap_choices *choices, const struct heap_choice *choice)
{
	struct grid facts = { NULL, "ll" };
	enum obstacle obstacle = choice->analysed->sizing.obstacle;
	if (obstacle) {
		GRID_ROW(&facts, "Cannot tell", obstacles[obstacle].cause, "Try",
		         obstacles[obstacle].remedy);
		return facts;
	}
	add_fact(&facts, "Recommended", describe_choice(choices, choice));
	if (choice->flag_count) {
		struct buffer flags = { 0 };
		for (size_t i = 0; i < choice->flag_count; i++) {
			buffer_format(&flags, "%s%s", i ? " " : "", choice->flags[i].text);
		}
		add_fact(&facts, "Flags", flags.text);
		add_fact(&facts, "Container", describe_container(choice));
	}
	if (known(choice->pinned.heap)) {
		struct quantity_text heap = flag_size(choice->pinned.heap);
		add_fact(&facts, "Fewer stops",
		         text_format("The small -Xms holds the heap back. With -Xms%s -Xmx%s it would stop "
		                     "for about %s.",
		                     heap.text, heap.text, time_text(choice->pinned.stopped_ns).text));
	}
	return facts;
}

static char *describe_live_set(const struct workload *work)
{
	static const char *const ways[LIVE_BASIS_COUNT] = {
		[LIVE_FROM_FULL] = "at its peak, as full collections measured it.",
		[LIVE_FROM_CYCLES] = "at its peak, as concurrent cycles left it, with some garbage.",
		[LIVE_UPPER_BOUND] = "or less: an upper bound, as no old collection saw the heap at its "
		                     "fullest. The verdicts assume all of it; a smaller heap may do. To "
		                     "measure it, run jcmd PID GC.run under load.",
	};
	return text_format("%s %s", size_text(work->live_most).text, ways[work->live_basis]);
}

struct grid size_basis(const struct heap_choice *choice)
{
	const struct workload *work = &choice->analysed->sizing.work;
	struct grid facts = { NULL, "ll" };
	if (choice->analysed->sizing.obstacle) {
		return facts;
	}
	add_fact(&facts, "Live set", describe_live_set(work));
	if (work->humongous > 0) {
		add_fact(
		    &facts, "Humongous",
		    text_format("Room is kept for %s of such objects.", size_text(work->humongous).text));
	}
	if (work->busiest.load > 1.1) {
		add_fact(
		    &facts, "Busiest",
		    text_format("A stretch of %s had %.1f times the mean load. The verdicts are for that.",
		                time_text(work->busiest.ns).text, work->busiest.load));
	}
	return facts;
}

void size_each_note(const struct heap_choice *choice,
                    void (*write)(void *context, const char *text), void *context)
{
	const struct sizing *sizing = &choice->analysed->sizing;
	if (sizing->obstacle) {
		return;
	}
	if (known(choice->chosen.heap) && choice->chosen.stopped_pct > HIGH_OVERHEAD_PCT) {
		write(context, "Even the recommended heap stops often: see the report for the reasons.");
	}
	if (sizing->work.span < SHORT_LOG_NS) {
		write(context, "The log is short. For a service, record through its peak load.");
	}
	if (!sizing->work.is_max_stated) {
		write(context, "The log does not state -Xmx, so \"now\" is the most that was committed.");
	}
	if (sizing->work.fixed_young > 0) {
		write(context, "The young generation looks fixed, as by -Xmn. Every row keeps its size.");
	}
}

char *size_in_brief(const struct sizing *sizing)
{
	return text_format("The logged work suits a heap of %s, and has %s. See gcsift size.",
	                   format_size(sizing->recommended).text, format_size(sizing->heap).text);
}

static char *remark_on_fleet(const struct summary *summary)
{
	size_t large = 0;
	size_t small = 0;
	for (size_t i = 0; i < summary->count; i++) {
		enum misfit misfit = summary->runs[i].sizing.misfit;
		large += misfit == MISFIT_TOO_LARGE || misfit == MISFIT_UNUSED;
		small += misfit == MISFIT_TOO_SMALL;
	}
	return large + small
	           ? text_format("far too large in %zu of the runs, too small in %zu; see gcsift size",
	                         large, small)
	           : NULL;
}

char *size_remark(const struct summary *summary)
{
	const struct sizing *sizing = &summary->runs->sizing;
	const struct figures *figures = &summary->runs->figures;
	if (summary->incident.blame) {
		return NULL;
	}
	if (summary->count > 1) {
		return remark_on_fleet(summary);
	}
	if (sizing->misfit == MISFIT_UNUSED) {
		return text_format("only %s of %s was ever used; gcsift size needs a longer log",
		                   figure_text(figures, METRIC_HEAP_USED).text,
		                   figure_text(figures, METRIC_HEAP_COMMITTED).text);
	}
	return sizing->misfit ? text_format("far too %s for this work, which suits %s; see gcsift size",
	                                    sizing->misfit == MISFIT_TOO_LARGE ? "large" : "small",
	                                    format_size(sizing->recommended).text)
	                      : NULL;
}

static char *bar(double share)
{
	static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉" };
	struct buffer text = { 0 };
	size_t length = share > 0 ? (size_t)ceil(fmin(share, 1) * BAR_COLUMNS * 8) : 0;
	for (size_t i = 0; i < length / 8; i++) {
		buffer_format(&text, "█");
	}
	buffer_format(&text, "%s", eighths[length % 8]);
	return text.text;
}

static const char *row_mark(const struct heap_choice *choice, int64_t heap)
{
	if (heap == choice->chosen.heap) {
		return "best ";
	}
	return heap == choice->analysed->sizing.heap ? "now " : "";
}

struct grid size_table(const struct heap_choice *choice)
{
	struct grid grid = { NULL, "rrrrrll" };
	const struct prediction *end = END_OF(choice->rows, choice->row_count);
	double most = 0;
	GRID_ROW(&grid, "Heap", "GCs", "stopped", "interval", "share", "verdict", "");
	for (const struct prediction *row = choice->rows; row != end; row++) {
		most = fmax(most, row->stopped_ns);
	}
	for (const struct prediction *row = choice->rows; row != end; row++) {
		grid_add_owned(
		    &grid, text_format("%s%s", row_mark(choice, row->heap), format_size(row->heap).text));
		GRID_ROW(&grid, unit_format(UNIT_COUNT, row->collections).text,
		         time_text(row->stopped_ns).text);
		grid_add_owned(&grid, isnan(row->stopped_ns)
		                          ? text_format("-")
		                          : text_format("%s-%s", time_text(row->stopped_low_ns).text,
		                                        time_text(row->stopped_high_ns).text));
		GRID_ROW(&grid, unit_format(UNIT_PCT, row->stopped_pct).text, fit_names[row->fit]);
		grid_add_owned(&grid, bar(row->stopped_ns / most));
	}
	return grid;
}

static void add_fleet_row(struct grid *grid, const struct heap_choice *choice, size_t heaps)
{
	const struct sizing *sizing = &choice->analysed->sizing;
	bool is_bound = !sizing->obstacle && sizing->work.live_basis == LIVE_UPPER_BOUND;
	const struct run *run = choice->analysed->run;
	grid_add_owned(grid, text_format("%d", (int)run->number));
	GRID_ROW(grid, run_title(run), format_size(sizing->heap).text);
	grid_add_owned(grid, text_format("%s%s", is_bound ? "≤ " : "", format_size(sizing->live).text));
	grid_add(grid, sizing->obstacle             ? obstacles[sizing->obstacle].name
	               : known(choice->chosen.heap) ? format_size(choice->chosen.heap).text
	                                            : "none");
	grid_add_owned(
	    grid,
	    text_format("%s%s", known(choice->saving) && choice->saving < 0 ? "-" : "",
	                format_size(known(choice->saving) ? llabs(choice->saving) : UNKNOWN).text));
	for (size_t i = 0; i < heaps; i++) {
		grid_add(grid, i < choice->row_count ? fit_names[choice->rows[i].fit] : "-");
	}
}

struct grid size_fleet(const struct heap_choices *choices)
{
	static const char *const alignments[FLEET_HEAPS_SHOWN + 1] = { "rlrrrr", "rlrrrrr", "rlrrrrrr",
		                                                           "rlrrrrrrr" };
	/* Those that give a basis come first, and all have the same rows. */
	const struct heap_choice *first = choices->items;
	while (choices->sized && first->analysed->sizing.obstacle) {
		first++;
	}
	size_t heaps = choices->request->heap_count ? first->row_count : 0;
	heaps = heaps < FLEET_HEAPS_SHOWN ? heaps : FLEET_HEAPS_SHOWN;
	struct grid grid = { NULL, alignments[heaps] };
	GRID_ROW(&grid, "Run", "log", "heap", "live set", "recommended", "saves");
	for (size_t i = 0; i < heaps; i++) {
		grid_add(&grid, format_size(first->rows[i].heap).text);
	}
	for (size_t i = 0; i < choices->count; i++) {
		add_fleet_row(&grid, &choices->items[i], heaps);
	}
	return grid;
}

struct grid size_fleet_obstacles(const struct heap_choices *choices)
{
	struct grid facts = { NULL, "ll" };
	bool is_listed[OBSTACLE_COUNT] = { [OBSTACLE_NONE] = true };
	for (size_t i = 0; i < choices->count; i++) {
		enum obstacle id = choices->items[i].analysed->sizing.obstacle;
		if (!is_listed[id]) {
			add_fact(&facts, obstacles[id].name,
			         text_format("%s %s", obstacles[id].cause, obstacles[id].remedy));
		}
		is_listed[id] = true;
	}
	return facts;
}
