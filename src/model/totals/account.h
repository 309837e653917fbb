/* The time charged to each reason, and what is needed to correct it with hindsight. */
#ifndef ACCOUNT_H
#define ACCOUNT_H
#include "model/event_snapshot.h"
#include "model/members.h"

/* `pooled` is the part from pauses whose CPU times tell nothing singly. `long_count` counts the
 * long stops in which this reason was the largest. */
#define ACCOUNT_ROW(X) \
	X(total, "total_ns", MERGE_SUM) \
	X(pooled, "pooled_ns", MERGE_SUM) \
	X(long_total, "long_total_ns", MERGE_SUM) \
	X(long_count, "long_count", MERGE_SUM)
struct account_row {
	ACCOUNT_ROW(DECLARE_MEMBER)
};
extern const struct member account_row_members[];

/* The time charged to `heap-full` by the full collections of a heap of about one size. */
struct size_class {
	int64_t bytes; /* no heap in the class was larger */
	int64_t count, total_ns, long_ns;
};

/* A pause of a cycle that began before its stretch did, so that its trigger is not yet known. */
struct orphan {
	struct charges charges;
	struct event_snapshot snapshot;
	int64_t place;
};
enum { MOST_ORPHANS = 8 };

/* A zeroed account is empty. */
struct account {
	struct account_row rows[REASON_COUNT];
	struct size_class *sizes; /* smallest first */
	struct orphan *orphans;
	size_t size_count, orphan_count;
};

void account_add_size(struct account *account, struct size_class more);
/* All but the orphans. */
void account_merge(struct account *account, const struct account *more);
void account_free(struct account *account);

static inline void account_add(struct account *account, const struct charges *charges)
{
	for (int i = 0; i < charges->count; i++) {
		struct account_row *row = &account->rows[charges->reasons[i]];
		row->total = value_sum(row->total, charges->ns[i]);
		if (charges->is_pooled) {
			row->pooled = value_sum(row->pooled, charges->ns[i]);
		}
		if (charges->is_long) {
			row->long_total = value_sum(row->long_total, charges->ns[i]);
			row->long_count += i == charges_largest(charges);
		}
	}
}
#endif
