#include "io/order/oldest_first.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "io/exports/record.h"
#include "io/order/survey.h"

enum { PEEK_BYTES = 1 << 12, SURVEY_BYTES = 1 << 20, UNMAP_BYTES = 1 << 20 };
/* How long the first lines of a live pipe are held back to see which way they run. */
#define PATIENCE (300 * MILLISECOND)

enum direction { UNDECIDED, FORWARD, BACKWARD };

struct sorter {
	struct bytes bytes;
	struct survey survey;
	enum direction direction;
	size_t held;     /* of the peeked bytes, those that have been surveyed */
	size_t surveyed; /* in all */
	bool passed_gc_lines;
	struct reversal reversal;
	char *copy; /* the input, mapped from a temporary file */
	size_t mapped;
	size_t unread; /* the length of what lies ahead of the current group of lines */
	struct span group;
};

static void survey_peeked(struct sorter *self, bool ended)
{
	struct span peeked = bytes_peeked(self->bytes.inner);
	while (self->held < peeked.length && !survey_is_sure_of_forward(&self->survey)) {
		struct span line = { peeked.text + self->held, peeked.length - self->held };
		const char *newline = memchr(line.text, '\n', line.length);
		if (!newline && !ended) {
			return;
		}
		line.length = newline ? (size_t)(newline - line.text) : line.length;
		survey_take(&self->survey, line);
		self->held += line.length + (newline != NULL);
		self->surveyed += line.length + 1;
	}
}

/* Leaves the direction undecided if a live pipe has lines that should wait no longer. */
static void decide(struct sorter *self)
{
	struct bytes *inner = self->bytes.inner;
	struct survey *survey = &self->survey;
	int64_t deadline = UNKNOWN;
	for (bool ended = false;;) {
		survey_peeked(self, ended);
		self->bytes.remarks.resembles = survey->resembles;
		if (survey->is_inside_json) {
			fail(inner->failure, "its GC output lies in a JSON document whose beginning is "
			                     "missing, or has other text above it");
		}
		size_t length = self->surveyed + bytes_peeked(inner).length - self->held;
		if (ended || length >= SURVEY_BYTES || survey_is_sure_of_forward(survey)) {
			self->direction = survey_finds_backward(survey) ? BACKWARD : FORWARD;
			return;
		}
		if (self->held && inner->is_live && !survey_finds_backward(survey)) {
			deadline = value_or(deadline, self->passed_gc_lines ? 0 : date_monotonic() + PATIENCE);
			if (!bytes_arrive_by(inner, deadline)) {
				self->passed_gc_lines = survey->gc_lines > 0;
				return;
			}
		}
		ended = !bytes_peek_more(inner, PEEK_BYTES + length / 2);
	}
}

static void map_copy(struct sorter *self, int descriptor)
{
	static const char ending[1 + TEXT_SLACK] = "\n";
	int64_t length = bytes_copy(self->bytes.inner, descriptor);
	if (!known(length)) {
		return;
	}
	size_t size = (size_t)length + sizeof ending;
	errno = ENOSPC;
	char *copy = write(descriptor, ending, sizeof ending) == sizeof ending
	                 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0)
	                 : MAP_FAILED;
	if (copy == MAP_FAILED) {
		fail(self->bytes.failure, "cannot use a temporary file: %s", strerror(errno));
		return;
	}
	self->copy = copy;
	self->mapped = size;
	self->unread = (size_t)length + (length && copy[length - 1] != '\n');
}

static void begin_reversing(struct sorter *self)
{
	if (self->passed_gc_lines) {
		fail(self->bytes.failure, "its lines run newest first, but came too slowly for that "
		                          "to show in time; save them to a file first");
		return;
	}
	self->reversal = survey_reversal(&self->survey);
	int descriptor = temporary_file(self->bytes.failure);
	if (descriptor < 0) {
		return;
	}
	map_copy(self, descriptor);
	close(descriptor);
}

/* The start of the record that ends at `end`: a line, with any that belong after it. */
static size_t record_before(struct sorter *self, size_t end, int64_t *time)
{
	for (;;) {
		size_t start = end - 1;
		while (start && self->copy[start - 1] != '\n') {
			start--;
		}
		struct span line = { self->copy + start, end - 1 - start };
		bool continues = record_line_continues(line);
		if (!continues && self->reversal.keeps_untimed) {
			*time = survey_time_of(&self->survey, line, self->reversal.timing);
			continues = !known(*time);
		}
		if (!continues || !start) {
			return start;
		}
		end = start;
	}
}

/* Pages that have been read would otherwise stay in memory. */
static void unmap_read_part(struct sorter *self)
{
	size_t needed = ((self->unread + TEXT_SLACK) / UNMAP_BYTES + 1) * UNMAP_BYTES;
	if (needed < self->mapped) {
		munmap(self->copy + needed, self->mapped - needed);
		self->mapped = needed;
	}
}

static void next_group(struct sorter *self)
{
	int64_t time = UNKNOWN;
	unmap_read_part(self);
	size_t start = record_before(self, self->unread, &time);
	while (start && self->reversal.keeps_ties) {
		int64_t other = UNKNOWN;
		size_t earlier = record_before(self, start, &other);
		if (other != time) {
			break;
		}
		start = earlier;
	}
	self->group = (struct span){ self->copy + start, self->unread - start };
	self->unread = start;
}

static ssize_t read_reversed(struct sorter *self, char *into, size_t size)
{
	size_t filled = 0;
	while (filled < size && (self->group.length || self->unread)) {
		if (!self->group.length) {
			next_group(self);
		}
		size_t count = self->group.length < size - filled ? self->group.length : size - filled;
		memcpy(into + filled, self->group.text, count);
		self->group = (struct span){ self->group.text + count, self->group.length - count };
		filled += count;
	}
	return (ssize_t)filled;
}

static ssize_t read_sorted(struct bytes *bytes, char *into, size_t size)
{
	struct sorter *self = (struct sorter *)bytes;
	if (self->direction == UNDECIDED && !self->held) {
		decide(self);
	}
	if (self->direction == BACKWARD) {
		if (!self->copy) {
			begin_reversing(self);
		}
		return self->copy ? read_reversed(self, into, size) : -1;
	}
	if (self->direction == UNDECIDED) {
		size = size < self->held ? size : self->held;
		self->held -= size;
	}
	return bytes_read(bytes->inner, into, size);
}

static void release_sorter(struct bytes *bytes)
{
	struct sorter *self = (struct sorter *)bytes;
	survey_free(&self->survey);
	if (self->copy) {
		munmap(self->copy, self->mapped);
	}
}

struct bytes *oldest_first(struct bytes *lines)
{
	struct sorter *self = bytes_layer(sizeof *self, lines, read_sorted, release_sorter);
	/* These decide when they are read: a pipe may wait, and a document is costly to look into. */
	if (lines->is_live || lines->is_snapshot) {
		return &self->bytes;
	}
	decide(self);
	if (self->direction == BACKWARD) {
		self->bytes.is_snapshot = true;
		return &self->bytes;
	}
	lines->remarks.resembles = self->bytes.remarks.resembles;
	self->bytes.inner = NULL;
	bytes_close(&self->bytes);
	return lines;
}
