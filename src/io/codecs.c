#include "io/codecs.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>

#include "base/memory.h"
#include "base/value.h"

static void advance(struct transfer *transfer, size_t in_left, size_t room_left)
{
	transfer->in = (struct span){ transfer->in.text + transfer->in.length - in_left, in_left };
	transfer->out += transfer->room - room_left;
	transfer->room = room_left;
}

static void *gzip_open(void)
{
	enum { EXPECT_GZIP_HEADER = 16 };
	z_stream *stream = memory_zeroed(1, sizeof *stream);
	memory_checked(inflateInit2(stream, MAX_WBITS + EXPECT_GZIP_HEADER) == Z_OK ? stream : NULL);
	return stream;
}

static void gzip_step(void *state, struct transfer *transfer)
{
	z_stream *stream = state;
	stream->next_in = (const Bytef *)transfer->in.text;
	stream->avail_in = (uInt)transfer->in.length;
	stream->next_out = (Bytef *)transfer->out;
	stream->avail_out = (uInt)transfer->room;
	int status = inflate(stream, Z_NO_FLUSH);
	advance(transfer, stream->avail_in, stream->avail_out);
	transfer->member_ended = status == Z_STREAM_END;
	if (status != Z_OK && status != Z_BUF_ERROR && status != Z_STREAM_END) {
		transfer->damage = stream->msg ? stream->msg : zError(status);
	}
}

static void gzip_close(void *state)
{
	inflateEnd(state);
	free(state);
}

static void *zstd_open(void)
{
	return memory_checked(ZSTD_createDStream());
}

static void zstd_step(void *state, struct transfer *transfer)
{
	ZSTD_inBuffer in = { transfer->in.text, transfer->in.length, 0 };
	ZSTD_outBuffer out = { transfer->out, transfer->room, 0 };
	size_t status = ZSTD_decompressStream(state, &out, &in);
	advance(transfer, in.size - in.pos, out.size - out.pos);
	transfer->member_ended = status == 0;
	transfer->damage = ZSTD_isError(status) ? ZSTD_getErrorName(status) : NULL;
}

static void zstd_close(void *state)
{
	ZSTD_freeDStream(state);
}

static void *xz_open(void)
{
	lzma_stream *stream = memory_zeroed(1, sizeof *stream);
	memory_checked(lzma_stream_decoder(stream, UINT64_MAX, 0) == LZMA_OK ? stream : NULL);
	return stream;
}

static void xz_step(void *state, struct transfer *transfer)
{
	lzma_stream *stream = state;
	stream->next_in = (const uint8_t *)transfer->in.text;
	stream->avail_in = transfer->in.length;
	stream->next_out = (uint8_t *)transfer->out;
	stream->avail_out = transfer->room;
	lzma_ret status = lzma_code(stream, LZMA_RUN);
	advance(transfer, stream->avail_in, stream->avail_out);
	transfer->member_ended = status == LZMA_STREAM_END;
	if (status != LZMA_OK && status != LZMA_BUF_ERROR && status != LZMA_STREAM_END) {
		transfer->damage = status == LZMA_MEM_ERROR ? "it needs too much memory" : "it is corrupt";
	}
}

static void xz_close(void *state)
{
	lzma_end(state);
	free(state);
}

static void *bzip2_open(void)
{
	bz_stream *stream = memory_zeroed(1, sizeof *stream);
	memory_checked(BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK ? stream : NULL);
	return stream;
}

static void bzip2_step(void *state, struct transfer *transfer)
{
	bz_stream *stream = state;
	stream->next_in = (char *)transfer->in.text;
	stream->avail_in = (unsigned)transfer->in.length;
	stream->next_out = transfer->out;
	stream->avail_out = (unsigned)transfer->room;
	int status = BZ2_bzDecompress(stream);
	advance(transfer, stream->avail_in, stream->avail_out);
	transfer->member_ended = status == BZ_STREAM_END;
	transfer->damage = status < BZ_OK ? "it is corrupt" : NULL;
}

static void bzip2_close(void *state)
{
	BZ2_bzDecompressEnd(state);
	free(state);
}

static const struct codec gzip = { "gzip", gzip_open, gzip_step, gzip_close };
static const struct codec zstd = { "zstd", zstd_open, zstd_step, zstd_close };
static const struct codec xz = { "xz", xz_open, xz_step, xz_close };
static const struct codec bzip2 = { "bzip2", bzip2_open, bzip2_step, bzip2_close };

static const struct magic {
	const struct codec *codec;
	size_t length;
	char bytes[CODEC_MAGIC_BYTES + 1];
	unsigned char free_bits[CODEC_MAGIC_BYTES];
} magics[] = {
	{ &gzip, 3, "\x1f\x8b\x08" },
	{ &zstd, 4, "\x28\xb5\x2f\xfd" },
	{ &zstd, 4, "\x50\x2a\x4d\x18" }, /* the skippable frame that pzstd begins with */
	{ &xz, 6, "\3757zXZ\0" },
	/* A log may quote the first ten bytes. After the CRC comes one that is never text. */
	{ &bzip2, 15, "BZh01AY&SY", { [3] = 0xf, [10] = 0xff, 0xff, 0xff, 0xff, 0x7 } },
	{ &bzip2, 10, "BZh0\x17rE8P\x90", { [3] = 0xf } }, /* an empty file */
};

const struct codec *codec_at(struct span text, bool *undecided)
{
	*undecided = false;
	for (const struct magic *magic = magics; magic < magics + COUNT_OF(magics); magic++) {
		size_t same = 0;
		while (same < magic->length && same < text.length &&
		       (char)(text.text[same] & ~magic->free_bits[same]) == magic->bytes[same]) {
			same++;
		}
		if (same == magic->length) {
			return magic->codec;
		}
		*undecided |= same == text.length;
	}
	return NULL;
}
