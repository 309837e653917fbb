/* Long arrays of numbers, which Jansson would take longer to print than the log takes to read.
 * Each is written as text, and a marker stands for it in the document until that is dumped. */
#ifndef BULK_H
#define BULK_H
#include <jansson.h>
#include <stdio.h>

#include "base/text.h"

/* Start it zeroed. */
struct bulk {
	struct buffer text;
	size_t start; /* of the value being written */
};

/* Adds to the array being written. A large value becomes a string, and an unknown one null. */
void bulk_add(struct bulk *bulk, int64_t value);
/* Each of these ends the value, and returns its marker. */
json_t *bulk_end_array(struct bulk *bulk);
/* For text that has been added to `text` directly, and needs no escaping. */
json_t *bulk_end_string(struct bulk *bulk);
/* Writes the document with these Jansson flags, and frees the bulk. */
void bulk_dump(struct bulk *bulk, const json_t *document, size_t flags, FILE *out);

/* jq and JavaScript would round a greater number, such as nanoseconds since 1970. */
#define LARGEST_JSON_NUMBER (INT64_C(1) << 53)
#endif
