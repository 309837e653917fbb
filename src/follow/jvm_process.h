/* Finds a running JVM's GC log through Linux's /proc. It only reads, and never attaches. */
#ifndef JVM_PROCESS_H
#define JVM_PROCESS_H
#include "parse/grammar/grammar.h"

/* Calls `add` with the log that the process has open, and with each rotated file that it wrote. If
 * there is none, the failure says how to turn logging on. `pid` is all digits. */
bool jvm_process_find_log(const char *pid, const struct grammar *grammar,
                          void (*add)(void *context, const char *path), void *context,
                          struct failure *failure);
#endif
