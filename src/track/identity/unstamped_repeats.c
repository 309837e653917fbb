#include "track/identity/unstamped_repeats.h"

/* Fewer say little of whether the sizes keep changing. */
enum { FEWEST_BEFORE_A_REPEAT = 4 };

bool unstamped_repeats_drop(struct unstamped_repeats *repeats, const struct event *event,
                            bool *is_suspect)
{
	const int64_t *value = event->value;
	bool follows_repeat = repeats->dropped_pause;
	repeats->dropped_pause = false;
	if (event->type != EVENT_PAUSE) {
		return follows_repeat && event->type == EVENT_SAFEPOINT;
	}
	struct recalled_pause pause = { value_or(value[F_HEAP_BEFORE], value[F_HEAP_USED]),
		                            value[F_HEAP_AFTER], value[F_DURATION] };
	if (repeats->sizes_recur || known(value[F_GC_ID])) {
		return false;
	}
	bool came_again = false;
	for (size_t i = 0; i < repeats->count && i < PAUSES_RECALLED && known(pause.before); i++) {
		const struct recalled_pause *earlier = &repeats->latest[i];
		bool has_sizes = earlier->before == pause.before && earlier->after == pause.after;
		/* The repeat may have begun before the record got to its sizes. */
		bool was_cut = !known(earlier->before) && i == (repeats->count - 1) % PAUSES_RECALLED;
		if (earlier->duration == pause.duration && (has_sizes || was_cut)) {
			*is_suspect = true;
			repeats->dropped_pause = repeats->count >= FEWEST_BEFORE_A_REPEAT;
			repeats->sizes_recur = !repeats->dropped_pause;
			repeats->sizes_came_again = false;
			return repeats->dropped_pause;
		}
		came_again |= has_sizes;
	}
	/* A record that was cut may have got its sizes from the repeat. The next pause will show. */
	repeats->sizes_recur = repeats->sizes_came_again;
	repeats->sizes_came_again = came_again;
	pause.before = came_again ? UNKNOWN : pause.before;
	repeats->latest[repeats->count++ % PAUSES_RECALLED] = pause;
	return false;
}
