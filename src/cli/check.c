#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "report/render.h"

struct budgets {
	struct budget *items;
	size_t count;
	struct failure *failure;
	size_t line;
};

static bool add_budget(struct budgets *budgets, struct span expression)
{
	struct budget budget;
	if (!budget_parse(expression, &budget, budgets->failure)) {
		return failure_locate(budgets->failure, "%.*s", (int)expression.length, expression.text);
	}
	APPEND(budgets->items, budgets->count, budget);
	return true;
}

static bool take_budget_line(void *context, struct span line, enum line_end end)
{
	struct budgets *budgets = context;
	const char *comment = memchr(line.text, '#', line.length);
	const char *stop = comment ? comment : line.text + line.length;
	const char *start = line.text;
	(void)end;
	budgets->line++;
	while (start < stop && (unsigned char)*start <= ' ') {
		start++;
	}
	while (start < stop && (unsigned char)stop[-1] <= ' ') {
		stop--;
	}
	return start == stop || add_budget(budgets, span_between(start, stop));
}

static bool read_budget_file(struct budgets *budgets, const char *path)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0) {
		return fail(budgets->failure, "%s: %s", path, strerror(errno));
	}
	enum payload payload = PAYLOAD_TEXT;
	struct bytes *bytes = bytes_decode(
	    bytes_from_descriptor(descriptor, 0, UNKNOWN, NULL, budgets->failure), &payload);
	struct lines lines = { .take = take_budget_line, .context = budgets };
	size_t before = budgets->count;
	budgets->line = 0;
	for (ssize_t got = 1; got > 0;) {
		size_t room = 0;
		char *space = lines_space(&lines, &room);
		got = bytes_read(bytes, space, room);
		got = got > 0 && lines_add(&lines, (size_t)got);
	}
	lines_flush(&lines, LINE_WHOLE);
	lines_free(&lines);
	bytes_close(bytes);
	close(descriptor);
	if (budgets->failure->failed) {
		return failure_locate(budgets->failure, "%s:%zu", path, budgets->line);
	}
	return budgets->count > before || fail(budgets->failure, "%s holds no budget", path);
}

static bool gather_budgets(struct budgets *budgets, const struct options *options)
{
	for (size_t i = 0; i < options->requirements.count && !budgets->failure->failed; i++) {
		add_budget(budgets, span_of(options->requirements.items[i]));
	}
	for (size_t i = 0; i < options->budget_files.count && !budgets->failure->failed; i++) {
		read_budget_file(budgets, options->budget_files.items[i]);
	}
	if (!budgets->count && !options->baselines.count && !options->fail_on) {
		fail(budgets->failure,
		     "nothing to check: give --require, --budget, --baseline or --fail-on");
	}
	return !budgets->failure->failed;
}

static void write_verdicts(const struct invocation *invocation, const struct verdicts *verdicts,
                           const struct summary *summary)
{
	const struct options *options = invocation->options;
	struct output output;
	if (output_open(&output, options->output, false, invocation->failure)) {
		options->format->write_verdicts(verdicts, summary,
		                                (struct style){ .colour = output_has_colour(&output) },
		                                output.stream);
	}
	if (output_close(&output, invocation->failure) && options->junit) {
		if (output_open(&output, options->junit, false, invocation->failure)) {
			check_write_junit(verdicts, output.stream);
		}
		output_close(&output, invocation->failure);
	}
}

static enum status judge(const struct invocation *invocation, const struct budgets *budgets,
                         const struct summary *baseline, const struct summary *candidate)
{
	static const enum status statuses[VERDICT_COUNT] = {
		[VERDICT_SKIPPED] = STATUS_CANNOT_TELL,
		[VERDICT_PASS] = STATUS_DONE,
		[VERDICT_UNKNOWN] = STATUS_CANNOT_TELL,
		[VERDICT_FAIL] = STATUS_CHECK_FAILED,
	};
	const struct options *options = invocation->options;
	struct verdicts verdicts = { 0 };
	if (baseline) {
		verdicts_check_baseline(&verdicts, baseline, candidate, &options->tolerances);
		verdicts_note_differences(&verdicts, baseline, candidate);
		verdicts_check_input(&verdicts, baseline, "the baseline");
	}
	for (size_t i = 0; i < budgets->count; i++) {
		verdicts_check_budget(&verdicts, candidate, &budgets->items[i]);
	}
	if (options->fail_on) {
		verdicts_check_findings(&verdicts, candidate, options->fail_on);
	}
	verdicts_check_input(&verdicts, candidate, baseline ? "the candidate" : "the log");
	write_verdicts(invocation, &verdicts, candidate);
	enum status status = statuses[verdicts_overall(&verdicts)];
	verdicts_free(&verdicts);
	return status;
}

enum status command_check(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct budgets budgets = { .failure = invocation->failure };
	struct input_set candidate = { 0 };
	struct input_set baseline = { 0 };
	enum status status = STATUS_ERROR;
	if (options->list_metrics) {
		metrics_write_list(stdout);
		return STATUS_DONE;
	}
	bool ready = gather_budgets(&budgets, options) &&
	             input_set_open(&candidate, invocation, options->inputs) &&
	             input_set_summarise(&candidate);
	if (ready && options->baselines.count) {
		ready = input_set_open(&baseline, invocation, options->baselines) &&
		        input_set_summarise(&baseline) && input_sets_agree(&baseline, &candidate);
	}
	if (ready) {
		status = judge(invocation, &budgets, options->baselines.count ? &baseline.summary : NULL,
		               &candidate.summary);
	}
	input_set_close(&baseline);
	input_set_close(&candidate);
	free(budgets.items);
	return status;
}
