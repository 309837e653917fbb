#include "model/totals/episodes.h"

#include <string.h>

#include "base/memory.h"

/* Unsigned, so that instants before the clock's zero keep their order. */
static uint64_t slice_of(const struct episodes *episodes, int64_t at)
{
	return ((uint64_t)at ^ UINT64_C(1) << 63) >> episodes->width_bits;
}

static void absorb(struct episode *into, struct episode more)
{
	*into = (struct episode){ value_min(into->from, more.from), value_max(into->to, more.to),
		                      value_sum(into->count, more.count),
		                      value_sum(into->total_ns, more.total_ns) };
}

static void widen(struct episodes *episodes)
{
	struct episode *items = episodes->items;
	uint8_t kept = 0;
	episodes->width_bits++;
	for (size_t i = 0; i < episodes->count; i++) {
		if (kept && slice_of(episodes, items[kept - 1].from) == slice_of(episodes, items[i].from)) {
			absorb(&items[kept - 1], items[i]);
		} else {
			items[kept++] = items[i];
		}
	}
	episodes->count = kept;
}

void episodes_add(struct episodes *episodes, struct episode more)
{
	for (;; widen(episodes)) {
		uint64_t slice = slice_of(episodes, more.from);
		size_t place = episodes->count;
		while (place && slice_of(episodes, episodes->items[place - 1].from) > slice) {
			place--;
		}
		if (place && slice_of(episodes, episodes->items[place - 1].from) == slice) {
			absorb(&episodes->items[place - 1], more);
			return;
		}
		if (episodes->count < MOST_EPISODES) {
			episodes->items = memory_extend(episodes->items, episodes->count, sizeof more);
			struct episode *item = &episodes->items[place];
			memmove(item + 1, item, (episodes->count++ - place) * sizeof more);
			*item = more;
			return;
		}
	}
}

void episodes_merge(struct episodes *episodes, const struct episodes *more)
{
	while (episodes->width_bits < more->width_bits) {
		widen(episodes);
	}
	for (size_t i = 0; i < more->count; i++) {
		episodes_add(episodes, more->items[i]);
	}
}

size_t episodes_join(const struct episodes *episodes, int64_t quiet_ns,
                     struct episode joined[MOST_EPISODES])
{
	size_t count = 0;
	for (size_t i = 0; i < episodes->count; i++) {
		if (count && value_minus(episodes->items[i].from, joined[count - 1].to) < quiet_ns) {
			absorb(&joined[count - 1], episodes->items[i]);
		} else {
			joined[count++] = episodes->items[i];
		}
	}
	return count;
}
