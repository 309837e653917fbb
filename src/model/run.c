#include "model/run.h"

#include "base/memory.h"
#include "model/figures/live_set.h"

#define X(name, key, merge) { key, offsetof(struct continuity, name), merge },
const struct member continuity_members[] = { CONTINUITY(X){ 0 } };
#undef X

struct run *run_new(size_t series_points)
{
	struct run *run = memory_zeroed(1, sizeof *run);
	members_forget(&run->continuity, continuity_members);
	run->continuity.traits = 0;
	settings_start(&run->settings);
	totals_start(&run->totals, series_points);
	return run;
}

static struct totals *copy_part(const struct totals *part)
{
	struct totals *copy = part ? memory_zeroed(1, sizeof *copy) : NULL;
	if (copy) {
		totals_copy(copy, part);
	}
	return copy;
}

struct run *run_copy(const struct run *run)
{
	struct run *copy = memory_zeroed(1, sizeof *copy);
	*copy = *run;
	totals_copy(&copy->totals, &run->totals);
	const struct edges *edges = run->edges;
	if (edges) {
		copy->edges = memory_zeroed(1, sizeof *edges);
		*copy->edges = (struct edges){ .head = kept_lines_copy(&edges->head, 0),
			                           .tail = kept_lines_copy(&edges->tail, 0),
			                           .first_line = kept_lines_copy(&edges->first_line, 0),
			                           .torn_line = kept_lines_copy(&edges->torn_line, 0),
			                           .head_weight = edges->head_weight,
			                           .holds_pause = edges->holds_pause,
			                           .ends_with_rotation = edges->ends_with_rotation,
			                           .opening = copy_part(edges->opening),
			                           .closing = copy_part(edges->closing),
			                           .inner = copy_part(edges->inner) };
	}
	return copy;
}

static void free_edges(struct run *run)
{
	struct edges *edges = run->edges;
	if (edges) {
		kept_lines_free(&edges->head);
		kept_lines_free(&edges->tail);
		kept_lines_free(&edges->first_line);
		kept_lines_free(&edges->torn_line);
		totals_discard(&edges->opening);
		totals_discard(&edges->closing);
		totals_discard(&edges->inner);
		free(edges);
		run->edges = NULL;
	}
}

void run_free(struct run *run)
{
	if (run) {
		free_edges(run);
		totals_free(&run->totals);
		free(run);
	}
}

void run_list_add(struct run_list *list, struct run *run)
{
	APPEND(list->runs, list->count, run);
}

void run_list_free(struct run_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		run_free(list->runs[i]);
	}
	free(list->runs);
	*list = (struct run_list){ 0 };
}

/* Without a pause or the JVM's start to show that pauses are logged, an unnamed safepoint may be
 * a collection. */
static bool safepoints_may_be_pauses(const struct run *run)
{
	return run_has(run, TRAIT_UNNAMED_SAFEPOINTS) && !run_has(run, TRAIT_JVM_START | TRAIT_PAUSES);
}

void run_settle(struct run *run)
{
	struct edges *edges = run->edges;
	if (!edges || edges->inner ||
	    (run_has(run, TRAIT_JVM_START) && !edges->opening && !edges->closing)) {
		return;
	}
	edges->inner = totals_split(&run->totals);
	totals_fold_at_once(&run->totals);
	bool was_packed = edges->inner->series.packed;
	const struct totals *parts[] = { edges->opening, edges->inner, edges->closing };
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (parts[i]) {
			totals_append(&run->totals, parts[i], run_collector(run));
		}
	}
	if (was_packed) {
		totals_pack(&run->totals);
	}
	if (safepoints_may_be_pauses(run)) {
		totals_forget_other_safepoints(&run->totals);
	}
}

void run_unsettle(struct run *run)
{
	if (run->edges && run->edges->inner) {
		totals_free(&run->totals);
		run->totals = *run->edges->inner;
		free(run->edges->inner);
		run->edges->inner = NULL;
	}
}

void run_drop_edges(struct run *run)
{
	run_settle(run);
	free_edges(run);
}

void run_shift(struct run *run, struct shift_by by)
{
	struct edges *edges = run->edges;
	struct totals *parts[] = { &run->totals, edges->opening, edges->closing };
	const struct kept_lines *lists[] = { &edges->head, &edges->tail, &edges->torn_line };
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (parts[i]) {
			totals_shift(parts[i], by);
		}
	}
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		EACH_KEPT_LINE (line, lists[i]) {
			line->number += by.lines;
		}
	}
}

static int by_end_time(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left;
	const struct run *b = *(const struct run *const *)right;
	int order = value_compare(a->totals.end_time, b->totals.end_time);
	return order ? order : value_compare(a->number, b->number);
}

struct run *run_total(struct run *const *runs, size_t count)
{
	struct run *total = run_new(0);
	struct run **in_order = memory_zeroed(count, sizeof(struct run *));
	for (size_t i = 0; i < count; i++) {
		in_order[i] = runs[i];
	}
	memory_sort(in_order, count, sizeof(struct run *), by_end_time);
	for (size_t i = 0; i < count; i++) {
		const struct run *run = in_order[i];
		struct continuity continuity = run->continuity;
		continuity.traits &= ~(TRAIT_UNNAMED_SAFEPOINTS | TRAIT_YOUNG_PAUSES | TRAIT_YOUNG_IMPLIED);
		continuity.traits |= (run_has_collected(run) ? TRAIT_COLLECTED : 0) |
		                     (run_shows_pauses(run) ? 0 : TRAIT_PAUSES_HIDDEN) |
		                     (run_lacks_young_pauses(run) ? TRAIT_YOUNG_IMPLIED : 0) |
		                     (run_lacks_zone(run) ? TRAIT_SOME_LACK_ZONE : 0);
		members_merge(&total->continuity, &continuity, continuity_members);
		settings_add_jvm(&total->settings, &run->settings, i == 0);
		totals_add_run(&total->totals, &run->totals, run_shows_pauses(run));
		if (known(run->totals.live_max)) {
			totals_add_live_set(&total->totals, live_set_typical(run),
			                    live_set_is_startup_only(run));
		}
	}
	free(in_order);
	return total;
}

bool run_has_collected(const struct run *run)
{
	return run_has(run, TRAIT_COLLECTED) || safepoints_may_be_pauses(run);
}

bool run_shows_pauses(const struct run *run)
{
	return run_has(run, TRAIT_PAUSES) || !run_has_collected(run);
}

bool run_shows_reason(const struct run *run, enum reason reason)
{
	switch (reason) {
	case REASON_WAITING:
	case REASON_KERNEL:
		return known(run->totals.user);
	case REASON_TIME_TO_SAFEPOINT:
		return known(run->totals.reach_total);
	case REASON_VM_OPERATION:
		return known(run->totals.beyond_pauses);
	case REASON_ALLOCATION_STALL:
		return run_has(run, TRAIT_STALLS) || run->totals.marked[MARK_PACING];
	case REASON_OBJECT_COPY:
	case REASON_ROOTS:
	case REASON_REMEMBERED_SET:
	case REASON_REFERENCES:
	case REASON_CLASS_UNLOADING:
	case REASON_MARKING:
	case REASON_IMBALANCE:
	case REASON_OTHER:
		/* A phase that is never named may lie in the time that is not broken down. */
		return run->totals.account.rows[reason].total ||
		       (run_has(run, TRAIT_PAUSES) && !run->totals.account.rows[REASON_UNKNOWN].total);
	default:
		return run_shows_pauses(run);
	}
}

bool run_lacks_young_pauses(const struct run *run)
{
	/* One pause of a cycle by itself, as `grep Remark` may leave. */
	const struct collector_info *collector = run_collector(run);
	bool is_lone_step = totals_pauses(&run->totals, KIND_CYCLE)->count == 1 &&
	                    totals_pause_count(&run->totals) == 1 && collector->is_hotspot &&
	                    !collector->is_concurrent && !run_has(run, TRAIT_JVM_START | TRAIT_CLIPPED);
	return (is_lone_step || run_has(run, TRAIT_YOUNG_IMPLIED)) && !run_has(run, TRAIT_YOUNG_PAUSES);
}

bool run_is_complete(const struct run *run)
{
	const struct totals *totals = &run->totals;
	bool partly_hidden = run_has(run, TRAIT_PAUSES_HIDDEN) && run_has(run, TRAIT_PAUSES);
	return !partly_hidden && !run_lacks_young_pauses(run) &&
	       !run_has(run, TRAIT_INTERLEAVED | TRAIT_PARTIAL | TRAIT_OUTPUT_LEFT_OUT) &&
	       totals->missing_ids <= 0 && totals->lost <= 0 && totals->gaps <= 0;
}

const char *run_title(const struct run *run)
{
	if (run->source) {
		return run->source;
	}
	return run->file ? run->file : "";
}
