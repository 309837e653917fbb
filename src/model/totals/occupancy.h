/* Works out what a log leaves implicit: generation sizes, allocation, promotion, the live set. */
#ifndef OCCUPANCY_H
#define OCCUPANCY_H
#include "model/event.h"
#include "model/members.h"

/* The first three are as the last event with sizes left them. The counts are known while an old
 * cycle has ended and its effect is not yet seen in full. */
#define OCCUPANCY(X) \
	X(heap, "tail_used_bytes", MERGE_LAST) \
	X(young, "tail_young_bytes", MERGE_LAST) \
	X(at, "tail_used_at_ns", MERGE_LAST) \
	X(young_since_cycle, "young_since_cycle", MERGE_LAST) \
	X(mixed_since_cycle, "mixed_since_cycle", MERGE_LAST) \
	X(lowest_since_cycle, "lowest_since_cycle_bytes", MERGE_LAST) \
	X(sizes_since_marking, "sizes_since_marking", MERGE_LAST) \
	X(lowest_since_marking, "lowest_since_marking_bytes", MERGE_LAST)

struct occupancy {
	OCCUPANCY(DECLARE_MEMBER)
};
extern const struct member occupancy_members[];

/* `from_empty`: the log begins with the JVM. */
void occupancy_start(struct occupancy *occupancy, bool from_empty);
/* Fills in what follows from the event alone: the third generation, and promotion. */
void occupancy_complete(struct event *event, const struct collector_info *collector);
/* True if the event can change the occupancy, or get a figure from it. */
bool occupancy_takes(const struct event *event);
/* Fills in the allocation and the live set, which follow from the events before. */
void occupancy_derive(struct occupancy *occupancy, struct event *event,
                      const struct collector_info *collector);
/* After two such events, the occupancy no longer depends on anything before them. */
bool occupancy_is_renewed_by(const struct event *event);
#endif
