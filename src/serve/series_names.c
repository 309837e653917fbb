#include "serve/series_names.h"

#include "base/memory.h"
#include "io/file_status.h"
#include "report/prometheus/exposition.h"

enum { MOST_GROUPS = 8 };

#define TWO_DIGITS "[-_.:]?[0-9]{2}"

/* A restart changes the text of the group `varies`. The other columns are groups too, or 0. */
static const struct {
	const char *regex;
	int varies, namespace, pod, container;
} patterns[PATTERN_COUNT] = {
	[PATTERN_POD] = { "(^|/)([a-z0-9-]+)_([a-z0-9.-]+)_[^/_]+/([a-z0-9-]+)/([0-9]+)\\.log$", 5, 2,
	                  3, 4 },
	[PATTERN_CONTAINER] = { "(^|/)([a-z0-9.-]+)_([a-z0-9-]+)_([a-z0-9-]+)-([0-9a-f]{64})\\.log$", 5,
	                        3, 2, 4 },
	[PATTERN_DATE] = { "(^|[^0-9])(20[0-9]{2}" TWO_DIGITS TWO_DIGITS "([-_.T]?[0-9]{2}" TWO_DIGITS
	                   "(" TWO_DIGITS ")?)?)([^0-9]|$)",
	                   2 },
	[PATTERN_PID] = { "pid([0-9]+)", 1 },
	/* Shorter numbers are taken to count workers or nodes. */
	[PATTERN_NUMBER] = { "(^|[^0-9A-Za-z])([0-9]{3,})([^0-9A-Za-z]|$)", 2 },
};

void namer_open(struct namer *namer, json_t *labels)
{
	namer->labels = labels;
	for (size_t i = 0; i < PATTERN_COUNT; i++) {
		/* These patterns can only fail for want of memory. */
		memory_checked(regcomp(&namer->patterns[i], patterns[i].regex, REG_EXTENDED) ? NULL
		                                                                             : namer);
	}
}

static void set_label(json_t *labels, const char *key, struct span value)
{
	char *printable = text_printable(value);
	if (value.length) {
		json_object_set_new(labels, key, json_string(printable));
	}
	free(printable);
}

static struct span group_of(const char *text, regmatch_t group)
{
	return span_between(text + group.rm_so, text + group.rm_eo);
}

/* Puts a star in place of what varies, and takes any labels. False if the text does not match. */
static bool mask(const struct namer *namer, enum path_pattern id, char *text, json_t *labels)
{
	regmatch_t groups[MOST_GROUPS];
	if (regexec(&namer->patterns[id], text, MOST_GROUPS, groups, 0) != 0) {
		return false;
	}
	if (patterns[id].pod) {
		set_label(labels, "namespace", group_of(text, groups[patterns[id].namespace]));
		set_label(labels, "pod", group_of(text, groups[patterns[id].pod]));
		set_label(labels, "container", group_of(text, groups[patterns[id].container]));
	}
	regmatch_t varies = groups[patterns[id].varies];
	text[varies.rm_so] = '*';
	memmove(text + varies.rm_so + 1, text + varies.rm_eo, strlen(text + varies.rm_eo) + 1);
	return true;
}

static void mask_all(const struct namer *namer, enum path_pattern id, char *path)
{
	while (mask(namer, id, path + (path_base(path) - path), NULL)) {
	}
}

/* "web-1/4242" gives "web-1". */
static struct span without_pid(const char *source)
{
	const char *last = path_base(source);
	const char *end = last + strlen(last);
	return span_between(source, skip_digits(last, end) == end ? last - (last > source) : end);
}

static char *name_of(json_t *labels, const char *log, struct span source)
{
	json_t *all = json_copy(labels);
	set_label(all, "log", span_of(log));
	set_label(all, "source", source);
	struct buffer text = exposition_labels(all);
	json_decref(all);
	return text.text;
}

void namer_name(const struct namer *namer, const char *stem, const char *source,
                char *names[NAME_COUNT])
{
	json_t *labels = json_copy(namer->labels);
	char *log = text_copy(span_of(stem));
	source = source ? source : "";
	bool is_pod =
	    mask(namer, PATTERN_POD, log, labels) || mask(namer, PATTERN_CONTAINER, log, labels);
	if (!is_pod) {
		mask_all(namer, PATTERN_DATE, log);
		mask_all(namer, PATTERN_PID, log);
	}
	names[NAME_WITHOUT_DATES] = name_of(labels, log, without_pid(source));
	if (!is_pod) {
		mask_all(namer, PATTERN_NUMBER, log);
	}
	names[NAME_WITHOUT_NUMBERS] = name_of(labels, log, without_pid(source));
	names[NAME_OF_FILE] = name_of(labels, is_pod ? log : stem, without_pid(source));
	names[NAME_IN_FULL] = name_of(labels, is_pod ? log : stem, span_of(source));
	free(log);
	json_decref(labels);
}

void namer_close(struct namer *namer)
{
	for (size_t i = 0; i < PATTERN_COUNT; i++) {
		regfree(&namer->patterns[i]);
	}
}
