/* Small questions about a file's path and status. */
#ifndef FILE_STATUS_H
#define FILE_STATUS_H
#include <string.h>
#include <sys/stat.h>

#include "base/value.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* What follows the last slash. */
static inline const char *path_base(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

static inline int64_t file_modified(const struct stat *status)
{
	return status->st_mtim.tv_sec * SECOND + status->st_mtim.tv_nsec;
}

/* Unlike the time of modification, this one cannot be set, and moves with permissions too. */
static inline int64_t file_changed(const struct stat *status)
{
	return status->st_ctim.tv_sec * SECOND + status->st_ctim.tv_nsec;
}

static inline bool file_is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* `path` may be NULL. */
static inline bool path_leads_to(const char *path, const struct stat *file)
{
	struct stat status;
	return path && stat(path, &status) == 0 && file_is_same(&status, file);
}
#endif
