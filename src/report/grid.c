#include "report/grid.h"

#include "base/memory.h"
#include "report/escape.h"

enum { GUTTER = 2, NARROWEST = 12 };

void grid_add_owned(struct grid *grid, char *text)
{
	APPEND(grid->cells, grid->count, text);
}

void grid_add(struct grid *grid, const char *text)
{
	grid_add_owned(grid, text_copy(span_of(text)));
}

void grid_add_row(struct grid *grid, const char *const *cells)
{
	for (; *cells; cells++) {
		grid_add(grid, *cells);
	}
}

void grid_free(struct grid *grid)
{
	for (size_t i = 0; i < grid->count; i++) {
		free(grid->cells[i]);
	}
	free(grid->cells);
	grid->cells = NULL;
	grid->count = 0;
}

static const char *skip_characters(const char *text, size_t count)
{
	for (; *text && count; count--) {
		do {
			text++;
		} while (((unsigned char)*text & 0xc0) == 0x80);
	}
	return text;
}

void write_fitted(FILE *out, const char *text, size_t width, char alignment)
{
	size_t length = text_width(text);
	if (length <= width) {
		int padding = (int)(width - length);
		fprintf(out, "%*s%s%*s", alignment == 'r' ? padding : 0, "", text,
		        alignment == 'l' ? padding : 0, "");
	} else if (strchr(text, '/') || !strchr(text, ' ')) {
		fprintf(out, "…%s", skip_characters(text, length - width + 1));
	} else {
		fprintf(out, "%.*s…", (int)(skip_characters(text, width - 1) - text), text);
	}
}

void write_wrapped(FILE *out, size_t at, size_t indent, const char *text)
{
	for (bool line_start = true; *text; line_start = false) {
		/* A quantity stays with its unit. */
		size_t length = strcspn(text, " ");
		if (length && is_digit(text[length - 1]) && text[length] &&
		    strcspn(text + length + 1, " ") <= 7) {
			length += 1 + strcspn(text + length + 1, " ");
		}
		char *word = text_copy((struct span){ text, length });
		size_t width = text_width(word);
		if (!line_start && at + 1 + width > SCREEN_COLUMNS) {
			fprintf(out, "\n%*s", (int)indent, "");
			at = indent;
		} else if (!line_start) {
			fputc(' ', out);
			at++;
		}
		write_fitted(out, word, at + width > SCREEN_COLUMNS ? SCREEN_COLUMNS - at : width, ' ');
		free(word);
		at += width;
		text += length + strspn(text + length, " ");
	}
	fputc('\n', out);
}

/* The widest column of text gives way until the table fits the screen. */
static size_t *column_widths(const struct grid *grid, size_t columns)
{
	size_t *widths = memory_zeroed(columns, sizeof *widths);
	size_t total = GUTTER * (columns - 1);
	for (size_t i = 0; i < grid->count; i++) {
		size_t width = text_width(grid->cells[i]);
		if (width > widths[i % columns]) {
			total += width - widths[i % columns];
			widths[i % columns] = width;
		}
	}
	for (; total > SCREEN_COLUMNS; total--) {
		size_t *widest = NULL;
		for (size_t i = 0; i < columns; i++) {
			if (grid->alignments[i] == 'l' && widths[i] > (widest ? *widest : NARROWEST)) {
				widest = &widths[i];
			}
		}
		if (!widest) {
			break;
		}
		--*widest;
	}
	return widths;
}

void grid_write_text(struct grid *grid, FILE *out)
{
	size_t columns = strlen(grid->alignments);
	size_t *widths = column_widths(grid, columns);
	for (size_t row = 0; grid->count > columns && row < grid->count; row += columns) {
		size_t last = columns - 1;
		while (last && !*grid->cells[row + last]) {
			last--;
		}
		for (size_t i = 0; i <= last; i++) {
			char alignment = grid->alignments[i];
			write_fitted(out, grid->cells[row + i], widths[i],
			             (char)(i == last && alignment == 'l' ? ' ' : alignment));
			fputs(i == last ? "\n" : "  ", out);
		}
	}
	free(widths);
	grid_free(grid);
}

void grid_write_markdown(struct grid *grid, FILE *out)
{
	size_t columns = strlen(grid->alignments);
	if (grid->count > columns && grid->title) {
		fprintf(out, "\n### %s\n", grid->title);
	}
	for (size_t i = 0; grid->count > columns && i < grid->count; i++) {
		fputs(i ? "| " : "\n| ", out);
		write_markdown(out, grid->cells[i]);
		fputs((i + 1) % columns ? " " : " |\n", out);
		for (size_t column = 0; i + 1 == columns && column < columns; column++) {
			fprintf(out, "|%s%s", grid->alignments[column] == 'r' ? "--:" : "---",
			        column + 1 == columns ? "|\n" : "");
		}
	}
	grid_free(grid);
}

void grid_write_html(struct grid *grid, FILE *out)
{
	size_t columns = strlen(grid->alignments);
	if (columns && grid->count > columns) {
		fprintf(out, "<section class=\"table\"><h2>%s</h2><table>\n", grid->title);
		for (size_t i = 0; i < grid->count; i++) {
			const char *tag = i < columns ? "th" : "td";
			fprintf(out, "%s<%s class=\"%c\">", i % columns ? "" : "<tr>", tag,
			        grid->alignments[i % columns]);
			write_markup(out, grid->cells[i]);
			fprintf(out, "</%s>%s", tag, (i + 1) % columns ? "" : "</tr>\n");
		}
		fputs("</table></section>\n", out);
	}
	grid_free(grid);
}
