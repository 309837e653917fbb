#include "diagnose/summary.h"

#include "base/memory.h"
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

void summary_size_heaps(struct summary *summary, const struct run_list *runs)
{
	for (size_t i = 0; i < summary->count; i++) {
		struct analysed_run *analysed = &summary->runs[i];
		struct series *series = &runs->runs[i]->totals.series;
		if (analysed->sizing.obstacle == OBSTACLE_NOT_ASKED) {
			bool was_packed = series_unpack(series);
			analysed->sizing =
			    findings_size_heap(&analysed->findings, analysed->run, &analysed->figures);
			if (was_packed) {
				series_pack(series);
			}
		}
	}
}

void summary_build(struct summary *summary, const struct run_list *runs,
                   const struct input_counts *counts, json_t *window, json_t *labels)
{
	*summary =
	    (struct summary){ .runs = memory_zeroed(runs->count, sizeof *summary->runs),
		                  .worst_first = memory_zeroed(runs->count, sizeof(struct analysed_run *)),
		                  .count = runs->count,
		                  .counts = counts,
		                  .window = window,
		                  .labels = labels };
	for (size_t i = 0; i < runs->count; i++) {
		struct analysed_run *analysed = &summary->runs[i];
		totals_sort_tables(&runs->runs[i]->totals);
		totals_compact(&runs->runs[i]->totals);
		analysed->fine_series = totals_take_fine_series(&runs->runs[i]->totals);
		series_unpack(&runs->runs[i]->totals.series);
		analysed->run = runs->runs[i];
		figures_compute(analysed->run, &analysed->figures);
		analysed->findings = findings_of_run(analysed->run, &analysed->figures);
		analysed->longest_stop_ns = longest(analysed->run);
		analysed->sizing.obstacle = OBSTACLE_NOT_ASKED;
		analysed->cadence = cadence_of(analysed->run, &analysed->figures);
		if (runs->count > LARGEST_SMALL_FLEET) {
			series_pack(&runs->runs[i]->totals.series);
		}
		findings_merge(&summary->total.findings, &analysed->findings);
		summary->worst_first[i] = analysed;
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
