#include "model/totals/episodes.h"

#include <string.h>

#include "base/memory.h"

static void widen(struct episodes *episodes)
{
	struct episode *items = episodes->items;
	uint8_t kept = 0;
	episodes->width_bits++;
	for (size_t i = 0; i < episodes->count; i++) {
		if (kept && episode_slice(episodes, items[kept - 1].from) ==
		                episode_slice(episodes, items[i].from)) {
			episode_absorb(&items[kept - 1], items[i]);
		} else {
			items[kept++] = items[i];
		}
	}
	episodes->count = kept;
}

void episodes_insert(struct episodes *episodes, struct episode more)
{
	for (;; widen(episodes)) {
		uint64_t slice = episode_slice(episodes, more.from);
		size_t place = episodes->count;
		while (place && episode_slice(episodes, episodes->items[place - 1].from) > slice) {
			place--;
		}
		if (place && episode_slice(episodes, episodes->items[place - 1].from) == slice) {
			episode_absorb(&episodes->items[place - 1], more);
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
			episode_absorb(&joined[count - 1], episodes->items[i]);
		} else {
			joined[count++] = episodes->items[i];
		}
	}
	return count;
}
