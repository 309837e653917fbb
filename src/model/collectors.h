/* The one table of what differs between collectors. */
#ifndef COLLECTORS_H
#define COLLECTORS_H
#include "base/value.h"

/* Saved reports hold these numbers. */
enum collector {
	COLLECTOR_NONE = 0,
	COLLECTOR_SERIAL = 1,
	COLLECTOR_PARNEW = 2,
	COLLECTOR_CMS = 3,
	COLLECTOR_PARALLEL = 4,
	COLLECTOR_G1 = 5,
	COLLECTOR_ZGC = 6,
	COLLECTOR_SHENANDOAH = 7,
	COLLECTOR_EPSILON = 8,
	COLLECTOR_OPENJ9 = 9,
	COLLECTOR_GRAAL = 10,
	COLLECTOR_MIXED = 11, /* only in the sum of several runs */
	COLLECTOR_COUNT,
};

/* How far a figure can be trusted. Saved reports hold these numbers; of two, the greater holds. */
enum quality {
	QUALITY_MEASURED = 0,
	QUALITY_ESTIMATE = 1,
	QUALITY_LOWER_BOUND = 2,
	QUALITY_UPPER_BOUND = 3,
	QUALITY_COUNT
};
extern const char *const quality_names[QUALITY_COUNT];

struct collector_info {
	const char *name, *title;
	/* Collectors share some wordings. Of two that one log names, the more specific holds. */
	int specificity;
	enum collector serves;   /* another collector, whose young pauses may be worded as this one's */
	bool is_hotspot;         /* it takes -Xlog and -XX flags */
	bool has_own_version;    /* the logged version is not the JDK's */
	bool stamps_end;         /* of a legacy record, rather than its start */
	bool is_concurrent;      /* it frees all its memory while the application runs */
	bool nests_pauses;       /* a unified log may show a full pause inside a young one */
	bool has_regions;        /* it logs counts of regions, and frees old ones in mixed pauses */
	bool has_tables;         /* a cycle's figures come in tables, ahead of its last line */
	bool frees_old_in_young; /* young cycles free what a marking of the old generation found */
	bool has_stalls, degenerates;
	bool full_is_last_resort;
	bool has_survivor_spaces;  /* of a fixed share of the young generation */
	int64_t pause_goal_ns;     /* by default; 0 if it has none */
	bool frees_old_unseen;     /* between young collections, which hides growth of the heap */
	bool scavenges_in_cycles;  /* the pauses of a cycle have young figures only if they scavenge */
	bool can_be_sized;         /* src/size has a model of it */
	bool grows_for_throughput; /* rather than to keep a share of the old generation free */
	bool has_wide_references;  /* of 8 bytes, in a heap of any size */
	enum quality allocation_with_details, allocation_without;
};

extern const struct collector_info collectors[COLLECTOR_COUNT];

static inline enum collector collector_more_specific(enum collector a, enum collector b)
{
	return a == b || collectors[a].specificity > collectors[b].specificity ? a : b;
}

/* True if stretches of one log could name these two. */
bool collectors_agree(enum collector a, enum collector b);
#endif
