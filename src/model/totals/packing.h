/* Keeps a table of values, any of which may be unknown, in a fraction of its memory. It serves the
 * runs of a large fleet, which are only being kept for most of the time. */
#ifndef PACKING_H
#define PACKING_H
#include "base/value.h"

/* `table` is `rows` structs, each of `columns` values. The caller frees the result. */
uint8_t *table_pack(const void *table, size_t rows, size_t columns);
void table_unpack(const uint8_t *packed, void *table, size_t rows, size_t columns);
#endif
