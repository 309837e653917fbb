/* What the words of a log, and gcsift's reading of its figures, say about an event. */
#ifndef MEANING_H
#define MEANING_H
#include <stdint.h>

#include "model/collectors.h"
#include "model/reasons.h"

/* Saved reports hold these numbers. */
enum kind {
	KIND_NONE = 0,
	KIND_YOUNG = 1,
	KIND_MIXED = 2,
	KIND_CYCLE = 3,
	KIND_DEGENERATED = 4,
	KIND_FULL = 5,
	KIND_COUNT
};
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define EACH_KIND(kind) for (enum kind kind = KIND_NONE + 1; kind < KIND_COUNT; kind++)

struct kind_info {
	const char *name;
	int precedence;  /* when the parts of one record disagree, the highest holds */
	bool evacuates;  /* it is sure to keep its workers busy */
	bool has_own_id; /* the VM thread runs these one after another, each with a new GC id */
};
extern const struct kind_info kinds[KIND_COUNT];

/* Marks are what a run keeps count of. These are facts that the log states; the last column says
 * whether an event's row lists it among its flags. */
#define FACTS(X) \
	X(EVACUATION_FAILURE, "evacuation-failure", true) \
	X(PROMOTION_FAILURE, "promotion-failure", true) \
	X(CONCURRENT_MODE_FAILURE, "concurrent-mode-failure", true) \
	X(EXPLICIT, "explicit", true) \
	X(HUMONGOUS, "humongous", true) \
	X(METASPACE, "metaspace", true) \
	X(GC_LOCKER, "gc-locker", true) \
	X(OUT_OF_MEMORY, "out-of-memory", true) \
	X(DEGENERATED, "degenerated", true) \
	X(CODE_CACHE, "code-cache", true) \
	X(PINNED, "pinned", true) \
	X(TOOL, "tool", false) \
	X(IDLE, "idle", false) \
	X(METASPACE_AT_CAP, "metaspace-at-cap", false) \
	X(LOCKER_GAVE_UP, "gc-locker-gave-up", false) \
	X(OTHER_OUT_OF_MEMORY, "other-out-of-memory", false) \
	X(HEAP_DUMP, "heap-dump", false) \
	X(SERIAL_OLD, "serial-old", false) \
	X(PACING, "pacing", false) \
	X(EXHAUSTED, "exhausted", false) \
	X(ALLOCATION_STALL, "allocation-stall", false)
/* And these are gcsift's own reading of the figures, which no grammar can give. */
#define SYMPTOMS(X) \
	X(FORCED_FULL, "forced-full", false) \
	X(SYSTEM_GC, "system-gc", false) \
	X(UNFORCED_FULL, "unforced-full", false) \
	X(AFTER_FAILURE, "after-failure", false) \
	X(FRAGMENTED, "fragmented", false) \
	X(OVERFLOW, "survivor-overflow", false) \
	X(MISSED_GOAL, "missed-goal", false) \
	X(ONE_THREAD, "one-thread", false) \
	X(FUTILE, "futile", false) \
	X(LONG, "long", false) \
	X(STARVED, "starved", false) \
	X(HIGH_SYS, "high-sys", false) \
	X(SLOW_TO_REACH, "slow-to-reach", false) \
	X(NOT_GC, "not-gc", false) \
	X(EARLY_PROMOTION, "early-promotion", false) \
	X(UNFINISHED, "unfinished", false) \
	X(LIVE_READING, "live-reading", false)

/* Hints tell the assemblers and the heap arithmetic how to take an event. */
#define HINTS(X) \
	X(CYCLE, "cycle") \
	X(BEGINS_CYCLE, "begins-cycle") \
	X(ENCLOSES, "encloses") \
	X(PER_WORKER, "per-worker") \
	X(ITEMISES, "itemises") \
	X(COMMAND_LINE, "command-line") \
	X(JVM_LINE, "jvm-line") \
	X(SHOWS_LIVE_SET, "shows-live-set") \
	X(ENDS_OLD_CYCLE, "ends-old-cycle") \
	X(YOUNG_ONLY, "young-only") \
	X(OLD_ONLY, "old-only") \
	X(HOLDS_PAUSE, "holds-pause") \
	X(INSIDE_PAUSE, "inside-pause") \
	X(GC_OPERATION, "gc-operation") \
	X(OWN_TIMES, "own-times") \
	X(COMMITTED_METASPACE, "committed-metaspace") \
	X(REPEATS_SIZES, "repeats-sizes") \
	X(COARSE_SIZES, "coarse-sizes")

#define X(id, name, is_flag) MARK_##id,
enum mark { FACTS(X) SYMPTOMS(X) MARK_COUNT };
#undef X
#define X(id, name) HINT_##id,
enum hint { HINTS(X) HINT_COUNT };
#undef X
_Static_assert(MARK_COUNT <= 64 && HINT_COUNT <= 32, "each is a bit of struct meaning");
#define MARK(id) (UINT64_C(1) << MARK_##id)
#define HINT(id) (UINT32_C(1) << HINT_##id)
#define FAILURE_MARKS \
	(MARK(EVACUATION_FAILURE) | MARK(PROMOTION_FAILURE) | MARK(CONCURRENT_MODE_FAILURE) | \
	 MARK(DEGENERATED))

struct mark_info {
	const char *name;
	bool is_fact, is_flag;
};
extern const struct mark_info marks[MARK_COUNT];
extern const char *const hint_names[HINT_COUNT];

struct meaning {
	uint64_t marks;
	uint32_t hints;
	uint8_t kind;      /* enum kind */
	uint8_t collector; /* enum collector */
	uint8_t reason;    /* enum reason: of a phase, or of the part of a pause that no phase covers */
};

/* KIND_NONE if there is no such kind. */
enum kind kind_named(const char *name);
/* Adds the fact or the hint of this name. False if there is none. */
bool meaning_add_named(struct meaning *meaning, const char *name);

/* What set a collection off, if that is a reason in itself. */
static inline enum reason meaning_trigger(struct meaning meaning)
{
	if (meaning.marks & (MARK(EXPLICIT) | MARK(METASPACE))) {
		return meaning.marks & MARK(EXPLICIT) ? REASON_EXPLICIT : REASON_METASPACE;
	}
	if (meaning.marks & (MARK(CODE_CACHE) | MARK(HUMONGOUS))) {
		return meaning.marks & MARK(CODE_CACHE) ? REASON_CODE_CACHE : REASON_HUMONGOUS;
	}
	return REASON_NONE;
}

static inline void meaning_add(struct meaning *meaning, struct meaning more)
{
	meaning->marks |= more.marks;
	meaning->hints |= more.hints;
	meaning->reason = more.reason ? more.reason : meaning->reason;
	if (more.kind && kinds[more.kind].precedence > kinds[meaning->kind].precedence) {
		meaning->kind = more.kind;
	}
	if (more.collector) {
		meaning->collector = (uint8_t)collector_more_specific(meaning->collector, more.collector);
	}
}
#endif
