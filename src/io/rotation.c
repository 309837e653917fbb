#include "io/rotation.h"

#include <dirent.h>
#include <stdlib.h>

#include "base/text.h"
#include "base/value.h"
#include "io/file_status.h"

static size_t compression_suffix(const char *path)
{
	static const char *const suffixes[] = { ".gz", ".zst", ".xz", ".bz2" };
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		if (text_ends_with(path, suffixes[i])) {
			return strlen(suffixes[i]);
		}
	}
	return 0;
}

bool rotation_is_compressed(const char *path)
{
	return compression_suffix(path) != 0;
}

char *rotation_stem(const char *path, int64_t *number)
{
	enum { LONGEST_NUMBER = 4, SHORTEST_DATE = 8 };
	char *stem = text_copy((struct span){ path, strlen(path) - compression_suffix(path) });
	if (text_ends_with(stem, ".current")) {
		*strrchr(stem, '.') = '\0';
	}
	char *end = stem + strlen(stem);
	char *suffix = end;
	while (suffix > stem && (is_digit(suffix[-1]) || suffix[-1] == '-' || suffix[-1] == '_')) {
		suffix--;
	}
	bool dotted = suffix > stem && suffix[-1] == '.';
	*number = UNKNOWN;
	if (dotted && suffix < end && end - suffix <= LONGEST_NUMBER &&
	    skip_digits(suffix, end) == end) {
		*number = strtol(suffix, NULL, 10);
		suffix[-1] = '\0';
	} else if (end - suffix >= SHORTEST_DATE && (dotted || *suffix == '-')) {
		suffix[-dotted] = '\0';
	}
	return stem;
}

bool rotation_is_live(const char *path, const char *stem)
{
	return text_same(path, stem) || text_ends_with(path, ".current");
}

void rotation_visit(const char *stem,
                    void (*visit)(void *context, const char *path, int64_t number), void *context)
{
	const char *name = path_base(stem);
	size_t length = strlen(name);
	char *folder = text_copy(span_between(stem, name));
	DIR *listing = opendir(*folder ? folder : ".");
	for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
		if (strncmp(entry->d_name, name, length) != 0) {
			continue;
		}
		int64_t number = 0;
		char *path = text_format("%s%s", folder, entry->d_name);
		char *its_stem = rotation_stem(path, &number);
		if (text_same(its_stem, stem) || text_same(path, stem)) {
			visit(context, path, number);
		}
		free(its_stem);
		free(path);
	}
	if (listing) {
		closedir(listing);
	}
	free(folder);
}
