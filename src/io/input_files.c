#include "io/input_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/value.h"
#include "io/file_status.h"
#include "io/rotation.h"
#include "io/unpack.h"

/* How far down in folders and archives a file lies. */
struct depth {
	int folders, archives;
};

static bool add_file(struct input_files *inputs, struct input_file input, struct depth depth);

static struct input_file input_file_named(const char *name, struct depth depth)
{
	struct input_file input = { .name = text_copy(span_of(name)),
		                        .named = !depth.folders && !depth.archives,
		                        .size = UNKNOWN,
		                        .spooled_at = UNKNOWN,
		                        .descriptor = -1 };
	input.stem = rotation_stem(name, &input.number);
	return input;
}

static void input_file_free(struct input_file *input)
{
	bytes_close(input->piped);
	if (input->descriptor > STDIN_FILENO) {
		close(input->descriptor);
	}
	free(input->name);
	free(input->stem);
}

static bool spool(struct input_files *inputs, struct input_file *input, struct bytes *bytes)
{
	if (!inputs->has_spool) {
		inputs->spool = temporary_file(inputs->failure);
		inputs->has_spool = inputs->spool >= 0;
	}
	if (inputs->has_spool) {
		input->spooled_at = lseek(inputs->spool, 0, SEEK_END);
		input->size = bytes_copy(bytes, inputs->spool);
	}
	return !inputs->failure->failed;
}

struct archive_visit {
	struct input_files *inputs;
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
	struct input_file input = input_file_named(name, visit->depth);
	free(name);
	if (!spool(visit->inputs, &input, bytes)) {
		input_file_free(&input);
		return false;
	}
	return add_file(visit->inputs, input, visit->depth);
}

bool input_file_open(const struct input_files *inputs, struct input_file *input,
                     struct opened *opened, struct failure *failure)
{
	*opened = (struct opened){ .descriptor = -1, .input = input };
	if (input->piped) {
		opened->bytes = input->piped;
		input->piped = NULL;
		for (struct bytes *layer = opened->bytes; layer; layer = layer->inner) {
			layer->failure = failure;
			opened->stored = layer;
		}
		return true;
	}
	if (known(input->spooled_at)) {
		opened->stored =
		    bytes_from_descriptor(inputs->spool, input->spooled_at, input->size, NULL, failure);
	} else if (input->descriptor >= 0) {
		opened->stored = bytes_from_descriptor(
		    input->descriptor, 0, UNKNOWN, known(input->size) ? NULL : inputs->waiting, failure);
	} else if ((opened->descriptor = open(input->name, O_RDONLY | O_CLOEXEC)) >= 0) {
		opened->stored = bytes_from_descriptor(opened->descriptor, 0, UNKNOWN, NULL, failure);
	} else {
		return fail(failure, "%s", strerror(errno));
	}
	opened->bytes = input->is_plain ? bytes_decode_plain(opened->stored)
	                                : bytes_decode(opened->stored, &input->payload);
	return !failure->failed;
}

void input_file_close(struct opened *opened)
{
	for (const struct bytes *layer = opened->bytes; layer; layer = layer->inner) {
		struct remarks *kept = &opened->input->remarks;
		kept->resembles = kept->resembles ? kept->resembles : layer->remarks.resembles;
		kept->partial = kept->partial ? kept->partial : layer->remarks.partial;
		opened->input->is_snapshot |= layer->is_snapshot;
	}
	bytes_close(opened->bytes);
	if (opened->descriptor >= 0) {
		close(opened->descriptor);
	}
}

static bool add_archive(struct input_files *inputs, const struct input_file *input,
                        struct opened *opened, struct depth depth)
{
	struct archive_visit visit = { inputs, input->name, { depth.folders, depth.archives + 1 } };
	if (depth.archives == LIMIT_ARCHIVE_DEPTH) {
		return fail(inputs->failure, "archives nest deeper than the limit of %d",
		            LIMIT_ARCHIVE_DEPTH);
	}
	struct bytes *packed = opened->bytes;
	opened->bytes = NULL;
	return unpack_members(packed, input->payload, add_member, &visit);
}

/* Consumes the input. */
static bool add_file(struct input_files *inputs, struct input_file input, struct depth depth)
{
	struct opened opened;
	bool kept = false;
	if (inputs->count == LIMIT_FILES) {
		input_file_free(&input);
		return fail(inputs->failure, "more than the limit of %d files", LIMIT_FILES);
	}
	if (input_file_open(inputs, &input, &opened, inputs->failure)) {
		if (input.payload == PAYLOAD_TAR || input.payload == PAYLOAD_ZIP) {
			add_archive(inputs, &input, &opened, depth);
		} else if (input.descriptor >= 0 && inputs->spools_pipes) {
			kept = spool(inputs, &input, opened.bytes);
		} else {
			kept = true;
			input.is_plain = input.payload == PAYLOAD_TEXT && bytes_are_plain(opened.bytes);
			input.piped = input.descriptor >= 0 ? opened.bytes : NULL;
			opened.bytes = input.piped ? NULL : opened.bytes;
		}
	}
	input_file_close(&opened);
	if (kept) {
		APPEND(inputs->all, inputs->count, input);
		return true;
	}
	/* A member's name includes its archive's. */
	if (inputs->failure->failed &&
	    strncmp(inputs->failure->message, input.name, strlen(input.name)) != 0) {
		failure_locate(inputs->failure, "%s", input.name);
	}
	input_file_free(&input);
	return !inputs->failure->failed;
}

static bool seen_before(struct input_files *inputs, const struct stat *status)
{
	const uint64_t identity[] = { status->st_dev, status->st_ino };
	struct span key = { (const char *)identity, sizeof identity };
	if (map_get(&inputs->seen, key)) {
		return true;
	}
	map_put(&inputs->seen, key, inputs);
	return false;
}

void input_files_exclude(struct input_files *inputs, const struct stat *file)
{
	seen_before(inputs, file);
}

static bool add_path(struct input_files *inputs, const char *path, struct depth depth);

static int by_name(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_folder(struct input_files *inputs, const char *path, struct depth depth)
{
	struct dirent **entries = NULL;
	if (++depth.folders > LIMIT_FOLDER_DEPTH) {
		return fail(inputs->failure, "%s: folders nest deeper than the limit of %d", path,
		            LIMIT_FOLDER_DEPTH);
	}
	int count = scandir(path, &entries, NULL, by_name);
	if (count < 0) {
		return fail(inputs->failure, "%s: %s", path, strerror(errno));
	}
	for (int i = 0; i < count; i++) {
		if (!is_hidden(entries[i]->d_name) && !inputs->failure->failed) {
			char *child = text_format("%s%s%s", path, text_ends_with(path, "/") ? "" : "/",
			                          entries[i]->d_name);
			add_path(inputs, child, depth);
			free(child);
		}
		free(entries[i]);
	}
	free(entries);
	return !inputs->failure->failed;
}

static bool add_path(struct input_files *inputs, const char *path, struct depth depth)
{
	bool is_stdin = strcmp(path, "-") == 0;
	struct stat status;
	if (is_stdin ? fstat(STDIN_FILENO, &status) : stat(path, &status)) {
		/* In a folder this is a dangling link, or a file that rotation has just removed. */
		return (depth.folders && errno == ENOENT) ||
		       fail(inputs->failure, "%s: %s", path, strerror(errno));
	}
	if (seen_before(inputs, &status)) {
		return true;
	}
	if (S_ISDIR(status.st_mode) && !is_stdin) {
		return add_folder(inputs, path, depth);
	}
	bool regular = S_ISREG(status.st_mode);
	if (!regular && depth.folders) {
		return true;
	}
	struct input_file input = input_file_named(is_stdin ? "<stdin>" : path, depth);
	input.size = regular ? status.st_size : UNKNOWN;
	input.modified_ns = file_modified(&status);
	if (is_stdin || !regular) {
		input.descriptor = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	}
	return add_file(inputs, input, depth);
}

bool input_files_add(struct input_files *inputs, const char *path)
{
	return add_path(inputs, path, (struct depth){ 0 });
}

void input_files_free(struct input_files *inputs)
{
	for (size_t i = 0; i < inputs->count; i++) {
		input_file_free(&inputs->all[i]);
	}
	if (inputs->has_spool) {
		close(inputs->spool);
	}
	map_clear(&inputs->seen, NULL);
	free(inputs->all);
}
