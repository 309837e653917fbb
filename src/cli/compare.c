#include "base/memory.h"
#include "check/roles.h"
#include "cli/commands.h"

static double paused_in_a_run(const struct jvm_role *role)
{
	return role ? (double)totals_pause_time(&role->summary->total.run->totals) /
	                  (double)role->runs.count
	            : 0;
}

/* Of the JVMs that a recorded command started, the one whose time in pauses differs most from its
 * partner's. Without partners, that is the one that was paused longest. */
static const struct jvm_role *most_changed(const struct roles *roles)
{
	const struct jvm_role *found = roles->items;
	for (const struct jvm_role *role = found; role < roles->items + roles->count; role++) {
		if (fabs(paused_in_a_run(role) - paused_in_a_run(role->partner)) >
		    fabs(paused_in_a_run(found) - paused_in_a_run(found->partner))) {
			found = role;
		}
	}
	return found;
}

static char *name_side(const struct options *options, size_t side, const struct jvm_role *role,
                       bool is_one_of_several)
{
	if (options->window.split.kind) {
		return text_format("%s %s", side ? "after" : "before", options->window.split.text);
	}
	return is_one_of_several ? text_format("%s (only the JVM %.*s)", options->inputs.items[side],
	                                       (int)role->name.length, role->name.text)
	                         : text_copy(span_of(options->inputs.items[side]));
}

static void write_comparison(const struct invocation *invocation, const struct input_set *sets,
                             size_t count)
{
	const struct options *options = invocation->options;
	struct summary *sides = memory_zeroed(count, sizeof *sides);
	struct roles *roles = memory_zeroed(count, sizeof *roles);
	char **names = memory_zeroed(count, sizeof *names);
	for (size_t i = 0; i < count; i++) {
		roles[i] = roles_of(&sets[i].summary, &sets[i].loaded.runs);
	}
	roles_pair(&roles[0], &roles[count - 1]);
	const struct jvm_role *shown = most_changed(&roles[0]);
	for (size_t i = 0; i < count; i++) {
		roles_pair(&roles[0], &roles[i]);
		const struct jvm_role *role = shown->partner ? shown->partner : most_changed(&roles[i]);
		sides[i] = *role->summary;
		names[i] = name_side(options, i, role, roles[i].count > 1);
	}
	struct comparison comparison = { sides, (const char *const *)names, count,
		                             options->window.split.kind != BOUND_NONE };
	struct output output;
	comparison_build(&comparison);
	if (output_open(&output, options->output, false, invocation->failure)) {
		options->format->write_comparison(&comparison, output.stream);
	}
	output_close(&output, invocation->failure);
	comparison_free(&comparison);
	for (size_t i = 0; i < count; i++) {
		roles_free(&roles[i]);
		free(names[i]);
	}
	free(names);
	free(roles);
	free(sides);
}

static bool read_each(const struct invocation *invocation, struct input_set *sets)
{
	const struct words *inputs = &invocation->options->inputs;
	bool ready = inputs->count >= 2 ||
	             fail(invocation->failure,
	                  "compare needs two or more inputs, each a log, a folder of runs or a saved "
	                  "report; or one log and --split-at");
	for (size_t i = 0; ready && i < inputs->count; i++) {
		ready = input_set_open(&sets[i], invocation, (struct words){ &inputs->items[i], 1 }) &&
		        input_set_summarise(&sets[i]) && input_sets_agree(&sets[i], &sets[0]);
	}
	return ready;
}

enum status command_compare(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	bool splits = options->window.split.kind != BOUND_NONE;
	size_t count = splits ? 2 : options->inputs.count;
	struct input_set *sets = memory_zeroed(count, sizeof *sets);
	if (splits ? input_set_open(&sets[0], invocation, options->inputs) &&
	                 input_set_split(&sets[0], &sets[1])
	           : read_each(invocation, sets)) {
		write_comparison(invocation, sets, count);
	}
	for (size_t i = 0; i < count; i++) {
		input_set_close(&sets[i]);
	}
	free(sets);
	return STATUS_DONE;
}
