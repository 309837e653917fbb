/* The compressors, behind one interface. Each goes through its own library, since libarchive
 * neither says where a member ends nor checks gzip's CRC. */
#ifndef CODECS_H
#define CODECS_H
#include "base/text.h"

/* A step advances both the input and the output. */
struct transfer {
	struct span in;
	char *out;
	size_t room;
	bool member_ended;
	const char *damage; /* NULL if there is none */
};

struct codec {
	const char *name;
	void *(*open)(void); /* the state for one member */
	void (*step)(void *state, struct transfer *transfer);
	void (*close)(void *state);
};

enum { CODEC_MAGIC_BYTES = 15 };

/* The codec whose member begins the text, or NULL. `undecided` is set if the text is too short to
 * tell. */
const struct codec *codec_at(struct span text, bool *undecided);
#endif
