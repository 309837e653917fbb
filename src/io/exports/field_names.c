#include "io/exports/field_names.h"

#include "base/value.h"

enum { WORD_BYTES = 16 };

/* Earlier words win over later ones with the same content. */
static const struct {
	char word[WORD_BYTES];
	enum content content;
} meanings[] = {
	{ "raw", HOLDS_MESSAGE },         { "message", HOLDS_MESSAGE },   { "log", HOLDS_MESSAGE },
	{ "line", HOLDS_MESSAGE },        { "msg", HOLDS_MESSAGE },       { "body", HOLDS_MESSAGE },
	{ "content", HOLDS_MESSAGE },     { "payload", HOLDS_MESSAGE },   { "text", HOLDS_MESSAGE },
	{ "original", HOLDS_MESSAGE },    { "messages", HOLDS_MESSAGE },  { "lines", HOLDS_MESSAGE },
	{ "logs", HOLDS_MESSAGE },        { "timestamp", HOLDS_TIME },    { "ts", HOLDS_TIME },
	{ "time", HOLDS_TIME },           { "datetime", HOLDS_TIME },     { "date", HOLDS_TIME },
	{ "offset", HOLDS_SEQUENCE },     { "p", HOLDS_PARTIAL },         { "logtag", HOLDS_PARTIAL },
	{ "logger", HOLDS_LOGGER },       { "pid", HOLDS_PID },           { "host", HOLDS_HOST },
	{ "hostname", HOLDS_HOST },       { "node", HOLDS_HOST },         { "computer", HOLDS_HOST },
	{ "namespace", HOLDS_NAMESPACE }, { "service", HOLDS_SERVICE },   { "app", HOLDS_SERVICE },
	{ "appname", HOLDS_SERVICE },     { "job", HOLDS_SERVICE },       { "pod", HOLDS_POD },
	{ "container", HOLDS_CONTAINER }, { "instance", HOLDS_INSTANCE }, { "stream", HOLDS_INSTANCE },
	{ "path", HOLDS_FILE },           { "filename", HOLDS_FILE },     { "file", HOLDS_FILE },
	{ "source", HOLDS_FILE },
};
_Static_assert(COUNT_OF(meanings) < RANKS_PER_WORD, "a shorter name always wins");

/* Words that leave the meaning of those before them as it is. */
static const char of_any[][WORD_BYTES] = { "value", "string", "int", "keyword" };
static const char of_time[][WORD_BYTES] = { "unix",   "epoch", "nano", "nanos",    "ns",
	                                        "millis", "ms",    "utc",  "generated" };
/* The time since boot, and copies of the message with marks in them. */
static const char ignored[][WORD_BYTES] = { "monotonic", "highlight" };

static bool is_among(const char *word, const char (*words)[WORD_BYTES], size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (memcmp(word, words[i], WORD_BYTES) == 0) {
			return true;
		}
	}
	return false;
}

static void add_word(struct field_name *name, const char *word)
{
	bool names_sender = name->content >= HOLDS_HOST || name->content == HOLDS_LOGGER;
	if (is_among(word, of_any, COUNT_OF(of_any)) ||
	    (name->content == HOLDS_TIME && is_among(word, of_time, COUNT_OF(of_time))) ||
	    (names_sender && strcmp(word, "name") == 0)) {
		return;
	}
	name->words++;
	if (names_sender && strcmp(word, "id") == 0) {
		name->content = name->content == HOLDS_CONTAINER ? HOLDS_CONTAINER_ID : name->content;
		name->rank += RANKS_PER_WORD;
		return;
	}
	size_t i = 0;
	while (i < COUNT_OF(meanings) && memcmp(word, meanings[i].word, WORD_BYTES) != 0) {
		i++;
	}
	name->is_ignored |= is_among(word, ignored, COUNT_OF(ignored));
	name->content = i < COUNT_OF(meanings) && !name->is_ignored ? meanings[i].content : HOLDS_OTHER;
	name->rank = name->words * RANKS_PER_WORD + (int)i;
}

static bool is_capital(char c)
{
	return c >= 'A' && c <= 'Z';
}

struct field_name field_name_extend(struct field_name outer, struct span key)
{
	enum { MOST_WORDS = 100 };
	const char *end = key.text + key.length;
	for (const char *at = key.text; at < end && outer.words < MOST_WORDS;) {
		char word[WORD_BYTES] = "";
		size_t length = 0;
		for (; at < end && is_letter(*at) && !(length && is_capital(*at) && !is_capital(at[-1]));
		     at++) {
			word[length] = (char)(*at | ' ');
			length += length < WORD_BYTES - 1;
		}
		word[length] = '\0';
		if (length) {
			add_word(&outer, word);
		} else {
			at++;
		}
	}
	return outer;
}
