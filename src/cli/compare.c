#include "base/memory.h"
#include "cli/commands.h"

static void write_comparison(const struct invocation *invocation, const struct summary *sides)
{
	const struct options *options = invocation->options;
	struct comparison comparison;
	struct output output;
	comparison_build(&comparison, sides, options->inputs.items, options->inputs.count);
	if (output_open(&output, options->output, false, invocation->failure)) {
		options->format->write_comparison(&comparison, output.stream);
	}
	output_close(&output, invocation->failure);
	comparison_free(&comparison);
}

enum status command_compare(const struct invocation *invocation)
{
	const struct words *inputs = &invocation->options->inputs;
	struct input_set *sets = memory_zeroed(inputs->count, sizeof *sets);
	struct summary *sides = memory_zeroed(inputs->count, sizeof *sides);
	bool ready =
	    inputs->count >= 2 ||
	    fail(invocation->failure,
	         "compare needs two or more inputs, each a log, a folder of runs or a saved report");
	for (size_t i = 0; ready && i < inputs->count; i++) {
		ready = input_set_open(&sets[i], invocation, (struct words){ &inputs->items[i], 1 }) &&
		        input_set_summarise(&sets[i]) && input_sets_agree(&sets[i], &sets[0]);
		sides[i] = sets[i].summary;
	}
	if (ready) {
		write_comparison(invocation, sides);
	}
	for (size_t i = 0; i < inputs->count; i++) {
		input_set_close(&sets[i]);
	}
	free(sides);
	free(sets);
	return STATUS_DONE;
}
