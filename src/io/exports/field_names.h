/* What a field of a record holds, going by the last word of its name that means something:
 * "kubernetes.pod_name", "k8s.pod.name" and "podName" all name the pod. */
#ifndef FIELD_NAMES_H
#define FIELD_NAMES_H
#include "base/text.h"

enum content {
	HOLDS_OTHER,
	HOLDS_MESSAGE,
	HOLDS_TIME,
	HOLDS_SEQUENCE, /* orders records with equal times */
	HOLDS_PARTIAL,  /* CRI's mark of a line that goes on in the next record */
	HOLDS_LOGGER,   /* only an application's own records have one */
	HOLDS_PID,
	/* The rest name the sender. */
	HOLDS_HOST,
	HOLDS_NAMESPACE,
	HOLDS_SERVICE,
	HOLDS_POD,
	HOLDS_CONTAINER,
	HOLDS_CONTAINER_ID,
	HOLDS_INSTANCE,
	HOLDS_FILE,
	CONTENT_COUNT
};

/* A zeroed one is the empty name of a record's top level. */
struct field_name {
	enum content content;
	int words;
	int rank;        /* among fields with the same content the lowest wins; never 0 for those */
	bool is_ignored; /* with all that lies under it */
};

enum { RANKS_PER_WORD = 64 };

/* The name of a member, given that of the object that it is in. */
struct field_name field_name_extend(struct field_name outer, struct span key);
#endif
