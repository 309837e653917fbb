/* The files behind the command line's inputs, with folders and archives opened up. */
#ifndef INPUT_FILES_H
#define INPUT_FILES_H
#include <sys/stat.h>

#include "base/map.h"
#include "io/bytes.h"

struct source {
	char *name;
	bool named; /* on the command line, rather than found in a folder or archive */
	enum content content;
	char *stem;     /* the name without what rotation adds to it */
	int64_t number; /* in its rotated set; may be unknown */
	int64_t size;   /* as stored; unknown for a pipe */
	int64_t modified_ns;
	int64_t spooled_at;  /* its offset in the spool, if it is there */
	struct bytes *piped; /* a pipe can be opened only once */
	int descriptor;      /* of the pipe */
};

/* Set the first three members, and zero the rest. */
struct sources {
	struct failure *failure;
	const struct waiting *waiting;
	bool spools_pipes; /* so that every source can be read more than once */
	struct source *all;
	size_t count;
	bool has_spool;
	int spool;
	struct map seen;
};

/* A source being read. */
struct opened {
	struct bytes *bytes, *stored; /* decoded, and the layer at the bottom */
	int descriptor;
};

/* The file will be passed over if it turns up. */
void sources_exclude(struct sources *sources, const struct stat *file);
/* "-" is standard input. */
bool sources_add(struct sources *sources, const char *path);
/* Thread-safe for different sources. A failure does not name the source. */
bool source_open(const struct sources *sources, struct source *source, struct opened *opened,
                 struct failure *failure);
void source_close(struct opened *opened);
void sources_free(struct sources *sources);
#endif
