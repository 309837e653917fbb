/* Differences between two sides that are no change in the code's behaviour. */
#include "base/memory.h"
#include "check/explanation.h"
#include "check/gate.h"

/* Runs whose lengths differ by this factor did not do the same test. */
#define OTHER_LENGTH 2
/* A log ends with its last collection, so a run with few has a very uncertain length. */
#define FEWEST_PAUSES_APART 3

static void warn_if_apart(struct verdicts *verdicts, const struct sides *sides, int metric,
                          double share, const char *what, const char *meaning)
{
	double before = sides_median(sides, 0, measure_metric, metric);
	double after = sides_median(sides, 1, measure_metric, metric);
	if (fabs(after - before) > share * fmax(before, after)) {
		APPEND(verdicts->warnings, verdicts->warning_count,
		       text_format("The %s differs: %s against %s.%s", what,
		                   unit_format(metrics[metric].unit, before).text,
		                   unit_format(metrics[metric].unit, after).text, meaning));
	}
}

/* Names the runs of a side that are far shorter, or far longer, than the baseline's typical one. */
static char *name_odd_runs(const struct sides *sides, int side, bool shorter)
{
	double pauses = sides_median(sides, 0, measure_metric, METRIC_PAUSES_COUNT);
	struct buffer text = { 0 };
	size_t count = 0;
	for (size_t i = 0; i < sides->of[side]->count; i++) {
		const struct analysed_run *run = &sides->of[side]->runs[i];
		double length = sides_length(sides, &run->figures);
		if ((shorter ? 1 / length : length) > OTHER_LENGTH &&
		    fabs(run->figures.value[METRIC_PAUSES_COUNT] - pauses) >= FEWEST_PAUSES_APART &&
		    count++ < OFFENDERS_SHOWN) {
			buffer_format(&text, "%s%s lasts %s", count > 1 ? ", " : "", run_title(run->run),
			              figure_text(&run->figures, METRIC_DURATION).text);
		}
	}
	if (count > OFFENDERS_SHOWN) {
		buffer_format(&text, " (%zu such runs in all)", count);
	}
	if (count) {
		double typical = sides_median(sides, 0, measure_metric, METRIC_DURATION);
		buffer_format(&text, ", against %s for a typical run of the baseline",
		              unit_format(UNIT_S, typical).text);
	}
	return text.text;
}

static void note_lengths(struct verdicts *verdicts, const struct sides *sides)
{
	for (int i = 0; i < 4; i++) {
		bool is_candidate = i / 2;
		bool shorter = i % 2;
		char *runs = name_odd_runs(sides, is_candidate, shorter);
		if (runs && is_candidate && shorter) {
			verdicts_add_doubt(verdicts, CHECK_INPUT, text_format("the runs went the distance"),
			                   text_format("%s. Did the test end early?", runs));
		} else if (runs) {
			APPEND(verdicts->warnings, verdicts->warning_count,
			       text_format("The runs differ in length: %s.", runs));
		}
		free(runs);
	}
}

void verdicts_note_differences(struct verdicts *verdicts, const struct sides *sides)
{
	struct texts settings = { 0 };
	explain_settings(&settings, sides);
	for (size_t i = 0; i < settings.count; i++) {
		APPEND(verdicts->warnings, verdicts->warning_count,
		       text_format("The sides differ in %s.", settings.items[i]));
	}
	texts_free(&settings);
	for (int side = 0; side < 2; side++) {
		if (sides->of[side]->total.run->settings.collector == COLLECTOR_MIXED) {
			APPEND(verdicts->warnings, verdicts->warning_count,
			       text_format("The %s's runs use several collectors.",
			                   side ? "candidate" : "baseline"));
		}
	}
	if (!known(sides->of[0]->total.run->settings.heap_max) ||
	    !known(sides->of[1]->total.run->settings.heap_max)) {
		warn_if_apart(verdicts, sides, METRIC_HEAP_COMMITTED, 0.1, "committed heap size", "");
	}
	if (sides->slowness > 1) {
		warn_if_apart(verdicts, sides, METRIC_ALLOCATION_RATE, 0.2, "allocation rate",
		              " Less load, or a slower machine, can hide a regression.");
	}
	note_lengths(verdicts, sides);
}
