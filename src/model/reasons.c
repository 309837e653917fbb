#include "model/reasons.h"

#include "base/text.h"
#include "base/value.h"

#define X(id, name, words) name,
const char *const reason_names[REASON_COUNT] = { NULL, REASONS(X) };
#undef X
#define X(id, name, words) words,
const char *const reason_words[REASON_COUNT] = { NULL, REASONS(X) };
#undef X

enum reason reason_named(const char *name)
{
	EACH_REASON (reason) {
		if (text_same(reason_names[reason], name)) {
			return reason;
		}
	}
	return REASON_NONE;
}

void charges_redirect(struct charges *charges, enum reason reason)
{
	const struct charges before = *charges;
	int64_t moved = 0;
	charges->count = 0;
	for (int i = 0; i < before.count; i++) {
		if (before.reasons[i] == REASON_WAITING || before.reasons[i] == REASON_KERNEL) {
			charges_add(charges, before.reasons[i], before.ns[i]);
		} else {
			moved = value_sum(moved, before.ns[i]);
		}
	}
	charges_add(charges, reason, moved);
}
