/* Findings about the machine, and about stops that are not collections. */
#include <inttypes.h>

#include "diagnose/rules/evidence.h"
#include "track/symptoms.h"

enum severity judge_unfinished_pause(struct evidence *evidence)
{
	if (!take_occurrences(evidence, MARK_UNFINISHED)) {
		return SEVERITY_NONE;
	}
	say(evidence, "The log ends inside a pause, whose length is unknown and in no figure here.");
	advise(evidence, "If the JVM is not still running, look for an OOM kill, a failed liveness "
	                 "probe or an hs_err file.");
	return SEVERITY_WARNING;
}

static void say_cpu_times(struct evidence *evidence)
{
	const struct event_snapshot *worst = evidence->finding->worst;
	if (!worst || !known(worst->value[SNAP_USER])) {
		return;
	}
	say(evidence, "The worst pause lasted %s, and used %s of processor time",
	    format_time(worst->value[SNAP_DURATION]).text,
	    format_time(value_sum(worst->value[SNAP_USER], worst->value[SNAP_SYS])).text);
	if (evidence->finding->reason == REASON_KERNEL) {
		buffer_format(&evidence->message, ", %s of it in the kernel",
		              format_time(worst->value[SNAP_SYS]).text);
	} else if (worst->value[SNAP_WORKERS] > 1) {
		buffer_format(&evidence->message, " on %" PRId64 " threads", worst->value[SNAP_WORKERS]);
	}
	buffer_format(&evidence->message, ".");
}

/* One odd pause may be chance, unless it was a long one. */
static enum severity weigh_machine(struct evidence *evidence, enum mark mark, int64_t in_sum_ns)
{
	const struct stopped_time *stopped = &evidence->figures->stopped;
	const struct occurrences *seen = evidence->totals->marked[mark];
	struct finding *finding = evidence->finding;
	take_occurrences(evidence, mark);
	finding->cost_ns = stopped->is_known ? stopped->by_reason[finding->reason].total_ns
	                                     : value_sum(finding->cost_ns, in_sum_ns);
	finding->count =
	    value_sum(finding->count, in_sum_ns ? evidence->totals->pooled_pauses : UNKNOWN);
	/* What shows only in a sum has no place in time. */
	finding->episode_count = in_sum_ns > finding->cost_ns / 2 ? 0 : finding->episode_count;
	const struct occurrences *led = evidence->totals->marked[topic_of(finding->reason)];
	int64_t worst = stopped->is_known ? (led ? led->worst.value[SNAP_DURATION] : UNKNOWN)
	                                  : (seen ? seen->worst.value[SNAP_DURATION] : UNKNOWN);
	if (worst >= CRITICAL_STOP_NS && seen) {
		return SEVERITY_CRITICAL;
	}
	bool is_long =
	    seen && (worst >= LONG_PAUSE_NS || stopped->by_reason[finding->reason].long_count);
	bool is_habit =
	    finding->count >= 3 && finding->cost_ns >= totals_pause_time(evidence->totals) / 5;
	return is_long || is_habit ? SEVERITY_WARNING : SEVERITY_NONE;
}

enum severity judge_cpu_starvation(struct evidence *evidence)
{
	enum severity severity =
	    weigh_machine(evidence, MARK_STARVED, evidence->figures->stopped.waiting_in_sum_ns);
	const struct settings *settings = evidence->settings;
	int64_t workers = value_or(evidence->totals->workers_max, settings->parallel_workers);
	say(evidence, "The JVM was not running for %s of the %s that it was paused.",
	    format_time(evidence->finding->cost_ns).text,
	    format_time(totals_pause_time(evidence->totals)).text);
	say_cpu_times(evidence);
	advise(evidence, "Look outside the JVM: a container's CPU limit, busy neighbours, swap, or a "
	                 "slow disk under the GC log.");
	if (known(settings->cpus) && workers > settings->cpus && is_hotspot(evidence)) {
		advise(evidence, "It has %" PRId64 " GC threads for %" PRId64 " processors.", workers,
		       settings->cpus);
		add_flag(evidence, "-XX:ParallelGCThreads=%" PRId64, settings->cpus);
	} else if (workers > 2) {
		advise(evidence, "If it gets fewer than %" PRId64 " processors, lower %s to match.",
		       workers, is_hotspot(evidence) ? "-XX:ParallelGCThreads" : "-Xgcthreads");
	}
	return severity;
}

enum severity judge_high_sys_time(struct evidence *evidence)
{
	enum severity severity = weigh_machine(evidence, MARK_HIGH_SYS, 0);
	say(evidence, "Pauses spent %s in the kernel.", format_time(evidence->finding->cost_ns).text);
	say_cpu_times(evidence);
	advise(evidence, "Check for swapping and for transparent huge pages.");
	if (is_hotspot(evidence) && evidence->settings->pretouch <= 0) {
		advise(evidence, "If the machine has memory for the whole heap, -XX:+AlwaysPreTouch with "
		                 "-Xms equal to -Xmx "
		                 "moves page faults to start-up.");
	}
	return severity;
}

/* The collector's threads matter only where its pauses do. */
static enum severity weigh_pauses(const struct evidence *evidence, int64_t total_ns,
                                  int64_t longest_ns)
{
	double share = share_of_run(evidence, total_ns);
	if (longest_ns >= LONG_PAUSE_NS || share >= 10) {
		return SEVERITY_WARNING;
	}
	return share >= 2 ? SEVERITY_INFO : SEVERITY_NONE;
}

static enum severity weigh_all_pauses(struct evidence *evidence)
{
	const struct worst *worst = &evidence->totals->worst[W_PAUSES];
	struct finding *finding = evidence->finding;
	finding->count = totals_pause_count(evidence->totals);
	finding->cost_ns = totals_pause_time(evidence->totals);
	finding->worst = worst->count ? worst->snapshots : NULL;
	return worst->count
	           ? weigh_pauses(evidence, finding->cost_ns, worst->snapshots->value[SNAP_DURATION])
	           : SEVERITY_NONE;
}

enum severity judge_single_threaded(struct evidence *evidence)
{
	enum { MANY_CPUS = 4 };
	int64_t cpus = value_or(evidence->settings->cpus, evidence->totals->most_cores);
	struct finding *finding = evidence->finding;
	if (cpus != 1 &&
	    cite(evidence, MARK_SERIAL_OLD,
	         "One thread collected the old generation, though the young one has several")) {
		advise(evidence, "Let all the GC threads share that work.");
		add_flag(evidence, "-XX:+UseParallelOldGC");
		return weigh_pauses(evidence, finding->cost_ns, finding->worst->value[SNAP_DURATION]);
	}
	if (cpus >= MANY_CPUS && uses(evidence, COLLECTOR_SERIAL) && known(evidence->settings->cpus)) {
		say(evidence, "The Serial collector uses one of the %" PRId64 " processors.", cpus);
		advise(evidence, "The Parallel collector does the same work on all of them.");
		add_flag(evidence, "-XX:-UseSerialGC -XX:+UseParallelGC");
		return weigh_all_pauses(evidence);
	}
	const struct occurrences *seen = evidence->totals->marked[MARK_ONE_THREAD];
	if (cpus < MANY_CPUS || !seen || seen->worst.value[SNAP_DURATION] < LONG_PAUSE_NS ||
	    (seen->worst.reason != REASON_HEAP_FULL && !kinds[seen->worst.kind].evacuates)) {
		return SEVERITY_NONE;
	}
	cite(evidence, MARK_ONE_THREAD, "A pause of 100 ms or more used one processor");
	say(evidence, "The JVM has at least %" PRId64 ".", cpus);
	if (seen->worst.kind == KIND_FULL && run_collector(evidence->run)->full_is_last_resort) {
		advise(evidence, "CMS, and G1 before JDK 10, do full collections on one thread: avoid "
		                 "those, or move to G1 on a later JDK.");
	} else {
		advise(
		    evidence,
		    "See the reasons of the worst pauses. A young pause on one thread means a long linked "
		    "list to copy, or a CPU limit of one processor.");
	}
	return SEVERITY_INFO;
}

enum severity judge_one_cpu(struct evidence *evidence)
{
	const struct settings *settings = evidence->settings;
	if (!uses(evidence, COLLECTOR_SERIAL) || settings->cpus != 1 || settings->cpus_installed <= 1) {
		return SEVERITY_NONE;
	}
	say(evidence,
	    "The JVM was shown one of the machine's %" PRId64 " processors. It then picks the Serial "
	    "collector, which does all its work in pauses.",
	    settings->cpus_installed);
	advise(evidence,
	       "Give the container a limit of two processors and 2 GiB or more, and the JVM picks G1.");
	return weigh_all_pauses(evidence);
}

enum severity judge_slow_safepoint(struct evidence *evidence)
{
	enum severity severity = cite_failure(evidence, MARK_SLOW_TO_REACH,
	                                      "Stopping the program's threads took 100 ms or more");
	if (!severity && weigh_reason(evidence, REASON_TIME_TO_SAFEPOINT) >= SEVERITY_WARNING &&
	    evidence->totals->reach_max >= SLOW_SAFEPOINT_NS / 10) {
		cite_reason(evidence, "Waiting for the program's threads to stop");
		severity = SEVERITY_WARNING;
	}
	if (!is_hotspot(evidence)) {
		advise(evidence, "The lastname attribute of response-info names the slowest thread.");
		return severity;
	}
	advise(evidence, "A thread was in a long loop or array copy, or off the processor. "
	                 "-XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100 names it.");
	/* The other collectors have these by default. */
	if (jdk_of(evidence->run) >= 11 && run_collector(evidence->run)->has_survivor_spaces) {
		advise(evidence, "Compiled loops can be made to stop sooner, at a small cost in speed.");
		add_flag(evidence, "-XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000");
		evidence->finding->saving_ns = evidence->totals->reach_total;
	}
	return severity;
}

enum severity judge_non_gc_safepoints(struct evidence *evidence)
{
	enum severity severity = cite_failure(
	    evidence, MARK_NOT_GC, "The JVM stopped the program for something other than GC");
	const struct finding *finding = evidence->finding;
	/* Start-up is full of small ones, so a small share counts only over a longer span. */
	double least_share = evidence->totals->span >= 10 * SECOND ? 1 : 10;
	if (!severity || (finding->worst->value[SNAP_DURATION] < SLOW_SAFEPOINT_NS &&
	                  share_of_run(evidence, finding->cost_ns) <= least_share)) {
		return SEVERITY_NONE;
	}
	if (!known(evidence->totals->reach_total)) {
		say(evidence,
		    "That includes the wait for threads to stop, which this JDK does not log apart.");
	}
	const char *operation = finding->worst->name;
	if (operation) {
		say(evidence, "The longest was for %s.", operation);
	}
	advise(evidence, "Thread dumps, heap dumps, profilers and agents are the usual causes.");
	if (operation && strstr(operation, "RevokeBias") && evidence->settings->biased_locking != 0) {
		advise(evidence, "Biased locking costs this program more than it saves.");
		add_flag(evidence, "-XX:-UseBiasedLocking");
	} else if (!operation && is_hotspot(evidence) && jdk_of(evidence->run) <= 8) {
		advise(evidence, "-XX:+PrintSafepointStatistics names each one.");
	}
	return severity;
}
