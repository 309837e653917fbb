/* One record of an export: its message, time and sender, chosen from its fields. Records travel on
 * as ordinary lines, each behind a header that wrapper_remove() takes off again. */
#ifndef RECORD_H
#define RECORD_H
#include "io/exports/field_names.h"
#include "io/wrapper.h"

/* The spans point into the fields that were offered. */
struct record {
	int ranks[CONTENT_COUNT]; /* of the field chosen for each content; 0 if there is none */
	struct span texts[CONTENT_COUNT];
	struct span longest; /* text in a field of no known name: the message, for want of a better */
	struct date date;
	int64_t stored_ns; /* the time of a record that this one is the message of; else unknown */
	int64_t sequence, pid;
	bool from_stderr;
};

/* A record with the sender and time of the one around it, which may be NULL. */
struct record record_within(const struct record *outer);
void record_offer_text(struct record *record, struct field_name name, struct span text);
void record_offer_number(struct record *record, struct field_name name, int64_t whole,
                         int64_t billionths);
struct span record_message(const struct record *record);
/* The time by which its store would have sorted it. */
int64_t record_stored_time(const struct record *record);

/* Appends a line for each of the message's. */
void record_write_lines(const struct record *record, struct buffer *lines);
/* Returns the end of the header, or NULL if there is none. */
const char *record_read_header(const char *at, const char *end, struct unwrapped *result);
/* True for a message's lines after its first. */
bool record_line_continues(struct span line);
#endif
