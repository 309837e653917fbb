#include "cli/arguments/option_values.h"

#include <limits.h>

#include "base/choice.h"
#include "base/date.h"
#include "base/memory.h"
#include "saved/saved.h"

static void read_flag(const char *text, void *member, struct failure *failure)
{
	(void)text;
	(void)failure;
	*(bool *)member = true;
}

static void read_word(const char *text, void *member, struct failure *failure)
{
	(void)failure;
	*(const char **)member = text;
}

static void read_another_word(const char *text, void *member, struct failure *failure)
{
	struct words *words = member;
	(void)failure;
	APPEND(words->items, words->count, text);
}

static void read_pid(const char *text, void *member, struct failure *failure)
{
	if (*text == '0' || !*text || text[strspn(text, "0123456789")]) {
		fail(failure, "\"%s\" is not a process id; jcmd -l lists those of the JVMs", text);
	}
	read_another_word(text, member, failure);
}

static void release_words(void *member)
{
	free(((struct words *)member)->items);
}

static void read_time(const char *text, void *member, struct failure *failure)
{
	if (!bound_parse(text, date_now(), member)) {
		fail(failure,
		     "\"%s\" is not a time; write 2026-05-01T02:47:10, 02:47:10, +90s (uptime) or 10m "
		     "(before now)",
		     text);
	}
}

static void read_zone(const char *text, void *member, struct failure *failure)
{
	if (!zone_parse(text, member)) {
		fail(failure, "\"%s\" is not a zone known here; write UTC, +0200, Europe/Berlin or local",
		     text);
	}
}

static void read_duration(const char *text, void *member, struct failure *failure)
{
	double value = 0;
	if (unit_parse(UNIT_S, text, &value) && value <= real_of(3650 * DAY)) {
		*(int64_t *)member = (int64_t)value;
	} else {
		fail(failure, "\"%s\" is not a duration such as 100ms, 10s or 1h30m", text);
	}
}

static void read_period(const char *text, void *member, struct failure *failure)
{
	read_duration(text, member, failure);
	if (*(int64_t *)member < MILLISECOND) {
		fail(failure, "it has to be at least %s", format_time(MILLISECOND).text);
	}
}

static void read_label(const char *text, void *member, struct failure *failure)
{
	const char *equals = strchr(text, '=');
	char *key = text_copy(span_between(text, equals ? equals : text));
	if (!equals || !label_key_is_valid(key)) {
		fail(failure, "write KEY=VALUE, with a key of letters, digits and underscores that starts "
		              "with a letter");
	} else {
		char *value = text_printable(span_of(equals + 1));
		json_object_set_new(*(json_t **)member, key, json_string(value));
		free(value);
	}
	free(key);
}

static void release_labels(void *member)
{
	json_decref(*(json_t **)member);
}

static void read_count(const char *text, size_t *count, size_t most, struct failure *failure)
{
	char *end = NULL;
	*count = strtoul(text, &end, 10);
	if (*end || *count < 1 || *count > most) {
		fail(failure, "give a number from 1 to %zu", most);
	}
}

static void read_threads(const char *text, void *member, struct failure *failure)
{
	read_count(text, member, MOST_THREADS, failure);
}

static void read_runs(const char *text, void *member, struct failure *failure)
{
	read_count(text, member, MOST_RECORDED_RUNS, failure);
}

static void read_event_types(const char *text, void *member, struct failure *failure)
{
	unsigned *types = member;
	_Static_assert(EVENT_TYPE_COUNT <= sizeof *types * CHAR_BIT, "each type of event needs a bit");
	do {
		char *type = text_copy((struct span){ text, strcspn(text, ", ") });
		*types |= 1U << choose(NULL, type, event_type_names, EVENT_TYPE_COUNT, failure);
		text += strlen(type);
		text += strspn(text, ", ");
		free(type);
	} while (*text);
}

static void read_severity(const char *text, void *member, struct failure *failure)
{
	*(enum severity *)member = choose(NULL, text, severity_names, SEVERITY_COUNT, failure);
}

static void read_tolerance(const char *text, void *member, struct failure *failure)
{
	tolerances_set(member, text, false, failure);
}

static void read_floor(const char *text, void *member, struct failure *failure)
{
	tolerances_set(member, text, true, failure);
}

static void read_shell(const char *text, void *member, struct failure *failure)
{
	*(enum shell *)member = choose(NULL, text, shell_names, SHELL_COUNT, failure);
}

static void read_heap(const char *text, void *member, struct failure *failure)
{
	struct heap_sizes *heaps = member;
	double bytes = 0;
	if (unit_parse(UNIT_BYTES, text, &bytes) && bytes >= MIB && bytes <= (double)LARGEST_HEAP) {
		APPEND(heaps->items, heaps->count, (int64_t)bytes);
	} else {
		fail(failure, "\"%s\" is not a heap size from 1m to 16t, such as 512m or 4g", text);
	}
}

static void release_heaps(void *member)
{
	free(((struct heap_sizes *)member)->items);
}

#define CHOICES(names) .choices = (names), .choice_count = COUNT_OF(names)

const struct value_type flag_type = { read_flag };
const struct value_type format_type = { read_word, .offer = OFFER_FORMATS };
const struct value_type word_type = { read_word };
const struct value_type pid_type = { read_pid, release_words, .accumulates = true };
const struct value_type path_type = { read_word, .offer = OFFER_FILES };
const struct value_type paths_type = { read_another_word, release_words, OFFER_FILES,
	                                   .accumulates = true };
const struct value_type budgets_type = { read_another_word, release_words, OFFER_METRICS,
	                                     .accumulates = true };
const struct value_type time_type = { read_time };
const struct value_type zone_type = { read_zone };
const struct value_type duration_type = { read_duration };
const struct value_type period_type = { read_period };
const struct value_type labels_type = { read_label, release_labels, .accumulates = true };
const struct value_type threads_type = { read_threads };
const struct value_type runs_type = { read_runs };
const struct value_type event_types_type = { read_event_types, .offer = OFFER_CHOICE_LIST,
	                                         CHOICES(event_type_names), .accumulates = true };
const struct value_type severity_type = { read_severity, .offer = OFFER_CHOICE,
	                                      CHOICES(severity_names) };
const struct value_type tolerance_type = { read_tolerance, .accumulates = true };
const struct value_type floor_type = { read_floor, .accumulates = true };
const struct value_type heaps_type = { read_heap, release_heaps, .accumulates = true };
const struct value_type shell_type = { read_shell, .offer = OFFER_CHOICE, CHOICES(shell_names) };
