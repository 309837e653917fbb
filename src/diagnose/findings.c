#include "diagnose/findings.h"

#include "base/memory.h"
#include "diagnose/rules/evidence.h"

#define X(id, name, ...) name,
const char *const finding_names[FINDING_COUNT] = { FINDINGS(X) };
#undef X
const char *const severity_names[SEVERITY_COUNT] = { NULL, "info", "warning", "critical" };

#define BY(id) (UINT64_C(1) << FINDING_##id)
#define X(id, name, function, reason, causes) { judge_##function, REASON_##reason, causes },
static const struct {
	enum severity (*judge)(struct evidence *);
	enum reason reason;
	uint64_t causes;
} rules[FINDING_COUNT] = { FINDINGS(X) };
#undef X

/* How many of the effect's occurrences lie in an episode that meets one of the cause's. */
static int64_t count_during(const struct finding *effect, const struct finding *cause)
{
	int64_t quiet = episode_gap(effect->run);
	int64_t count = 0;
	for (size_t i = 0; i < effect->episode_count; i++) {
		bool meets = false;
		for (size_t j = 0; j < cause->episode_count; j++) {
			meets |= value_minus(cause->episodes[j].from, effect->episodes[i].to) < quiet &&
			         value_minus(effect->episodes[i].from, cause->episodes[j].to) < quiet;
		}
		count = value_sum(count, meets ? effect->episodes[i].count : 0);
	}
	return count;
}

static void link_in_time(struct evidence *evidence)
{
	struct finding *effect = evidence->finding;
	for (size_t i = 0; i < evidence->earlier->count && effect->cause == FINDING_COUNT; i++) {
		const struct finding *cause = &evidence->earlier->items[i];
		if (rules[effect->id].causes >> cause->id & 1 &&
		    (cause->severity > SEVERITY_INFO || effect->severity == SEVERITY_INFO)) {
			link_cause(evidence, cause, count_during(effect, cause));
		}
	}
}

static int by_seriousness(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;
	int order = value_compare(b->severity, a->severity);
	order = order ? order : value_compare(b->cost_ns, a->cost_ns);
	return order ? order : value_compare(a->id, b->id);
}

static void free_finding(struct finding *finding)
{
	free(finding->message);
	free(finding->advice);
	free(finding->flags);
	free(finding->episodes);
}

static struct finding judge(enum finding_id id, const struct run *run,
                            const struct figures *figures, const struct findings *earlier)
{
	struct finding finding = { .id = id,
		                       .reason = rules[id].reason,
		                       .cause = FINDING_COUNT,
		                       .run = run,
		                       .run_count = 1,
		                       .count = UNKNOWN,
		                       .cost_ns = UNKNOWN,
		                       .saving_ns = UNKNOWN,
		                       .growth_bytes_per_s = UNKNOWN,
		                       .time_left_ns = UNKNOWN };
	struct evidence evidence = { run, &run->totals, &run->settings, figures, earlier, &finding };
	finding.severity = rules[id].judge(&evidence);
	if (finding.severity) {
		link_in_time(&evidence);
	}
	/* Treating a consequence could work against the cure of its cause. */
	if (finding.cause != FINDING_COUNT) {
		free(evidence.flags.text);
		evidence.flags.text = NULL;
		evidence.advice.length = 0;
		advise(&evidence, "Deal with %s first.", finding_names[finding.cause]);
	}
	finding.message = evidence.message.text;
	finding.advice = evidence.advice.text;
	finding.flags = evidence.flags.text;
	finding.saving_ns = finding.flags ? value_or(finding.saving_ns, finding.cost_ns) : UNKNOWN;
	return finding;
}

struct findings findings_of_run(const struct run *run, const struct figures *figures)
{
	struct findings findings = { 0 };
	for (enum finding_id id = 0; id < FINDING_COUNT; id++) {
		struct finding finding = judge(id, run, figures, &findings);
		if (finding.severity) {
			APPEND(findings.items, findings.count, finding);
		} else {
			free_finding(&finding);
		}
	}
	memory_sort(findings.items, findings.count, sizeof *findings.items, by_seriousness);
	return findings;
}

struct finding *findings_find(const struct findings *findings, enum finding_id id)
{
	for (size_t i = 0; i < findings->count; i++) {
		if (findings->items[i].id == id) {
			return &findings->items[i];
		}
	}
	return NULL;
}

static struct finding copy_of(const struct finding *finding)
{
	struct finding copy = *finding;
	copy.message = text_copy(span_of(finding->message));
	copy.advice = text_copy(span_of(finding->advice));
	copy.flags = finding->flags ? text_copy(span_of(finding->flags)) : NULL;
	copy.episodes = NULL;
	copy.episode_count = 0;
	for (size_t i = 0; i < finding->episode_count; i++) {
		APPEND(copy.episodes, copy.episode_count, finding->episodes[i]);
	}
	return copy;
}

void findings_merge(struct findings *all, const struct findings *more)
{
	for (size_t i = 0; i < more->count; i++) {
		const struct finding *next = &more->items[i];
		struct finding *present = findings_find(all, next->id);
		if (!present) {
			APPEND(all->items, all->count, copy_of(next));
			continue;
		}
		size_t run_count = present->run_count + next->run_count;
		if (by_seriousness(next, present) < 0) {
			free_finding(present);
			*present = copy_of(next);
		}
		present->run_count = run_count;
	}
	memory_sort(all->items, all->count, sizeof *all->items, by_seriousness);
}

enum severity findings_severity(const struct findings *findings)
{
	return findings->count ? findings->items[0].severity : SEVERITY_NONE;
}

const struct finding *findings_root(const struct findings *findings, const struct finding *finding)
{
	const struct finding *cause = NULL;
	while ((cause = findings_find(findings, finding->cause)) && cause->run == finding->run) {
		finding = cause;
	}
	return finding;
}

struct sizing findings_size_heap(const struct findings *findings, const struct run *run,
                                 const struct figures *figures)
{
	if (findings_find(findings, FINDING_HEAP_LEAK)) {
		return sizing_of(run, figures, OBSTACLE_LEAK);
	}
	bool ran_out = findings_find(findings, FINDING_HEAP_EXHAUSTION) != NULL;
	return sizing_of(run, figures, ran_out ? OBSTACLE_RAN_OUT : OBSTACLE_NONE);
}

void findings_free(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		free_finding(&findings->items[i]);
	}
	free(findings->items);
	*findings = (struct findings){ 0 };
}
