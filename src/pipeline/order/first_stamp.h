/* `tail -c` may cut a legacy log within an uptime: 1234.567 then reads as 34.567, and the log
 * seems to begin with a long silence. Only the stamps that follow can tell, so the first lines wait
 * for them. */
#ifndef FIRST_STAMP_H
#define FIRST_STAMP_H
#include "model/kept_lines.h"
#include "parse/lex/lexer.h"

/* Start it zeroed. */
struct first_stamp {
	struct kept_lines waiting; /* empty unless the stamp is in doubt */
	int64_t first, second, latest;
	int64_t modulus; /* the least time that a lost digit could stand for */
	int64_t longest_silence;
	int count;
	bool is_torn;
};

/* The length of the uptime with which a line begins, with its colon; 0 if there is none. */
size_t first_stamp_length(struct span text);
/* Adds a line to those that wait. False once there are enough. */
bool first_stamp_add(struct first_stamp *doubt, struct lexer *lexer, const struct line *line);
/* True if the lines so far show that the first stamp has lost digits. */
bool first_stamp_is_torn(const struct first_stamp *doubt);
#endif
