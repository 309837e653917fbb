#include "follow/log_probe.h"

#include <unistd.h>

#include "base/limits.h"
#include "base/memory.h"

enum {
	BLOCK_BYTES = 1 << 16,
	END_BYTES = 1 << 20,
	OVERLAP_BYTES = 1 << 12 /* the last look may have ended within a record */
};

/* Most other logs have none of these, and so never reach the grammars. */
static bool has_clue(struct span block)
{
	static const char *const clues[] = { "GC",         "[gc",       "<gc-",
		                                 "<verbosegc", "safepoint", "were stopped" };
	for (size_t i = 0; i < COUNT_OF(clues); i++) {
		if (text_find(block.text, block.text + block.length, clues[i])) {
			return true;
		}
	}
	return false;
}

static void drop_reader(struct log_probe *probe)
{
	if (probe->reader) {
		reader_free(probe->reader);
		vocabulary_free(&probe->vocabulary);
	}
	probe->reader = NULL;
	probe->failure = (struct failure){ 0 };
}

static bool parses_as_gc(struct log_probe *probe, struct span block)
{
	static const struct recording recording = { 0 };
	if (!probe->reader) {
		probe->reader = reader_new(probe->grammar, &recording, &probe->vocabulary, &probe->failure);
	}
	struct reader *reader = probe->reader;
	size_t room = 0;
	reader->ledger.signs_of_gc = 0;
	reader_begin_file(reader, "", 0, UNKNOWN);
	memcpy(reader_space(reader, &room), block.text, block.length);
	reader_add(reader, block.length);
	reader_abandon(reader);
	bool found = reader->ledger.signs_of_gc > 0;
	struct run_list stretches;
	struct input_counts counts;
	reader_hand_over(reader, &stretches, &counts);
	run_list_free(&stretches);
	const struct vocabulary *names = &probe->vocabulary;
	if (probe->failure.failed ||
	    names->titles.by_text.count + names->origins.by_text.count > LIMIT_NAMES / 2) {
		drop_reader(probe);
	}
	return found;
}

bool log_probe_finds_gc(struct log_probe *probe, int descriptor, int64_t from, int64_t to)
{
	probe->block = probe->block ? probe->block : memory_zeroed(BLOCK_BYTES + TEXT_SLACK, 1);
	for (int64_t at = value_max(from - OVERLAP_BYTES, 0); at < to;
	     at = value_max(at + BLOCK_BYTES - OVERLAP_BYTES, to - END_BYTES)) {
		ssize_t got = pread(descriptor, probe->block, BLOCK_BYTES, at);
		struct span block = { probe->block, got > 0 ? (size_t)got : 0 };
		if (!at && block.length && *block.text && !bytes_begin_as_text(block)) {
			return false;
		}
		if (has_clue(block) && parses_as_gc(probe, block)) {
			return true;
		}
	}
	return false;
}

void log_probe_free(struct log_probe *probe)
{
	drop_reader(probe);
	free(probe->block);
}
