/* A command may start several JVMs, such as a build tool and the tests that it forks. `record`
 * names each log for its JVM's role, so that like is compared with like. */
#ifndef ROLES_H
#define ROLES_H
#include "diagnose/summary.h"

/* A recorded log is called "run3.jvm-ROLE.log". */
#define ROLE_MARK ".jvm-"

/* Empty for a log that was not recorded. */
struct span role_of_file(const char *file);

struct jvm_role {
	struct span name;
	const struct summary *summary;
	const struct jvm_role *partner; /* set by roles_pair; may be NULL */
	struct summary own;
	struct run_list runs; /* borrowed */
};

struct roles {
	struct jvm_role *items;
	size_t count;
};

/* Borrows the summary and its runs. If they all have one role, that has the summary itself. */
struct roles roles_of(const struct summary *summary, const struct run_list *runs);
/* NULL if there is none. */
struct jvm_role *role_named(const struct roles *roles, struct span name);
/* Pairs roles of the same name. If as many are left on each side, as when the jars' names differ,
 * those are paired in order. */
void roles_pair(struct roles *first, struct roles *second);
/* False for a helper, such as a build tool's launcher, whose few short pauses are a matter of luck.
 * If there are only such, any that collected matters. `role` may be NULL. */
bool role_matters(const struct roles *roles, const struct jvm_role *role);
void roles_free(struct roles *roles);
#endif
