#include "report/escape.h"

#include <jansson.h>

#include "base/memory.h"

void write_markup(FILE *out, const char *text)
{
	static const char special[] = "&<>\"'";
	static const char *const entities[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&#39;" };
	for (; *text; text++) {
		const char *found = strchr(special, *text);
		if (found) {
			fputs(entities[found - special], out);
		} else {
			fputc(*text, out);
		}
	}
}

void write_markdown(FILE *out, const char *text)
{
	for (const char *at = text; *at; at++) {
		/* Also what would become a link, a mention or an emoji. */
		bool starts_link =
		    (*at == ':' &&
		     (at[1] == '/' || (is_letter(at[1]) && strchr(at + 1, ':') && !strchr(at, ' ')))) ||
		    (*at == '.' && at - text >= 3 && strncmp(at - 3, "www", 3) == 0);
		if (strchr("<>&", *at)) {
			write_markup(out, (const char[]){ *at, '\0' });
			continue;
		}
		if (starts_link || strchr("\\`*_[]|~#$@!", *at)) {
			fputc('\\', out);
		}
		fputc(*at, out);
	}
}

void write_escaped(FILE *out, void (*escape)(FILE *, const char *), const char *before, char *text,
                   const char *after)
{
	if (text) {
		fputs(before, out);
		escape(out, text);
		fputs(after, out);
		free(text);
	}
}

static void add_quoted(struct buffer *buffer, const char *lead, const char *text,
                       const char *special, const char *escape)
{
	buffer_format(buffer, "\"%s", lead);
	for (; *text; text++) {
		buffer_add(buffer, span_of(strchr(special, *text) ? escape : ""));
		buffer_add(buffer, (struct span){ text, 1 });
	}
	buffer_add(buffer, span_of("\""));
}

void buffer_add_csv(struct buffer *buffer, const char *text)
{
	char first = text[strspn(text, " ")];
	bool formula = first && strchr("=+-@", first);
	if (formula || strpbrk(text, ",\";")) {
		add_quoted(buffer, formula ? "'" : "", text, "\"", "\"");
	} else {
		buffer_add(buffer, span_of(text));
	}
}

void buffer_add_json(struct buffer *buffer, const char *text)
{
	json_t *string = json_string(text);
	char *encoded = memory_checked(json_dumps(string, JSON_ENCODE_ANY));
	buffer_add(buffer, span_of(encoded));
	free(encoded);
	json_decref(string);
}

void buffer_add_label_value(struct buffer *buffer, const char *text)
{
	add_quoted(buffer, "", text, "\"\\", "\\");
}
