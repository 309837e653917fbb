/* A quick look at text, for decisions that have to be made before the grammars see it. */
#ifndef GC_SIGNS_H
#define GC_SIGNS_H
#include "base/text.h"

/* From SIGN_GC_ID on, the value grows as a log goes on. */
enum sign_kind { SIGN_NONE, SIGN_WORDS, SIGN_BANNER, SIGN_GC_ID, SIGN_UPTIME, SIGN_DATE };

struct gc_sign {
	enum sign_kind kind;
	int64_t value;
	struct span process; /* the pid or tid among the decorators; may be empty */
};

/* The first stamp in the text that has a JVM's own form, or else any sign of GC output. */
struct gc_sign gc_sign_in(struct span text);
/* What a line shows its file to be, if that is often taken for a GC log, and where the real log is.
 * NULL for other lines. */
const char *gc_lookalike(struct span line);
#endif
