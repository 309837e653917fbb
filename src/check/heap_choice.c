#include "check/heap_choice.h"

#include <stdio.h>

#include "base/memory.h"

/* The worse end of the prediction, and for a share of time that of the busiest stretch. NaN if the
 * model does not predict the metric. */
static double worst_case(int metric, const struct prediction *row)
{
	double paused_share = row->paused_ns / row->stopped_ns;
	switch (metric) {
	case METRIC_PAUSED:
	case METRIC_STOPPED:
		return row->busiest_high_pct * paused_share;
	case METRIC_THROUGHPUT:
		return 100 - row->busiest_high_pct * paused_share;
	case METRIC_PAUSES_TOTAL:
		return row->stopped_high_ns * paused_share;
	case METRIC_PAUSES_COUNT:
		return row->pause_count;
	default:
		return NAN;
	}
}

/* No heap size shortens the safepoints outside pauses, so they count as logged. */
static bool meets(const struct budget *budget, const struct prediction *row, const double *figure)
{
	double other =
	    budget->metric == METRIC_STOPPED ? figure[METRIC_STOPPED] - figure[METRIC_PAUSED] : 0;
	return budget_holds(budget, worst_case(budget->metric, row) + fmax(other, 0));
}

bool heap_budget_is_usable(const struct budget *budget, struct failure *failure)
{
	const struct prediction any = { .paused_ns = 1, .stopped_ns = 1 };
	if (isnan(worst_case(budget->metric, &any))) {
		return fail(failure,
		            "size does not predict %s; it takes time_paused, time_stopped, throughput, "
		            "pauses.total and pauses.count",
		            metrics[budget->metric].name);
	}
	bool wants_floor = budget->metric == METRIC_THROUGHPUT;
	return (wants_floor ? budget_is_floor(budget) : budget_is_ceiling(budget)) ||
	       fail(failure, "size needs %s for %s",
	            wants_floor ? "> or >=" : "< or <=", metrics[budget->metric].name);
}

static struct prediction choose_heap(const struct analysed_run *analysed,
                                     const struct heap_request *request)
{
	const struct sizing *sizing = &analysed->sizing;
	if (!request->budget_count) {
		return sizing_predict(sizing, sizing->recommended);
	}
	for (int64_t heap = sizing->least_ok; heap <= sizing->farthest;
	     heap = sizing_next_heap(sizing, heap)) {
		struct prediction row = sizing_predict(sizing, heap);
		bool suits = row.fit == FIT_OK;
		for (size_t i = 0; i < request->budget_count; i++) {
			suits = suits && meets(&request->budgets[i], &row, analysed->figures.value);
		}
		if (suits) {
			return row;
		}
	}
	return (struct prediction){ .heap = UNKNOWN };
}

static void add_flag(struct heap_choice *choice, const char *name, int64_t bytes)
{
	struct quantity_text *flag = &choice->flags[choice->flag_count++];
	snprintf(flag->text, sizeof flag->text, "%s%.24s", name, flag_size(bytes).text);
}

/* The prediction holds for the logged -Xms and young generation, so the flags keep to them. */
static void add_flags(struct heap_choice *choice)
{
	const struct workload *work = &choice->analysed->sizing.work;
	int64_t heap = choice->chosen.heap;
	if (!workload_heap_grew(work) || work->heap_initial > (double)heap) {
		add_flag(choice, "-Xms", heap);
	}
	add_flag(choice, "-Xmx", heap);
	/* It may be held by G1's pause goal or by a small -Xms instead, and -Xmn would pin it. */
	if (work->fixed_young > 0 && !work->collector->has_regions && !workload_heap_grew(work)) {
		add_flag(choice, "-Xmn", llround(fmax(work->fixed_young / MIB, 1)) * MIB);
	}
}

/* Unless there is a row for a heap within this factor of it. */
static void add_row(struct heap_choice *choice, int64_t heap, double factor)
{
	for (size_t i = 0; i < choice->row_count; i++) {
		if (fabs(log((double)heap / (double)choice->rows[i].heap)) <= log(factor)) {
			return;
		}
	}
	APPEND(choice->rows, choice->row_count, sizing_predict(&choice->analysed->sizing, heap));
}

static void add_usual_rows(struct heap_choice *choice)
{
	const struct sizing *sizing = &choice->analysed->sizing;
	int64_t least = sizing->least_ok;
	int64_t centre = value_or(choice->chosen.heap, sizing->recommended);
	const int64_t around[] = { least / 2,      least / 4 * 3, (least + centre) / 2,
		                       centre / 2 * 3, 2 * centre,    4 * centre };
	add_row(choice, sizing->heap, 1);
	add_row(choice, centre, 1);
	add_row(choice, least, 1);
	for (size_t i = 0; i < COUNT_OF(around); i++) {
		add_row(choice, round_heap_above(around[i] - 1), 1.15);
	}
}

static int by_heap(const void *left, const void *right)
{
	return value_compare(((const struct prediction *)left)->heap,
	                     ((const struct prediction *)right)->heap);
}

static struct heap_choice choice_of(const struct analysed_run *analysed,
                                    const struct heap_request *request)
{
	const struct totals *totals = &analysed->run->totals;
	struct heap_choice choice = { analysed, { UNKNOWN }, { UNKNOWN }, UNKNOWN, UNKNOWN, UNKNOWN };
	if (analysed->sizing.obstacle) {
		return choice;
	}
	choice.chosen = choose_heap(analysed, request);
	choice.pinned = sizing_pinned(&analysed->sizing);
	choice.saving = value_minus(analysed->sizing.heap, choice.chosen.heap);
	/* Some logs give the address space that metaspace has reserved as its capacity. */
	choice.metaspace = totals->metaspace_capacity / 2 < totals->metaspace_peak
	                       ? value_max(totals->metaspace_capacity, totals->metaspace_peak)
	                       : totals->metaspace_peak;
	choice.container = value_plus(choice.chosen.heap, value_or(choice.metaspace, 0));
	if (known(choice.chosen.heap)) {
		add_flags(&choice);
	}
	for (size_t i = 0; i < request->heap_count; i++) {
		add_row(&choice, request->heaps[i], 1);
	}
	if (!request->heap_count) {
		add_usual_rows(&choice);
	}
	memory_sort(choice.rows, choice.row_count, sizeof *choice.rows, by_heap);
	return choice;
}

static int by_saving(const void *left, const void *right)
{
	const struct heap_choice *a = left;
	const struct heap_choice *b = right;
	int order = value_compare(b->saving, a->saving);
	return order ? order : value_compare(a->analysed - b->analysed, 0);
}

struct heap_choices heap_choices_of(const struct summary *summary,
                                    const struct heap_request *request)
{
	struct heap_choices choices = { summary, request };
	for (size_t i = 0; i < summary->count; i++) {
		struct heap_choice choice = choice_of(&summary->runs[i], request);
		bool is_sized = !summary->runs[i].sizing.obstacle;
		choices.sized += is_sized;
		choices.unmet += is_sized && !known(choice.chosen.heap);
		APPEND(choices.items, choices.count, choice);
	}
	memory_sort(choices.items, choices.count, sizeof *choices.items, by_saving);
	return choices;
}

void heap_choices_free(struct heap_choices *choices)
{
	for (size_t i = 0; i < choices->count; i++) {
		free(choices->items[i].rows);
	}
	free(choices->items);
}
