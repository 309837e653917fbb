#include "pipeline/order/file_order.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/threads.h"
#include "pipeline/identity/outputs.h"
#include "track/join/links.h"

enum { PROBE_STEP = 2048, PROBE_MOST = 1 << 20, PROBE_COLLECTIONS = 3, COMPARE_BYTES = 1 << 15 };

struct candidate {
	struct ordered_file file;
	size_t index;
	int64_t first_event[4]; /* copies of a log agree on this */
	int collections;
	bool is_copy;
	size_t group; /* the index of the first file in its group */
	bool group_has_dates;
};

int64_t rotation_family(const char *stem)
{
	return (int64_t)(text_hash(span_of(stem)) >> 12);
}

static void note_event(void *context, const struct run *run, const struct event *event)
{
	struct candidate *candidate = *(struct candidate **)context;
	(void)run;
	if (!candidate->first_event[0]) {
		const int64_t first[] = { event->line, event->value[F_AT], event->value[F_TIME],
			                      event->value[F_DURATION] };
		memcpy(candidate->first_event, first, sizeof first);
	}
	candidate->collections += event->type == EVENT_PAUSE || event_hints(event, HINT(CYCLE));
}

static bool begins_record(struct reader *reader, const char *text, size_t length)
{
	const char *newline = memchr(text, '\n', length);
	struct line line = { .text = text, .length = newline ? (size_t)(newline - text) : length };
	const struct lexed *lexed = lexer_read(reader->lexer, &line);
	/* Decorators without a clock may be the last few of a line that the cut went through. */
	bool has_clock = lexed->dialect != DIALECT_UNIFIED ||
	                 lexed->decorators & (HAS_DATE | HAS_UPTIME | HAS_TICKS);
	return wrapper_may_apply(text, length)
	           ? *text == '{' || date_scan(text, text + length).length
	           : lexed->token_count && lexed->tokens[0].role == ROLE_STAMP && has_clock &&
	                 (*text == '[' || is_digit(*text));
}

static void probe(struct candidate *candidate, const struct input_files *inputs,
                  struct reader *reader)
{
	struct ordered_file *file = &candidate->file;
	struct opened opened;
	*reader->failure = (struct failure){ 0 };
	reader->demux.stamped_lines = 0;
	if (input_file_open(inputs, file->input, &opened, reader->failure)) {
		reader_begin_file(reader, file->input->name, file->family, file->input->number);
		ssize_t got = 1;
		for (size_t read = 0;
		     got > 0 && read < PROBE_MOST && candidate->collections < PROBE_COLLECTIONS;
		     read += (size_t)got) {
			size_t room = 0;
			char *space = reader_space(reader, &room);
			got = bytes_read(opened.bytes, space, PROBE_STEP);
			file->begins_record |= !read && got > 0 && begins_record(reader, space, (size_t)got);
			got = got > 0 && reader_add(reader, (size_t)got) ? got : 0;
		}
		reader_finish(reader);
		file->detail = reader->demux.stamped_lines / value_max(candidate->collections, 1);
	}
	input_file_close(&opened);
	struct run_list *found = &reader->ledger.stretches;
	if (found->count) {
		file->head = found->runs[0];
		found->runs[0] = NULL;
		/* Only its place is of use, and there may be thousands. */
		totals_free(&file->head->totals);
		totals_start(&file->head->totals, 0);
	}
	reader_forget_stretches(reader);
}

static size_t fill(struct bytes *bytes, char *block)
{
	size_t filled = 0;
	ssize_t got = 1;
	while (filled < COMPARE_BYTES &&
	       (got = bytes_read(bytes, block + filled, COMPARE_BYTES - filled)) > 0) {
		filled += (size_t)got;
	}
	return filled;
}

/* Whichever of the two is the same as the other, or an earlier snapshot of it; NULL if neither. */
static struct candidate *redundant_of(const struct input_files *inputs, struct candidate *a,
                                      struct candidate *b)
{
	struct failure failure = { 0 };
	struct opened first = { .descriptor = -1 };
	struct opened second = { .descriptor = -1 };
	struct candidate *redundant = NULL;
	bool alike = input_file_open(inputs, a->file.input, &first, &failure) &&
	             input_file_open(inputs, b->file.input, &second, &failure);
	while (alike && !redundant) {
		char blocks[2][COMPARE_BYTES];
		size_t a_count = fill(first.bytes, blocks[0]);
		size_t b_count = fill(second.bytes, blocks[1]);
		alike = memcmp(blocks[0], blocks[1], a_count < b_count ? a_count : b_count) == 0;
		if (alike && (a_count < COMPARE_BYTES || b_count < COMPARE_BYTES)) {
			redundant = a_count < b_count ? a : b;
		}
	}
	input_file_close(&first);
	input_file_close(&second);
	return failure.failed ? NULL : redundant;
}

static int by_first_event(const void *left, const void *right)
{
	const struct candidate *a = left;
	const struct candidate *b = right;
	int order = memcmp(a->first_event, b->first_event, sizeof a->first_event);
	return order ? order : value_compare((int64_t)a->index, (int64_t)b->index);
}

static void find_copies(const struct input_files *inputs, struct candidate *candidates,
                        size_t count)
{
	memory_sort(candidates, count, sizeof *candidates, by_first_event);
	struct candidate *kept = candidates;
	for (struct candidate *next = candidates + 1; next < candidates + count; next++) {
		bool suspect = next->first_event[0] &&
		               memcmp(kept->first_event, next->first_event, sizeof next->first_event) == 0;
		struct candidate *redundant = suspect ? redundant_of(inputs, kept, next) : NULL;
		if (redundant) {
			redundant->is_copy = true;
		}
		kept = redundant == next ? kept : next;
	}
}

struct group {
	size_t first, members;
	bool lacks_dates;
};

static struct group *group_for(struct map *groups, struct span key, size_t index)
{
	struct group *group = map_get(groups, key);
	if (!group) {
		group = memory_zeroed(1, sizeof *group);
		group->first = index;
		map_put(groups, key, group);
	}
	return group;
}

static int64_t start_date(const struct run *head)
{
	return head ? value_plus(head->continuity.begin, head->continuity.first_origin) : UNKNOWN;
}

/* A rotated set is a group. So are the other logs of a folder, which may be pieces by other names.
 */
static struct group *group_of(struct map *groups, struct candidate *candidate)
{
	const char *stem = candidate->file.input->stem;
	struct group *set = group_for(groups, span_of(stem), candidate->index);
	const char *slash = strrchr(stem, '/');
	candidate->file.in_set = set->members > 1;
	if (candidate->file.in_set || !candidate->file.head) {
		return set;
	}
	return group_for(groups, span_between(stem, slash ? slash + 1 : stem), candidate->index);
}

static void form_groups(struct candidate *candidates, size_t count)
{
	struct map groups = { 0 };
	for (size_t i = 0; i < count; i++) {
		group_for(&groups, span_of(candidates[i].file.input->stem), i)->members++;
	}
	for (size_t i = 0; i < count; i++) {
		const struct run *head = candidates[i].file.head;
		group_of(&groups, &candidates[i])->lacks_dates |= head && !known(start_date(head));
	}
	for (size_t i = 0; i < count; i++) {
		const struct group *group = group_of(&groups, &candidates[i]);
		candidates[i].group = group->first;
		candidates[i].group_has_dates = !group->lacks_dates;
	}
	map_clear(&groups, free);
}

enum { SORT_KEYS = 7 };

static void sort_keys(const struct candidate *candidate, int64_t *keys)
{
	const struct run *head = candidate->file.head;
	keys[0] = (int64_t)candidate->group;
	keys[1] = !head; /* a file with no event holds only a JVM's last words */
	keys[2] = candidate->group_has_dates ? start_date(head) : 0;
	keys[3] =
	    head && !run_has(head, TRAIT_JVM_START) ? value_or(head->continuity.begin, 0) : UNKNOWN;
	keys[4] = head && known(keys[3])
	              ? value_or(head->continuity.first_id, head->continuity.opened_time)
	              : 0;
	keys[5] = candidate->file.in_set ? candidate->file.input->modified_ns : 0;
	keys[6] = (int64_t)candidate->index;
}

static int by_reading_order(const void *left, const void *right)
{
	int64_t a[SORT_KEYS];
	int64_t b[SORT_KEYS];
	sort_keys(left, a);
	sort_keys(right, b);
	int order = 0;
	for (size_t i = 0; i < SORT_KEYS && !order; i++) {
		order = value_compare(a[i], b[i]);
	}
	return order;
}

struct probing {
	const struct input_files *inputs;
	const struct grammar *grammar;
	struct candidate *candidates;
	size_t count;
	struct vocabulary *vocabularies;
	_Atomic size_t next, next_vocabulary;
};

static void *probe_some(void *context)
{
	struct probing *probing = context;
	struct failure failure = { 0 };
	struct candidate *current = NULL;
	struct recording recording = {
		.sink = { .context = &current, .event = note_event, .takes_only_rows = true }
	};
	struct reader *reader = reader_new(
	    probing->grammar, &recording, &probing->vocabularies[probing->next_vocabulary++], &failure);
	for (size_t i = 0; (i = probing->next++) < probing->count;) {
		current = &probing->candidates[i];
		if (!current->file.input->piped) {
			probe(current, probing->inputs, reader);
		}
	}
	reader_free(reader);
	return NULL;
}

/* Nothing says whose log it is part of, so it may overlap the file before it, wherever that is. */
static bool is_undated_piece(const struct ordered_file *file)
{
	return file->head && !file->in_set && !run_has(file->head, TRAIT_JVM_START) &&
	       !link_start_is_known(file->head);
}

void file_order_make(struct file_order *order, const struct input_files *inputs,
                     const struct grammar *grammar, size_t threads)
{
	struct candidate *candidates = NULL;
	size_t count = 0;
	*order = (struct file_order){ 0 };
	for (struct input_file *input = inputs->all; input != END_OF(inputs->all, inputs->count);
	     input++) {
		if (input->payload == PAYLOAD_TEXT) {
			APPEND(candidates, count,
			       (struct candidate){ .file = { input, rotation_family(input->stem) },
			                           .index = count });
		}
	}
	if (count > 1) {
		order->vocabulary_count = threads_worth(threads, count);
		order->vocabularies = memory_zeroed(order->vocabulary_count, sizeof *order->vocabularies);
		threads_run(probe_some,
		            &(struct probing){ inputs, grammar, candidates, count, order->vocabularies },
		            order->vocabulary_count, 0);
		form_groups(candidates, count);
		find_copies(inputs, candidates, count);
		memory_sort(candidates, count, sizeof *candidates, by_reading_order);
	}
	size_t group = SIZE_MAX;
	for (struct candidate *next = candidates; next != END_OF(candidates, count); next++) {
		const struct run *head = next->file.head;
		if (next->is_copy) {
			APPEND(order->copies, order->copy_count, next->file.input);
			run_free(next->file.head);
			continue;
		}
		/* Among several JVMs' lines, one JVM's start says nothing of the others. */
		next->file.begins_batch =
		    (next->group != group && !is_undated_piece(&next->file)) ||
		    (head && run_has(head, TRAIT_JVM_START) && !(head->source && next->file.in_set));
		group = next->group;
		APPEND(order->files, order->count, next->file);
	}
	free(candidates);
	if (order->count > 1) {
		outputs_gather(order, inputs, grammar);
	}
}

void file_order_free(struct file_order *order)
{
	for (size_t i = 0; i < order->count; i++) {
		run_free(order->files[i].head);
	}
	free(order->files);
	free(order->copies);
	for (size_t i = 0; i < order->vocabulary_count; i++) {
		vocabulary_free(&order->vocabularies[i]);
	}
	free(order->vocabularies);
}
