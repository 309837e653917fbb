/* Hands lexed lines, in order, to a second thread. */
#ifndef RELAY_H
#define RELAY_H
#include "parse/lex/token.h"

struct parcel {
	struct line line;
	const struct lexed *lexed;
	struct sender *sender;
};

struct relay;

/* `take` runs on the new thread; once it returns false, the rest is dropped. NULL if no thread can
 * be had. */
struct relay *relay_start(bool (*take)(void *context, const struct parcel *parcel), void *context);
/* Room for the next parcel's values. */
int64_t *relay_values(struct relay *relay);
/* Copies the parcel and its text; drain the relay between files. False once a parcel is known to
 * have been refused. */
bool relay_send(struct relay *relay, const struct parcel *parcel);
/* Returns when all that was sent has been taken. Until the next send, the thread touches nothing.
 */
void relay_drain(struct relay *relay);
void relay_stop(struct relay *relay);
#endif
