/* Findings about one phase of ordinary pauses. */
#include "diagnose/rules/evidence.h"

enum severity judge_reference_processing(struct evidence *evidence)
{
	int jdk = jdk_of(evidence->run);
	int64_t setting = evidence->settings->parallel_references;
	bool is_default =
	    uses(evidence, COLLECTOR_G1) ? jdk >= 11 : uses(evidence, COLLECTOR_PARALLEL) && jdk >= 17;
	/* Without a version, a unified log may come from a JDK in which it is the default. */
	bool may_be_on = setting > 0 || (!known(setting) &&
	                                 (is_default || (jdk == 9 && !uses(evidence, COLLECTOR_CMS))));
	cite_reason(evidence, "Processing weak, soft and finalizer references");
	advise(
	    evidence,
	    "Make fewer of them: close streams and sockets rather than leave them to finalizers, and "
	    "bound any cache of weak or soft references.");
	if (!may_be_on && is_hotspot(evidence) && !uses(evidence, COLLECTOR_SERIAL) &&
	    !run_collector(evidence->run)->is_concurrent && evidence->settings->cpus != 1) {
		advise(evidence, "One thread does this work now, and all GC threads could share it.");
		add_flag(evidence, "-XX:+ParallelRefProcEnabled");
	}
	return weigh_reason(evidence, REASON_REFERENCES);
}

enum severity judge_class_unloading(struct evidence *evidence)
{
	cite_reason(evidence, "Unloading classes and compiled code");
	advise(evidence,
	       "It grows with the number of classes and compiled methods. Reuse generated classes, "
	       "such as "
	       "proxies and compiled scripts. Do not turn unloading off: metaspace would then fill.");
	return weigh_reason(evidence, REASON_CLASS_UNLOADING);
}

static int64_t phase_total(const struct totals *totals, const char *name)
{
	const struct tally *phases = &totals->tables[T_PAUSE_PHASES];
	for (size_t i = 0; i < phases->count; i++) {
		if (text_same(phases->rows[i].name, name)) {
			return phases->rows[i].total_ns;
		}
	}
	return 0;
}

enum severity judge_slow_marking(struct evidence *evidence)
{
	if (!uses(evidence, COLLECTOR_CMS)) {
		return SEVERITY_NONE;
	}
	cite_reason(
	    evidence,
	    "The initial mark and the rescan of CMS, which each scan the whole young generation,");
	int64_t rescan = phase_total(evidence->totals, "Rescan");
	if (rescan >= evidence->finding->cost_ns / 10 && evidence->settings->cms_scavenge <= 0) {
		advise(evidence,
		       "A young collection just before each remark leaves the rescan little to do.");
		add_flag(evidence, "-XX:+CMSScavengeBeforeRemark");
		evidence->finding->saving_ns = rescan;
	}
	advise(evidence, "The initial mark is short if it follows a young collection: set "
	                 "-XX:CMSWaitDuration above the "
	                 "time between those.");
	if (jdk_of(evidence->run) < 8) {
		advise(evidence,
		       "From JDK 7u60, -XX:+CMSParallelInitialMarkEnabled runs it on all GC threads.");
	}
	return weigh_reason(evidence, REASON_MARKING);
}
