#include "parse/assemble/g1.h"

/* With fewer regions in use, the part-filled ones could hide half the size. */
enum { FEWEST_REGIONS_TO_INFER = 8 };

/* The heap in use cannot exceed the regions in use, so the largest quotient seen is the best. */
static int64_t region_size(struct settings *settings, const int64_t *value)
{
	int64_t count =
	    value_plus(value_plus(value[F_EDEN_REGIONS_BEFORE], value[F_SURVIVOR_REGIONS_BEFORE]),
	               value_plus(value[F_OLD_REGIONS_BEFORE], value[F_HUMONGOUS_BEFORE]));
	count = value_plus(count, value_or(value[F_OTHER_REGIONS_BEFORE], 0));
	if (!known(settings->region_size) && count >= FEWEST_REGIONS_TO_INFER &&
	    known(value[F_HEAP_BEFORE])) {
		int64_t size = MIB;
		while (size < value[F_HEAP_BEFORE] / count) {
			size *= 2;
		}
		settings_infer_region_size(settings, size);
	}
	return settings_region_size(settings);
}

static void regions_to_bytes(struct settings *settings, struct event *pause)
{
	int64_t *value = pause->value;
	int64_t size = region_size(settings, value);
	value[F_EDEN_BEFORE] = value_times(value[F_EDEN_REGIONS_BEFORE], size);
	value[F_EDEN_AFTER] = value_times(value[F_EDEN_REGIONS_AFTER], size);
	value[F_EDEN_CAPACITY] = value_times(value[F_EDEN_REGIONS_TARGET], size);
	value[F_SURVIVOR_BEFORE] = value_times(value[F_SURVIVOR_REGIONS_BEFORE], size);
	value[F_SURVIVOR_AFTER] = value_times(value[F_SURVIVOR_REGIONS_AFTER], size);
	if (pause->meaning.kind == KIND_YOUNG && !event_has(pause, MARK(EVACUATION_FAILURE))) {
		int64_t grown = value_minus(value[F_OLD_REGIONS_AFTER], value[F_OLD_REGIONS_BEFORE]);
		value[F_PROMOTED] = value_times(value_not_negative(grown), size);
	}
}

/* Whole regions overstate what they hold, but never by more than the heap allows. */
static int64_t young_size(int64_t eden, int64_t survivors, int64_t heap)
{
	int64_t young = value_plus(eden, survivors);
	return known(young) ? value_min(young, heap) : UNKNOWN;
}

void g1_complete(struct settings *settings, struct event *pause)
{
	int64_t *value = pause->value;
	if (!collectors[pause->meaning.collector].has_regions) {
		return;
	}
	/* Without details, JDK 8 marks both failures with the same two dashes. */
	if (event_has(pause, MARK(PROMOTION_FAILURE))) {
		pause->meaning.marks ^= MARK(PROMOTION_FAILURE);
		pause->meaning.marks |= MARK(EVACUATION_FAILURE);
	}
	if (known(value[F_EDEN_REGIONS_BEFORE])) {
		regions_to_bytes(settings, pause);
	}
	if (known(value[F_EDEN_BEFORE])) {
		value[F_YOUNG_BEFORE] =
		    young_size(value[F_EDEN_BEFORE], value[F_SURVIVOR_BEFORE], value[F_HEAP_BEFORE]);
		value[F_YOUNG_AFTER] =
		    young_size(value[F_EDEN_AFTER], value[F_SURVIVOR_AFTER], value[F_HEAP_AFTER]);
		value[F_YOUNG_CAPACITY] =
		    young_size(value[F_EDEN_CAPACITY], value[F_SURVIVOR_AFTER], value[F_HEAP_CAPACITY]);
		pause->meaning.hints |= HINT(COARSE_SIZES);
	}
}
