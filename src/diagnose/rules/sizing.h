/* Advice on the size of the heap and its parts, which several findings share. */
#ifndef SIZING_H
#define SIZING_H
#include "diagnose/rules/evidence.h"

/* The next size up that a person would type. */
int64_t round_size(int64_t bytes);

/* These advise nothing, and return false, unless the log shows that it would help. */
bool advise_larger_heap(struct evidence *evidence);
bool advise_larger_young(struct evidence *evidence);
/* The live set's peak as a percentage of that capacity; NaN if either is unknown. */
double live_share(const struct evidence *evidence, int64_t capacity);
#endif
