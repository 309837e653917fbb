#include <jansson.h>
#include <locale.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/arguments/help.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "parse/lex/rule_samples.h"

static void exit_for_lack_of_memory(void)
{
	output_abandon();
	fputs("gcsift: out of memory\n", stderr);
	_exit(STATUS_ERROR);
}

static void *allocate_for_json(size_t size)
{
	return memory_resize(NULL, size, 1);
}

static enum status run_command(const struct options *options, struct failure *failure)
{
	enum status status = STATUS_ERROR;
	struct grammar *grammar =
	    grammar_load(options->grammars.items, options->grammars.count, failure);
	if (grammar && (!options->grammars.count || samples_check(grammar, true, failure))) {
		status = options->command->run(&(struct invocation){ options, grammar, failure });
	}
	grammar_free(grammar);
	return status;
}

int main(int argc, char **argv)
{
	struct failure failure = { 0 };
	struct options options;
	enum status status = STATUS_DONE;
	memory_on_exhaustion(exit_for_lack_of_memory);
	json_set_alloc_funcs(allocate_for_json, free);
	/* For the names in archives; all else ignores the locale. Older macOS has only the second. */
	if (!setlocale(LC_CTYPE, "C.UTF-8")) {
		setlocale(LC_CTYPE, "en_US.UTF-8");
	}
	terminal_prepare_signals();
	if (options_parse(&options, argc, argv, &failure)) {
		if (options.help) {
			help_write(stdout);
		} else if (options.version) {
			puts("gcsift " GCSIFT_VERSION);
		} else if (options.shell) {
			completions_write(options.shell, stdout);
		} else {
			status = run_command(&options, &failure);
		}
	}
	options_free(&options);
	if (!output_close(&(struct output){ stdout, "standard output" }, &failure)) {
		terminal_note(failure.message);
		return STATUS_ERROR;
	}
	return (int)status;
}
