/* PowerShell's redirection saves UTF-16. */
#include <errno.h>
#include <iconv.h>

#include "base/memory.h"
#include "io/bytes.h"

struct utf16 {
	struct bytes bytes;
	iconv_t converter;
	char *next;
	size_t left;
	char encoded[1 << 15];
};

static ssize_t read_utf16(struct bytes *bytes, char *into, size_t size)
{
	struct utf16 *self = (struct utf16 *)bytes;
	for (;;) {
		char *out = into;
		size_t room = size;
		bool stuck = iconv(self->converter, &self->next, &self->left, &out, &room) == (size_t)-1;
		if (room < size) {
			return (ssize_t)(size - room);
		}
		if (stuck && errno != EINVAL) {
			return bytes_damaged(bytes, "UTF-16", strerror(errno));
		}
		self->next = memmove(self->encoded, self->next, self->left);
		ssize_t got =
		    bytes_read(bytes->inner, self->encoded + self->left, sizeof self->encoded - self->left);
		if (got <= 0) {
			return got; /* half a character at the end is part of a torn line */
		}
		self->left += (size_t)got;
	}
}

static void release_utf16(struct bytes *bytes)
{
	iconv_close(((struct utf16 *)bytes)->converter);
}

struct bytes *bytes_from_utf16(struct bytes *inner)
{
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)converter == -1) {
		fail(inner->failure, "this system cannot convert UTF-16: %s", strerror(errno));
		return inner;
	}
	struct utf16 *self = bytes_layer(sizeof *self, inner, read_utf16, release_utf16);
	self->converter = converter;
	self->next = self->encoded;
	return &self->bytes;
}
