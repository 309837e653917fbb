/* A hash table from bytes to pointers. A zeroed one is empty. */
#ifndef MAP_H
#define MAP_H
#include "base/text.h"

struct map {
	struct map_entry *entries;
	size_t count, capacity;
};

void *map_get(const struct map *map, struct span key);
/* Copies the key, which must be new. `value` must not be NULL. */
void map_put(struct map *map, struct span key, void *value);
/* Does nothing if the key is absent. */
void map_remove(struct map *map, struct span key);
/* Empties the map. `release`, unless NULL, is called on each value. */
void map_clear(struct map *map, void (*release)(void *));
#endif
