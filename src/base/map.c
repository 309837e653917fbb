#include "base/map.h"

#include "base/memory.h"

struct map_entry {
	char *key;
	size_t length;
	void *value;
};

static struct map_entry *place_of(const struct map *map, struct span key)
{
	for (uint64_t i = text_hash(key);; i++) {
		struct map_entry *entry = &map->entries[i & (map->capacity - 1)];
		if (!entry->key || span_equal((struct span){ entry->key, entry->length }, key)) {
			return entry;
		}
	}
}

void *map_get(const struct map *map, struct span key)
{
	return map->count ? place_of(map, key)->value : NULL;
}

void map_put(struct map *map, struct span key, void *value)
{
	if (map->count * 2 >= map->capacity) {
		struct map old = *map;
		map->capacity = old.capacity ? old.capacity * 2 : 16;
		map->entries = memory_zeroed(map->capacity, sizeof *map->entries);
		for (size_t i = 0; i < old.capacity; i++) {
			const struct map_entry *entry = &old.entries[i];
			if (entry->key) {
				*place_of(map, (struct span){ entry->key, entry->length }) = *entry;
			}
		}
		free(old.entries);
	}
	*place_of(map, key) = (struct map_entry){ text_copy(key), key.length, value };
	map->count++;
}

void map_remove(struct map *map, struct span key)
{
	struct map_entry *entry = map->count ? place_of(map, key) : NULL;
	if (!entry || !entry->key) {
		return;
	}
	free(entry->key);
	*entry = (struct map_entry){ 0 };
	map->count--;
	/* The entries that follow may have passed over this place, so they are placed again. */
	size_t mask = map->capacity - 1;
	for (size_t i = (size_t)(entry - map->entries) + 1; map->entries[i & mask].key; i++) {
		struct map_entry moved = map->entries[i & mask];
		map->entries[i & mask] = (struct map_entry){ 0 };
		*place_of(map, (struct span){ moved.key, moved.length }) = moved;
	}
}

void map_clear(struct map *map, void (*release)(void *))
{
	for (size_t i = 0; i < map->capacity; i++) {
		if (map->entries[i].key && release) {
			release(map->entries[i].value);
		}
		free(map->entries[i].key);
	}
	free(map->entries);
	*map = (struct map){ 0 };
}
