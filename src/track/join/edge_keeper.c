#include "track/join/edge_keeper.h"

#include "base/memory.h"

enum { TRIM_FROM_BYTES = 1 << 13 };

void edges_open(struct run *run)
{
	run->edges = memory_zeroed(1, sizeof *run->edges);
	run->edges->head_weight = EDGE_WEIGHT;
}

void edges_drop_head(struct run *run)
{
	if (run->edges && run->edges->head_weight) {
		run->edges->head_weight = 0;
		kept_lines_free(&run->edges->head);
	}
}

void edges_end_head(struct run *run)
{
	struct edges *edges = run->edges;
	if (edges->head_weight) {
		struct kept_lines roomy = edges->head;
		edges->head = kept_lines_copy(&roomy, 0);
		kept_lines_free(&roomy);
		edges->head_weight = 0;
		edges->opening = totals_split(&run->totals);
		totals_take_span(&run->totals, edges->opening);
		totals_take_grain(&run->totals, totals_grain(edges->opening));
	}
}

/* A safepoint closes the account of the pauses before it, so it counts for more than they do.
 * ZGC's figures wait for the end of a cycle, and its old cycles use those of the last young one. */
static int weight_of(const struct run *run, const struct event *event)
{
	if (run_collector(run)->has_tables) {
		bool ends_young_cycle = event->type == EVENT_CONCURRENT &&
		                        known(event->value[F_HEAP_AFTER]) &&
		                        !event_hints(event, HINT(REPEATS_SIZES));
		return ends_young_cycle ? 2 : 0;
	}
	if (event->type == EVENT_SAFEPOINT) {
		/* One without a stamp takes its place from the last line that had one. */
		return known(event->value[F_AT]) ? 2 : 0;
	}
	return event->type == EVENT_PAUSE || event->type == EVENT_SAMPLE;
}

void edge_keeper_see(struct edge_keeper *keeper, const struct run *run, const struct event *event)
{
	keeper->line_weight += weight_of(run, event);
	keeper->closing_is_used = true;
}

static size_t tail_offset(const struct edge_keeper *keeper)
{
	return keeper->offsets[keeper->weight_seen % EDGE_WEIGHT];
}

static void trim(struct edge_keeper *keeper)
{
	size_t length = keeper->lines.bytes.length;
	size_t offset = tail_offset(keeper);
	if (length - offset > 2 * EDGE_MOST_BYTES) {
		while (length - offset > EDGE_MOST_BYTES) {
			offset += kept_line_size(kept_line_at(&keeper->lines, offset)->length);
		}
	}
	if (offset < length / 2) {
		return;
	}
	kept_lines_drop_before(&keeper->lines, offset);
	for (size_t i = 0; i < EDGE_WEIGHT; i++) {
		keeper->offsets[i] -= keeper->offsets[i] < offset ? keeper->offsets[i] : offset;
	}
}

void edge_keeper_keep(struct edge_keeper *keeper, struct run *run, struct kept_line line,
                      const char *text)
{
	struct edges *edges = run->edges;
	if (keeper->inner) {
		return;
	}
	int weight = keeper->line_weight;
	for (; keeper->line_weight; keeper->line_weight--) {
		keeper->offsets[keeper->weight_seen++ % EDGE_WEIGHT] = keeper->lines.bytes.length;
	}
	kept_lines_add(&keeper->lines, line, text);
	if (keeper->lines.bytes.length > TRIM_FROM_BYTES) {
		trim(keeper);
	}
	if (edges->head_weight) {
		kept_lines_add(&edges->head, line, text);
		if (weight >= edges->head_weight || edges->head.bytes.length > EDGE_MOST_BYTES) {
			edges_end_head(run);
		} else {
			edges->head_weight -= weight;
		}
	}
}

void edge_keeper_begin_closing(struct edge_keeper *keeper, struct run *run)
{
	size_t length = keeper->lines.bytes.length;
	size_t offset = tail_offset(keeper);
	while (length - offset > EDGE_MOST_BYTES + sizeof(struct kept_line)) {
		offset += kept_line_size(kept_line_at(&keeper->lines, offset)->length);
	}
	kept_lines_free(&run->edges->tail);
	run->edges->tail = kept_lines_copy(&keeper->lines, offset);
	keeper->inner = totals_split(&run->totals);
	keeper->closing_is_used = false;
}

void edge_keeper_close(struct edge_keeper *keeper, struct run *run)
{
	if (keeper->inner) {
		struct totals closing = run->totals;
		run->totals = *keeper->inner;
		*keeper->inner = closing;
		if (keeper->closing_is_used) {
			run->edges->closing = keeper->inner;
		} else {
			totals_discard(&keeper->inner);
		}
	}
	kept_lines_free(&keeper->lines);
	*keeper = (struct edge_keeper){ 0 };
}
