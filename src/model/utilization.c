#include "model/utilization.h"

#include "base/memory.h"

enum { WINDOWS = COUNT_OF(utilization_windows) };

static struct paused_mark *entry(const struct utilization *utilization, size_t index)
{
	return &utilization->ring[index & (utilization->capacity - 1)];
}

static void remember(struct utilization *utilization, int64_t start)
{
	size_t oldest = utilization->edges[WINDOWS - 1];
	if (utilization->next - oldest == utilization->capacity) {
		struct utilization old = *utilization;
		utilization->capacity = old.capacity ? old.capacity * 2 : 16;
		utilization->ring = memory_resize(NULL, utilization->capacity, sizeof *old.ring);
		for (size_t i = oldest; i < old.next; i++) {
			*entry(utilization, i) = *entry(&old, i);
		}
		free(old.ring);
	}
	*entry(utilization, utilization->next++) =
	    (struct paused_mark){ start, utilization->paused_ns };
}

/* The time paused before `instant`, which must not go back from call to call for one edge. */
static int64_t paused_before(const struct utilization *utilization, size_t *edge, int64_t instant)
{
	size_t last = utilization->next - 1;
	size_t index = *edge;
	while (index < last && entry(utilization, index + 1)->start <= instant) {
		index++;
	}
	*edge = index;
	const struct paused_mark *mark = entry(utilization, index);
	int64_t at_end =
	    index < last ? entry(utilization, index + 1)->paused_before : utilization->paused_ns;
	int64_t into = instant > mark->start ? instant - mark->start : 0;
	return into < at_end - mark->paused_before ? mark->paused_before + into : at_end;
}

void utilization_add(struct utilization *utilization, struct run *run, int64_t start,
                     int64_t duration)
{
	bool first = utilization->next == 0;
	int64_t end = start + duration;
	bool same_stop = !first && start - utilization->stop_end < MILLISECOND;
	utilization->stop_ns = value_sum(same_stop ? utilization->stop_ns : 0, duration);
	utilization->stop_end = end;
	run->value[R_LONGEST_STOP] = value_max(run->value[R_LONGEST_STOP], utilization->stop_ns);

	if (first || start - entry(utilization, utilization->next - 1)->start >= MILLISECOND) {
		remember(utilization, start);
	}
	utilization->paused_ns = value_sum(utilization->paused_ns, duration);
	/* The worst window of any length can be slid until it ends where a pause does. */
	for (size_t i = 0; i < WINDOWS; i++) {
		size_t *edge = &utilization->edges[i];
		int64_t *most = &run->value[R_PAUSED_1S + i];
		int64_t paused =
		    utilization->paused_ns - paused_before(utilization, edge, end - utilization_windows[i]);
		*most = value_max(*most, paused < utilization_windows[i] ? paused : utilization_windows[i]);
	}
}

void utilization_free(struct utilization *utilization)
{
	free(utilization->ring);
	*utilization = (struct utilization){ 0 };
}
