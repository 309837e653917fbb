#include "diagnose/summary.h"

#include "base/memory.h"
#include "base/threads.h"
#include "diagnose/cadence.h"

static int64_t longest(const struct run *run)
{
	int64_t most = 0;
	for (size_t i = 0; i < WORST_LIST_COUNT; i++) {
		most = value_max(most, run->totals.worst[i].count
		                           ? run->totals.worst[i].snapshots[0].value[SNAP_DURATION]
		                           : 0);
	}
	return most;
}

static int by_trouble(const void *left, const void *right)
{
	const struct analysed_run *a = *(const struct analysed_run *const *)left;
	const struct analysed_run *b = *(const struct analysed_run *const *)right;
	int order = value_compare(value_max(findings_severity(&b->findings), SEVERITY_INFO),
	                          value_max(findings_severity(&a->findings), SEVERITY_INFO));
	order = order ? order : value_compare(b->longest_stop_ns, a->longest_stop_ns);
	return order ? order : value_compare(a - b, 0);
}

/* Lends the run its points, if they are packed, until `close_series`. */
static struct series open_series(struct run *run)
{
	struct series kept = run->totals.series;
	if (kept.packed) {
		run->totals.series = series_unpacked(&kept);
	}
	return kept;
}

static void close_series(struct run *run, struct series kept)
{
	if (kept.packed) {
		free(run->totals.series.points);
		run->totals.series = kept;
	}
}

void summary_size_heaps(struct summary *summary, const struct run_list *runs)
{
	for (size_t i = 0; i < summary->count; i++) {
		struct analysed_run *analysed = &summary->runs[i];
		if (analysed->sizing.obstacle == OBSTACLE_NOT_ASKED) {
			struct series kept = open_series(runs->runs[i]);
			analysed->sizing =
			    findings_size_heap(&analysed->findings, analysed->run, &analysed->figures);
			close_series(runs->runs[i], kept);
		}
	}
}

struct analysis {
	const struct run_list *runs;
	struct analysed_run *results;
	_Atomic size_t next;
};

static void *analyse_some(void *context)
{
	struct analysis *analysis = context;
	for (size_t i = 0; (i = analysis->next++) < analysis->runs->count;) {
		struct run *run = analysis->runs->runs[i];
		struct analysed_run *analysed = &analysis->results[i];
		totals_sort_tables(&run->totals);
		totals_compact(&run->totals);
		analysed->fine_series = totals_take_fine_series(&run->totals);
		struct series kept = open_series(run);
		analysed->run = run;
		figures_compute(run, &analysed->figures);
		analysed->findings = findings_of_run(run, &analysed->figures);
		analysed->longest_stop_ns = longest(run);
		analysed->sizing.obstacle = OBSTACLE_NOT_ASKED;
		analysed->cadence = cadence_of(run, &analysed->figures);
		close_series(run, kept);
		if (analysis->runs->count > LARGEST_SMALL_FLEET) {
			totals_pack(&run->totals);
		} else {
			series_unpack(&run->totals.series);
		}
	}
	return NULL;
}

void summary_build(struct summary *summary, const struct run_list *runs,
                   const struct input_counts *counts, json_t *window, json_t *labels,
                   size_t threads)
{
	*summary =
	    (struct summary){ .runs = memory_zeroed(runs->count, sizeof *summary->runs),
		                  .worst_first = memory_zeroed(runs->count, sizeof(struct analysed_run *)),
		                  .count = runs->count,
		                  .counts = counts,
		                  .window = window,
		                  .labels = labels };
	threads_run(analyse_some, &(struct analysis){ runs, summary->runs },
	            threads_worth(threads, runs->count), 0);
	for (size_t i = 0; i < runs->count; i++) {
		findings_merge(&summary->total.findings, &summary->runs[i].findings);
		summary->worst_first[i] = &summary->runs[i];
	}
	if (runs->count <= LARGEST_SMALL_FLEET) {
		summary_size_heaps(summary, runs);
	}
	memory_sort(summary->worst_first, runs->count, sizeof(struct analysed_run *), by_trouble);
	if (runs->count == 1) {
		summary->total.run = runs->runs[0];
		summary->total.figures = summary->runs[0].figures;
		summary->total.cadence = summary->runs[0].cadence;
	} else {
		summary->total.run = summary->own_total = run_total(runs->runs, runs->count);
		totals_sort_tables(&summary->own_total->totals);
		figures_compute(summary->total.run, &summary->total.figures);
		struct stopped_time stopped = { .is_known = true };
		for (size_t i = 0; i < runs->count; i++) {
			stopped_time_add(&stopped, &summary->runs[i].figures.stopped);
		}
		figures_set_stopped_time(&summary->total.figures, summary->total.run, &stopped);
	}
	summary->caveats = caveats_of(summary->total.run);
	if (json_is_string(json_object_get(window, "around"))) {
		summary->incident = incident_view_of(summary);
	}
}

void summary_free(struct summary *summary)
{
	for (size_t i = 0; i < summary->count; i++) {
		findings_free(&summary->runs[i].findings);
		free(summary->runs[i].cadence);
		free(summary->runs[i].fine_series.points);
	}
	findings_free(&summary->total.findings);
	caveats_free(&summary->caveats);
	run_free(summary->own_total);
	free(summary->incident.explanation);
	free(summary->incident.usual);
	free(summary->worst_first);
	free(summary->runs);
}
