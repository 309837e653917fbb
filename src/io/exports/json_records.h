/* Finds the records in JSON of any shape, and writes them as lines. */
#ifndef JSON_RECORDS_H
#define JSON_RECORDS_H
#include <jansson.h>

#include "io/exports/record.h"

/* The lines of one document's records. A zeroed one is empty. */
struct harvest {
	struct buffer lines;
	struct harvested {
		size_t start, length;
		int64_t time, sequence;
	} * records;
	size_t count;
	size_t listed; /* how many of them stood in lists */
	bool has_named_message;
	struct buffer decoded; /* a message that came as a list of bytes */
};

/* Adds the value's records. Those in lists end up in order of time, running the same way as most
 * of them did, since a store may group them by stream or by shard. */
void harvest_json(struct harvest *harvest, json_t *value);
/* Adds a record, or those in its message if that is JSON itself. */
void harvest_record(struct harvest *harvest, const struct record *record);
/* Offers the fields of an object to a record. */
void harvest_fields(struct harvest *harvest, struct record *record, struct field_name name,
                    json_t *object);
/* Empties it, but keeps its memory. */
void harvest_clear(struct harvest *harvest);
void harvest_free(struct harvest *harvest);
#endif
