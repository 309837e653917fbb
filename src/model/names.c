#include "model/names.h"

#include "base/memory.h"

struct name *names_intern(struct names *names, struct span raw)
{
	struct name *name = map_get(&names->by_text, raw);
	if (!name) {
		name = memory_zeroed(1, sizeof *name + raw.length + 1);
		memcpy(name->raw, raw.text, raw.length);
		name->length = raw.length;
		name->text = text_printable(raw);
		map_put(&names->by_text, raw, name);
	}
	return name;
}

static void free_name(void *item)
{
	struct name *name = item;
	free(name->text);
	free(name->row_cell);
	free(name);
}

void names_free(struct names *names)
{
	map_clear(&names->by_text, free_name);
}
