/* Records of whole numbers that are saved by key and merged by rule. A record's list has a row
 * X(member, key, merge) for each; the keys are in saved reports, so none may change. */
#ifndef MEMBERS_H
#define MEMBERS_H
#include "base/value.h"

struct member {
	const char *key; /* NULL ends a table */
	size_t offset;
	enum merge merge;
};

#define DECLARE_MEMBER(name, key, merge) int64_t name;

static inline int64_t *member_in(void *record, const struct member *member)
{
	return (void *)((char *)record + member->offset);
}

static inline int64_t member_value(const void *record, const struct member *member)
{
	return *(const int64_t *)(const void *)((const char *)record + member->offset);
}

static inline void members_forget(void *record, const struct member *table)
{
	for (; table->key; table++) {
		*member_in(record, table) = UNKNOWN;
	}
}

static inline void members_merge(void *earlier, const void *later, const struct member *table)
{
	for (; table->key; table++) {
		int64_t *value = member_in(earlier, table);
		*value = value_merge(table->merge, *value, member_value(later, table));
	}
}
#endif
