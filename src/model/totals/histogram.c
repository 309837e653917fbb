#include "model/totals/histogram.h"

#include <string.h>

#include "base/memory.h"
#include "model/totals/packing.h"

/* A slot of the hash table is a count above a key; the key is an exponent above four digits. */
enum { DIGIT_BITS = 14, KEY_BITS = 18, MOST_DIGITS = 10000, LAST_EXPONENT = 14 };
#define KEY_MASK ((UINT64_C(1) << KEY_BITS) - 1)

static const int64_t powers_of_ten[] = {
	1,
	10,
	100,
	1000,
	10000,
	100000,
	1000000,
	10000000,
	100000000,
	1000000000,
	10000000000,
	100000000000,
	1000000000000,
	10000000000000,
	100000000000000,
	1000000000000000,
	10000000000000000,
	100000000000000000,
	1000000000000000000,
};

static uint64_t key_of(int64_t ns)
{
	ns = ns < powers_of_ten[LAST_EXPONENT + 4] ? ns : powers_of_ten[LAST_EXPONENT + 4];
	/* Dividing by a constant, again and again, is quicker than once by a power that is looked up.
	 */
	uint64_t below = (uint64_t)ns - 1;
	uint64_t key = 1;
	for (; ns && below >= MOST_DIGITS; below /= 10) {
		key += 1U << DIGIT_BITS;
	}
	return key + below;
}

static struct bucket bucket_of(uint64_t slot)
{
	int64_t digits = (int64_t)(slot & ((1U << DIGIT_BITS) - 1));
	return (struct bucket){ digits * powers_of_ten[(slot & KEY_MASK) >> DIGIT_BITS],
		                    (int64_t)(slot >> KEY_BITS) };
}

static uint64_t *slot_of(const struct histogram *histogram, uint64_t key)
{
	/* The top bits of this product spread neighbouring keys evenly. */
	int shift = __builtin_clzll(histogram->capacity) + 1;
	for (uint64_t i = key * UINT64_C(0x9e3779b97f4a7c15) >> shift;; i++) {
		uint64_t *slot = &histogram->slots[i & (histogram->capacity - 1)];
		if ((*slot & KEY_MASK) == key || !*slot) {
			return slot;
		}
	}
}

/* Slots to go through, of which some may be empty. */
struct slots {
	const uint64_t *items;
	size_t count;
	uint64_t *owned;
};

static struct slots slots_of(const struct histogram *histogram)
{
	if (!histogram->packed) {
		return (struct slots){ histogram->slots, histogram->capacity, NULL };
	}
	uint64_t *items = memory_resize(NULL, histogram->used, sizeof *items);
	table_unpack(histogram->packed, items, histogram->used, 1);
	return (struct slots){ items, histogram->used, items };
}

/* Makes it a table in which this many keys leave over half of the slots empty. */
static void make_room(struct histogram *histogram, size_t keys)
{
	struct histogram old = *histogram;
	struct slots slots = slots_of(&old);
	for (histogram->capacity = 8; histogram->capacity <= 2 * keys;) {
		histogram->capacity *= 2;
	}
	histogram->slots = memory_zeroed(histogram->capacity, sizeof(uint64_t));
	histogram->packed = NULL;
	for (size_t i = 0; i < slots.count; i++) {
		if (slots.items[i]) {
			*slot_of(histogram, slots.items[i] & KEY_MASK) = slots.items[i];
		}
	}
	free(slots.owned);
	histogram_free(&old);
}

static void count_key(struct histogram *histogram, uint64_t key, uint64_t count)
{
	if (histogram->used * 2 >= histogram->capacity) {
		make_room(histogram, histogram->used);
	}
	uint64_t *slot = slot_of(histogram, key);
	histogram->used += !*slot;
	*slot = (*slot | key) + (count << KEY_BITS);
}

static void count_exactly(struct histogram *into, const struct histogram *from)
{
	into->min_ns = into->count && into->min_ns < from->min_ns ? into->min_ns : from->min_ns;
	into->max_ns = value_max(into->max_ns, from->max_ns);
	into->count += from->count;
	into->total_ns = value_sum(into->total_ns, from->total_ns);
}

void histogram_count(struct histogram *histogram, int64_t ns)
{
	count_exactly(histogram,
	              &(struct histogram){ .count = 1, .total_ns = ns, .min_ns = ns, .max_ns = ns });
}

void histogram_add(struct histogram *histogram, int64_t ns)
{
	histogram_count(histogram, ns);
	count_key(histogram, key_of(ns), 1);
}

void histogram_add_bucket(struct histogram *histogram, struct bucket bucket)
{
	count_key(histogram, key_of(bucket.upper_ns), (uint64_t)bucket.count);
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
	if (!from->count) {
		return;
	}
	count_exactly(into, from);
	/* Slots are in order of their hash, so they would pile up at the start of a smaller table. */
	if (into->capacity < from->capacity) {
		make_room(into, (size_t)value_max((int64_t)into->used, (int64_t)from->capacity / 2 - 1));
	}
	struct slots slots = slots_of(from);
	for (size_t i = 0; i < slots.count; i++) {
		if (slots.items[i]) {
			count_key(into, slots.items[i] & KEY_MASK, slots.items[i] >> KEY_BITS);
		}
	}
	free(slots.owned);
}

int64_t histogram_count_up_to(const struct histogram *histogram, int64_t ns)
{
	struct slots slots = slots_of(histogram);
	int64_t count = 0;
	for (size_t i = 0; i < slots.count; i++) {
		struct bucket bucket = bucket_of(slots.items[i]);
		count += bucket.upper_ns <= ns ? bucket.count : 0;
	}
	free(slots.owned);
	return count;
}

/* The slots in use, by their keys. The caller frees them. */
static uint64_t *sorted_slots(const struct histogram *histogram)
{
	if (histogram->packed) {
		return slots_of(histogram).owned;
	}
	/* Keys are small, so a bitmap of those in use sorts them. */
	uint64_t in_use[(KEY_MASK + 1) / 64];
	uint64_t *sorted = memory_zeroed(histogram->used, sizeof *sorted);
	memset(in_use, 0, sizeof in_use);
	for (size_t i = 0; i < histogram->capacity; i++) {
		uint64_t key = histogram->slots[i] & KEY_MASK;
		in_use[key / 64] |= (uint64_t)(histogram->slots[i] != 0) << key % 64;
	}
	size_t count = 0;
	for (uint64_t word = 0; count < histogram->used && word < COUNT_OF(in_use); word++) {
		for (uint64_t bits = in_use[word]; bits; bits &= bits - 1) {
			sorted[count++] = *slot_of(histogram, word * 64 + (uint64_t)__builtin_ctzll(bits));
		}
	}
	return sorted;
}

double histogram_pairs_alike(const struct histogram *a, const struct histogram *b)
{
	uint64_t *own = sorted_slots(a);
	uint64_t *other = sorted_slots(b);
	double pairs = 0;
	for (size_t i = 0, n = 0; i < a->used && n < b->used;) {
		int order = value_compare((int64_t)(own[i] & KEY_MASK), (int64_t)(other[n] & KEY_MASK));
		pairs += order ? 0 : (double)(own[i] >> KEY_BITS) * (double)(other[n] >> KEY_BITS);
		i += order <= 0;
		n += order >= 0;
	}
	free(own);
	free(other);
	return pairs;
}

void histogram_pack(struct histogram *histogram)
{
	if (histogram->capacity) {
		uint64_t *sorted = sorted_slots(histogram);
		histogram->packed = table_pack(sorted, histogram->used, 1);
		free(sorted);
		free(histogram->slots);
		histogram->slots = NULL;
		histogram->capacity = 0;
	}
}

void histogram_free(struct histogram *histogram)
{
	free(histogram->slots);
	free(histogram->packed);
	*histogram = (struct histogram){ 0 };
}

struct ranking histogram_rank(const struct histogram *histogram)
{
	struct ranking ranking = { histogram, memory_zeroed(histogram->used, sizeof(struct bucket)),
		                       0 };
	uint64_t *sorted = histogram->count ? sorted_slots(histogram) : NULL;
	/* A damaged report may have given a bucket no key and no count. */
	for (; sorted && ranking.count < histogram->used && sorted[ranking.count]; ranking.count++) {
		ranking.buckets[ranking.count] = bucket_of(sorted[ranking.count]);
	}
	free(sorted);
	return ranking;
}

int64_t ranking_at(const struct ranking *ranking, int64_t rank)
{
	if (rank <= 1 && ranking->count) {
		return ranking->histogram->min_ns;
	}
	for (size_t i = 0; i < ranking->count; i++) {
		rank -= ranking->buckets[i].count;
		if (rank <= 0) {
			return value_min(ranking->buckets[i].upper_ns, ranking->histogram->max_ns);
		}
	}
	return UNKNOWN;
}

int64_t nearest_rank(int64_t count, int per_mille)
{
	return (count * per_mille + 999) / 1000;
}
