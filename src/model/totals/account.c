#include "model/totals/account.h"

#include "base/memory.h"

#define X(name, key, merge) { key, offsetof(struct account_row, name), merge },
const struct member account_row_members[] = { ACCOUNT_ROW(X){ 0 } };
#undef X

/* Rounds up to three significant bits, which leaves four classes for each doubling. */
static int64_t class_of(int64_t bytes)
{
	int64_t step = 1;
	while (bytes / step >= 8) {
		step *= 2;
	}
	return value_floor(value_sum(bytes, step - 1), step);
}

void account_add_size(struct account *account, struct size_class more)
{
	more.bytes = class_of(more.bytes);
	size_t place = 0;
	while (place < account->size_count && account->sizes[place].bytes < more.bytes) {
		place++;
	}
	if (place < account->size_count && account->sizes[place].bytes == more.bytes) {
		struct size_class *size = &account->sizes[place];
		size->count = value_sum(size->count, more.count);
		size->total_ns = value_sum(size->total_ns, more.total_ns);
		size->long_ns = value_sum(size->long_ns, more.long_ns);
		return;
	}
	account->sizes = memory_extend(account->sizes, account->size_count, sizeof more);
	memmove(&account->sizes[place + 1], &account->sizes[place],
	        (account->size_count++ - place) * sizeof more);
	account->sizes[place] = more;
}

void account_merge(struct account *account, const struct account *more)
{
	EACH_REASON (reason) {
		if (more->rows[reason].total) {
			members_merge(&account->rows[reason], &more->rows[reason], account_row_members);
		}
	}
	for (size_t i = 0; i < more->size_count; i++) {
		account_add_size(account, more->sizes[i]);
	}
}

void account_free(struct account *account)
{
	free(account->sizes);
	free(account->orphans);
}
