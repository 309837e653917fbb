#include "model/totals/series/stop_slices.h"

#include "base/memory.h"

#define NARROWEST_NS (MILLISECOND / 64)
#define WIDEST_NS (INT64_MAX / 4)

void stop_slices_start(struct stop_slices *slices, size_t limit)
{
	*slices = (struct stop_slices){ .limit = limit, .width_ns = NARROWEST_NS };
}

/* Takes in the stops of `more`, and says whether a stop at `at` is longer than any it had. */
static inline bool count_in(struct stop_slice *slice, int64_t first, int64_t last, int64_t count,
                            int64_t total_ns, int64_t at, int64_t duration_ns)
{
	const int64_t *longest = slice->longest.value;
	bool is_longest = !slice->count || duration_ns > longest[SNAP_DURATION] ||
	                  (duration_ns == longest[SNAP_DURATION] && at < longest[SNAP_AT]);
	slice->first = first < slice->first ? first : slice->first;
	slice->last = last > slice->last ? last : slice->last;
	slice->count += count;
	slice->total_ns = value_sum(slice->total_ns, total_ns);
	return is_longest;
}

static struct event_snapshot *fold(struct stop_slice *slice, const struct stop_slice *more)
{
	if (!count_in(slice, more->first, more->last, more->count, more->total_ns,
	              more->longest.value[SNAP_AT], more->longest.value[SNAP_DURATION])) {
		return NULL;
	}
	slice->longest = more->longest;
	return &slice->longest;
}

void stop_slices_widen(struct stop_slices *slices, int64_t width_ns)
{
	if (width_ns <= slices->width_ns) {
		return;
	}
	slices->width_ns = width_ns;
	size_t kept = 0;
	for (size_t i = 0; i < slices->count; i++) {
		struct stop_slice *slice = &slices->items[i];
		if (kept &&
		    (uint64_t)slice->start - (uint64_t)slices->items[kept - 1].start < (uint64_t)width_ns) {
			fold(&slices->items[kept - 1], slice);
			continue;
		}
		slice->start = value_floor(slice->start, width_ns);
		if (kept++ != i) {
			slices->items[kept - 1] = *slice;
		}
	}
	slices->count = kept;
}

/* The next width at which `at` joins the last slice, or two slices become one. */
static int64_t next_useful_width(const struct stop_slices *slices, int64_t at)
{
	uint64_t nearest = UINT64_MAX;
	for (size_t i = 0; i < slices->count && nearest > (uint64_t)slices->width_ns; i++) {
		uint64_t start = (uint64_t)slices->items[i].start;
		uint64_t to_next = i + 1 < slices->count ? (uint64_t)slices->items[i + 1].start - start
		                   : at > slices->items[i].start ? (uint64_t)at - start
		                                                 : 0;
		nearest = to_next < nearest ? to_next : nearest;
	}
	int64_t width = 2 * slices->width_ns;
	while ((uint64_t)width <= nearest && width <= WIDEST_NS) {
		width *= 2;
	}
	return width;
}

/* A long log gets all its room at once, which spares copying it. */
static void grow(struct stop_slices *slices)
{
	enum { FEW = 256 };
	bool is_long = slices->count >= FEW && slices->count < slices->limit;
	slices->capacity = is_long ? slices->limit : 2 * slices->count + 1;
	slices->items = memory_resize(slices->items, slices->capacity, sizeof *slices->items);
}

static struct stop_slice *slice_at(struct stop_slices *slices, int64_t at)
{
	for (;; stop_slices_widen(slices, next_useful_width(slices, at))) {
		size_t place = slices->count;
		while (place && slices->items[place - 1].start > at) {
			place--;
		}
		if (place &&
		    (uint64_t)at - (uint64_t)slices->items[place - 1].start < (uint64_t)slices->width_ns) {
			return &slices->items[place - 1];
		}
		if (slices->count < slices->limit || slices->width_ns > WIDEST_NS) {
			if (slices->count == slices->capacity) {
				grow(slices);
			}
			struct stop_slice *slice = &slices->items[place];
			if (place < slices->count) {
				memmove(slice + 1, slice, (slices->count - place) * sizeof *slice);
			}
			slices->count++;
			slice->start = value_floor(at, slices->width_ns);
			slice->first = slice->last = at;
			slice->count = slice->total_ns = 0;
			return slice;
		}
	}
}

struct event_snapshot *stop_slices_add(struct stop_slices *slices, int64_t at, int64_t duration_ns)
{
	struct stop_slice *slice = slice_at(slices, at);
	return count_in(slice, at, at, 1, duration_ns, at, duration_ns) ? &slice->longest : NULL;
}

struct event_snapshot *stop_slices_merge(struct stop_slices *slices, const struct stop_slice *more)
{
	return fold(slice_at(slices, more->first), more);
}
