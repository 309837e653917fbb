/* Budgets: expressions such as "pauses.p99<50ms". */
#include <stdlib.h>

#include "check/verdicts.h"

/* The longer spellings come first. */
static const char *const relation_names[RELATION_COUNT] = { "<=", ">=", "==", "!=", "<", ">" };

static bool parse_limit(struct budget *budget, const char *limit, struct failure *failure)
{
	const struct metric *metric = &metrics[budget->metric];
	double bare = 0;
	if (unit_parse(metric->unit, limit, &budget->limit)) {
		return true;
	}
	if (metric->unit != UNIT_COUNT && unit_parse(UNIT_COUNT, limit, &bare)) {
		return fail(failure, "%s needs a unit, as in %s", limit, unit_example(metric->unit));
	}
	return fail(failure, "\"%s\" is not a value for %s; write one like %s", limit, metric->name,
	            unit_example(metric->unit));
}

bool budget_parse(struct span expression, struct budget *budget, struct failure *failure)
{
	*budget = (struct budget){ 0 };
	size_t length = 0;
	for (size_t i = 0; i < expression.length; i++) {
		char c = expression.text[i];
		bool between_digits = length && is_digit(budget->text[length - 1]) &&
		                      i + 1 < expression.length && is_digit(expression.text[i + 1]);
		if (length + 1 == sizeof budget->text) {
			return fail(failure, "the expression is too long");
		}
		if ((unsigned char)c > ' ' || between_digits) {
			budget->text[length++] = c;
		}
	}
	const char *end = budget->text + length;
	const char *at = budget->text + strcspn(budget->text, "<>=!");
	const char *limit = NULL;
	while (budget->relation < RELATION_COUNT &&
	       !(limit = skip_word(at, end, relation_names[budget->relation]))) {
		budget->relation++;
	}
	if (!limit) {
		return fail(failure,
		            "write a metric, one of < <= == != >= >, and a value, as in 'pauses.p99<50ms'");
	}
	budget->metric = metric_choose(span_between(budget->text, at), failure);
	return budget->metric >= 0 && parse_limit(budget, limit, failure);
}

bool budget_holds(const struct budget *budget, double value)
{
	/* Percentages are worked out in floating point. */
	double difference = fabs(value - budget->limit) < 1e-9 ? 0 : value - budget->limit;
	const bool by_relation[RELATION_COUNT] = {
		difference <= 0, difference >= 0,  difference == 0,
		difference != 0, (difference < 0), (difference > 0)
	};
	return by_relation[budget->relation];
}

bool budget_is_ceiling(const struct budget *budget)
{
	return budget->relation == LESS || budget->relation == LESS_OR_EQUAL;
}

bool budget_is_floor(const struct budget *budget)
{
	return budget->relation == GREATER || budget->relation == GREATER_OR_EQUAL;
}

static enum verdict judge(const struct budget *budget, const struct analysed_run *analysed)
{
	const double *figure = analysed->figures.value;
	double value = figure[budget->metric];
	const struct metric *metric = &metrics[budget->metric];
	if (isnan(value)) {
		/* Where the log shows that there was no such pause, none was too long. */
		return metric->statistic && figure[metric->count] == 0 && budget_is_ceiling(budget)
		           ? VERDICT_PASS
		           : VERDICT_UNKNOWN;
	}
	bool is_lower_bound =
	    ((budget->metric == METRIC_ALLOCATED || budget->metric == METRIC_ALLOCATION_RATE) &&
	     analysed->figures.allocation_quality == QUALITY_LOWER_BOUND) ||
	    (metric->subject == ABOUT_LIVE_SET && analysed->figures.live_is_startup_only);
	if (is_lower_bound && value <= budget->limit &&
	    !(budget_is_floor(budget) && budget_holds(budget, value))) {
		return VERDICT_UNKNOWN;
	}
	return budget_holds(budget, value) ? VERDICT_PASS : VERDICT_FAIL;
}

static char *explain_unknown(const struct budget *budget, const struct analysed_run *analysed)
{
	const struct run *run = analysed->run;
	int metric = budget->metric;
	const char *flag = flag_for_metric(run, metric);
	enum subject subject = metrics[metric].subject;
	if (subject == ABOUT_LIVE_SET && analysed->figures.live_is_startup_only) {
		return text_format("%s shows the live set at start-up only; have the test end with a full "
		                   "collection (jcmd PID GC.run)",
		                   run_title(run));
	}
	return text_format("%s gives %s %s%s%s", run_title(run),
	                   isnan(analysed->figures.value[metric]) ? "no" : "only a lower bound of",
	                   metrics[metric].name, flag ? "; try " : "", flag ? flag : "");
}

void verdicts_check_budget(struct verdicts *verdicts, const struct summary *summary,
                           const struct budget *budget)
{
	struct check *check =
	    verdicts_add(verdicts, CHECK_BUDGET, text_copy(span_of(budget->text)), budget->metric);
	const struct analysed_run *worst = summary->runs;
	size_t broken = 0;
	check->reference = budget->limit;
	check->relation = relation_names[budget->relation];
	check->verdict = VERDICT_SKIPPED;
	for (const struct analysed_run *run = summary->runs;
	     run != END_OF(summary->runs, summary->count); run++) {
		enum verdict verdict = judge(budget, run);
		double value = run->figures.value[budget->metric];
		bool nearer = isnan(check->value) ||
		              (budget_is_floor(budget) ? value < check->value : value > check->value);
		broken += verdict == VERDICT_FAIL;
		if (verdict > check->verdict || (verdict == check->verdict && nearer)) {
			check->verdict = verdict;
			check->value = value;
			worst = run;
		}
	}
	if (check->verdict == VERDICT_UNKNOWN) {
		check->detail = explain_unknown(budget, worst);
	} else if (check->verdict == VERDICT_FAIL) {
		check_name_offenders(check, worst->run, budget->limit);
		if (summary->count > 1) {
			check->detail = text_format("broken in %zu of %zu runs; worst in %s", broken,
			                            summary->count, run_title(worst->run));
		}
		if (metrics[budget->metric].subject == ABOUT_LIVE_SET &&
		    worst->figures.live_quality == QUALITY_UPPER_BOUND) {
			char *runs = check->detail;
			check->detail = text_format("%s%sthe live set is an upper bound", runs ? runs : "",
			                            runs ? "; " : "");
			free(runs);
		}
	}
}
