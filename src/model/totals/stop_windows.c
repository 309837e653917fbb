#include "model/totals/stop_windows.h"

#include "base/memory.h"

enum { WINDOWS = COUNT_OF(stop_window_ns) };

static struct paused_mark *entry(const struct stop_windows *windows, size_t index)
{
	return &windows->ring[index & (windows->capacity - 1)];
}

/* Moves a window's edge up to `instant`, and notes the time paused before that. */
static void move_edge(struct stop_windows *windows, size_t window, int64_t instant)
{
	size_t last = windows->next - 1;
	size_t index = windows->edges[window];
	while (index < last && entry(windows, index + 1)->start <= instant) {
		index++;
	}
	const struct paused_mark *mark = entry(windows, index);
	int64_t at_end = index < last ? entry(windows, index + 1)->paused_before : windows->paused_ns;
	int64_t into = instant > mark->start ? instant - mark->start : 0;
	windows->edges[window] = index;
	windows->before_edges[window] =
	    into < at_end - mark->paused_before ? mark->paused_before + into : at_end;
}

static void make_room(struct stop_windows *windows, int64_t now)
{
	for (size_t i = 0; windows->capacity && i < WINDOWS; i++) {
		move_edge(windows, i, now - stop_window_ns[i]);
	}
	size_t oldest = windows->edges[WINDOWS - 1];
	if (windows->next - oldest >= windows->capacity / 16 * 15) {
		struct stop_windows old = *windows;
		windows->capacity = old.capacity ? old.capacity * 2 : 16;
		windows->ring = memory_resize(NULL, windows->capacity, sizeof *old.ring);
		for (size_t i = oldest; i < old.next; i++) {
			*entry(windows, i) = *entry(&old, i);
		}
		free(old.ring);
	}
	windows->full_at = oldest + windows->capacity;
}

void stop_windows_add(struct stop_windows *windows, struct run *run, int64_t start,
                      int64_t duration)
{
	bool first = windows->next == 0;
	int64_t end = start + duration;
	bool same_stop = !first & (start - windows->stop_end < MILLISECOND);
	windows->stop_ns = value_sum(windows->stop_ns * same_stop, duration);
	windows->stop_end = end;
	run->value[R_LONGEST_STOP] = value_max(run->value[R_LONGEST_STOP], windows->stop_ns);

	if (windows->next == windows->full_at) {
		make_room(windows, start);
	}
	*entry(windows, windows->next) = (struct paused_mark){ start, windows->paused_ns };
	windows->next += first || start - entry(windows, windows->next - 1)->start >= MILLISECOND;
	windows->paused_ns = value_sum(windows->paused_ns, duration);
	/* The worst window of any length can be slid until it ends where a pause does. An edge that
	 * lags only overstates the time paused, so it need not move until that would be a record. */
	for (size_t i = 0; i < WINDOWS; i++) {
		int64_t *most = &run->value[R_PAUSED_1S + i];
		if (windows->paused_ns - windows->before_edges[i] > *most) {
			move_edge(windows, i, end - stop_window_ns[i]);
			*most = value_max(
			    *most, value_min(windows->paused_ns - windows->before_edges[i], stop_window_ns[i]));
		}
	}
}

void stop_windows_free(struct stop_windows *windows)
{
	free(windows->ring);
	*windows = (struct stop_windows){ 0 };
}
