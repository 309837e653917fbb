#include "base/choice.h"

#include <stdlib.h>

#include "base/text.h"

char *choices_join(const char *const *choices, size_t count, const char *separator)
{
	struct buffer list = { 0 };
	buffer_add(&list, span_of(""));
	for (size_t i = 0; i < count; i++) {
		if (choices[i]) {
			buffer_format(&list, "%s%s", list.length ? separator : "", choices[i]);
		}
	}
	return list.text;
}

unsigned choose(const char *what, const char *word, const char *const *choices, size_t count,
                struct failure *failure)
{
	size_t index = word ? text_index(choices, count, word) : 0;
	if (index < count) {
		return (unsigned)index;
	}
	char *list = choices_join(choices, count, what ? " " : ", ");
	if (what) {
		fail(failure, "unknown %s \"%s\"; use one of: %s", what, word, list);
	} else {
		fail(failure, "\"%s\" is not one of %s", word, list);
	}
	free(list);
	return 0;
}
