/* The output of `size`, for a terminal and as Markdown. */
#include <stdlib.h>

#include "report/escape.h"
#include "report/render.h"
#include "report/sections.h"
#include "report/size/size_sections.h"

enum { LABEL_WIDTH = 13 };

struct form {
	void (*write_fact)(const char *label, const char *text, FILE *out);
	void (*write_table)(struct grid *grid, FILE *out);
	FILE *out;
};

static void write_text_fact(const char *label, const char *text, FILE *out)
{
	int width = label ? fprintf(out, "%-*s ", LABEL_WIDTH - 1, label) : 0;
	write_wrapped(out, (size_t)width, label ? LABEL_WIDTH : 0, text);
}

static void write_text_table(struct grid *grid, FILE *out)
{
	fputc('\n', out);
	grid_write_text(grid, out);
}

static void write_markdown_fact(const char *label, const char *text, FILE *out)
{
	fputs("- ", out);
	if (label) {
		fprintf(out, "**%s:** ", label);
	}
	write_markdown(out, text);
	fputc('\n', out);
}

static void write_facts(const struct form *form, struct grid facts)
{
	fputs(facts.count ? "\n" : "", form->out);
	for (size_t i = 0; i < facts.count; i += 2) {
		form->write_fact(facts.cells[i], facts.cells[i + 1], form->out);
	}
	grid_free(&facts);
}

static void write_note(void *context, const char *text)
{
	const struct form *form = context;
	form->write_fact("Note", text, form->out);
}

static void write_choices(const struct heap_choices *choices, struct form *form)
{
	char *lines[] = { section_jvm(choices->summary), section_span(choices->summary) };
	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		form->write_fact(NULL, lines[i], form->out);
		free(lines[i]);
	}
	if (choices->count > 1) {
		struct grid fleet = size_fleet(choices);
		form->write_table(&fleet, form->out);
		write_facts(form, size_fleet_obstacles(choices));
		return;
	}
	write_facts(form, size_answer(choices, choices->items));
	if (choices->sized) {
		struct grid table = size_table(choices->items);
		form->write_table(&table, form->out);
		write_facts(form, size_basis(choices->items));
		size_each_note(choices->items, write_note, form);
	}
}

void size_write_text(const struct heap_choices *choices, FILE *out)
{
	write_choices(choices, &(struct form){ write_text_fact, write_text_table, out });
}

void size_write_markdown(const struct heap_choices *choices, FILE *out)
{
	fputs("## Heap size\n\n", out);
	write_choices(choices, &(struct form){ write_markdown_fact, grid_write_markdown, out });
}
