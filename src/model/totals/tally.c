#include "model/totals/tally.h"

#include "base/memory.h"

static size_t index_of(struct tally *tally, const char *name)
{
	for (size_t i = 0; i < tally->count; i++) {
		if (text_same(tally->rows[i].name, name)) {
			return i;
		}
	}
	APPEND(tally->rows, tally->count, (struct tally_row){ name, 0, UNKNOWN, UNKNOWN });
	return tally->count - 1;
}

static void combine(struct tally_row *into, const struct tally_row *from)
{
	into->count = value_sum(into->count, from->count);
	into->total_ns = value_sum(into->total_ns, from->total_ns);
	into->max_ns = value_max(into->max_ns, from->max_ns);
}

void tally_add(struct tally *tally, struct name *name, int64_t duration_ns)
{
	if (name->tally_hint >= tally->count || tally->rows[name->tally_hint].name != name->text) {
		name->tally_hint = index_of(tally, name->text);
	}
	combine(&tally->rows[name->tally_hint],
	        &(struct tally_row){ NULL, 1, duration_ns, duration_ns });
}

void tally_add_row(struct tally *tally, const struct tally_row *row)
{
	size_t index = index_of(tally, row->name);
	combine(&tally->rows[index], row);
}

static int compare_rows(const void *left, const void *right)
{
	const struct tally_row *a = left;
	const struct tally_row *b = right;
	int order = value_compare(b->total_ns, a->total_ns);
	return order ? order : strcmp(a->name, b->name);
}

void tally_sort(struct tally *tally)
{
	memory_sort(tally->rows, tally->count, sizeof *tally->rows, compare_rows);
}
