#include "track/join/links.h"

static bool may_be_one_jvm(const struct run *a, const struct run *b)
{
	bool clocks = !known(a->continuity.end) || !known(b->continuity.end) ||
	              run_has(a, TRAIT_UPTIME) == run_has(b, TRAIT_UPTIME);
	int64_t dialects =
	    (a->continuity.traits | b->continuity.traits) & (TRAIT_LEGACY | TRAIT_UNIFIED);
	return !run_has(a, TRAIT_INTERLEAVED) && !run_has(b, TRAIT_INTERLEAVED) &&
	       collectors_agree(a->settings.collector, b->settings.collector) && clocks &&
	       dialects != (TRAIT_LEGACY | TRAIT_UNIFIED) && text_same(a->source, b->source) &&
	       (!a->settings.version || !b->settings.version ||
	        text_same(a->settings.version, b->settings.version));
}

static bool same_family(const struct run *a, const struct run *b)
{
	return a->continuity.family == b->continuity.family;
}

bool link_start_is_known(const struct run *run)
{
	return run_has(run, TRAIT_UPTIME) && !run_has(run, TRAIT_WRAPPER_TIME) &&
	       known(run->continuity.last_origin);
}

bool link_same_start(const struct run *a, const struct run *b)
{
	return may_be_one_jvm(a, b) && link_start_is_known(a) && link_start_is_known(b) &&
	       value_near(a->continuity.last_origin, b->continuity.first_origin,
	                  same_family(a, b) ? SECOND / 2 : 10 * MILLISECOND);
}

bool link_rotation_follows(const struct run *earlier, int64_t opened_time, int64_t opened_number)
{
	int64_t step = value_minus(opened_number, earlier->continuity.closed_number);
	return value_near(earlier->continuity.closed_time, opened_time, 2 * SECOND) &&
	       (!known(step) || step == 1 || opened_number == 0);
}

enum answer { NO, UNSURE, YES };

static enum answer answer_of(bool yes)
{
	return yes ? YES : NO;
}

int64_t link_id_step(const struct run *a, const struct run *b)
{
	int64_t last = value_or(a->continuity.last_id, run_has(a, TRAIT_JVM_START) ? -1 : UNKNOWN);
	return value_minus(b->continuity.first_id, last);
}

/* What the JVM's own marks say: GC ids, or JDK 8's rotation lines. */
static enum answer marks_follow(const struct run *a, const struct run *b)
{
	if (known(link_id_step(a, b))) {
		/* A cut within a line may have gone through an id. */
		return answer_of(link_id_step(a, b) <= 1 + (a->edges && a->edges->torn_line.bytes.length));
	}
	if (known(b->continuity.opened_time) || known(a->continuity.closed_time)) {
		if (!known(b->continuity.opened_time)) {
			return UNSURE;
		}
		return answer_of(
		    link_rotation_follows(a, b->continuity.opened_time, b->continuity.opened_number));
	}
	return UNSURE;
}

static enum answer file_numbers_follow(const struct run *a, const struct run *b)
{
	int64_t step = value_minus(b->continuity.first_file, a->continuity.last_file);
	if (!same_family(a, b) || !known(step) || step == 0) {
		return UNSURE;
	}
	if (step == 1 || step == -1) {
		return YES;
	}
	return b->continuity.first_file <= 1 ? UNSURE : NO; /* a ring may have wrapped */
}

/* Whether the log is often this quiet. */
static enum answer silence_is_usual(const struct run *a, const struct run *b, int64_t silence)
{
	int64_t usual = value_max(a->continuity.longest_silence, b->continuity.longest_silence);
	if (!known(usual) || !known(silence)) {
		return UNSURE;
	}
	return answer_of(silence / 2 <= usual);
}

static bool comes_after(const struct run *a, const struct run *b, enum answer by_marks)
{
	const struct continuity *first = &a->continuity;
	const struct continuity *second = &b->continuity;
	int64_t latest = value_or(first->last_pause, first->begin);
	return !run_has(b, TRAIT_JVM_START) && value_or(link_id_step(a, b), 0) >= -1 &&
	       value_minus(latest, second->begin) <= 2 * MILLISECOND &&
	       (by_marks == YES || value_minus(first->end, second->begin) <= 100 * MILLISECOND) &&
	       value_minus(first->closed_time, second->opened_time) <= 0;
}

bool link_rests_on_silence(const struct run *earlier, const struct run *later)
{
	return marks_follow(earlier, later) == UNSURE && file_numbers_follow(earlier, later) == UNSURE;
}

enum link link_between(const struct run *earlier, const struct run *later, bool read_in_order)
{
	if (known(later->continuity.cut_at) && later->continuity.cut_at == earlier->continuity.end &&
	    read_in_order && text_same(earlier->source, later->source)) {
		return LINK_DIRECT;
	}
	enum answer by_marks = marks_follow(earlier, later);
	if (!comes_after(earlier, later, by_marks) || !may_be_one_jvm(earlier, later)) {
		return LINK_NONE;
	}
	int64_t silence = value_minus(later->continuity.begin, earlier->continuity.end);
	enum answer quiet = silence_is_usual(earlier, later, silence);
	enum answer direct = by_marks != UNSURE ? by_marks : file_numbers_follow(earlier, later);
	direct = direct != UNSURE ? direct : quiet;
	bool family = same_family(earlier, later);
	bool related = link_same_start(earlier, later);
	if (link_start_is_known(earlier) && link_start_is_known(later)) {
		related |= family && by_marks == YES; /* the wall clock stepped */
	} else if (family) {
		related = read_in_order || direct == YES;
	} else {
		related = direct == YES && quiet == YES;
	}
	if (!related) {
		return LINK_NONE;
	}
	return direct == NO ? LINK_ACROSS_GAP : LINK_DIRECT;
}
