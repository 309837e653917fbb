#include "model/totals/series/stop_windows.h"

#include <string.h>

#include "base/memory.h"
#include "model/totals/packing.h"

const int64_t stop_window_ns[STOP_WINDOWS] = { SECOND, 10 * SECOND, MINUTE };
/* The longest window, and a margin for stamps that rounding has put out of order. */
#define FIRST_PART_NS (MINUTE + SECOND)
enum { STOP_VALUES = sizeof(struct stop) / sizeof(int64_t) };

void stop_windows_start(struct stop_windows *windows)
{
	const struct stop_chain none = { UNKNOWN, UNKNOWN, UNKNOWN };
	*windows =
	    (struct stop_windows){ .longest_chain = UNKNOWN, .first_chain = none, .last_chain = none };
	values_forget(windows->most, STOP_WINDOWS);
}

void stop_windows_have_no_past(struct stop_windows *windows)
{
	windows->is_split = true;
}

static void reserve(struct stop_list *list, size_t count)
{
	if (count > list->capacity) {
		list->capacity = count + count / 4 + 8;
		list->stops = memory_resize(list->stops, list->capacity, sizeof *list->stops);
	}
}

void stop_list_add(struct stop_list *list, struct stop stop)
{
	reserve(list, list->count + 1);
	list->stops[list->count++] = stop;
}

/* Of a packed list, `count` must be all. */
static struct stop_list copy_of(const struct stop_list *list, size_t count)
{
	struct stop_list copy = { NULL, count, count };
	if (count) {
		copy.stops = memory_resize(NULL, count, sizeof *copy.stops);
		if (list->packed) {
			table_unpack(list->packed, copy.stops, count, STOP_VALUES);
		} else {
			memcpy(copy.stops, list->stops, count * sizeof *copy.stops);
		}
	}
	return copy;
}

static void unpack(struct stop_windows *windows)
{
	if (stop_windows_are_packed(windows)) {
		struct stop_windows packed = *windows;
		stop_windows_copy(windows, &packed);
		stop_windows_free(&packed);
	}
}

/* The worst window of any length can be slid until it ends where a stop does. An edge that lags
 * only overstates the time stopped, so it need not move until that would be a record. */
static int64_t measure_one(const struct stop *stops, size_t from, size_t to, int64_t window,
                           int64_t most)
{
	size_t edge = from;
	uint64_t stopped = 0; /* from the edge on; it wraps only for absurd durations */
	int64_t instant_reached = stops[from].start - window;
	while (edge && stops[edge].start > instant_reached) {
		stopped += (uint64_t)stops[--edge].length;
	}
	for (size_t last = from; last < to; last++) {
		int64_t instant = value_sum(stops[last].start, stops[last].length) - window;
		stopped += (uint64_t)stops[last].length;
		if ((int64_t)stopped <= most && instant >= instant_reached) {
			continue;
		}
		while (edge && stops[edge].start > instant) {
			stopped += (uint64_t)stops[--edge].length;
		}
		while (edge < last && stops[edge + 1].start <= instant) {
			stopped -= (uint64_t)stops[edge++].length;
		}
		instant_reached = instant;
		int64_t outside =
		    value_min(value_max(value_minus(instant, stops[edge].start), 0), stops[edge].length);
		most = value_max(most, value_min((int64_t)(stopped - (uint64_t)outside), window));
	}
	return most;
}

/* Measures the windows that end with the stops from `from` up to `to`. */
static void measure(const struct stop_list *list, size_t from, size_t to, int64_t *most)
{
	for (size_t i = 0; from < to && i < STOP_WINDOWS; i++) {
		most[i] = measure_one(list->stops, from, to, stop_window_ns[i], most[i]);
	}
}

/* Unless `ended`, it waits until the first part is known to be whole. */
static void split(struct stop_windows *windows, bool ended)
{
	const struct stop_list *all = &windows->recent;
	if (windows->is_split ||
	    (!ended && (!all->count || value_minus(all->stops[all->count - 1].start,
	                                           all->stops->start) < FIRST_PART_NS))) {
		return;
	}
	size_t count = 0;
	while (count < all->count &&
	       value_minus(all->stops[count].start, all->stops->start) < FIRST_PART_NS) {
		count++;
	}
	windows->first = copy_of(all, count);
	windows->measured = count;
	windows->is_split = true;
}

void stop_windows_compact(struct stop_windows *windows)
{
	struct stop_list *recent = &windows->recent;
	if (stop_windows_are_packed(windows)) {
		return;
	}
	split(windows, false);
	if (!windows->is_split || windows->measured >= recent->count) {
		return;
	}
	/* The last stop may still grow. */
	size_t last = recent->count - 1;
	measure(recent, windows->measured, last, windows->most);
	size_t needless = 0;
	while (needless < last &&
	       recent->stops[needless + 1].start <= recent->stops[last].start - MINUTE) {
		needless++;
	}
	recent->count -= needless;
	memmove(recent->stops, recent->stops + needless, recent->count * sizeof *recent->stops);
	windows->measured = last - needless;
}

__attribute__((noinline)) static void make_room(struct stop_windows *windows, int64_t now)
{
	struct stop_list *recent = &windows->recent;
	unpack(windows);
	if (recent->count && value_minus(now, recent->stops->start) > MINUTE) {
		stop_windows_compact(windows);
	}
	reserve(recent, recent->count + recent->count / 8 + 1);
}

static inline void add_stop(struct stop_windows *windows, int64_t start, int64_t length)
{
	struct stop_list *recent = &windows->recent;
	if (recent->count >= recent->capacity) {
		make_room(windows, start);
	}
	struct stop *next = &recent->stops[recent->count];
	if (recent->count && start / MILLISECOND <= next[-1].start / MILLISECOND) {
		next[-1].length = value_sum(next[-1].length, length);
	} else {
		*next = (struct stop){ start, length };
		recent->count++;
	}
}

static void add_chains(struct stop_windows *windows, struct stop_chain first,
                       struct stop_chain last)
{
	struct stop_chain *open = &windows->last_chain;
	bool is_only = first.start == last.start;
	if (known(open->end) && value_minus(first.start, open->end) < MILLISECOND) {
		first =
		    (struct stop_chain){ open->start, first.end, value_sum(open->length, first.length) };
	}
	if (!known(windows->first_chain.start) || windows->first_chain.start == first.start) {
		windows->first_chain = first;
	}
	windows->longest_chain = value_max(windows->longest_chain, first.length);
	*open = is_only ? first : last;
}

void stop_windows_add(struct stop_windows *windows, int64_t start, int64_t length)
{
	struct stop_chain chain = { start, value_sum(start, length), length };
	add_chains(windows, chain, chain);
	add_stop(windows, start, length);
}

void stop_windows_leave_gap(struct stop_windows *windows)
{
	unpack(windows);
	split(windows, true);
	measure(&windows->recent, windows->measured, windows->recent.count, windows->most);
	windows->recent.count = windows->measured = 0;
}

void stop_windows_append(struct stop_windows *windows, const struct stop_windows *later)
{
	if (stop_windows_are_packed(later)) {
		struct stop_windows plain;
		stop_windows_copy(&plain, later);
		stop_windows_append(windows, &plain);
		stop_windows_free(&plain);
		return;
	}
	if (known(later->first_chain.start)) {
		add_chains(windows, later->first_chain, later->last_chain);
	}
	windows->longest_chain = value_max(windows->longest_chain, later->longest_chain);
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		windows->most[i] = value_max(windows->most[i], later->most[i]);
	}
	const struct stop_list *unmeasured = later->is_split ? &later->first : &later->recent;
	for (size_t i = 0; i < unmeasured->count; i++) {
		add_stop(windows, unmeasured->stops[i].start, unmeasured->stops[i].length);
	}
	if (later->is_split) {
		stop_windows_leave_gap(windows);
		free(windows->recent.stops);
		windows->recent = copy_of(&later->recent, later->recent.count);
		windows->measured = later->measured;
	}
}

void stop_windows_measure(const struct stop_windows *windows, int64_t *most)
{
	if (stop_windows_are_packed(windows)) {
		memcpy(most, windows->most_when_packed, sizeof windows->most);
		return;
	}
	memcpy(most, windows->most, sizeof windows->most);
	measure(&windows->first, 0, windows->first.count, most);
	measure(&windows->recent, windows->measured, windows->recent.count, most);
}

void stop_windows_add_run(struct stop_windows *sum, const struct stop_windows *run, int64_t span)
{
	int64_t most[STOP_WINDOWS];
	stop_windows_measure(run, most);
	for (size_t i = 0; i < STOP_WINDOWS; i++) {
		sum->most[i] = value_max(sum->most[i], span >= stop_window_ns[i] ? most[i] : UNKNOWN);
	}
	sum->longest_chain = value_max(sum->longest_chain, run->longest_chain);
}

void stop_windows_pack(struct stop_windows *windows)
{
	if (stop_windows_are_packed(windows)) {
		return;
	}
	stop_windows_compact(windows);
	stop_windows_measure(windows, windows->most_when_packed);
	struct stop_list *lists[] = { &windows->first, &windows->recent };
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		struct stop_list list = *lists[i];
		*lists[i] = (struct stop_list){
			.count = list.count,
			.packed = list.count ? table_pack(list.stops, list.count, STOP_VALUES) : NULL
		};
		free(list.stops);
	}
}

void stop_windows_copy(struct stop_windows *copy, const struct stop_windows *windows)
{
	*copy = *windows;
	copy->first = copy_of(&windows->first, windows->first.count);
	copy->recent = copy_of(&windows->recent, windows->recent.count);
}

void stop_windows_free(struct stop_windows *windows)
{
	free(windows->first.stops);
	free(windows->recent.stops);
	free(windows->first.packed);
	free(windows->recent.packed);
}
