/* One small rule for each finding. */
#include <inttypes.h>
#include <stdlib.h>

#include "diagnose/findings.h"
#include "track/symptoms.h"

#define CRITICAL_STOP_NS (5 * SECOND)

/* Takes the mark's incidents as the finding's evidence, and begins its message: `what` happened so
 * many times, at such a cost. False if there were none. */
static bool cite(struct evidence *evidence, enum mark mark, const char *what)
{
	const struct occurrences *seen = evidence->run->totals.marked[mark];
	if (!seen) {
		return false;
	}
	struct finding *finding = evidence->finding;
	finding->count = seen->count;
	finding->cost_ns = seen->total_ns;
	finding->worst = &seen->worst;
	if (seen->count == 1) {
		buffer_format(&evidence->message, "%s (once", what);
	} else {
		buffer_format(&evidence->message, "%s (%" PRId64 " times", what, seen->count);
	}
	if (known(seen->total_ns)) {
		buffer_format(&evidence->message, ", costing %s", format_time(seen->total_ns).text);
	}
	buffer_format(&evidence->message, ").");
	return true;
}

static int64_t worst_duration(const struct evidence *evidence)
{
	return evidence->finding->worst->value[SNAP_DURATION];
}

/* A failure that the log names is at least a warning. */
static enum severity failure(struct evidence *evidence, enum mark mark, const char *what)
{
	if (!cite(evidence, mark, what)) {
		return SEVERITY_NONE;
	}
	return worst_duration(evidence) >= CRITICAL_STOP_NS ? SEVERITY_CRITICAL : SEVERITY_WARNING;
}

static enum severity too_slow(struct evidence *evidence, enum mark mark, const char *subject,
                              int64_t limit_ns)
{
	char *what = text_format("%s took %s or more", subject, format_time(limit_ns).text);
	enum severity severity = failure(evidence, mark, what);
	free(what);
	return severity;
}

static enum severity heap_exhaustion(struct evidence *evidence)
{
	if (cite(evidence, MARK_EXHAUSTED, "A collection of the whole heap left it full again")) {
		const int64_t *worst = evidence->finding->worst->value;
		if (known(worst[SNAP_HEAP_CAPACITY])) {
			buffer_format(&evidence->message, " At worst %s of %s stayed in use.",
			              format_size(worst[SNAP_HEAP_AFTER]).text,
			              format_size(worst[SNAP_HEAP_CAPACITY]).text);
		}
		return SEVERITY_CRITICAL;
	}
	return cite(evidence, MARK_OUT_OF_MEMORY, "The JVM ran out of heap") ? SEVERITY_CRITICAL
	                                                                     : SEVERITY_NONE;
}

static enum severity unfinished_pause(struct evidence *evidence)
{
	const struct occurrences *seen = evidence->run->totals.marked[MARK_UNFINISHED];
	if (!seen) {
		return SEVERITY_NONE;
	}
	evidence->finding->count = seen->count;
	evidence->finding->worst = &seen->worst;
	buffer_format(&evidence->message,
	              "The log ends inside a pause, whose length is unknown and in no figure here.");
	return SEVERITY_WARNING;
}

static void describe_cpu(struct evidence *evidence)
{
	const int64_t *worst = evidence->finding->worst->value;
	buffer_format(&evidence->message, " At worst: user %s, sys %s, real %s",
	              format_time(worst[SNAP_USER]).text, format_time(worst[SNAP_SYS]).text,
	              format_time(worst[SNAP_REAL]).text);
	if (known(worst[SNAP_WORKERS])) {
		buffer_format(&evidence->message, ", with %" PRId64 " GC threads", worst[SNAP_WORKERS]);
	}
	buffer_format(&evidence->message, ".");
}

/* One odd pause may be chance, unless it was a long one. */
static enum severity cpu_symptom(struct evidence *evidence, enum mark mark, const char *what)
{
	if (!cite(evidence, mark, what)) {
		return SEVERITY_NONE;
	}
	describe_cpu(evidence);
	if (worst_duration(evidence) >= LONG_PAUSE_NS) {
		return SEVERITY_WARNING;
	}
	bool habitual = evidence->finding->count >= 3 &&
	                evidence->finding->cost_ns >= totals_pause_time(&evidence->run->totals) / 10;
	return habitual ? SEVERITY_WARNING : SEVERITY_NONE;
}

static enum severity cpu_starvation(struct evidence *evidence)
{
	const struct run *run = evidence->run;
	/* Short pauses show it only in their sum, where the ticks' errors mostly cancel. */
	double allowance = 1.2 * TICK_NS * sqrt(real_of(run->totals.pooled_pauses));
	if (run->totals.pooled_pauses < 3 || !run->totals.worst[W_PAUSES].count ||
	    !(real_of(run->totals.pooled_cpu) + allowance < real_of(run->totals.pooled_cpu_due))) {
		return cpu_symptom(evidence, MARK_STARVED,
		                   "GC threads spent a pause waiting for a processor");
	}
	struct finding *finding = evidence->finding;
	int64_t workers = value_or(run->totals.workers_max, run->settings.parallel_workers);
	finding->count = run->totals.pooled_pauses;
	finding->cost_ns = run->totals.pooled_time;
	finding->worst = run->totals.marked[MARK_STARVED] ? &run->totals.marked[MARK_STARVED]->worst
	                                                  : run->totals.worst[W_PAUSES].snapshots;
	buffer_format(&evidence->message,
	              "GC threads waited for processors: %" PRId64
	              " pauses, costing %s, had %s of CPU time",
	              finding->count, format_time(finding->cost_ns).text,
	              format_time(run->totals.pooled_cpu).text);
	if (known(workers)) {
		buffer_format(&evidence->message, " for %" PRId64 " threads", workers);
	}
	buffer_format(&evidence->message, ".");
	return SEVERITY_WARNING;
}

static enum severity high_sys_time(struct evidence *evidence)
{
	return cpu_symptom(evidence, MARK_HIGH_SYS,
	                   "A pause spent more time in the kernel than in the JVM");
}

/* Info, unless it is behind a tenth of the pauses. */
static enum severity trigger(struct evidence *evidence, enum mark mark, const char *what)
{
	if (!cite(evidence, mark, what)) {
		return SEVERITY_NONE;
	}
	int64_t count = evidence->finding->count;
	return count > 5 && count >= totals_pause_count(&evidence->run->totals) / 10 ? SEVERITY_WARNING
	                                                                             : SEVERITY_INFO;
}

static enum severity humongous_allocation(struct evidence *evidence)
{
	return trigger(evidence, MARK_HUMONGOUS,
	               "An object of half a region or more set off a collection");
}

static enum severity evacuation_failure(struct evidence *evidence)
{
	return failure(evidence, MARK_EVACUATION_FAILURE,
	               "G1 found no free region to copy live objects to");
}

static enum severity concurrent_mode_failure(struct evidence *evidence)
{
	return failure(evidence, MARK_CONCURRENT_MODE_FAILURE,
	               "The old generation filled before CMS had finished its cycle");
}

static enum severity promotion_failure(struct evidence *evidence)
{
	return failure(evidence, MARK_PROMOTION_FAILURE,
	               "The old generation had no room for a young collection's survivors");
}

static enum severity degenerated_gc(struct evidence *evidence)
{
	return failure(evidence, MARK_DEGENERATED,
	               "Shenandoah ran out of free memory and finished its cycle in a pause");
}

static enum severity allocation_stall(struct evidence *evidence)
{
	return failure(evidence, MARK_ALLOCATION_STALL, "A thread waited for ZGC to free memory");
}

static enum severity explicit_gc(struct evidence *evidence)
{
	if (!cite(evidence, MARK_EXPLICIT, "The application or a tool asked for a collection")) {
		return SEVERITY_NONE;
	}
	return evidence->finding->worst->kind == KIND_FULL ? SEVERITY_WARNING : SEVERITY_INFO;
}

/* The threshold is raised a few times as any application starts. */
static enum severity metaspace_pressure(struct evidence *evidence)
{
	if (!cite(evidence, MARK_METASPACE, "Class metadata set off a collection")) {
		return SEVERITY_NONE;
	}
	return evidence->finding->count > 10 ? SEVERITY_WARNING : SEVERITY_INFO;
}

static enum severity gc_locker(struct evidence *evidence)
{
	return trigger(evidence, MARK_GC_LOCKER, "A JNI critical section held up a collection");
}

/* More was promoted than the old generation ever held, so most of it died there. */
static enum severity premature_promotion(struct evidence *evidence)
{
	const struct run *run = evidence->run;
	int64_t count = totals_count(&run->totals, MARK_EARLY_PROMOTION);
	if (count < 10 || count < totals_pauses(&run->totals, KIND_YOUNG)->count / 2 ||
	    run->totals.promoted / 2 <= run->totals.old_peak) {
		return SEVERITY_NONE;
	}
	cite(evidence, MARK_EARLY_PROMOTION,
	     "A young collection promoted over a fifth of the young generation");
	buffer_format(&evidence->message,
	              " %s was promoted, though the old generation never held over %s.",
	              format_size(run->totals.promoted).text, format_size(run->totals.old_peak).text);
	return SEVERITY_INFO;
}

static enum severity full_gc(struct evidence *evidence)
{
	enum severity severity =
	    failure(evidence, MARK_FORCED_FULL, "The whole heap was collected in one pause");
	bool is_fallback = run_collector(evidence->run)->full_is_last_resort;
	return severity == SEVERITY_WARNING && !is_fallback ? SEVERITY_INFO : severity;
}

static enum severity long_pause(struct evidence *evidence)
{
	return too_slow(evidence, MARK_LONG, "A pause", LONG_PAUSE_NS);
}

static enum severity gc_overhead(struct evidence *evidence)
{
	const struct figures *figures = evidence->figures;
	double overall = figures->value[METRIC_PAUSED];
	double worst_minute = 100 - figures->value[METRIC_WORST_60S];
	const struct worst *worst = &evidence->run->totals.worst[W_PAUSES];
	/* Over a moment or a couple of pauses, the share says little. */
	if (figures->value[METRIC_DURATION] < SECOND || worst->count < 3 ||
	    !(overall >= 10 || worst_minute >= 25)) {
		return SEVERITY_NONE;
	}
	evidence->finding->count = totals_pause_count(&evidence->run->totals);
	evidence->finding->cost_ns = totals_pause_time(&evidence->run->totals);
	evidence->finding->worst = worst->snapshots;
	buffer_format(&evidence->message, "Pauses took %s of the time: %s in %s.",
	              figure_text(figures, METRIC_PAUSED).text,
	              figure_text(figures, METRIC_PAUSES_TOTAL).text,
	              figure_text(figures, METRIC_DURATION).text);
	if (!isnan(worst_minute)) {
		buffer_format(&evidence->message, " They took %s of the worst minute.",
		              unit_format(UNIT_PCT, worst_minute).text);
	}
	return overall >= 50 || worst_minute >= 75 ? SEVERITY_CRITICAL : SEVERITY_WARNING;
}

static enum severity slow_safepoint(struct evidence *evidence)
{
	return too_slow(evidence, MARK_SLOW_TO_REACH, "Stopping threads for a safepoint",
	                SLOW_SAFEPOINT_NS);
}

static enum severity non_gc_safepoints(struct evidence *evidence)
{
	enum severity severity = failure(evidence, MARK_NOT_GC,
	                                 "The JVM stopped the application for something other than GC");
	int64_t span = evidence->run->totals.span;
	/* Start-up is full of small ones, so their share counts only over a longer span. */
	bool costly = severity && (worst_duration(evidence) >= SLOW_SAFEPOINT_NS ||
	                           (span >= 10 * SECOND && evidence->finding->cost_ns > span / 100));
	return costly ? severity : SEVERITY_NONE;
}

enum severity finding_judge(enum finding_id id, struct evidence *evidence)
{
	static enum severity (*const rules[FINDING_COUNT])(struct evidence *) = {
		[FINDING_HEAP_LEAK] = leak_judge,
		[FINDING_HEAP_EXHAUSTION] = heap_exhaustion,
		[FINDING_UNFINISHED_PAUSE] = unfinished_pause,
		[FINDING_CPU_STARVATION] = cpu_starvation,
		[FINDING_HIGH_SYS_TIME] = high_sys_time,
		[FINDING_HUMONGOUS_ALLOCATION] = humongous_allocation,
		[FINDING_EVACUATION_FAILURE] = evacuation_failure,
		[FINDING_CONCURRENT_MODE_FAILURE] = concurrent_mode_failure,
		[FINDING_PROMOTION_FAILURE] = promotion_failure,
		[FINDING_DEGENERATED_GC] = degenerated_gc,
		[FINDING_ALLOCATION_STALL] = allocation_stall,
		[FINDING_EXPLICIT_GC] = explicit_gc,
		[FINDING_METASPACE_PRESSURE] = metaspace_pressure,
		[FINDING_GC_LOCKER] = gc_locker,
		[FINDING_PREMATURE_PROMOTION] = premature_promotion,
		[FINDING_FULL_GC] = full_gc,
		[FINDING_LONG_PAUSE] = long_pause,
		[FINDING_GC_OVERHEAD] = gc_overhead,
		[FINDING_SLOW_SAFEPOINT] = slow_safepoint,
		[FINDING_NON_GC_SAFEPOINTS] = non_gc_safepoints,
	};
	return rules[id](evidence);
}
