/* Has every JVM of one run of a command log into a private folder, and finds out which JVMs those
 * were. Each writes HotSpot's own log there too, which gives its version and main class. */
#ifndef JVM_LOGS_H
#define JVM_LOGS_H
#include "base/text.h"
#include "record/relay.h"

struct started_jvm {
	int64_t pid, start_ms;
	char *role;           /* its main class or jar; the second of a name is "NAME-2" */
	char *log;            /* NULL if it wrote no GC log */
	bool is_old;          /* JDK 8 or earlier */
	bool logs_by_itself;  /* an old JVM has one GC log, and its command line chose where */
	bool was_passed_over; /* a later one that `java` did not start, and so got no -Xlog */
};

/* No options reach every JVM. Only `java` reads the variable that JDK 8 ignores; JDK 8 refuses to
 * start with -Xlog in the other; and later JDKs warn of JDK 8's flags, or refuse those for
 * its finer details. One that turns up unforeseen is told to ignore them, for that run alone. */
enum reach { REACH_JAVA_9_ON, REACH_OLD_JVMS_TOO, REACH_OLD_JVMS_ONLY, REACH_OTHER_LAUNCHERS_TOO };

struct jvm_logs {
	char *folder;
	char *options[OPTION_VARIABLES];
	struct started_jvm *jvms; /* in the order in which they started */
	size_t count;
};

/* Close the logs even after a failure. */
bool jvm_logs_open(struct jvm_logs *logs, enum reach reach, struct failure *failure);
/* Call it once the command has ended. */
void jvm_logs_find(struct jvm_logs *logs);
/* The reach that would have had more of those JVMs log, or else the one that they had. */
enum reach jvm_logs_reach_needed(const struct jvm_logs *logs, enum reach had);
/* Gives the JVMs a moment to end, and returns one that has not; else NULL. */
const struct started_jvm *jvm_logs_await(const struct jvm_logs *logs);
/* Removes the folder. HotSpot's logs hold the command lines, which may hold secrets. */
void jvm_logs_close(struct jvm_logs *logs);
#endif
