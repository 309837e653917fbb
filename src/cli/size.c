#include "base/memory.h"
#include "cli/commands.h"

static bool parse_budgets(const struct words *expressions, struct budget *budgets,
                          struct failure *failure)
{
	for (size_t i = 0; i < expressions->count; i++) {
		if (!budget_parse(span_of(expressions->items[i]), &budgets[i], failure) ||
		    !heap_budget_is_usable(&budgets[i], failure)) {
			return failure_locate(failure, "%s", expressions->items[i]);
		}
	}
	return true;
}

static enum status answer(const struct invocation *invocation, const struct summary *summary,
                          const struct budget *budgets)
{
	const struct options *options = invocation->options;
	const struct heap_request request = { options->heaps.items, options->heaps.count, budgets,
		                                  options->requirements.count };
	struct heap_choices choices = heap_choices_of(summary, &request);
	struct output output;
	if (output_open(&output, options->output, false, invocation->failure)) {
		options->format->write_sizes(&choices, output.stream);
	}
	output_close(&output, invocation->failure);
	enum status status = choices.sized ? STATUS_DONE : STATUS_CANNOT_TELL;
	status = choices.unmet ? STATUS_CHECK_FAILED : status;
	heap_choices_free(&choices);
	return status;
}

enum status command_size(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct budget *budgets = memory_zeroed(options->requirements.count, sizeof *budgets);
	enum status status = STATUS_ERROR;
	if (parse_budgets(&options->requirements, budgets, invocation->failure)) {
		struct input_set set;
		if (input_set_open(&set, invocation, options->inputs) && input_set_summarise(&set)) {
			summary_size_heaps(&set.summary, &set.loaded.runs);
			input_set_note_losses(&set);
			status = answer(invocation, &set.summary, budgets);
		}
		input_set_close(&set);
	}
	free(budgets);
	return status;
}
