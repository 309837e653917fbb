#include "follow/log_finder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"
#include "io/file_status.h"
#include "io/rotation.h"

/* A folder's time may be this coarse, so a change so soon after the last need not move it. */
#define COARSEST_FILE_TIME (2 * SECOND)
/* Rotation can leave a set without a file for a moment. */
#define GONE_AFTER SECOND
/* Files that have stopped changing take turns, when there are more than this. */
enum { LOOKS_PER_SCAN = 5000, SCANS_TO_SETTLE = 20 };

enum path_kind { PATH_OTHER, PATH_FILE, PATH_FOLDER };

struct found_path {
	char *path;
	enum path_kind kind;
	bool is_link, has_complained;
	int64_t scan; /* the last that came by */
	ino_t inode;  /* these three are from the last look */
	int64_t size, changed;
	int64_t changed_in_scan;
	struct log_set *set;
	struct found_path **children;
	size_t child_count;
};

void log_set_complain(struct log_set *set, const struct reading *reading, const char *message)
{
	if (!set->has_complained) {
		reading_note(reading, "%s", message);
	}
	set->has_complained = true;
}

static void complain(const struct log_finder *finder, struct found_path *found)
{
	if (!found->has_complained && errno != ENOENT) {
		found->has_complained = true;
		reading_note(finder->reading, "%s: %s", found->path, strerror(errno));
	}
}

/* The path without links. Under /proc/PID/root that leads elsewhere, and the path stays. */
static char *resolve(const char *path)
{
	struct stat status;
	char *real = realpath(path, NULL);
	if (real && stat(path, &status) == 0 && path_leads_to(real, &status)) {
		return real;
	}
	free(real);
	return text_copy(span_of(path));
}

static char *key_of(const char *stem)
{
	char *folder = text_format("%.*s.", (int)(path_base(stem) - stem), stem);
	char *real_folder = resolve(folder);
	char *key = text_format("%s/%s", real_folder, path_base(stem));
	free(real_folder);
	free(folder);
	return key;
}

/* With no "gc.log" beside them, "gc.log-202605010247" and "gc.log.4242" were not named by rotation
 * but for the start or the pid of their JVMs, which may be running side by side. */
static bool stands_alone(const struct log_finder *finder, const char *path)
{
	enum { LEAST_PID = 100 };
	int64_t number = 0;
	char *stem = rotation_stem(path, &number);
	bool is_alone = !rotation_is_live(path, stem) && !rotation_is_compressed(path) &&
	                value_or(number, LEAST_PID) >= LEAST_PID && access(stem, F_OK) != 0;
	char *key = is_alone ? key_of(stem) : NULL;
	is_alone = is_alone && !map_get(&finder->sets_by_key, span_of(key));
	free(key);
	free(stem);
	return is_alone;
}

static char *stem_of(const char *path, bool is_alone)
{
	int64_t number = 0;
	return is_alone ? text_copy(span_of(path)) : rotation_stem(path, &number);
}

static struct log_set *set_of(struct log_finder *finder, const char *path, bool through_link)
{
	char *target = through_link ? resolve(path) : text_copy(span_of(path));
	bool is_alone = stands_alone(finder, target);
	char *stem = stem_of(target, is_alone);
	char *key = key_of(stem);
	struct log_set *set = map_get(&finder->sets_by_key, span_of(key));
	if (set) {
		free(key);
		free(stem);
	} else {
		set = memory_zeroed(1, sizeof *set);
		*set = (struct log_set){ stem, stem_of(path, is_alone), .key = key };
		map_put(&finder->sets_by_key, span_of(key), set);
		APPEND(finder->sets, finder->set_count, set);
	}
	free(target);
	return set;
}

static struct found_path *find_path(struct log_finder *finder, const char *path)
{
	struct found_path *found = map_get(&finder->found_by_path, span_of(path));
	if (!found) {
		found = memory_zeroed(1, sizeof *found);
		found->path = text_copy(span_of(path));
		map_put(&finder->found_by_path, span_of(path), found);
		APPEND(finder->found, finder->found_count, found);
	}
	return found;
}

static void forget_children(struct found_path *found)
{
	free(found->children);
	found->children = NULL;
	found->child_count = 0;
}

static void classify(struct log_finder *finder, struct found_path *found)
{
	struct stat status;
	bool exists = lstat(found->path, &status) == 0;
	found->is_link = exists && S_ISLNK(status.st_mode);
	exists = found->is_link ? stat(found->path, &status) == 0 : exists;
	enum path_kind kind = PATH_OTHER;
	if (exists && S_ISDIR(status.st_mode)) {
		kind = PATH_FOLDER;
	} else if (exists && S_ISREG(status.st_mode) && !rotation_is_compressed(found->path)) {
		kind = PATH_FILE;
	}
	if (kind != found->kind) {
		forget_children(found);
		found->changed = UNKNOWN;
		found->set = NULL;
		found->kind = kind;
	}
	if (kind == PATH_FILE && (!found->set || (found->is_link && found->inode != status.st_ino))) {
		found->set = set_of(finder, found->path, found->is_link);
		found->set->is_stirred = true;
		found->changed_in_scan = finder->scans;
	}
}

static bool holds_gc(struct log_finder *finder, struct found_path *file, const struct stat *status)
{
	bool has_grown = file->inode == status->st_ino && status->st_size > file->size;
	int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (descriptor < 0) {
		complain(finder, file);
		return false;
	}
	bool found =
	    log_probe_finds_gc(&finder->probe, descriptor, has_grown ? file->size : 0, status->st_size);
	close(descriptor);
	return found && !path_leads_to(finder->reading->output, status);
}

static bool is_past(const struct log_set *set, const struct stat *status)
{
	for (size_t i = 0; i < set->past_count; i++) {
		if (set->past[i].inode == status->st_ino && set->past[i].size == status->st_size) {
			return true;
		}
	}
	return false;
}

static void look_at_file(struct log_finder *finder, struct found_path *file)
{
	struct log_set *set = file->set;
	struct stat status;
	int64_t turns = 1 + (int64_t)finder->found_count / LOOKS_PER_SCAN;
	int64_t quiet_scans = finder->scans - file->changed_in_scan;
	set->last_listed = finder->now;
	if (set->is_followed ||
	    (quiet_scans > SCANS_TO_SETTLE && (finder->scans + file->inode) % turns) ||
	    stat(file->path, &status) != 0 ||
	    (file_changed(&status) == file->changed && status.st_size == file->size)) {
		return;
	}
	bool is_first_look = finder->scans == 1;
	if (is_first_look && status.st_size) {
		APPEND(set->past, set->past_count, (struct past_file){ status.st_ino, status.st_size });
	}
	if (!set->is_due && (is_first_look || file->has_complained || !is_past(set, &status))) {
		set->is_due = holds_gc(finder, file, &status);
	}
	file->inode = status.st_ino;
	file->size = status.st_size;
	file->changed = file_changed(&status);
	file->changed_in_scan = finder->scans;
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static void list_folder(struct log_finder *finder, struct found_path *folder)
{
	struct dirent **entries = NULL;
	int count = scandir(folder->path, &entries, is_visible, alphasort);
	if (count < 0) {
		complain(finder, folder);
		folder->changed = UNKNOWN;
	}
	forget_children(folder);
	for (int i = 0; i < count; i++) {
		char *path = text_format("%s%s%s", folder->path,
		                         text_ends_with(folder->path, "/") ? "" : "/", entries[i]->d_name);
		struct found_path *child = find_path(finder, path);
		if (entries[i]->d_type != DT_REG || child->kind != PATH_FILE || child->is_link) {
			classify(finder, child);
		}
		if (child->set) {
			child->set->is_stirred = true;
		}
		APPEND(folder->children, folder->child_count, child);
		free(path);
		free(entries[i]);
	}
	free(entries);
}

/* Links can lead to one folder by several paths, or in a circle. */
static bool is_first_visit(struct log_finder *finder, const struct stat *status)
{
	const uint64_t identity[] = { status->st_dev, status->st_ino };
	struct span key = { (const char *)identity, sizeof identity };
	bool is_first = !map_get(&finder->folders_visited, key);
	if (is_first) {
		map_put(&finder->folders_visited, key, finder);
	}
	return is_first;
}

static void visit(struct log_finder *finder, struct found_path *found, int depth)
{
	struct stat status;
	if (found->scan == finder->scans) {
		return;
	}
	found->scan = finder->scans;
	if (found->is_link || !depth) {
		classify(finder, found);
	}
	if (found->kind == PATH_FILE) {
		look_at_file(finder, found);
	}
	if (found->kind != PATH_FOLDER || depth > LIMIT_FOLDER_DEPTH ||
	    stat(found->path, &status) != 0 || !is_first_visit(finder, &status)) {
		forget_children(found);
		found->changed = found->kind == PATH_FOLDER ? UNKNOWN : found->changed;
		return;
	}
	if (file_changed(&status) != found->changed) {
		bool is_settled = !value_near(date_now(), file_changed(&status), COARSEST_FILE_TIME);
		found->changed = is_settled ? file_changed(&status) : UNKNOWN;
		list_folder(finder, found);
	}
	for (size_t i = 0; i < found->child_count; i++) {
		visit(finder, found->children[i], depth + 1);
	}
}

struct named_look {
	struct log_finder *finder;
	struct log_set *set;
};

static void look_at_named(void *context, const char *path, int64_t number)
{
	const struct named_look *look = context;
	struct found_path *file = find_path(look->finder, path);
	(void)number;
	if (!rotation_is_compressed(path)) {
		file->kind = PATH_FILE;
		file->set = look->set;
		file->scan = look->finder->scans;
		look_at_file(look->finder, file);
	}
}

/* It need not exist: JDK 8 writes to "name.0.current" rather than to the name that it was given. */
static void visit_named_file(struct log_finder *finder, const char *path)
{
	struct log_set *set = set_of(finder, path, false);
	bool exists = access(path, F_OK) == 0;
	set->is_named = set->is_stirred = true;
	if (!exists || !set->is_followed) {
		rotation_visit(set->stem, look_at_named, &(struct named_look){ finder, set });
	}
	if (exists) {
		set->last_listed = finder->now;
		set->is_due |= finder->scans == 1;
	}
}

static bool is_glob(const char *path)
{
	return strpbrk(path, "*?[") && access(path, F_OK) != 0;
}

static void visit_root(struct log_finder *finder, const char *path)
{
	struct stat status;
	if (is_glob(path)) {
		glob_t matches = { 0 };
		glob(path, 0, NULL, &matches);
		for (size_t i = 0; i < matches.gl_pathc; i++) {
			visit(finder, find_path(finder, matches.gl_pathv[i]), 0);
		}
		globfree(&matches);
	} else if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
		visit(finder, find_path(finder, path), 0);
	} else if (!text_ends_with(path, "/")) {
		visit_named_file(finder, path);
	}
}

static void free_found(void *item)
{
	struct found_path *found = item;
	free(found->children);
	free(found->path);
	free(found);
}

static void free_set(void *item)
{
	struct log_set *set = item;
	free(set->stem);
	free(set->shown);
	free(set->key);
	free(set->past);
	free(set);
}

static void drop_unvisited(struct log_finder *finder)
{
	size_t kept = 0;
	for (size_t i = 0; i < finder->found_count; i++) {
		struct found_path *found = finder->found[i];
		if (found->scan == finder->scans) {
			finder->found[kept++] = found;
		} else {
			map_remove(&finder->found_by_path, span_of(found->path));
			free_found(found);
		}
	}
	finder->found_count = kept;
}

static void drop_gone_sets(struct log_finder *finder)
{
	size_t kept = 0;
	for (size_t i = 0; i < finder->set_count; i++) {
		struct log_set *set = finder->sets[i];
		if (set->is_gone) {
			map_remove(&finder->sets_by_key, span_of(set->key));
			free_set(set);
		} else {
			finder->sets[kept++] = set;
		}
	}
	finder->set_count = kept;
}

void log_finder_scan(struct log_finder *finder)
{
	finder->probe.grammar = finder->reading->grammar;
	finder->scans++;
	finder->now = date_monotonic();
	drop_gone_sets(finder);
	for (size_t i = 0; i < finder->path_count; i++) {
		visit_root(finder, finder->paths[i]);
	}
	map_clear(&finder->folders_visited, NULL);
	drop_unvisited(finder);
	for (size_t i = 0; i < finder->set_count; i++) {
		finder->sets[i]->is_gone = finder->now - finder->sets[i]->last_listed > GONE_AFTER;
	}
}

static bool check_path(const struct log_finder *finder, const char *path, struct failure *failure)
{
	struct stat status;
	bool exists = stat(path, &status) == 0;
	int cause = errno;
	if (text_same(path, "-") || (exists && !S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))) {
		return fail(failure, "%s: only a plain file can be followed, or one pipe by itself", path);
	}
	if (exists || is_glob(path)) {
		return !exists || access(path, R_OK) == 0 || fail(failure, "%s: %s", path, strerror(errno));
	}
	char *copy = text_copy(span_of(path));
	bool may_appear = cause == ENOENT && stat(dirname(copy), &status) == 0;
	free(copy);
	char *current = text_format("%s.*.current", path);
	glob_t matches = { 0 };
	if (may_appear && glob(current, 0, NULL, &matches) != 0) {
		reading_note(finder->reading, "%s: waiting for it to appear", path);
	}
	globfree(&matches);
	free(current);
	return may_appear || fail(failure, "%s: %s", path, strerror(cause));
}

bool log_finder_check_paths(const struct log_finder *finder, struct failure *failure)
{
	for (size_t i = 0; i < finder->path_count && !failure->failed; i++) {
		check_path(finder, finder->paths[i], failure);
	}
	return !failure->failed;
}

void log_finder_free(struct log_finder *finder)
{
	map_clear(&finder->found_by_path, free_found);
	map_clear(&finder->sets_by_key, free_set);
	free(finder->found);
	free(finder->sets);
	log_probe_free(&finder->probe);
}
