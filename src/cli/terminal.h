/* Messages, the progress bar and signals. */
#ifndef TERMINAL_H
#define TERMINAL_H
#include <signal.h>
#include <stdint.h>

/* Writes "gcsift: message" on standard error. */
void terminal_note(const char *message);
/* Draws a bar on a terminal once reading has taken half a second. The total may be unknown. */
void terminal_progress(int64_t done, int64_t total);
void terminal_end_progress(void);

/* Until this is called, Ctrl-C ends the program. After it, the first one sets the flag instead. */
const volatile sig_atomic_t *terminal_catch_interrupt(void);
/* From here on, a signal that ends the program removes any unfinished output file first. */
void terminal_prepare_signals(void);
#endif
