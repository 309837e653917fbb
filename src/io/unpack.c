#include "io/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/value.h"

enum { TAR_BLOCK = 512 };

struct unpacker {
	struct bytes bytes;
	struct archive *archive;
	const char *format;
	char packed[1 << 16];
};

static la_ssize_t supply(struct archive *archive, void *context, const void **block)
{
	struct unpacker *self = context;
	(void)archive;
	*block = self->packed;
	return bytes_read(self->bytes.inner, self->packed, sizeof self->packed);
}

static ssize_t damaged(struct unpacker *self)
{
	return bytes_damaged(&self->bytes, self->format, archive_error_string(self->archive));
}

static ssize_t read_entry(struct bytes *bytes, char *into, size_t size)
{
	struct unpacker *self = (struct unpacker *)bytes;
	la_ssize_t got = archive_read_data(self->archive, into, size);
	return got < 0 ? damaged(self) : got;
}

static void release_unpacker(struct bytes *bytes)
{
	archive_read_free(((struct unpacker *)bytes)->archive);
}

static struct unpacker *unpacker_new(struct bytes *inner, const char *format)
{
	struct unpacker *self = bytes_layer(sizeof *self, inner, read_entry, release_unpacker);
	self->archive = memory_checked(archive_read_new());
	self->format = format;
	return self;
}

/* Only a zip's directory, at its end, shows that it is whole; so it is read from a copy. */
static bool open_zip(struct unpacker *self, int *copy)
{
	archive_read_support_format_zip_seekable(self->archive);
	*copy = temporary_file(self->bytes.failure);
	if (*copy < 0 || !known(bytes_copy(self->bytes.inner, *copy)) ||
	    lseek(*copy, 0, SEEK_SET) != 0) {
		return false;
	}
	return archive_read_open_fd(self->archive, *copy, sizeof self->packed) == ARCHIVE_OK ||
	       bytes_damaged(&self->bytes, "zip", NULL) >= 0;
}

static bool open_tar(struct unpacker *self)
{
	archive_read_support_format_tar(self->archive);
	return archive_read_open(self->archive, self, NULL, supply, NULL) == ARCHIVE_OK ||
	       damaged(self) >= 0;
}

static void finish_tar(struct unpacker *self)
{
	/* libarchive takes a cut between two members for the end. */
	if (archive_filter_bytes(self->archive, 0) - archive_read_header_position(self->archive) <
	    TAR_BLOCK) {
		bytes_damaged(&self->bytes, "tar", NULL);
	}
	/* The compressor's checksum comes after the last member. */
	while (bytes_read(self->bytes.inner, self->packed, sizeof self->packed) > 0) {
	}
}

bool unpack_members(struct bytes *packed, enum payload payload,
                    bool (*take)(void *context, const char *name, struct bytes *member),
                    void *context)
{
	struct failure *failure = packed->failure;
	struct unpacker *self = unpacker_new(packed, payload == PAYLOAD_ZIP ? "zip" : "tar");
	int copy = -1;
	bool going = payload == PAYLOAD_ZIP ? open_zip(self, &copy) : open_tar(self);
	while (going) {
		struct archive_entry *entry = NULL;
		int status = archive_read_next_header(self->archive, &entry);
		if (status == ARCHIVE_EOF) {
			break;
		}
		/* A warning is about a name that the locale cannot show. */
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
			going = damaged(self) >= 0;
		} else if (archive_entry_filetype(entry) == AE_IFREG) {
			const char *name = archive_entry_pathname(entry);
			going = take(context, name ? name : "?", &self->bytes);
		}
	}
	if (going && payload == PAYLOAD_TAR) {
		finish_tar(self);
	}
	bytes_close(&self->bytes);
	if (copy >= 0) {
		close(copy);
	}
	return !failure->failed;
}
