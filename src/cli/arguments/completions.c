#include "cli/arguments/completions.h"

#include <stdlib.h>

#include "base/choice.h"
#include "cli/arguments/option_table.h"

const char *const shell_names[SHELL_COUNT] = {
	[SHELL_BASH] = "bash",
	[SHELL_ZSH] = "zsh",
	[SHELL_FISH] = "fish",
};

static void write_command_names(const char *separator, FILE *out)
{
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		fprintf(out, "%s%s", i ? separator : "", commands[i].name);
	}
}

/* The fixed words that the option takes, with spaces between them. The caller frees it. */
static char *words_for(const struct option_spec *option, const struct command *command)
{
	const struct value_type *type = option->type;
	return type->offer == OFFER_FORMATS ? command_list_formats(command, " ")
	                                    : choices_join(type->choices, type->choice_count, " ");
}

/* For the inside of single quotes. Each of `specials` gets a backslash. */
static void write_quoted(const char *text, const char *specials, FILE *out)
{
	for (; *text; text++) {
		if (*text == '\'') {
			fputs("'\\''", out);
		} else {
			fprintf(out, "%s%c", strchr(specials, *text) ? "\\" : "", *text);
		}
	}
}

static void write_options(const struct command *command,
                          void (*write_option)(const struct option_spec *, const struct command *,
                                               FILE *),
                          FILE *out)
{
	for (size_t row = 0; row < option_spec_count; row++) {
		if (option_belongs_to(&option_specs[row], command)) {
			write_option(&option_specs[row], command, out);
		}
	}
}

static void write_bash_name(const struct option_spec *option, const struct command *command,
                            FILE *out)
{
	(void)command;
	fprintf(out, " --%s", option->name);
}

static void write_bash_value(const struct option_spec *option, const struct command *command,
                             FILE *out)
{
	if (!option->placeholder) {
		return;
	}
	char *words = words_for(option, command);
	fputs("\t\t", out);
	if (option->letter) {
		fprintf(out, "-%c | ", option->letter);
	}
	fprintf(out, "--%s) ", option->name);
	switch (option->type->offer) {
	case OFFER_FILES:
		fputs("return", out);
		break;
	case OFFER_METRICS:
		fputs("words=$(\"$1\" check --list-metrics | cut -d' ' -f1); compopt -o nospace", out);
		break;
	case OFFER_CHOICE_LIST:
		fprintf(out, "words='%s' chosen=${current%%\"${current##*,}\"}", words);
		break;
	case OFFER_NOTHING:
	case OFFER_CHOICE:
	case OFFER_FORMATS:
		fprintf(out, "words='%s'", words);
		break;
	}
	fputs(" ;;\n", out);
	free(words);
}

static void write_bash(FILE *out)
{
	fputs("# shellcheck shell=bash\n"
	      "_gcsift() {\n"
	      "\tlocal current=$2 previous=$3 command='' chosen='' takes_value=1 options word words\n"
	      "\t# Bash splits --name=value into three words.\n"
	      "\t[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
	      "\tfor word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
	      "\t\tcase $word in ",
	      out);
	write_command_names(" | ", out);
	fprintf(out,
	        ") command=${command:-$word} ;; esac\n"
	        "\tdone\n"
	        "\tcase ${command:-%s} in\n",
	        DEFAULT_COMMAND->name);
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		fprintf(out, "\t%s)\n\t\toptions='", commands[i].name);
		write_options(&commands[i], write_bash_name, out);
		fputs("'\n\t\tcase $previous in\n", out);
		write_options(&commands[i], write_bash_value, out);
		fputs("\t\t*) takes_value=0 ;;\n\t\tesac\n\t\t;;\n", out);
	}
	fputs("\tesac\n"
	      "\tif ((takes_value)); then\n"
	      "\t\tcompopt +o default\n"
	      "\telif [[ $current == -* ]]; then\n"
	      "\t\twords=$options\n"
	      "\telif ((COMP_CWORD == 1)); then\n"
	      "\t\twords='",
	      out);
	write_command_names(" ", out);
	fputs("'\n"
	      "\tfi\n"
	      "\tmapfile -t COMPREPLY < <(compgen -P \"$chosen\" -W \"$words\" -- "
	      "\"${current#\"$chosen\"}\")\n"
	      "}\n"
	      "complete -o default -F _gcsift gcsift\n",
	      out);
}

static void write_zsh_action(const struct option_spec *option, const struct command *command,
                             FILE *out)
{
	char *words = words_for(option, command);
	switch (option->type->offer) {
	case OFFER_NOTHING:
		fputs(" ", out);
		break;
	case OFFER_FILES:
		fputs("_files", out);
		break;
	case OFFER_METRICS:
		fputs("{compadd -S \"\" ${${(f)\"$($program check --list-metrics)\"}%% *}}", out);
		break;
	case OFFER_CHOICE_LIST:
		fprintf(out, "_sequence compadd - %s", words);
		break;
	case OFFER_CHOICE:
	case OFFER_FORMATS:
		fprintf(out, "(%s)", words);
		break;
	}
	free(words);
}

static void write_zsh_option(const struct option_spec *option, const struct command *command,
                             FILE *out)
{
	const char *equals = option->placeholder ? "=" : "";
	fputs(option->type->accumulates ? "\t\t'*'" : "\t\t", out);
	if (option->letter) {
		fprintf(out, "{-%c%s,--%s%s}", option->letter, option->placeholder ? "+" : "", option->name,
		        equals);
	} else {
		fprintf(out, "--%s%s", option->name, equals);
	}
	fputs("'[", out);
	write_quoted(option->summary, "[]\\", out);
	fputs("]", out);
	if (option->placeholder) {
		fputs(":", out);
		write_quoted(option->placeholder, ":\\", out);
		fputs(":", out);
		write_zsh_action(option, command, out);
	}
	fputs("'\n", out);
}

static void write_zsh(FILE *out)
{
	fputs("#compdef gcsift\n\n"
	      "local -a specs subcommands=(\n",
	      out);
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		fprintf(out, "\t'%s:", commands[i].name);
		write_quoted(commands[i].summary, "\\", out);
		fputs("'\n", out);
	}
	fputs(")\nlocal program=$words[1] command=${${words[2,CURRENT-1]}[(r)(", out);
	write_command_names("|", out);
	fprintf(out, ")]}\n\ncase ${command:-%s} in\n", DEFAULT_COMMAND->name);
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		fprintf(out, "%s)\n\tspecs=(\n", commands[i].name);
		write_options(&commands[i], write_zsh_option, out);
		fputs("\t)\n\t;;\n", out);
	}
	fputs("esac\n\n"
	      "_arguments -S $specs '1: :{_describe command subcommands; _files}' '*:input:_files'\n",
	      out);
}

static void write_fish_option(const struct option_spec *option, const struct command *command,
                              FILE *out)
{
	char *words = words_for(option, command);
	fprintf(out, "complete -c gcsift -n '__gcsift_runs %s' -l %s", command->name, option->name);
	if (option->letter) {
		fprintf(out, " -s %c", option->letter);
	}
	switch (option->type->offer) {
	case OFFER_NOTHING:
		fputs(option->placeholder ? " -x" : "", out);
		break;
	case OFFER_FILES:
		fputs(" -r", out);
		break;
	case OFFER_METRICS:
		fputs(" -xa '(__gcsift_metrics)'", out);
		break;
	case OFFER_CHOICE_LIST:
		fprintf(out, " -xa '(__fish_complete_list , \"string split \\' \\' \\'%s\\'\")'", words);
		break;
	case OFFER_CHOICE:
	case OFFER_FORMATS:
		fprintf(out, " -xa '%s'", words);
		break;
	}
	fputs(" -d '", out);
	write_quoted(option->summary, "\\", out);
	fputs("'\n", out);
	free(words);
}

static void write_fish(FILE *out)
{
	fputs("function __gcsift_runs\n"
	      "\tset -l named (string match -r -- '^(?:",
	      out);
	write_command_names("|", out);
	fprintf(out,
	        ")$' (commandline -opc)) %s\n"
	        "\ttest $named[1] = $argv[1]\n"
	        "end\n\n"
	        "function __gcsift_metrics\n"
	        "\tset -l words (commandline -opc)\n"
	        "\t$words[1] check --list-metrics | string replace -r ' +\\S+ +' '\\t'\n"
	        "end\n",
	        DEFAULT_COMMAND->name);
	for (size_t i = 0; i < COMMAND_COUNT; i++) {
		fprintf(out, "\ncomplete -c gcsift -n __fish_use_subcommand -a %s -d '", commands[i].name);
		write_quoted(commands[i].summary, "\\", out);
		fputs("'\n", out);
		write_options(&commands[i], write_fish_option, out);
	}
}

void completions_write(enum shell shell, FILE *out)
{
	static void (*const writers[SHELL_COUNT])(FILE *) = {
		[SHELL_BASH] = write_bash,
		[SHELL_ZSH] = write_zsh,
		[SHELL_FISH] = write_fish,
	};
	writers[shell](out);
}
