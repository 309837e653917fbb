#include "io/input_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/value.h"
#include "io/rotation.h"
#include "io/unpack.h"

/* How far down in folders and archives a file lies. */
struct depth {
	int folders, archives;
};

static bool add_source(struct sources *sources, struct source source, struct depth depth);

static struct source source_named(const char *name, struct depth depth)
{
	struct source source = { .name = text_copy(span_of(name)),
		                     .named = !depth.folders && !depth.archives,
		                     .size = UNKNOWN,
		                     .spooled_at = UNKNOWN,
		                     .descriptor = -1 };
	source.stem = rotation_stem(name, &source.number);
	return source;
}

static void source_free(struct source *source)
{
	bytes_close(source->piped);
	if (source->descriptor > STDIN_FILENO) {
		close(source->descriptor);
	}
	free(source->name);
	free(source->stem);
}

static bool spool(struct sources *sources, struct source *source, struct bytes *bytes)
{
	if (!sources->has_spool) {
		sources->spool = temporary_file(sources->failure);
		sources->has_spool = sources->spool >= 0;
	}
	if (sources->has_spool) {
		source->spooled_at = lseek(sources->spool, 0, SEEK_END);
		source->size = bytes_copy(bytes, sources->spool);
	}
	return !sources->failure->failed;
}

struct archive_visit {
	struct sources *sources;
	const char *name;
	struct depth depth;
};

/* Hidden files, and the resource forks that macOS adds to archives. */
static bool is_hidden(const char *path)
{
	const char *slash = strrchr(path, '/');
	return *(slash ? slash + 1 : path) == '.';
}

static bool add_member(void *context, const char *member, struct bytes *bytes)
{
	struct archive_visit *visit = context;
	if (is_hidden(member)) {
		return true;
	}
	char *name =
	    text_format("%s:%s", visit->name, member + (strncmp(member, "./", 2) == 0 ? 2 : 0));
	struct source source = source_named(name, visit->depth);
	free(name);
	if (!spool(visit->sources, &source, bytes)) {
		source_free(&source);
		return false;
	}
	return add_source(visit->sources, source, visit->depth);
}

bool source_open(const struct sources *sources, struct source *source, struct opened *opened,
                 struct failure *failure)
{
	*opened = (struct opened){ .descriptor = -1 };
	if (source->piped) {
		opened->bytes = source->piped;
		source->piped = NULL;
		for (struct bytes *layer = opened->bytes; layer; layer = layer->inner) {
			layer->failure = failure;
			opened->stored = layer;
		}
		return true;
	}
	if (known(source->spooled_at)) {
		opened->stored =
		    bytes_from_descriptor(sources->spool, source->spooled_at, source->size, NULL, failure);
	} else if (source->descriptor >= 0) {
		opened->stored = bytes_from_descriptor(
		    source->descriptor, 0, UNKNOWN, known(source->size) ? NULL : sources->waiting, failure);
	} else if ((opened->descriptor = open(source->name, O_RDONLY | O_CLOEXEC)) >= 0) {
		opened->stored = bytes_from_descriptor(opened->descriptor, 0, UNKNOWN, NULL, failure);
	} else {
		return fail(failure, "%s", strerror(errno));
	}
	opened->bytes = bytes_decode(opened->stored, &source->content);
	return !failure->failed;
}

void source_close(struct opened *opened)
{
	bytes_close(opened->bytes);
	if (opened->descriptor >= 0) {
		close(opened->descriptor);
	}
}

static bool add_archive(struct sources *sources, const struct source *source, struct opened *opened,
                        struct depth depth)
{
	struct archive_visit visit = { sources, source->name, { depth.folders, depth.archives + 1 } };
	if (depth.archives == LIMIT_ARCHIVE_DEPTH) {
		return fail(sources->failure, "archives nest deeper than the limit of %d",
		            LIMIT_ARCHIVE_DEPTH);
	}
	struct bytes *packed = opened->bytes;
	opened->bytes = NULL;
	return unpack_members(packed, source->content, add_member, &visit);
}

/* Consumes the source. */
static bool add_source(struct sources *sources, struct source source, struct depth depth)
{
	struct opened opened;
	bool kept = false;
	if (sources->count == LIMIT_FILES) {
		source_free(&source);
		return fail(sources->failure, "more than the limit of %d files", LIMIT_FILES);
	}
	if (source_open(sources, &source, &opened, sources->failure)) {
		if (source.content == CONTENT_TAR || source.content == CONTENT_ZIP) {
			add_archive(sources, &source, &opened, depth);
		} else if (source.descriptor >= 0 && sources->spools_pipes) {
			kept = spool(sources, &source, opened.bytes);
		} else {
			kept = true;
			source.piped = source.descriptor >= 0 ? opened.bytes : NULL;
			opened.bytes = source.piped ? NULL : opened.bytes;
		}
	}
	source_close(&opened);
	if (kept) {
		APPEND(sources->all, sources->count, source);
		return true;
	}
	/* A member's name includes its archive's. */
	if (sources->failure->failed &&
	    strncmp(sources->failure->message, source.name, strlen(source.name)) != 0) {
		failure_locate(sources->failure, "%s", source.name);
	}
	source_free(&source);
	return !sources->failure->failed;
}

static bool seen_before(struct sources *sources, const struct stat *status)
{
	const uint64_t identity[] = { status->st_dev, status->st_ino };
	struct span key = { (const char *)identity, sizeof identity };
	if (map_get(&sources->seen, key)) {
		return true;
	}
	map_put(&sources->seen, key, sources);
	return false;
}

void sources_exclude(struct sources *sources, const struct stat *file)
{
	seen_before(sources, file);
}

static bool add_path(struct sources *sources, const char *path, struct depth depth);

static int by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_folder(struct sources *sources, const char *path, struct depth depth)
{
	struct dirent **entries = NULL;
	if (++depth.folders > LIMIT_FOLDER_DEPTH) {
		return fail(sources->failure, "%s: folders nest deeper than the limit of %d", path,
		            LIMIT_FOLDER_DEPTH);
	}
	int count = scandir(path, &entries, NULL, by_name);
	if (count < 0) {
		return fail(sources->failure, "%s: %s", path, strerror(errno));
	}
	for (int i = 0; i < count; i++) {
		if (!is_hidden(entries[i]->d_name) && !sources->failure->failed) {
			char *child = text_format("%s%s%s", path, text_ends_with(path, "/") ? "" : "/",
			                          entries[i]->d_name);
			add_path(sources, child, depth);
			free(child);
		}
		free(entries[i]);
	}
	free(entries);
	return !sources->failure->failed;
}

static bool add_path(struct sources *sources, const char *path, struct depth depth)
{
	bool is_stdin = strcmp(path, "-") == 0;
	struct stat status;
	if (is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) {
		/* In a folder this is a dangling link, or a file that rotation has just removed. */
		return (depth.folders && errno == ENOENT) ||
		       fail(sources->failure, "%s: %s", path, strerror(errno));
	}
	if (seen_before(sources, &status)) {
		return true;
	}
	if (S_ISDIR(status.st_mode) && !is_stdin) {
		return add_folder(sources, path, depth);
	}
	bool regular = S_ISREG(status.st_mode);
	if (!regular && depth.folders) {
		return true;
	}
	struct source source = source_named(is_stdin ? "<stdin>" : path, depth);
	source.size = regular ? status.st_size : UNKNOWN;
	source.modified_ns = status.st_mtim.tv_sec * SECOND + status.st_mtim.tv_nsec;
	if (is_stdin || !regular) {
		source.descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	}
	return add_source(sources, source, depth);
}

bool sources_add(struct sources *sources, const char *path)
{
	return add_path(sources, path, (struct depth){ 0 });
}

void sources_free(struct sources *sources)
{
	for (size_t i = 0; i < sources->count; i++) {
		source_free(&sources->all[i]);
	}
	if (sources->has_spool) {
		close(sources->spool);
	}
	map_clear(&sources->seen, NULL);
	free(sources->all);
}
