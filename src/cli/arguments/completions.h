/* Completion scripts for shells, from the tables of commands and options. */
#ifndef COMPLETIONS_H
#define COMPLETIONS_H
#include <stdio.h>

enum shell { SHELL_NONE, SHELL_BASH, SHELL_ZSH, SHELL_FISH, SHELL_COUNT };
extern const char *const shell_names[SHELL_COUNT];

void completions_write(enum shell shell, FILE *out);
#endif
