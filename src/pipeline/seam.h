/* Mends the cut between two stretches, by parsing the lines on both sides of it again. */
#ifndef SEAM_H
#define SEAM_H
#include "parse/lex/lexer.h"
#include "track/join/join.h"
#include "track/window.h"

/* Set the first four members, and zero the rest. */
struct seam {
	const struct grammar *grammar;
	struct names *titles;
	const struct window *window;
	struct input_counts *counts; /* which are corrected for the lines parsed again; may be NULL */
	struct lexer *lexer;         /* made when first needed, unless one is lent */
	bool owns_lexer;
	struct failure failure;
};

struct mender seam_mender(struct seam *seam);
void seam_free(struct seam *seam);
#endif
