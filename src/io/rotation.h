/* The names that the JVM, Docker, the kubelet and logrotate give to rotated files. */
#ifndef ROTATION_H
#define ROTATION_H
#include <stdbool.h>
#include <stdint.h>

/* "logs/gc.log.3.gz" gives "logs/gc.log" and 3. The number may be unknown. The caller frees it. */
char *rotation_stem(const char *path, int64_t *number);
bool rotation_is_compressed(const char *path);
/* True for the file that its set's JVM is writing to, going by its name. */
bool rotation_is_live(const char *path, const char *stem);
/* Calls `visit` with each file of the set, compressed or not, and its number. */
void rotation_visit(const char *stem,
                    void (*visit)(void *context, const char *path, int64_t number), void *context);
#endif
