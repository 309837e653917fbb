#include "track/identity/interleaving.h"

enum { SHORT_STAY = 4, RETURNS_NEEDED = 3, NEAR_WEIGHT = 16, CLASH_WEIGHT = 64 };
/* Mismatches have other causes, so they count only where one pause in four has them. */
enum { MISMATCH_WEIGHT = 3, MISMATCHES_SHOWN = 36, OLD_SLACK_BYTES = 4096 };
/* A start is cut to whole milliseconds, so one JVM's pauses may seem to overlap by one. */
#define CLASH_NS (1100 * MICROSECOND)
/* Births further apart are separated before they come here. */
#define TWIN_BIRTHS_NS (4 * MILLISECOND)

struct scale {
	int64_t least_step; /* from one of a JVM's pauses to its next */
	int64_t far;
	int64_t start_up; /* a JVM's first pause comes before this */
};

static const struct scale uptimes = { -5 * MILLISECOND, SECOND, 10 * SECOND };
static const struct scale ids = { 1, 8, 1 };

/* The strand that lies closest behind the value; negative if all are ahead. */
static int strand_for(const struct strands *strands, int64_t value, const struct scale *scale)
{
	int best = -1;
	for (int i = 0; i < strands->count; i++) {
		if (value - strands->last[i] >= scale->least_step &&
		    (best < 0 || strands->last[i] > strands->last[best])) {
			best = i;
		}
	}
	return best;
}

static enum interleaving_sign change_strand(struct strands *strands, int64_t value,
                                            const struct scale *scale)
{
	int64_t back = strands->last[strands->current] - value;
	/* JDK 8 prints no banner to standard output, so a restart shows only like this. */
	if (!strands->count || (back > 0 && value < scale->start_up && value / 2 <= strands->lowest)) {
		int64_t lowest = strands->count ? value_min(strands->lowest, value) : value;
		*strands = (struct strands){ .last = { value }, lowest, .count = 1, .stay = 1 };
		return INTERLEAVING_NONE;
	}
	int strand = strand_for(strands, value, scale);
	if (strand < 0) {
		strands->count += strands->count < MOST_STRANDS;
		strand = strands->count - 1;
		strands->lowest = value_min(strands->lowest, value);
	} else if (back >= 0 && (strands->stay <= SHORT_STAY || strands->stay_before <= SHORT_STAY)) {
		strands->far_returns += back > scale->far && strands->far_returns < RETURNS_NEEDED;
		strands->near_returns += strands->near_returns < INT16_MAX ? NEAR_WEIGHT : 0;
	}
	strands->last[strand] = value;
	strands->current = strand;
	strands->stay_before = strands->stay;
	strands->stay = 1;
	return strands->far_returns == RETURNS_NEEDED ||
	               strands->near_returns > (RETURNS_NEEDED - 1) * NEAR_WEIGHT
	           ? INTERLEAVING_SHOWN
	           : INTERLEAVING_SUSPECTED;
}

static inline enum interleaving_sign follow(struct strands *strands, int64_t value,
                                            const struct scale *scale)
{
	if (value < 0) {
		return INTERLEAVING_NONE;
	}
	bool is_next = strands->count == 1 && value - strands->last[0] >= scale->least_step;
	if (!is_next && strand_for(strands, value, scale) != strands->current) {
		return change_strand(strands, value, scale);
	}
	strands->last[strands->current] = value;
	strands->stay += strands->stay <= SHORT_STAY;
	strands->near_returns -= strands->near_returns > 0;
	return INTERLEAVING_NONE;
}

/* Only a collection frees old space in these collectors, and one JVM's birth takes two values. */
static bool is_mismatch(const struct interleaving *self, const struct event *pause, int64_t birth)
{
	int64_t shrinkage = value_minus(self->last_old, pause->value[F_OLD_BEFORE]);
	bool frees_only_in_pauses = pause->meaning.collector == COLLECTOR_SERIAL ||
	                            pause->meaning.collector == COLLECTOR_PARALLEL;
	return (frees_only_in_pauses && shrinkage > OLD_SLACK_BYTES) ||
	       (self->birth_is_exact && !value_near(birth, self->last_birth, MILLISECOND) &&
	        value_near(birth, self->last_birth, TWIN_BIRTHS_NS));
}

static enum interleaving_sign weigh(int *score, bool is_sign, int weight, int shown)
{
	if (!is_sign) {
		*score -= *score > 0;
		return INTERLEAVING_NONE;
	}
	*score += *score < INT16_MAX ? weight : 0;
	return *score > shown        ? INTERLEAVING_SHOWN
	       : *score > 2 * weight ? INTERLEAVING_SUSPECTED
	                             : INTERLEAVING_NONE;
}

static enum interleaving_sign stronger(enum interleaving_sign a, enum interleaving_sign b)
{
	return a == INTERLEAVING_SHOWN || b == INTERLEAVING_NONE ? a : b;
}

/* JVMs that were started together have one strand of uptime, and JDK 8 logs no ids. But they pause
 * at the same time now and then, and one's pause does not carry on from the other's. */
static enum interleaving_sign look_for_twins(struct interleaving *self, const struct event *pause)
{
	int64_t start = pause->value[F_UPTIME];
	int64_t end = value_plus(start, pause->value[F_DURATION]);
	int64_t birth = value_minus(pause->value[F_TIME], start);
	if (!known(end)) {
		return INTERLEAVING_NONE;
	}
	bool clashes = value_min(end, self->last_end) - value_max(start, self->last_start) > CLASH_NS;
	bool mismatches = end >= self->last_start && is_mismatch(self, pause, birth);
	/* Dates that move in coarse ticks give a birth many values. */
	self->birth_is_exact =
	    (self->birth_is_exact && value_near(birth, self->last_birth, TWIN_BIRTHS_NS)) ||
	    !self->last_end;
	self->last_start = start;
	self->last_end = end;
	self->last_old = pause->value[F_OLD_AFTER];
	self->last_birth = birth;
	return stronger(
	    weigh(&self->clashes, clashes, CLASH_WEIGHT, (RETURNS_NEEDED - 1) * CLASH_WEIGHT),
	    weigh(&self->mismatches, mismatches, MISMATCH_WEIGHT, MISMATCHES_SHOWN));
}

/* No GC id has two such pauses. */
static bool opens_its_id(const struct event *pause)
{
	return kinds[pause->meaning.kind].evacuates || event_hints(pause, HINT(CYCLE));
}

enum interleaving_sign interleaving_see(struct interleaving *interleaving,
                                        const struct event *pause)
{
	enum interleaving_sign by_uptime =
	    follow(&interleaving->by_uptime, pause->value[F_UPTIME], &uptimes);
	enum interleaving_sign by_id = opens_its_id(pause)
	                                   ? follow(&interleaving->by_id, pause->value[F_GC_ID], &ids)
	                                   : INTERLEAVING_NONE;
	return stronger(by_uptime,
	                known(pause->value[F_GC_ID]) ? by_id : look_for_twins(interleaving, pause));
}
