/* When something happened, in a bounded number of stretches. */
#ifndef EPISODES_H
#define EPISODES_H
#include "base/value.h"

enum { MOST_EPISODES = 16 };

/* From the start of the first occurrence to the end of the last, on the run's clock. */
struct episode {
	int64_t from, to, count, total_ns;
};

/* Those that start in one slice of time share an entry. The slices' width is the least power of
 * two at which all fit, so it does not depend on how the log was cut. A zeroed list is empty. */
struct episodes {
	struct episode *items;
	uint8_t count, width_bits;
};

/* Unsigned, so that instants before the clock's zero keep their order. */
static inline uint64_t episode_slice(const struct episodes *episodes, int64_t at)
{
	return ((uint64_t)at ^ UINT64_C(1) << 63) >> episodes->width_bits;
}

static inline void episode_absorb(struct episode *into, struct episode more)
{
	into->from = into->from < more.from ? into->from : more.from;
	into->to = value_max(into->to, more.to);
	into->count += more.count;
	into->total_ns = value_sum(into->total_ns, more.total_ns);
}

void episodes_insert(struct episodes *episodes, struct episode more);
static inline void episodes_add(struct episodes *episodes, struct episode more)
{
	size_t count = episodes->count;
	if (count && episode_slice(episodes, episodes->items[count - 1].from) ==
	                 episode_slice(episodes, more.from)) {
		episode_absorb(&episodes->items[count - 1], more);
	} else {
		episodes_insert(episodes, more);
	}
}
void episodes_merge(struct episodes *episodes, const struct episodes *more);
/* Fills `joined` with the entries, taking those under `quiet_ns` apart as one. Returns how many. */
size_t episodes_join(const struct episodes *episodes, int64_t quiet_ns,
                     struct episode joined[MOST_EPISODES]);
#endif
