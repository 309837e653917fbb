#include "model/stop_windows.h"

#include "base/memory.h"

enum { WINDOWS = COUNT_OF(utilization_windows) };

static struct paused_mark *entry(const struct utilization *utilization, size_t index)
{
	return &utilization->ring[index & (utilization->capacity - 1)];
}

/* Moves a window's edge up to `instant`, and notes the time paused before that. */
static void move_edge(struct utilization *utilization, size_t window, int64_t instant)
{
	size_t last = utilization->next - 1;
	size_t index = utilization->edges[window];
	while (index < last && entry(utilization, index + 1)->start <= instant) {
		index++;
	}
	const struct paused_mark *mark = entry(utilization, index);
	int64_t at_end =
	    index < last ? entry(utilization, index + 1)->paused_before : utilization->paused_ns;
	int64_t into = instant > mark->start ? instant - mark->start : 0;
	utilization->edges[window] = index;
	utilization->before_edges[window] =
	    into < at_end - mark->paused_before ? mark->paused_before + into : at_end;
}

static void make_room(struct utilization *utilization, int64_t now)
{
	for (size_t i = 0; utilization->capacity && i < WINDOWS; i++) {
		move_edge(utilization, i, now - utilization_windows[i]);
	}
	size_t oldest = utilization->edges[WINDOWS - 1];
	if (utilization->next - oldest >= utilization->capacity / 16 * 15) {
		struct utilization old = *utilization;
		utilization->capacity = old.capacity ? old.capacity * 2 : 16;
		utilization->ring = memory_resize(NULL, utilization->capacity, sizeof *old.ring);
		for (size_t i = oldest; i < old.next; i++) {
			*entry(utilization, i) = *entry(&old, i);
		}
		free(old.ring);
	}
	utilization->full_at = oldest + utilization->capacity;
}

void utilization_add(struct utilization *utilization, struct run *run, int64_t start,
                     int64_t duration)
{
	bool first = utilization->next == 0;
	int64_t end = start + duration;
	bool same_stop = !first & (start - utilization->stop_end < MILLISECOND);
	utilization->stop_ns = value_sum(utilization->stop_ns * same_stop, duration);
	utilization->stop_end = end;
	run->value[R_LONGEST_STOP] = value_max(run->value[R_LONGEST_STOP], utilization->stop_ns);

	if (utilization->next == utilization->full_at) {
		make_room(utilization, start);
	}
	*entry(utilization, utilization->next) = (struct paused_mark){ start, utilization->paused_ns };
	utilization->next +=
	    first || start - entry(utilization, utilization->next - 1)->start >= MILLISECOND;
	utilization->paused_ns = value_sum(utilization->paused_ns, duration);
	/* The worst window of any length can be slid until it ends where a pause does. An edge that
	 * lags only overstates the time paused, so it need not move until that would be a record. */
	for (size_t i = 0; i < WINDOWS; i++) {
		int64_t *most = &run->value[R_PAUSED_1S + i];
		if (utilization->paused_ns - utilization->before_edges[i] > *most) {
			move_edge(utilization, i, end - utilization_windows[i]);
			*most =
			    value_max(*most, value_min(utilization->paused_ns - utilization->before_edges[i],
			                               utilization_windows[i]));
		}
	}
}

void utilization_free(struct utilization *utilization)
{
	free(utilization->ring);
	*utilization = (struct utilization){ 0 };
}
