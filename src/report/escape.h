/* Keeps text from a log as text in each output format. The input is already printable. */
#ifndef ESCAPE_H
#define ESCAPE_H
#include <stdio.h>

#include "base/text.h"

/* For HTML and XML, in content or in a quoted attribute. */
void write_markup(FILE *out, const char *text);
void write_markdown(FILE *out, const char *text);
/* Writes `text` through `escape`, between two pieces of markup, and frees it. Nothing if NULL. */
void write_escaped(FILE *out, void (*escape)(FILE *, const char *), const char *before, char *text,
                   const char *after);
/* A whole cell, which no spreadsheet will take for a formula. */
void buffer_add_csv(struct buffer *buffer, const char *text);
void buffer_add_json(struct buffer *buffer, const char *text);
/* A Prometheus label's value, with its quotes. */
void buffer_add_label_value(struct buffer *buffer, const char *text);
#endif
