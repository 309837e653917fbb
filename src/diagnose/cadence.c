#include "diagnose/cadence.h"

#include <inttypes.h>

enum { FEWEST_COLLECTIONS = 3 };

static void say_allocation(struct buffer *text, const struct run *run,
                           const struct figures *figures, int64_t count)
{
	if (figures->value[METRIC_ALLOCATION_RATE] > 0) {
		buffer_format(text, ": the program allocates %s%s, and gets through %s between two",
		              figures->allocation_quality == QUALITY_LOWER_BOUND ? "at least " : "",
		              figure_text(figures, METRIC_ALLOCATION_RATE).text,
		              format_size(run->totals.allocated / count).text);
	}
	buffer_format(text, ".");
}

/* Names what set off a fifth of the collections or more, before the heap called for them. */
static void say_triggers(struct buffer *text, const struct totals *totals, int64_t count)
{
	static const struct {
		enum mark mark;
		const char *what;
	} triggers[] = {
		{ MARK_EXPLICIT, "requests from the program or a tool" },
		{ MARK_METASPACE, "class metadata" },
		{ MARK_CODE_CACHE, "the code cache" },
		{ MARK_HUMONGOUS, "very large objects" },
		{ MARK_IDLE, "the JVM's timer for idle time" },
	};
	for (size_t i = 0; i < COUNT_OF(triggers); i++) {
		int64_t set_off = totals_count(totals, triggers[i].mark);
		if (set_off > 0 && set_off >= count / 5) {
			buffer_format(text,
			              " %" PRId64 " of the %" PRId64 " collections %s set off early, by %s.",
			              set_off, value_max(count, set_off), set_off == 1 ? "was" : "were",
			              triggers[i].what);
		}
	}
}

static void say_old(struct buffer *text, const struct totals *totals, const struct figures *figures)
{
	int64_t forced = totals_count(totals, MARK_FORCED_FULL);
	int64_t count = value_sum(forced, totals->cycles);
	if (count >= FEWEST_COLLECTIONS) {
		buffer_format(text, " The old generation is collected every %s",
		              format_time(totals->span / count).text);
		if (figures->value[METRIC_PROMOTION_RATE] > 0) {
			buffer_format(text, ", as %s moves into it",
			              figure_text(figures, METRIC_PROMOTION_RATE).text);
		}
		buffer_format(text, ".");
	}
}

char *cadence_of(const struct run *run, const struct figures *figures)
{
	const struct totals *totals = &run->totals;
	bool is_concurrent = run_collector(run)->is_concurrent;
	int64_t young =
	    totals_pauses(totals, KIND_YOUNG)->count + totals_pauses(totals, KIND_MIXED)->count;
	int64_t count =
	    value_sum(is_concurrent ? totals->cycles : young, totals_pauses(totals, KIND_FULL)->count);
	struct buffer text = { 0 };
	if (count < FEWEST_COLLECTIONS || totals->span <= 0) {
		return NULL;
	}
	buffer_format(&text, "A collection every %s on average",
	              format_time(totals->span / count).text);
	say_allocation(&text, run, figures, count);
	say_triggers(&text, totals, count);
	if (!is_concurrent) {
		say_old(&text, totals, figures);
	}
	return text.text;
}
