/* The names that the JVM, Docker, the kubelet and logrotate give to rotated files. */
#ifndef ROTATION_H
#define ROTATION_H
#include <stdbool.h>
#include <stdint.h>

/* "logs/gc.log.3.gz" gives "logs/gc.log" and 3. The number may be unknown. The caller frees it. */
char *rotation_stem(const char *path, int64_t *number);
bool rotation_is_compressed(const char *path);
#endif
