/* The files behind the command line's inputs, with folders and archives opened up. */
#ifndef INPUT_FILES_H
#define INPUT_FILES_H
#include <sys/stat.h>

#include "base/map.h"
#include "io/bytes.h"

struct input_file {
	char *name;
	bool named; /* on the command line, rather than found in a folder or archive */
	enum payload payload;
	char *stem;     /* the name without what rotation adds to it */
	int64_t number; /* in its rotated set; may be unknown */
	int64_t size;   /* as stored; unknown for a pipe */
	int64_t modified_ns;
	int64_t spooled_at;     /* its offset in the spool, if it is there */
	struct bytes *piped;    /* a pipe can be opened only once */
	int descriptor;         /* of the pipe */
	bool is_plain;          /* it is a log, and its bytes are; see bytes_are_plain */
	bool is_snapshot;       /* see struct bytes */
	struct remarks remarks; /* complete once the file has been read and closed */
};

/* Set the first three members, and zero the rest. */
struct input_files {
	struct failure *failure;
	const struct waiting *waiting;
	bool spools_pipes; /* so that every file can be read more than once */
	struct input_file *all;
	size_t count;
	bool has_spool;
	int spool;
	struct map seen;
};

/* A file being read. */
struct opened {
	struct bytes *bytes, *stored; /* decoded, and the layer at the bottom */
	int descriptor;
	struct input_file *input;
};

/* The file will be passed over if it turns up. */
void input_files_exclude(struct input_files *inputs, const struct stat *file);
/* "-" is standard input. */
bool input_files_add(struct input_files *inputs, const char *path);
/* Thread-safe for different files. A failure does not name the file. */
bool input_file_open(const struct input_files *inputs, struct input_file *input,
                     struct opened *opened, struct failure *failure);
void input_file_close(struct opened *opened);
void input_files_free(struct input_files *inputs);
#endif
