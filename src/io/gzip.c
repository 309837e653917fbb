/* gzip goes through zlib because libarchive does not check its CRC. */
#include <zlib.h>

#include "base/memory.h"
#include "io/bytes.h"

struct gzip {
	struct bytes bytes;
	z_stream stream;
	bool between_members;
	unsigned char packed[1 << 16];
};

static ssize_t read_gzip(struct bytes *bytes, char *into, size_t size)
{
	struct gzip *self = (struct gzip *)bytes;
	z_stream *stream = &self->stream;
	stream->next_out = (Bytef *)into;
	stream->avail_out = (uInt)size;
	for (;;) {
		/* Tape tools pad a file with zeros after its last member. */
		while (self->between_members && stream->avail_in && !*stream->next_in) {
			stream->next_in++;
			stream->avail_in--;
		}
		self->between_members &= !stream->avail_in;
		int status = self->between_members ? Z_OK : inflate(stream, Z_NO_FLUSH);
		if (status == Z_STREAM_END) {
			self->between_members = true;
			inflateReset(stream);
		} else if (status != Z_OK && status != Z_BUF_ERROR) {
			return bytes_damaged(bytes, "gzip", stream->msg);
		}
		if (stream->avail_out < size) {
			return (ssize_t)(size - stream->avail_out);
		}
		if (!stream->avail_in) {
			ssize_t got = bytes_read(bytes->inner, (char *)self->packed, sizeof self->packed);
			if (got <= 0) {
				return got < 0 || self->between_members ? got : bytes_damaged(bytes, "gzip", NULL);
			}
			stream->next_in = self->packed;
			stream->avail_in = (uInt)got;
		}
	}
}

static void release_gzip(struct bytes *bytes)
{
	inflateEnd(&((struct gzip *)bytes)->stream);
}

struct bytes *bytes_from_gzip(struct bytes *inner)
{
	enum { EXPECT_GZIP_HEADER = 16 };
	struct gzip *self = bytes_layer(sizeof *self, inner, read_gzip, release_gzip);
	memory_checked(inflateInit2(&self->stream, MAX_WBITS + EXPECT_GZIP_HEADER) == Z_OK ? self
	                                                                                   : NULL);
	return &self->bytes;
}
