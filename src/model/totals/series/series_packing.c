/* A series that is only being kept takes a fifteenth of the memory: each column is stored as the
 * changes from one point to the next, in as few bytes as they need. */
#include "base/memory.h"
#include "model/totals/series/series.h"

enum { LONGEST_NUMBER = 10, MORE = 0x80 };

static uint8_t *put_change(uint8_t *out, uint64_t change)
{
	/* The sign goes in the lowest bit, so that a small fall is a small number too. */
	uint64_t number = change << 1 ^ -(change >> 63);
	for (; number >= MORE; number >>= 7) {
		*out++ = (uint8_t)(number | MORE);
	}
	*out++ = (uint8_t)number;
	return out;
}

static uint64_t take_change(const uint8_t **at)
{
	uint64_t number = 0;
	for (int shift = 0;; shift += 7) {
		uint8_t byte = *(*at)++;
		number |= (uint64_t)(byte & ~MORE) << shift;
		if (!(byte & MORE)) {
			return number >> 1 ^ -(number & 1);
		}
	}
}

_Static_assert(STEP_VALUE_COUNT <= 64, "a point's known values are the bits of one word");

/* For each point: the change in which values it has, and then in each of those. */
void series_pack(struct series *series)
{
	if (!series->points) {
		return;
	}
	uint8_t *packed =
	    memory_resize(NULL, series->count, (size_t)(STEP_VALUE_COUNT + 1) * LONGEST_NUMBER);
	uint8_t *out = packed;
	uint64_t last[STEP_VALUE_COUNT] = { 0 };
	uint64_t had = 0;
	for (size_t i = 0; i < series->count; i++) {
		const int64_t *value = series->points[i].value;
		uint64_t has = 0;
		for (size_t column = 0; column < STEP_VALUE_COUNT; column++) {
			has |= (uint64_t)known(value[column]) << column;
		}
		out = put_change(out, has ^ had);
		for (had = has; has; has &= has - 1) {
			int column = __builtin_ctzll(has);
			out = put_change(out, (uint64_t)value[column] - last[column]);
			last[column] = (uint64_t)value[column];
		}
	}
	series->packed =
	    memcpy(memory_resize(NULL, (size_t)(out - packed), 1), packed, (size_t)(out - packed));
	free(packed);
	free(series->points);
	series->points = NULL;
}

struct series series_unpacked(const struct series *series)
{
	struct series plain = { NULL, 0, series->limit, series->width_ns };
	const uint8_t *at = series->packed;
	uint64_t last[STEP_VALUE_COUNT] = { 0 };
	uint64_t had = 0;
	plain.points = series->count ? memory_extendable(series->count, sizeof *plain.points) : NULL;
	for (; plain.count < series->count; plain.count++) {
		struct step *point = &plain.points[plain.count];
		if (at) {
			values_forget(point->value, STEP_VALUE_COUNT);
			had ^= take_change(&at);
			for (uint64_t has = had; has; has &= has - 1) {
				int column = __builtin_ctzll(has);
				point->value[column] = (int64_t)(last[column] += take_change(&at));
			}
		} else {
			*point = series->points[plain.count];
		}
	}
	return plain;
}

bool series_unpack(struct series *series)
{
	if (!series->packed) {
		return false;
	}
	struct series plain = series_unpacked(series);
	free(series->packed);
	*series = plain;
	return true;
}
