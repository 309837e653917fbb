#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/memory.h"
#include "check/roles.h"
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

static bool pair_matters(const struct roles *roles, const struct jvm_role *role)
{
	return role_matters(roles, role) || role_matters(roles, role->partner);
}

/* A helper JVM that hardly collects, or is over before --skip is, hides nothing. */
static void check_input(struct verdicts *verdicts, const struct input_set *set,
                        const struct roles *roles, const char *side)
{
	bool has_helpers = roles->count > 1 && run_has_collected(set->summary.total.run);
	size_t before = verdicts->count;
	for (size_t i = 0; i < roles->count && verdicts->count == before; i++) {
		if (!has_helpers || pair_matters(roles, &roles->items[i])) {
			verdicts_check_input(verdicts, roles->items[i].summary, side);
		}
	}
	for (size_t i = 0; i < json_array_size(set->loaded.skipped_whole); i++) {
		const char *title = json_string_value(json_array_get(set->loaded.skipped_whole, i));
		struct span role = role_of_file(title);
		if (!role.length || role_named(roles, role)) {
			verdicts_add_doubt(verdicts, CHECK_INPUT, text_format("%s has all its runs", side),
			                   text_format("%s ended before --skip did", title));
			break;
		}
	}
}

/* Returns the length of what it put. */
static size_t put_role_ahead(char **text, struct span role)
{
	char *plain = *text;
	char *name = text_printable(role);
	*text = text_format("%s: %s", name, plain);
	size_t length = strlen(*text) - strlen(plain);
	free(name);
	free(plain);
	return length;
}

static void check_role(struct verdicts *verdicts, const struct jvm_role *role,
                       bool is_one_of_several, const struct tolerances *tolerances)
{
	size_t checks = verdicts->count;
	size_t warnings = verdicts->warning_count;
	if (role->partner) {
		struct sides sides = sides_contrast(role->partner->summary, role->summary, false);
		verdicts_check_baseline(verdicts, &sides, tolerances);
		verdicts_note_differences(verdicts, &sides);
	} else {
		verdicts_add_doubt(verdicts, CHECK_INPUT, text_format("on both sides"),
		                   text_format("the other side has no such JVM to compare it with"));
	}
	for (; is_one_of_several && role->name.length && checks < verdicts->count; checks++) {
		verdicts->checks[checks].role_length =
		    put_role_ahead(&verdicts->checks[checks].name, role->name);
	}
	for (; is_one_of_several && role->name.length && warnings < verdicts->warning_count;
	     warnings++) {
		put_role_ahead(&verdicts->warnings[warnings], role->name);
	}
}

static void check_baseline(struct verdicts *verdicts, const struct input_set *baseline,
                           struct roles *roles, const struct tolerances *tolerances)
{
	struct roles before = roles_of(&baseline->summary, &baseline->loaded.runs);
	bool several = before.count > 1 || roles->count > 1;
	roles_pair(&before, roles);
	for (const struct jvm_role *role = roles->items; role < roles->items + roles->count; role++) {
		if (!several || pair_matters(roles, role)) {
			check_role(verdicts, role, several, tolerances);
		}
	}
	for (const struct jvm_role *role = before.items; role < before.items + before.count; role++) {
		if (!role->partner && role_matters(&before, role)) {
			check_role(verdicts, role, true, tolerances);
		}
	}
	check_input(verdicts, baseline, &before, "the baseline");
	for (size_t i = 0; i < roles->count; i++) {
		roles->items[i].partner = NULL;
	}
	roles_free(&before);
}

static enum status judge(const struct invocation *invocation, const struct budgets *budgets,
                         const struct input_set *baseline, const struct input_set *set)
{
	static const enum status statuses[VERDICT_COUNT] = {
		[VERDICT_SKIPPED] = STATUS_CANNOT_TELL,
		[VERDICT_PASS] = STATUS_DONE,
		[VERDICT_UNKNOWN] = STATUS_CANNOT_TELL,
		[VERDICT_FAIL] = STATUS_CHECK_FAILED,
	};
	const struct options *options = invocation->options;
	struct verdicts verdicts = { 0 };
	const struct summary *candidate = &set->summary;
	struct roles roles = roles_of(candidate, &set->loaded.runs);
	if (baseline) {
		check_baseline(&verdicts, baseline, &roles, &options->tolerances);
	}
	for (size_t i = 0; i < budgets->count; i++) {
		verdicts_check_budget(&verdicts, candidate, &budgets->items[i]);
	}
	if (options->fail_on) {
		verdicts_check_findings(&verdicts, candidate, options->fail_on);
	}
	check_input(&verdicts, set, &roles, baseline ? "the candidate" : "the log");
	write_verdicts(invocation, &verdicts, candidate);
	enum status status = statuses[verdicts_overall(&verdicts)];
	verdicts_free(&verdicts);
	roles_free(&roles);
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
		status =
		    judge(invocation, &budgets, options->baselines.count ? &baseline : NULL, &candidate);
	}
	input_set_close(&baseline);
	input_set_close(&candidate);
	free(budgets.items);
	return status;
}
