/* The rules that give log lines their meaning. docs/grammars.md describes the file format. */
#ifndef GRAMMAR_H
#define GRAMMAR_H
#include "model/event.h"
#include "parse/grammar/grammar_file.h"

/* Rules for DIALECT_NAMES apply to captured titles and causes rather than to lines. */
enum dialect { DIALECT_UNIFIED, DIALECT_LEGACY, DIALECT_OPENJ9, DIALECT_NAMES };

/* What the assembler does with a token. In a unified log, the first group needs a GC id. */
#define ID_ROLES(X) \
	X(PREFIX, "prefix") \
	X(PAUSE_START, "pause-start") \
	X(PAUSE, "pause") \
	X(PHASE_START, "phase-start") \
	X(PHASE, "phase") \
	X(AGE, "age") \
	X(REFERENCES, "references") \
	X(TIMES, "times") \
	X(SPACE, "space") \
	X(CONCURRENT_START, "concurrent-start") \
	X(CONCURRENT, "concurrent") \
	X(CYCLE_START, "cycle-start") \
	X(CYCLE_DETAIL, "cycle-detail") \
	X(CYCLE, "cycle") \
	X(UNREADABLE_PAUSE, "unreadable-pause")
#define FREE_ROLES(X) \
	X(DETAIL, "detail") \
	X(IGNORE, "ignore") \
	X(CLOCK, "clock") \
	X(BANNER, "banner") \
	X(SETTING, "setting") \
	X(STALL_HEADING, "stall-heading") \
	X(STALL, "stall") \
	X(OPERATION, "operation") \
	X(SAFEPOINT, "safepoint") \
	X(SAMPLE, "sample") \
	X(NOTICE, "notice") \
	X(SIZES_BEFORE, "sizes-before") \
	X(SIZES_AFTER, "sizes-after") \
	X(SIZES_END, "sizes-end") \
	X(FILE_CLOSED, "file-closed") \
	X(FILE_OPENED, "file-opened") \
	X(DROPPED, "dropped") \
	X(UNREADABLE, "unreadable") \
	X(REFUSE, "refuse")

#define X(id, name) ROLE_##id,
enum role {
	ID_ROLES(X) FREE_ROLES(X) RULE_ROLE_COUNT,
	/* Structure, which the lexers recognise without rules. */
	ROLE_STAMP = RULE_ROLE_COUNT,
	ROLE_SIZES,
	ROLE_OPEN,
	ROLE_CLOSE,
};
#undef X

/* The captures that are text. A qualifier only adds its meaning; a thread is never interned. */
enum text_role { TEXT_NAME, TEXT_CAUSE, TEXT_QUALIFIER, TEXT_THREAD, TEXT_ROLES };
extern const char *const text_role_names[TEXT_ROLES];

struct rule {
	size_t index;
	const struct rule_source *source;
	char *prefix; /* with every digit made 0, as in a line's shape */
	size_t prefix_length;
	enum role role;
	enum space space;
	struct meaning meaning;
	unsigned dialects; /* bits */
	bool needs_id;     /* in a unified log */
	bool from_user;
	bool reads_digits; /* its pattern can tell one digit from another */
};

struct rule_list {
	const struct rule **rules;
	size_t count;
};

/* Read-only once loaded, so threads can share it. */
struct grammar {
	struct grammar_file *files;
	size_t file_count;
	struct rule **rules;
	size_t count;
	/* In the order they are tried: the user's rules, then the longest prefix, then as loaded. */
	struct rule_list by_first_byte[DIALECT_NAMES][256];
	struct rule_list names;
};

/* The built-in rules and those of the files. NULL on failure. */
struct grammar *grammar_load(const char *const *paths, size_t count, struct failure *failure);
void grammar_free(struct grammar *grammar);
#endif
