/* Finds runs that hold the same pauses of one JVM. Repeats are dropped as lines are read, but that
 * cannot reach into a saved report, or across inputs that were read apart. */
#ifndef OVERLAPS_H
#define OVERLAPS_H
#include "base/failure.h"
#include "model/run.h"

/* One output may give a size in whole mebibytes, and another more finely. */
static inline bool sizes_may_agree(int64_t a, int64_t b)
{
	return !known(a) || !known(b) || value_near(a, b, MIB);
}

/* Fails, naming two of the stretches, if their sum would count some time twice. Settles them. */
bool runs_are_apart(const struct run_list *list, struct failure *failure);

typedef void output_left_out(void *context, const struct run *fuller, const struct run *lesser);
/* For logs that are followed, and so read apart: where two are outputs of one JVM, tells of the
 * lesser stretch and frees it. Settles them. */
void runs_keep_fuller_outputs(struct run_list *list, output_left_out *tell, void *context);

static inline const char *run_file_name(const struct run *run)
{
	return run->file ? run->file : run_title(run);
}
#endif
