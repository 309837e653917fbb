/* Runs a shell command with more JVM options in its environment, and passes on its output without
 * the lines in which JVMs announce those options. */
#ifndef RELAY_H
#define RELAY_H
#include <signal.h>

#include "base/failure.h"

enum option_variable { FOR_EVERY_JVM, FOR_JAVA_9_ON, OPTION_VARIABLES };

struct relayed_command {
	const char *text;
	const char *options[OPTION_VARIABLES]; /* put ahead of what the variables hold; or NULL */
	const char *folder; /* a warning that names it is ours, and is left out too */
	const volatile sig_atomic_t *stop;
};

/* Fails unless the command exits with 0. */
bool relay_run(const struct relayed_command *command, struct failure *failure);
#endif
