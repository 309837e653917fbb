#include "saved/bulk.h"

#include "base/digits.h"
#include "base/memory.h"
#include "base/value.h"

/* Text from a log has no control characters, so it cannot pass for a marker. */
#define MARKER "\001"
#define DUMPED_MARKER "\"\\u0001"

enum { LONGEST_ITEM = 24 };

void bulk_add(struct bulk *bulk, int64_t value)
{
	char *out = buffer_reserve(&bulk->text, LONGEST_ITEM);
	*out = ',';
	out += bulk->text.length > bulk->start;
	if (!known(value)) {
		out = stpcpy(out, "null");
	} else {
		size_t quoted = !value_near(value, 0, LARGEST_JSON_NUMBER);
		out[0] = '"';
		out[quoted] = '-';
		out = digits_put(out + quoted + (value < 0), (uint64_t)(value < 0 ? -value : value));
		*out = '"';
		out += quoted;
	}
	bulk->text.length = (size_t)(out - bulk->text.text);
}

static json_t *end_value(struct bulk *bulk, char kind)
{
	json_t *marker = json_sprintf(MARKER "%c%zu", kind, bulk->start);
	*buffer_reserve(&bulk->text, 1) = '\0';
	bulk->start = ++bulk->text.length;
	return marker;
}

json_t *bulk_end_array(struct bulk *bulk)
{
	return end_value(bulk, 'a');
}

json_t *bulk_end_string(struct bulk *bulk)
{
	return end_value(bulk, 's');
}

void bulk_dump(struct bulk *bulk, const json_t *document, size_t flags, FILE *out)
{
	char *text = memory_checked(json_dumps(document, flags));
	char *rest = text;
	for (char *marker = text; (marker = strstr(marker, DUMPED_MARKER)); marker++) {
		/* A marker is a whole value, never the inside of a string. */
		if (marker[-1] != ':') {
			continue;
		}
		const char *kind = marker + strlen(DUMPED_MARKER);
		fwrite(rest, 1, (size_t)(marker - rest), out);
		fputc(*kind == 'a' ? '[' : '"', out);
		fputs(bulk->text.text + strtoul(kind + 1, &rest, 10), out);
		fputc(*kind == 'a' ? ']' : '"', out);
		rest++;
	}
	fputs(rest, out);
	free(text);
	free(bulk->text.text);
}
