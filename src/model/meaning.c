#include "model/meaning.h"

#include "base/text.h"

const struct kind_info kinds[KIND_COUNT] = {
	[KIND_YOUNG] = { "young", 1, .evacuates = true, .has_own_id = true },
	[KIND_MIXED] = { "mixed", 2, .evacuates = true, .has_own_id = true },
	[KIND_CYCLE] = { "cycle", 3 },
	[KIND_DEGENERATED] = { "degenerated", 4 },
	[KIND_FULL] = { "full", 5, .has_own_id = true },
};

#define FACT(id, name, is_flag) { name, true, is_flag },
#define SYMPTOM(id, name, is_flag) { name, false, is_flag },
const struct mark_info marks[MARK_COUNT] = { FACTS(FACT) SYMPTOMS(SYMPTOM) };

#define X(id, name) name,
const char *const hint_names[HINT_COUNT] = { HINTS(X) };
#undef X

enum kind kind_named(const char *name)
{
	EACH_KIND (kind) {
		if (text_same(kinds[kind].name, name)) {
			return kind;
		}
	}
	return KIND_NONE;
}

bool meaning_add_named(struct meaning *meaning, const char *name)
{
	size_t hint = text_index(hint_names, HINT_COUNT, name);
	if (hint < HINT_COUNT) {
		meaning->hints |= UINT32_C(1) << hint;
		return true;
	}
	for (enum mark mark = 0; mark < MARK_COUNT; mark++) {
		if (marks[mark].is_fact && text_same(marks[mark].name, name)) {
			meaning->marks |= UINT64_C(1) << mark;
			return true;
		}
	}
	return false;
}
