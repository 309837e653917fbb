/* What to try for each finding, with flags that exist for the run's collector and JDK. */
#include <stdlib.h>

#include "diagnose/findings.h"

#define FOR(id) (1U << COLLECTOR_##id)
enum { ANY = 0, LAST_LEGACY_JDK = 8 };

/* The first entry that fits is used. A JDK bound of 0 is no bound. */
static const struct {
	enum finding_id id;
	unsigned collectors;
	int from_jdk, to_jdk;
	const char *text;
} entries[] = {
	{ FINDING_HEAP_LEAK, FOR(GRAAL), 0, 0,
	  "Build with --enable-monitoring=heapdump, and compare two dumps to see which classes grow." },
	{ FINDING_HEAP_LEAK, ANY, 0, 0,
	  "Run jcmd PID GC.class_histogram twice, some time apart, to see which classes grow." },
	{ FINDING_HEAP_EXHAUSTION, ANY, 0, 0,
	  "Raise -Xmx, or add -XX:+HeapDumpOnOutOfMemoryError to see what fills the heap." },
	{ FINDING_UNFINISHED_PAUSE, ANY, 0, 0,
	  "If the JVM is not still running, look for an OOM kill, a failed liveness probe or an hs_err "
	  "file." },
	{ FINDING_CPU_STARVATION, FOR(OPENJ9), 0, 0,
	  "Check the CPU limit and the neighbours, and match -Xgcthreads to the cores." },
	{ FINDING_CPU_STARVATION, FOR(SERIAL) | FOR(GRAAL), 0, 0,
	  "Check the CPU limit, the neighbours, swapping, and the disk under the GC log." },
	{ FINDING_CPU_STARVATION, ANY, 0, 0,
	  "Check the CPU limit and the neighbours, and match -XX:ParallelGCThreads to the cores." },
	{ FINDING_HIGH_SYS_TIME, FOR(OPENJ9) | FOR(GRAAL), 0, 0,
	  "Check for swapping and for transparent huge pages." },
	{ FINDING_HIGH_SYS_TIME, ANY, 0, 0,
	  "Check for swapping and transparent huge pages; -XX:+AlwaysPreTouch with -Xms equal to -Xmx "
	  "moves page faults to start-up." },
	{ FINDING_HUMONGOUS_ALLOCATION, ANY, 0, 0,
	  "Raise -XX:G1HeapRegionSize to over twice the size of those objects, or reuse them." },
	{ FINDING_EVACUATION_FAILURE, ANY, 0, 0,
	  "Raise -Xmx, or keep more room with -XX:G1ReservePercent=20." },
	{ FINDING_CONCURRENT_MODE_FAILURE, ANY, 0, 0,
	  "Start cycles sooner with a lower -XX:CMSInitiatingOccupancyFraction and "
	  "-XX:+UseCMSInitiatingOccupancyOnly, or raise -Xmx." },
	{ FINDING_PROMOTION_FAILURE, FOR(CMS), 0, 0,
	  "Raise -Xmx, or start cycles sooner with a lower -XX:CMSInitiatingOccupancyFraction." },
	{ FINDING_PROMOTION_FAILURE, FOR(SHENANDOAH) | FOR(OPENJ9), 0, 0, "Raise -Xmx." },
	{ FINDING_PROMOTION_FAILURE, ANY, 0, 0,
	  "Give the old generation more room: raise -Xmx, or lower -Xmn." },
	{ FINDING_DEGENERATED_GC, ANY, 0, 0,
	  "Raise -Xmx for more headroom, or -XX:ConcGCThreads for faster cycles." },
	{ FINDING_ALLOCATION_STALL, ANY, 0, 0,
	  "Raise -Xmx for more headroom, or -XX:ConcGCThreads for faster cycles." },
	{ FINDING_EXPLICIT_GC, FOR(G1) | FOR(CMS), 0, 0,
	  "Find the caller, or make System.gc() concurrent with -XX:+ExplicitGCInvokesConcurrent." },
	{ FINDING_EXPLICIT_GC, FOR(OPENJ9), 0, 0,
	  "Find the caller, or turn System.gc() off with -Xdisableexplicitgc." },
	{ FINDING_EXPLICIT_GC, ANY, 0, 0,
	  "Find the caller, or turn System.gc() off with -XX:+DisableExplicitGC." },
	{ FINDING_METASPACE_PRESSURE, ANY, 1, 7,
	  "Raise -XX:PermSize and -XX:MaxPermSize; if it goes on, look for a class loader leak." },
	{ FINDING_METASPACE_PRESSURE, ANY, 0, 0,
	  "Raise -XX:MetaspaceSize above the usual use; if it goes on, look for a class loader leak." },
	{ FINDING_GC_LOCKER, FOR(G1), 0, 0,
	  "Shorten native calls that pin arrays (often zlib), or move to JDK 22, whose G1 pins regions "
	  "instead." },
	{ FINDING_GC_LOCKER, ANY, 0, 0,
	  "Shorten native calls that pin arrays (often zlib), or collect less often with a larger "
	  "-Xmn." },
	{ FINDING_PREMATURE_PROMOTION, FOR(G1), 0, 0,
	  "Let the young generation grow: raise -Xmx or -XX:MaxGCPauseMillis, and drop any -Xmn." },
	{ FINDING_PREMATURE_PROMOTION, FOR(OPENJ9), 0, 0, "Enlarge the nursery with -Xmn." },
	{ FINDING_PREMATURE_PROMOTION, ANY, 0, 0,
	  "Enlarge the young generation with -Xmn, or its survivor spaces with a lower "
	  "-XX:SurvivorRatio." },
	{ FINDING_FULL_GC, FOR(G1), 0, 0,
	  "Raise -Xmx, or start marking sooner with a lower -XX:InitiatingHeapOccupancyPercent." },
	{ FINDING_FULL_GC, FOR(SERIAL) | FOR(PARNEW) | FOR(PARALLEL), 0, 0,
	  "This is how this collector frees old space. A larger -Xmx makes it rarer; -XX:+UseG1GC "
	  "avoids it." },
	{ FINDING_FULL_GC, ANY, 0, 0, "Raise -Xmx." },
	{ FINDING_LONG_PAUSE, FOR(G1), 0, 0,
	  "See which phase takes the time (--details), and try a lower -XX:MaxGCPauseMillis." },
	{ FINDING_LONG_PAUSE, FOR(SERIAL) | FOR(PARNEW) | FOR(PARALLEL) | FOR(CMS), 15, 0,
	  "For shorter pauses, try -XX:+UseG1GC or -XX:+UseZGC." },
	{ FINDING_LONG_PAUSE, FOR(SERIAL) | FOR(PARNEW) | FOR(PARALLEL) | FOR(CMS), 0, 0,
	  "For shorter pauses, try -XX:+UseG1GC." },
	{ FINDING_LONG_PAUSE, ANY, 0, 0,
	  "See which phase takes the time (--details), and check that -Xmx leaves headroom." },
	{ FINDING_GC_OVERHEAD, ANY, 0, 0,
	  "Raise -Xmx so that collections come less often, or allocate less." },
	{ FINDING_SLOW_SAFEPOINT, FOR(OPENJ9), 0, 0,
	  "The lastname attribute of response-info names the slowest thread." },
	{ FINDING_SLOW_SAFEPOINT, ANY, 0, 0,
	  "Name the slow threads with -XX:+SafepointTimeout -XX:SafepointTimeoutDelay=100." },
	{ FINDING_NON_GC_SAFEPOINTS, FOR(OPENJ9), 0, 0,
	  "Look for dumps, agents or profilers at those times." },
	{ FINDING_NON_GC_SAFEPOINTS, ANY, 1, LAST_LEGACY_JDK,
	  "Name the operations with -XX:+PrintSafepointStatistics; for RevokeBias, try "
	  "-XX:-UseBiasedLocking." },
	{ FINDING_NON_GC_SAFEPOINTS, ANY, 0, 0,
	  "See the operations (--details); thread dumps, heap dumps and agents are the usual ones." },
};

/* Without a version, the dialect tells the nearest JDK that could have written the log. */
static int jdk_of(const struct run *run)
{
	const char *version = run->settings.version ? run->settings.version : "";
	long major = strtol(version + (strncmp(version, "1.", 2) == 0 ? 2 : 0), NULL, 10);
	if (major > 0 && major < 1000) {
		return (int)major;
	}
	return run_has(run, TRAIT_LEGACY) ? LAST_LEGACY_JDK : LAST_LEGACY_JDK + 1;
}

const char *advice_for(enum finding_id id, const struct run *run)
{
	int jdk = jdk_of(run);
	for (size_t i = 0; i < COUNT_OF(entries); i++) {
		if (entries[i].id == id &&
		    (!entries[i].collectors || entries[i].collectors >> run->settings.collector & 1) &&
		    jdk >= entries[i].from_jdk && (!entries[i].to_jdk || jdk <= entries[i].to_jdk)) {
			return entries[i].text;
		}
	}
	return "";
}
