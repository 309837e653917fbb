#include "model/settings.h"

#include <stdlib.h>

#define STATED(name, key, field) { key, offsetof(struct settings, name), MERGE_FIRST },
#define INFERRED(name, key, merge) { key, offsetof(struct settings, name), merge },
#define FLAG(name, key, type) { key, offsetof(struct settings, name), MERGE_FIRST },
const struct member settings_members[] = { STATED_SETTINGS(STATED) INFERRED_SETTINGS(INFERRED)
	                                           FLAG_SETTINGS(FLAG){ 0 } };
static const struct member flag_members[] = { FLAG_SETTINGS(FLAG){ 0 } };

void settings_start(struct settings *settings)
{
	*settings = (struct settings){ COLLECTOR_NONE };
	members_forget(settings, settings_members);
}

void settings_state(struct settings *settings, enum field field, int64_t value)
{
	/* OpenJ9 states the machine's processors, and then those that it may use. */
	settings->cpus = value_min(settings->cpus, field == F_CPUS ? value : UNKNOWN);
#define X(name, key, capture) \
	settings->name = value_or(settings->name, field == (capture) ? value : UNKNOWN);
	STATED_SETTINGS(X)
#undef X
}

void settings_state_version(struct settings *settings, const char *version)
{
	settings->version = settings->version ? settings->version : version;
}

void settings_state_flags(struct settings *settings, struct span command_line)
{
	char *text = text_copy(command_line);
	const char *end = text + strlen(text);
	for (const char *at = text; (at = strstr(at, "-XX:")); at++) {
		const char *flag = at + strlen("-XX:");
		bool is_switch = *flag == '+' || *flag == '-';
		for (const struct member *member = flag_members; member->key; member++) {
			const char *rest = skip_word(flag + is_switch, end, member->key);
			if (rest && (is_switch ? !is_letter(*rest) : *rest == '=' && is_digit(rest[1]))) {
				int64_t value = is_switch ? *flag == '+' : strtoll(rest + 1, NULL, 10);
				/* No real setting is this large, and a saved report could not hold it. */
				*member_in(settings, member) = value < INT64_C(1) << 53 ? value : UNKNOWN;
			}
		}
	}
	free(text);
}

bool settings_show_flags(const struct settings *settings)
{
	/* A 64-bit JVM lists this one even if it was not given, unless its heap is huge. Older reports
	 * lack it, as they lack other flags. */
	return known(settings->compressed_references) ||
	       (known(settings->max_young) && known(settings->young));
}

void settings_infer_heap_max(struct settings *settings, int64_t bytes)
{
	settings->inferred_heap_max = known(settings->heap_max) ? UNKNOWN : bytes;
}

void settings_infer_region_size(struct settings *settings, int64_t bytes)
{
	settings->inferred_region_size = value_max(settings->inferred_region_size, bytes);
}

void settings_append(struct settings *settings, const struct settings *later)
{
	members_merge(settings, later, settings_members);
	settings_state(settings, F_CPUS, later->cpus);
	settings_see_collector(settings, later->collector);
	settings_state_version(settings, later->version);
	settings_infer_heap_max(settings, settings->inferred_heap_max);
	if (known(settings->region_size)) {
		settings->inferred_region_size = UNKNOWN;
	}
}

void settings_add_jvm(struct settings *sum, const struct settings *other, bool is_first)
{
	for (const struct member *member = settings_members; member->key; member++) {
		*member_in(sum, member) = value_max(member_value(sum, member), member_value(other, member));
	}
	bool differ = sum->collector && other->collector && sum->collector != other->collector;
	settings_see_collector(sum, differ ? COLLECTOR_MIXED : other->collector);
	sum->version = is_first || text_same(sum->version, other->version) ? other->version : NULL;
}
