/* A layer that turns JSON documents, one after another, into lines. Text between them passes. */
#ifndef DOCUMENTS_H
#define DOCUMENTS_H
#include "io/exports/json_text.h"

/* `first` is the value that the stream begins with. Returns the stream itself if that is one record
 * on one line: wrapper_remove() reads those. */
struct bytes *documents_to_lines(struct bytes *json, struct json_extent first);
#endif
