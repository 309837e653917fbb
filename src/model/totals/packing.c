/* Each column is a byte for its unit, and then the changes from row to row in as few bytes as they
 * need. Logs round times to microseconds and sizes to powers of two, hence the units. */
#include "model/totals/packing.h"

#include <string.h>

#include "base/memory.h"

enum { SHIFT_BITS = 0x3f, IN_THOUSANDS = 0x40, HAS_VALUES = 0x80 };
enum { LONGEST_CHANGE = 10, MORE = 0x80, NO_VALUE = 0 };

/* The first byte has six of its bits, and one that tells it from NO_VALUE. */
static uint8_t *put_change(uint8_t *out, uint64_t change)
{
	/* The sign goes in the lowest bit, so that a small fall is a small number too. */
	uint64_t number = change << 1 ^ -(change >> 63);
	*out = (uint8_t)(number << 1 | 1) & ~MORE;
	for (number >>= 6; number; number >>= 7) {
		*out++ |= MORE;
		*out = (uint8_t)number & ~MORE;
	}
	return out + 1;
}

static uint64_t take_change(const uint8_t **at)
{
	uint64_t number = (**at & ~MORE) >> 1;
	for (int shift = 6; *(*at)++ & MORE; shift += 7) {
		number |= (uint64_t)(**at & ~MORE) << shift;
	}
	return number >> 1 ^ -(number & 1);
}

static uint8_t unit_of(const int64_t *values, size_t count, size_t stride)
{
	uint64_t bits = 0;
	uint8_t unit = 0;
	bool has_ones = false;
	for (size_t i = 0; i < count; i += stride) {
		if (known(values[i])) {
			unit = HAS_VALUES;
			bits |= (uint64_t)values[i];
			has_ones |= values[i] % 1000 != 0;
		}
	}
	if (!bits) {
		return unit;
	}
	/* A thousand is 125 times 2 to the 3. */
	return (uint8_t)(unit | (has_ones ? __builtin_ctzll(bits)
	                                  : IN_THOUSANDS | (__builtin_ctzll(bits) - 3)));
}

uint8_t *table_pack(const void *table, size_t rows, size_t columns)
{
	const int64_t *values = table;
	uint8_t *roomy = memory_resize(NULL, columns, 1 + rows * LONGEST_CHANGE);
	uint8_t *out = roomy;
	for (size_t column = 0; column < columns; column++) {
		uint8_t unit = *out++ = unit_of(values + column, rows * columns, columns);
		uint64_t last = 0;
		for (size_t i = column; unit && i < rows * columns; i += columns) {
			if (!known(values[i])) {
				*out++ = NO_VALUE;
				continue;
			}
			uint64_t count = (uint64_t)((unit & IN_THOUSANDS ? values[i] / 1000 : values[i]) >>
			                            (unit & SHIFT_BITS));
			out = put_change(out, count - last);
			last = count;
		}
	}
	size_t length = (size_t)(out - roomy);
	uint8_t *packed = memcpy(memory_resize(NULL, length, 1), roomy, length);
	free(roomy);
	return packed;
}

void table_unpack(const uint8_t *packed, void *table, size_t rows, size_t columns)
{
	int64_t *values = table;
	values_forget(values, rows * columns);
	for (size_t column = 0; column < columns; column++) {
		uint8_t unit = *packed++;
		uint64_t scale = (unit & IN_THOUSANDS ? UINT64_C(1000) : 1) << (unit & SHIFT_BITS);
		uint64_t count = 0;
		for (size_t i = column; unit && i < rows * columns; i += columns) {
			if (*packed == NO_VALUE) {
				packed++;
			} else {
				count += take_change(&packed);
				values[i] = (int64_t)(count * scale);
			}
		}
	}
}
