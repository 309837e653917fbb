#include "diagnose/findings.h"

#include "base/memory.h"

#define X(id, name) name,
const char *const finding_names[FINDING_COUNT] = { FINDINGS(X) };
#undef X
const char *const severity_names[SEVERITY_COUNT] = { NULL, "info", "warning", "critical" };

#define BY(id) (1U << FINDING_##id)

/* What is known to bring each finding about. */
static const unsigned usual_causes[FINDING_COUNT] = {
	[FINDING_HEAP_EXHAUSTION] = BY(HEAP_LEAK),
	[FINDING_EVACUATION_FAILURE] = BY(HEAP_EXHAUSTION) | BY(HUMONGOUS_ALLOCATION),
	[FINDING_CONCURRENT_MODE_FAILURE] = BY(HEAP_EXHAUSTION),
	[FINDING_PROMOTION_FAILURE] = BY(HEAP_EXHAUSTION) | BY(CONCURRENT_MODE_FAILURE),
	[FINDING_DEGENERATED_GC] = BY(HEAP_EXHAUSTION),
	[FINDING_ALLOCATION_STALL] = BY(HEAP_EXHAUSTION),
	[FINDING_PREMATURE_PROMOTION] = BY(HEAP_EXHAUSTION),
	[FINDING_FULL_GC] = BY(HEAP_EXHAUSTION) | BY(EVACUATION_FAILURE) | BY(CONCURRENT_MODE_FAILURE) |
	                    BY(PROMOTION_FAILURE) | BY(DEGENERATED_GC),
	[FINDING_GC_OVERHEAD] = BY(HEAP_EXHAUSTION),
};

static bool same_place(const struct event_snapshot *a, const struct event_snapshot *b)
{
	return a && b && a->line == b->line && text_same(a->file, b->file);
}

static bool explains(const struct finding *cause, const struct finding *effect)
{
	if (usual_causes[effect->id] >> cause->id & 1) {
		return cause->severity > SEVERITY_INFO;
	}
	if (effect->id == FINDING_LONG_PAUSE) {
		return same_place(cause->worst, effect->worst);
	}
	return effect->id == FINDING_GC_OVERHEAD && cause->id != FINDING_ALLOCATION_STALL &&
	       cause->cost_ns > effect->cost_ns / 2;
}

static int by_seriousness(const void *left, const void *right)
{
	const struct finding *a = left;
	const struct finding *b = right;
	return a->severity != b->severity ? (int)b->severity - (int)a->severity
	                                  : (int)a->id - (int)b->id;
}

struct findings findings_of_run(const struct run *run, const struct figures *figures)
{
	struct findings findings = { 0 };
	for (enum finding_id id = 0; id < FINDING_COUNT; id++) {
		struct finding finding = { .id = id,
			                       .cause = FINDING_COUNT,
			                       .run = run,
			                       .run_count = 1,
			                       .count = UNKNOWN,
			                       .cost_ns = UNKNOWN,
			                       .growth_bytes_per_s = UNKNOWN,
			                       .time_left_ns = UNKNOWN };
		struct evidence evidence = { run, figures, &finding };
		finding.severity = finding_judge(id, &evidence);
		finding.message = evidence.message.text;
		if (!finding.severity) {
			free(finding.message);
			continue;
		}
		finding.advice = advice_for(id, run);
		for (size_t i = 0; i < findings.count && finding.cause == FINDING_COUNT; i++) {
			finding.cause =
			    explains(&findings.items[i], &finding) ? findings.items[i].id : FINDING_COUNT;
		}
		APPEND(findings.items, findings.count, finding);
	}
	memory_sort(findings.items, findings.count, sizeof *findings.items, by_seriousness);
	return findings;
}

static struct finding *find(const struct findings *findings, enum finding_id id)
{
	for (size_t i = 0; i < findings->count; i++) {
		if (findings->items[i].id == id) {
			return &findings->items[i];
		}
	}
	return NULL;
}

void findings_merge(struct findings *all, const struct findings *more)
{
	for (size_t i = 0; i < more->count; i++) {
		struct finding next = more->items[i];
		struct finding *present = find(all, next.id);
		next.message = text_copy(span_of(next.message));
		if (!present) {
			APPEND(all->items, all->count, next);
			continue;
		}
		size_t run_count = present->run_count + next.run_count;
		if (next.severity > present->severity ||
		    (next.severity == present->severity && next.cost_ns > present->cost_ns)) {
			struct finding lesser = *present;
			*present = next;
			next = lesser;
		}
		free(next.message);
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
	while ((cause = find(findings, finding->cause)) && cause->run == finding->run) {
		finding = cause;
	}
	return finding;
}

void findings_free(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		free(findings->items[i].message);
	}
	free(findings->items);
	*findings = (struct findings){ 0 };
}
