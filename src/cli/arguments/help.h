/* The text of --help, from the tables of commands and options. */
#ifndef HELP_H
#define HELP_H
#include <stdio.h>

void help_write(FILE *out);
#endif
