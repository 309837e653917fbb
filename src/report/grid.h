/* Rows of text that can be laid out for a terminal, as Markdown or as HTML. */
#ifndef GRID_H
#define GRID_H
#include <stdio.h>

#include "base/text.h"

enum { SCREEN_COLUMNS = 80 };

/* Set the first two members, and zero the rest. The first row is the heading. */
struct grid {
	const char *title;
	const char *alignments; /* an 'l' or an 'r' for each column */
	char **cells;
	size_t count;
};

void grid_add(struct grid *grid, const char *text);
/* Takes over `text`. */
void grid_add_owned(struct grid *grid, char *text);
/* The list ends with NULL. */
void grid_add_row(struct grid *grid, const char *const *cells);
#define GRID_ROW(grid, ...) grid_add_row(grid, (const char *const[]){ __VA_ARGS__, NULL })
void grid_free(struct grid *grid);

/* These write nothing for a grid that has only its heading, and then free the grid. */
void grid_write_text(struct grid *grid, FILE *out);
void grid_write_markdown(struct grid *grid, FILE *out);
void grid_write_html(struct grid *grid, FILE *out);

/* Writes words from column `at`, going on at column `indent` when the screen is full. */
void write_wrapped(FILE *out, size_t at, size_t indent, const char *text);
/* Pads or shortens to exactly `width` characters; a shortened path keeps its end. */
void write_fitted(FILE *out, const char *text, size_t width, char alignment);
#endif
