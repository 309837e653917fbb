/* Folds the reasons of stops into the totals, following each concurrent cycle from its trigger. */
#include "base/memory.h"
#include "model/totals/totals.h"

/* The two pauses of one request, and requests in a burst, are not ticks of a timer. */
#define SHORTEST_PERIOD_NS SECOND
/* RMI waits an hour from the end of the last collection, or of its concurrent cycle. */
#define HOURLY_FROM_NS (HOUR - 10 * SECOND)
#define HOURLY_TO_NS (HOUR + 2 * MINUTE)

static void add_orphan(struct totals *totals, const struct orphan *orphan)
{
	if (known(totals->cycle_trigger)) {
		totals_settle_orphan(totals, orphan, (enum reason)totals->cycle_trigger);
		return;
	}
	struct account *account = &totals->account;
	APPEND(account->orphans, account->orphan_count, *orphan);
	if (account->orphan_count == MOST_ORPHANS) {
		totals->cycle_trigger = REASON_NONE;
	}
}

static void redirect_snapshot(struct event_snapshot *snapshot, const void *context)
{
	const struct event_snapshot *settled = context;
	if (snapshot->line == settled->line && snapshot->kind == KIND_CYCLE &&
	    snapshot->value[SNAP_AT] == settled->value[SNAP_AT]) {
		snapshot->reason = settled->reason;
		snapshot->reason_ns = settled->reason_ns;
	}
}

void totals_settle_orphan(struct totals *totals, const struct orphan *orphan, enum reason trigger)
{
	struct charges charges = orphan->charges;
	struct event_snapshot snapshot = orphan->snapshot;
	if (trigger) {
		charges_redirect(&charges, trigger);
		snapshot_take_reason(&snapshot, &charges);
		totals_each_snapshot(totals, redirect_snapshot, &snapshot);
	}
	account_add(&totals->account, &charges);
	if (known(orphan->place)) {
		step_add_charges(series_point(&totals->series, orphan->place), &charges);
	}
	int64_t end = value_plus(snapshot.value[SNAP_AT], snapshot.value[SNAP_DURATION]);
	snapshot.value[SNAP_DURATION] = snapshot.reason_ns;
	totals_add_snapshot(totals, topic_of(snapshot.reason), &snapshot, end);
}

bool totals_follow_cycle(struct totals *totals, struct event *event)
{
	enum kind kind = event->meaning.kind;
	bool is_orphan = false;
	if (event_hints(event, HINT(BEGINS_CYCLE)) ||
	    (kind == KIND_YOUNG && event_has(event, MARK(EXPLICIT)))) {
		bool only_names_it = event->type == EVENT_NOTICE && event->meaning.reason;
		totals->cycle_trigger =
		    only_names_it ? (enum reason)event->meaning.reason : meaning_trigger(event->meaning);
	} else if (kind == KIND_CYCLE && !meaning_trigger(event->meaning) &&
	           !event_has(event, FAILURE_MARKS)) {
		is_orphan = !known(totals->cycle_trigger) && event->charges.count;
		if (totals->cycle_trigger > 0) {
			charges_redirect(&event->charges, (enum reason)totals->cycle_trigger);
		}
	}
	if (is_orphan && !event->is_outside_window) {
		add_orphan(totals,
		           &(struct orphan){ event->charges, snapshot_of(event, event->value[F_DURATION]),
		                             event->value[F_PLACE] });
	}
	if (kind == KIND_FULL || kind == KIND_DEGENERATED || event_hints(event, HINT(ENDS_OLD_CYCLE))) {
		totals->cycle_trigger = REASON_NONE;
	}
	return is_orphan;
}

void totals_add_size_class(struct totals *totals, const struct event *event)
{
	const struct charges *charges = &event->charges;
	int last = charges->count - 1;
	if (known(event_heap_size(event)) && charges->reasons[last] == REASON_HEAP_FULL) {
		account_add_size(&totals->account,
		                 (struct size_class){ event_heap_size(event), 1, charges->ns[last],
		                                      charges->is_long ? charges->ns[last] : 0 });
	}
}

void totals_add_request_gap(struct totals *totals, int64_t next_at)
{
	int64_t gap = value_minus(next_at, totals->last_request);
	if (gap >= SHORTEST_PERIOD_NS) {
		totals->request_gaps = value_sum(totals->request_gaps, 1);
		totals->hourly_gaps =
		    value_sum(totals->hourly_gaps, gap >= HOURLY_FROM_NS && gap <= HOURLY_TO_NS);
		totals->request_gap_min = value_min(totals->request_gap_min, gap);
		totals->request_gap_max = value_max(totals->request_gap_max, gap);
	}
}

void totals_adopt_orphans(struct totals *totals, const struct totals *later, int64_t trigger)
{
	int64_t trigger_after = totals->cycle_trigger;
	totals->cycle_trigger = trigger;
	for (size_t i = 0; i < later->account.orphan_count; i++) {
		add_orphan(totals, &later->account.orphans[i]);
	}
	totals->cycle_trigger = value_or(trigger_after, totals->cycle_trigger);
}
