#include "model/figures/stopped_time.h"

#include <math.h>

#include "base/memory.h"

int64_t run_request_period(const struct run *run)
{
	const struct totals *totals = &run->totals;
	if (totals->hourly_gaps >= 2 && totals->hourly_gaps >= totals->request_gaps / 2) {
		return HOUR;
	}
	bool is_regular =
	    totals->request_gaps >= 3 && totals->request_gap_min >= 10 * SECOND &&
	    totals->request_gap_max - totals->request_gap_min <= totals->request_gap_min / 20;
	return is_regular ? totals->request_gap_min : UNKNOWN;
}

int64_t run_heap_limit(const struct run *run)
{
	return value_or(run->settings.heap_max,
	                value_or(run->settings.inferred_heap_max, run->totals.heap_capacity));
}

/* Moves no more than there is. */
static void move(struct stopped_time *time, enum reason from, struct reason_time part)
{
	struct reason_time *source = &time->by_reason[from];
	struct reason_time *target = &time->by_reason[part.reason];
	int64_t *const pairs[][3] = { { &part.total_ns, &source->total_ns, &target->total_ns },
		                          { &part.long_ns, &source->long_ns, &target->long_ns },
		                          { &part.count, &source->count, &target->count },
		                          { &part.long_count, &source->long_count, &target->long_count } };
	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		int64_t amount = value_max(0, value_min(*pairs[i][0], *pairs[i][1]));
		*pairs[i][1] -= amount;
		*pairs[i][2] = value_sum(*pairs[i][2], amount);
	}
}

/* A heap that later grew far larger had not run out of room. */
static void find_growth(struct stopped_time *time, const struct run *run)
{
	const struct account *account = &run->totals.account;
	for (size_t i = 0; i < account->size_count; i++) {
		const struct size_class *size = &account->sizes[i];
		if (heap_could_grow(size->bytes, run_heap_limit(run))) {
			int64_t long_count = size->long_ns > size->total_ns / 2 ? size->count : 0;
			move(time, REASON_HEAP_FULL,
			     (struct reason_time){ REASON_HEAP_GROWTH, size->total_ns, size->long_ns,
			                           size->count, long_count });
		}
	}
}

/* Old JVMs log no cause, but only a timer collects a roomy heap at regular intervals. */
static void find_timer(struct stopped_time *time, const struct run *run)
{
	const struct occurrences *seen = run->totals.marked[MARK_UNFORCED_FULL];
	if (seen && known(run_request_period(run))) {
		bool are_long = seen->total_ns / seen->count >= settings_long_pause(&run->settings);
		move(time, REASON_UNKNOWN,
		     (struct reason_time){ REASON_EXPLICIT, seen->total_ns, are_long ? seen->total_ns : 0,
		                           seen->count, are_long ? seen->count : 0 });
	}
}

/* The errors of the ticks mostly cancel in a sum: what is left grows as the root of the count. */
static void judge_pool(struct stopped_time *time, const struct totals *totals)
{
	double error = 1.2 * TICK_NS * sqrt(real_of(totals->pooled_pauses));
	double used = real_of(totals->pooled_cpu);
	double due = real_of(totals->pooled_cpu_due);
	double waiting = due - used > fmax(error, due / 5) ? 1 - used / due : 0;
	double sys = real_of(totals->pooled_sys);
	double kernel = sys > fmax(error, used / 5) ? (1 - waiting) * fmin(1, sys / used) : 0;
	EACH_REASON (reason) {
		double pooled = (double)totals->account.rows[reason].pooled;
		move(time, reason, (struct reason_time){ REASON_WAITING, (int64_t)(pooled * waiting) });
		move(time, reason, (struct reason_time){ REASON_KERNEL, (int64_t)(pooled * kernel) });
	}
	time->waiting_in_sum_ns = (int64_t)((double)value_or(totals->pooled_time, 0) * waiting);
	time->kernel_in_sum_ns = (int64_t)((double)value_or(totals->pooled_time, 0) * kernel);
}

static void add_up(struct stopped_time *time)
{
	time->total_ns = time->long_ns = time->long_count = 0;
	EACH_REASON (reason) {
		time->total_ns = value_sum(time->total_ns, time->by_reason[reason].total_ns);
		time->long_ns = value_sum(time->long_ns, time->by_reason[reason].long_ns);
		time->long_count = value_sum(time->long_count, time->by_reason[reason].long_count);
	}
}

struct stopped_time stopped_time_of(const struct run *run)
{
	const struct totals *totals = &run->totals;
	int64_t stops = totals_pause_count(totals) + totals->histograms[D_SAFEPOINTS].count;
	struct stopped_time time = { .is_known = value_or(totals->charged_stops, 0) >= stops };
	EACH_REASON (reason) {
		const struct account_row *row = &totals->account.rows[reason];
		time.by_reason[reason] =
		    (struct reason_time){ reason, row->total, row->long_total,
			                      totals_count(totals, topic_of(reason)), row->long_count };
	}
	find_growth(&time, run);
	find_timer(&time, run);
	judge_pool(&time, totals);
	add_up(&time);
	if (!run_shows_pauses(run)) {
		/* The collections are then hidden in the safepoints. */
		int64_t stalled = time.by_reason[REASON_ALLOCATION_STALL].total_ns;
		time.by_reason[REASON_UNKNOWN].total_ns +=
		    value_max(0, totals->histograms[D_SAFEPOINTS].total_ns - (time.total_ns - stalled));
		add_up(&time);
	}
	return time;
}

void stopped_time_add(struct stopped_time *sum, const struct stopped_time *more)
{
	EACH_REASON (reason) {
		struct reason_time *into = &sum->by_reason[reason];
		const struct reason_time *from = &more->by_reason[reason];
		*into = (struct reason_time){ reason, value_sum(into->total_ns, from->total_ns),
			                          value_sum(into->long_ns, from->long_ns),
			                          value_sum(into->count, from->count),
			                          value_sum(into->long_count, from->long_count) };
	}
	sum->is_known &= more->is_known;
	sum->waiting_in_sum_ns = value_sum(sum->waiting_in_sum_ns, more->waiting_in_sum_ns);
	sum->kernel_in_sum_ns = value_sum(sum->kernel_in_sum_ns, more->kernel_in_sum_ns);
	add_up(sum);
}

static int by_time(const void *left, const void *right)
{
	const struct reason_time *a = left;
	const struct reason_time *b = right;
	int order = value_compare(b->total_ns, a->total_ns);
	return order ? order : strcmp(reason_names[a->reason], reason_names[b->reason]);
}

size_t stopped_time_rank(const struct stopped_time *time, bool long_only,
                         struct reason_time ranked[REASON_COUNT])
{
	size_t count = 0;
	EACH_REASON (reason) {
		struct reason_time row = time->by_reason[reason];
		if (long_only) {
			row.total_ns = row.long_ns;
			row.count = row.long_count;
		}
		if (row.total_ns > 0 && time->is_known) {
			row.share_pct =
			    100 * (double)row.total_ns / (double)(long_only ? time->long_ns : time->total_ns);
			ranked[count++] = row;
		}
	}
	memory_sort(ranked, count, sizeof *ranked, by_time);
	return count;
}
