#include "check/verdicts.h"

#include "base/memory.h"

const char *const verdict_names[VERDICT_COUNT] = { "skipped", "pass", "unknown", "fail" };
const char *const check_type_names[CHECK_TYPES] = { "budget", "baseline", "findings", "input" };

struct check *verdicts_add(struct verdicts *verdicts, enum check_type type, char *name, int metric)
{
	APPEND(verdicts->checks, verdicts->count,
	       (struct check){ .type = type,
	                       .verdict = VERDICT_PASS,
	                       .name = name,
	                       .metric = metric,
	                       .reference = NAN,
	                       .value = NAN,
	                       .change_pct = NAN,
	                       .p_value = NAN,
	                       .smallest_caught = NAN });
	return &verdicts->checks[verdicts->count - 1];
}

void verdicts_add_doubt(struct verdicts *verdicts, enum check_type type, char *name, char *detail)
{
	struct check *check = verdicts_add(verdicts, type, name, -1);
	check->verdict = VERDICT_UNKNOWN;
	check->detail = detail;
}

const char *flag_for_metric(const struct run *run, int metric)
{
	const struct subject_info *subject = &subjects[metrics[metric].subject];
	if (subject->needs_safepoints) {
		return flag_for_safepoints(run);
	}
	if (subject->needs_clock && !known(run->totals.span)) {
		return flag_for_uptime(run);
	}
	bool shows_pauses = run_shows_pauses(run) && !run_has(run, TRAIT_PAUSES_HIDDEN);
	return subject->needs_only_pauses && shows_pauses ? NULL : flag_for_details(run);
}

static bool describe_doubt(const struct run *run, struct buffer *text)
{
	if (!run_is_complete(run)) {
		buffer_format(text, "%s may have lost pauses: ", run_title(run));
		describe_losses(run, text);
	} else if (run->totals.marked[MARK_UNFINISHED]) {
		char *place = snapshot_place(&run->totals.marked[MARK_UNFINISHED]->worst);
		buffer_format(text, "the log ends inside a pause, at %s", place);
		free(place);
	} else if (!totals_pause_count(&run->totals) && run_shows_pauses(run)) {
		buffer_format(text, "%s holds no collection", run_title(run));
	}
	return text->length > 0;
}

void verdicts_check_input(struct verdicts *verdicts, const struct summary *summary,
                          const char *side)
{
	struct buffer text = { 0 };
	for (size_t i = 0; i < summary->count && !describe_doubt(summary->runs[i].run, &text); i++) {
	}
	if (!text.length && summary->counts->unread_shown) {
		buffer_format(&text, "%s:%lld could not be read", summary->counts->unread[0].file,
		              (long long)summary->counts->unread[0].line);
	}
	if (text.length) {
		verdicts_add_doubt(verdicts, CHECK_INPUT, text_format("%s is whole", side), text.text);
	}
}

void verdicts_check_findings(struct verdicts *verdicts, const struct summary *summary,
                             enum severity least)
{
	const struct findings *findings = &summary->total.findings;
	const struct run *hiding = NULL;
	for (size_t i = 0; i < summary->count && !hiding; i++) {
		hiding = run_shows_pauses(summary->runs[i].run) ? NULL : summary->runs[i].run;
	}
	if (findings_severity(findings) < least && hiding) {
		const char *flag = flag_for_details(hiding);
		verdicts_add_doubt(verdicts, CHECK_FINDINGS,
		                   text_format("no %s finding", severity_names[least]),
		                   text_format("%s does not record its pauses%s%s", run_title(hiding),
		                               flag ? "; try " : "", flag ? flag : ""));
	} else if (findings_severity(findings) < least) {
		verdicts_add(verdicts, CHECK_FINDINGS, text_format("no %s finding", severity_names[least]),
		             -1);
	}
	for (const struct finding *finding = findings->items;
	     finding != END_OF(findings->items, findings->count); finding++) {
		if (finding->severity >= least) {
			struct check *check = verdicts_add(
			    verdicts, CHECK_FINDINGS, text_format("no %s", finding_names[finding->id]), -1);
			check->verdict = VERDICT_FAIL;
			check->detail =
			    text_format("%s: %s", severity_names[finding->severity], finding->message);
			check->offenders[0] = finding->worst;
			check->offender_count = finding->worst != NULL;
		}
	}
}

static void offer(struct check *check, const struct event_snapshot *snapshot, double above)
{
	if (check->offender_count < OFFENDERS_SHOWN &&
	    !((double)snapshot->value[SNAP_DURATION] < above)) {
		check->offenders[check->offender_count++] = snapshot;
	}
}

/* A stop may be a pause, the wait for a safepoint, or another operation at one. */
static enum worst_list list_with_longest_stop(const struct run *run)
{
	static const enum worst_list lists[] = { W_PAUSES, W_REACH, W_SAFEPOINTS };
	enum worst_list found = W_PAUSES;
	int64_t longest = UNKNOWN;
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		const struct worst *worst = &run->totals.worst[lists[i]];
		if (worst->count && worst->snapshots->value[SNAP_DURATION] > longest) {
			longest = worst->snapshots->value[SNAP_DURATION];
			found = lists[i];
		}
	}
	return found;
}

void check_name_offenders(struct check *check, const struct run *run, double above)
{
	const struct metric *metric = &metrics[check->metric];
	const struct subject_info *subject = &subjects[metric->subject];
	enum worst_list list =
	    metric->subject == ABOUT_STOPS ? list_with_longest_stop(run) : subject->offenders;
	if (!subject->has_offenders) {
		return;
	}
	/* Only a statistic of single durations gives a bar that an offender has to pass. */
	bool is_one_duration = metric->statistic && metric->statistic != STATISTIC_COUNT &&
	                       metric->statistic != STATISTIC_TOTAL && !subject->needs_safepoints;
	above = is_one_duration ? above : NAN;
	for (const struct event_snapshot *snapshot = run->totals.worst[list].snapshots;
	     snapshot != END_OF(run->totals.worst[list].snapshots, run->totals.worst[list].count);
	     snapshot++) {
		if (!metric->kind || snapshot->kind == metric->kind) {
			offer(check, snapshot, above);
		}
	}
	/* A short full pause is not among the worst, but is kept as the worst of its kind. */
	static const enum mark of_one_kind[] = { MARK_FORCED_FULL, MARK_EXPLICIT, MARK_METASPACE,
		                                     MARK_DEGENERATED };
	for (size_t i = 0; metric->kind && !check->offender_count && i < COUNT_OF(of_one_kind); i++) {
		const struct occurrences *seen = run->totals.marked[of_one_kind[i]];
		if (seen && seen->worst.kind == metric->kind) {
			offer(check, &seen->worst, above);
		}
	}
}

enum verdict verdicts_overall(const struct verdicts *verdicts)
{
	enum verdict overall = VERDICT_SKIPPED;
	for (size_t i = 0; i < verdicts->count; i++) {
		overall = verdicts->checks[i].verdict > overall ? verdicts->checks[i].verdict : overall;
	}
	return overall == VERDICT_SKIPPED ? VERDICT_UNKNOWN : overall;
}

void verdicts_free(struct verdicts *verdicts)
{
	for (size_t i = 0; i < verdicts->count; i++) {
		free(verdicts->checks[i].name);
		free(verdicts->checks[i].detail);
	}
	for (size_t i = 0; i < verdicts->warning_count; i++) {
		free(verdicts->warnings[i]);
	}
	free(verdicts->checks);
	free(verdicts->warnings);
	free(verdicts->method);
}
