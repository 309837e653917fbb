/* Says in words how the second of two sides got worse, and why. The caller frees each text. */
#ifndef EXPLANATION_H
#define EXPLANATION_H
#include "check/sides.h"

/* "38% longer" or "2.1 times as long", given "longer" and "long". */
char *explain_ratio(double ratio, const char *more, const char *plain);
/* "young pauses are 38% longer": the kind of pause that gained most time. NULL if none gained. */
char *explain_effect(const struct sides *sides);
/* " because 2.1 times as much survives each collection", or what else the logs show. It claims no
 * cause that they do not support. */
char *explain_cause(const struct sides *sides, bool with_frequency);
/* "the application itself ran 1.9 times as slowly". For sides whose machine was slower. */
char *explain_machine(const struct sides *sides);
/* The reason that took most of the time that the stops gained; REASON_NONE if none did. */
enum reason explain_reason(const struct sides *sides);

struct texts {
	char **items;
	size_t count;
};
/* Adds "-Xmx: 256 MiB against 512 MiB" for each setting that both sides log, and that differs. */
void explain_settings(struct texts *texts, const struct sides *sides);
void texts_free(struct texts *texts);
#endif
