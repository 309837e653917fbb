#include "serve/recent_findings.h"

/* Quiet changes findings too: it thins out the overhead of a busy start. */
#define QUIET_JUDGING_NS (20 * SECOND)
/* No chart is drawn from a part's series, so it can be coarse. */
enum { PART_POINTS = 16 };

static struct recent_part *part_for(struct recent_findings *recent, int64_t half)
{
	return &recent->parts[half & 1];
}

static void clear(struct recent_part *part)
{
	run_free(part->run);
	*part = (struct recent_part){ 0 };
}

void recent_findings_add(struct recent_findings *recent, const struct run *run,
                         const struct event *event, int64_t time)
{
	int64_t half = time / recent->half_ns;
	for (int64_t first = half - 1; first <= half; first++) {
		struct recent_part *part = part_for(recent, first);
		if (part->begins < first * recent->half_ns) {
			clear(part);
			*part = (struct recent_part){ run_new(PART_POINTS), first * recent->half_ns };
			totals_fold_at_once(&part->run->totals);
		}
		if (part->begins == first * recent->half_ns && part->run) {
			struct event copy = *event;
			totals_add_event(&part->run->totals, &copy, run_collector(run));
			totals_cover(&part->run->totals, event->value[F_AT], UNKNOWN, event_end(event),
			             UNKNOWN);
		}
	}
	recent->origin = value_minus(time, event_end(event));
	recent->has_news = true;
}

static void judge(const struct run *run, bool for_leak, enum severity *severities)
{
	struct figures figures;
	figures_compute(run, &figures);
	struct findings findings = findings_of_run(run, &figures);
	for (size_t i = 0; i < findings.count; i++) {
		if ((findings.items[i].id == FINDING_HEAP_LEAK) == for_leak) {
			severities[findings.items[i].id] = findings.items[i].severity;
		}
	}
	findings_free(&findings);
}

void recent_findings_judge(struct recent_findings *recent, const struct run *run, int64_t now)
{
	int64_t half = now / recent->half_ns;
	if (!recent->has_news && now < recent->next_judging) {
		return;
	}
	recent->has_news = false;
	recent->next_judging = value_min((half + 1) * recent->half_ns, now + QUIET_JUDGING_NS);
	memset(recent->severities, 0, sizeof recent->severities);
	for (size_t i = 0; i < COUNT_OF(recent->parts); i++) {
		if (recent->parts[i].begins < (half - 1) * recent->half_ns) {
			clear(&recent->parts[i]);
		}
	}
	struct recent_part *part = part_for(recent, half - 1);
	if (!part->run) {
		return;
	}
	part->run->continuity = run->continuity;
	part->run->settings = run->settings;
	/* The quiet on both sides counts, or one burst of pauses would pass for constant overhead. */
	if (known(recent->origin)) {
		totals_cover(&part->run->totals,
		             value_max(part->begins - recent->origin, run->continuity.begin), UNKNOWN,
		             now - recent->origin, UNKNOWN);
	}
	totals_sort_tables(&part->run->totals);
	judge(part->run, false, recent->severities);
	judge(run, true, recent->severities);
}

void recent_findings_free(struct recent_findings *recent)
{
	clear(&recent->parts[0]);
	clear(&recent->parts[1]);
}
