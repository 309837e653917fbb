/* Where a JSON value ends, and its tree. */
#ifndef JSON_TEXT_H
#define JSON_TEXT_H
#include <jansson.h>

#include "io/bytes.h"

struct json_extent {
	size_t length;  /* with the blanks ahead of it; 0 if no object or list comes next */
	bool is_whole;  /* else it ends where the input does, or where it stops being JSON */
	bool is_report; /* one of gcsift's own, which is measured only until that shows */
};

/* Peeks as far as the end of the next value. A value past the limit fails the stream, before any
 * memory has gone into a tree. */
struct json_extent json_text_measure(struct bytes *bytes);
/* Tolerates what stores pass on from applications: bad UTF-8, half a surrogate pair, huge numbers.
 * NULL on failure. */
json_t *json_text_load(struct span text, json_error_t *error);
/* True if the text begins as an object with a key. */
bool json_text_opens_object(struct span text);
#endif
