/* Findings about collections that something other than a lack of heap set off. */
#include <inttypes.h>

#include "diagnose/rules/sizing.h"

/* Info, unless it is behind a tenth of the pauses. */
static enum severity by_frequency(const struct evidence *evidence)
{
	int64_t count = evidence->finding->count;
	return count > 5 && count >= totals_pause_count(evidence->totals) / 10 ? SEVERITY_WARNING
	                                                                       : SEVERITY_INFO;
}

/* A trigger's cost includes the later pauses of its cycles, which do not have its mark. */
static bool cite_trigger(struct evidence *evidence, enum mark mark, const char *what)
{
	struct finding *finding = evidence->finding;
	int64_t charged = evidence->figures->stopped.by_reason[finding->reason].total_ns;
	if (!take_occurrences(evidence, mark)) {
		return false;
	}
	finding->cost_ns = charged ? value_max(finding->cost_ns, charged) : finding->cost_ns;
	say_how_often(evidence, what);
	return true;
}

/* G1 needs a fair number of regions, and an object under half of one is no longer humongous. */
static void advise_larger_regions(struct evidence *evidence)
{
	enum { FEWEST_REGIONS = 32 };
	int64_t region = settings_region_size(evidence->settings);
	int64_t largest = (jdk_of(evidence->run) >= 18 && region >= 32 * MIB ? 512 : 32) * MIB;
	int64_t object = value_times(evidence->totals->humongous_step, region);
	int64_t size = MIB;
	while (size < largest && size * 2 <= run_heap_limit(evidence->run) / FEWEST_REGIONS &&
	       !(object > region && size >= 2 * object)) {
		size *= 2;
	}
	if (size <= value_max(region, MIB) || object > size / 2) {
		advise(evidence, "No larger region size would fit them here: reuse those arrays or "
		                 "buffers, or split them.");
	} else if (known(object)) {
		advise(evidence, "With regions of %s, objects under %s are ordinary ones.",
		       format_size(size).text, format_size(size / 2).text);
		add_flag(evidence, "-XX:G1HeapRegionSize=%s", flag_size(size).text);
	} else {
		advise(evidence,
		       "The log does not show their size. If they are under %s, use "
		       "-XX:G1HeapRegionSize=%s; larger ones would waste more room with it, so reuse or "
		       "split those.",
		       format_size(size / 2).text, flag_size(size).text);
	}
}

enum severity judge_humongous_allocation(struct evidence *evidence)
{
	if (!cite_trigger(evidence, MARK_HUMONGOUS,
	                  "An object of half a region or more set off a collection")) {
		return SEVERITY_NONE;
	}
	const struct totals *totals = evidence->totals;
	int64_t held = value_times(totals->humongous_peak, settings_region_size(evidence->settings));
	if (held > 0 && totals->heap_capacity > 0) {
		say(evidence, "Such objects held up to %s, %.0f%% of the heap.", format_size(held).text,
		    fmin(100, 100 * (double)held / (double)totals->heap_capacity));
	}
	advise_larger_regions(evidence);
	return severity_max(by_frequency(evidence), weigh_reason(evidence, REASON_HUMONGOUS));
}

static void advise_on_requests(struct evidence *evidence, int64_t period)
{
	bool can_be_concurrent = (uses(evidence, COLLECTOR_G1) || uses(evidence, COLLECTOR_CMS)) &&
	                         evidence->finding->worst->kind == KIND_FULL &&
	                         evidence->settings->explicit_is_concurrent <= 0;
	if (period == HOUR) {
		advise(evidence,
		       "RMI, which JMX uses too, calls System.gc() every hour by default, and so did old "
		       "Tomcats. Once a day is enough unless remote objects come and go in great numbers.");
		add_flag(
		    evidence,
		    "-Dsun.rmi.dgc.server.gcInterval=86400000 -Dsun.rmi.dgc.client.gcInterval=86400000");
	} else {
		advise(evidence, known(period)
		                     ? "Find the timer that calls System.gc(): a scheduled task, or RMI "
		                       "with its gcInterval properties set."
		                     : "Find the code that calls System.gc(), and remove the call.");
	}
	if (can_be_concurrent) {
		advise(evidence,
		       "The JVM can answer each call with a concurrent cycle in place of a full pause.");
		add_flag(evidence, "-XX:+ExplicitGCInvokesConcurrent");
	} else if (period != HOUR && evidence->finding->worst->kind == KIND_FULL) {
		advise(evidence,
		       "Turning the call off (%s) is not safe if the program uses direct buffers: it can "
		       "then run out of direct memory.",
		       uses(evidence, COLLECTOR_OPENJ9) ? "-Xdisableexplicitgc" : "-XX:+DisableExplicitGC");
	}
}

static enum severity request_severity(const struct evidence *evidence)
{
	const struct event_snapshot *worst = evidence->finding->worst;
	if (worst->value[SNAP_DURATION] >= CRITICAL_STOP_NS) {
		return SEVERITY_CRITICAL;
	}
	return worst->kind == KIND_FULL ? SEVERITY_WARNING : SEVERITY_INFO;
}

enum severity judge_explicit_gc(struct evidence *evidence)
{
	struct finding *finding = evidence->finding;
	int64_t period = run_request_period(evidence->run);
	if (!cite(evidence, MARK_SYSTEM_GC, "The program asked for a collection") &&
	    /* An older report does not tell the program's requests from a tool's. */
	    (evidence->totals->marked[MARK_TOOL] ||
	     !cite(evidence, MARK_EXPLICIT, "The program or a tool asked for a collection")) &&
	    !(known(period) &&
	      cite(evidence, MARK_UNFORCED_FULL, "The whole heap was collected though it had room"))) {
		return SEVERITY_NONE;
	}
	if (known(period)) {
		say(evidence, "That happened on a timer, every %s.",
		    period == HOUR ? "hour" : format_time(period).text);
	}
	advise_on_requests(evidence, period);
	finding->saving_ns = finding->cost_ns;
	return request_severity(evidence);
}

enum severity judge_tool_gc(struct evidence *evidence)
{
	if (!cite(evidence, MARK_TOOL, "A tool such as jmap, jcmd or a profiler forced a collection")) {
		return SEVERITY_NONE;
	}
	advise(evidence,
	       "Find who or what runs it. A class histogram or a heap dump of live objects is a full "
	       "pause; take it from a JVM that has no traffic.");
	return request_severity(evidence);
}

enum severity judge_heap_dump(struct evidence *evidence)
{
	advise(evidence, "Remove -XX:+HeapDumpBeforeFullGC and -XX:+HeapDumpAfterFullGC once you have "
	                 "the dump you need.");
	return cite_failure(evidence, MARK_HEAP_DUMP,
	                    "The JVM wrote a heap dump around a full collection");
}

static bool has_perm(const struct evidence *evidence)
{
	return jdk_of(evidence->run) < 8 &&
	       (evidence->settings->version || known(evidence->totals->metaspace_capacity));
}

enum severity judge_metaspace_exhaustion(struct evidence *evidence)
{
	/* A cap reserves nothing, so without a figure it is safe to name one far above the usual. */
	const int64_t far_above = 4096 * MIB;
	const struct settings *settings = evidence->settings;
	if (!cite(evidence, MARK_METASPACE_AT_CAP,
	          "Class metadata reached its cap, and a full collection did not free enough")) {
		return SEVERITY_NONE;
	}
	int64_t cap = value_max(has_perm(evidence) ? settings->max_perm : settings->max_metaspace,
	                        evidence->totals->metaspace_peak);
	if (known(cap)) {
		say(evidence, "The cap is about %s.", format_size(cap).text);
	}
	advise(
	    evidence,
	    "Raise the cap, and any container's memory limit with it; the heap is not the trouble. If "
	    "it fills again, look for class loaders that outlive a redeployment.");
	if (known(cap) || !has_perm(evidence)) {
		add_flag(evidence, "-XX:Max%sSize=%s", has_perm(evidence) ? "Perm" : "Metaspace",
		         flag_size(known(cap) ? round_size(value_sum(cap, cap)) : far_above).text);
	}
	return SEVERITY_CRITICAL;
}

/* The threshold is raised a few times as any application starts. */
enum severity judge_metaspace_pressure(struct evidence *evidence)
{
	const struct settings *settings = evidence->settings;
	bool perm = has_perm(evidence);
	if (!cite_trigger(evidence, MARK_METASPACE,
	                  perm ? "PermGen, which holds the classes, filled and set off a collection"
	                       : "Class metadata set off a collection")) {
		return SEVERITY_NONE;
	}
	int64_t peak = value_or(evidence->totals->metaspace_peak, 0);
	int64_t size =
	    value_min(value_max(round_size(value_sum(peak, peak)), 256 * MIB),
	              perm ? UNKNOWN : value_floor(value_or(settings->max_metaspace, INT64_MAX), MIB));
	if (size > value_max(peak, perm ? settings->perm_size : settings->metaspace_size)) {
		advise(evidence, "Let it reach %s before it sets one off.", format_size(size).text);
		add_flag(evidence, "-XX:%sSize=%s", perm ? "Perm" : "Metaspace", flag_size(size).text);
	}
	advise(evidence,
	       "If this goes on after start-up, the program keeps making classes: look for proxies, "
	       "scripts or class loaders that could be reused.");
	return severity_max(evidence->finding->count > 10 ? SEVERITY_WARNING : SEVERITY_INFO,
	                    weigh_reason(evidence, REASON_METASPACE));
}

enum severity judge_code_cache(struct evidence *evidence)
{
	if (!cite_trigger(evidence, MARK_CODE_CACHE,
	                  "The cache of compiled code filled up or set off a collection")) {
		return SEVERITY_NONE;
	}
	int64_t size = round_size(value_max(value_times(evidence->settings->code_cache, 2), 512 * MIB));
	advise(evidence, "Enlarge the code cache, which is at most 240 MiB by default; if yours is "
	                 "over 256 MiB already, double it.");
	if (size <= 2048 * MIB) {
		add_flag(evidence, "-XX:ReservedCodeCacheSize=%s", flag_size(size).text);
	}
	return severity_max(SEVERITY_INFO, weigh_reason(evidence, REASON_CODE_CACHE));
}

enum severity judge_gc_locker(struct evidence *evidence)
{
	bool gave_up =
	    cite(evidence, MARK_LOCKER_GAVE_UP,
	         "An allocation failed because JNI critical sections kept putting off the collection");
	if (!gave_up &&
	    !cite(evidence, MARK_GC_LOCKER, "A JNI critical section held up a collection")) {
		return SEVERITY_NONE;
	}
	advise(evidence, "Shorten the native calls that pin arrays (often compression)%s.",
	       uses(evidence, COLLECTOR_G1) ? ", or move to JDK 22, whose G1 pins regions instead"
	                                    : "");
	if (!gave_up) {
		/* Those collections were due anyway. */
		evidence->finding->cost_ns = UNKNOWN;
		return by_frequency(evidence);
	}
	advise(evidence,
	       "Such an OutOfMemoryError does not mean that the heap was full. Up to JDK 21, threads "
	       "can be told to "
	       "retry longer: -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=100.");
	return SEVERITY_CRITICAL;
}
