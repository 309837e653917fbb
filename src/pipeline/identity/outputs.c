#include "pipeline/identity/outputs.h"

#include "base/memory.h"
#include "track/identity/overlaps.h"
#include "track/join/links.h"

/* Each output is compared with this many neighbours: in the order of reading, and by birth. */
enum { NEIGHBOURS = 8 };
enum { SAMPLE_STEP = 1 << 14, SAMPLED_COLLECTIONS = 32, SAMPLED_SAFEPOINTS = 4096 };
enum { AGREEING_WITHOUT_DATES = 3, AGREEING_OF_TEN = 9 };
/* Two stamps of one instant, each in whole milliseconds. */
#define STAMP_SLACK_NS (2 * MILLISECOND)

/* Files in a row that are one output of one JVM. */
struct output {
	struct ordered_file *files;
	size_t count;
	int64_t birth;
	struct output *leader, *next; /* of those that are read with it; the leader comes first */
	bool is_beside;               /* they are read side by side, rather than in turn */
};

struct moment {
	enum event_type type;
	int64_t start, end, id, heap_before;
};

/* An output's first events from a given time on. */
struct sample {
	const char *source;
	bool by_date;
	int64_t from;
	struct moment *moments;
	size_t count, collections;
};

struct search {
	const struct input_files *inputs;
	struct reader *reader;
	struct sample *sample;
};

static const struct run *head_of(const struct output *output)
{
	return output->files->head;
}

static int64_t birth_of(const struct run *head)
{
	return head && link_start_is_known(head) ? head->continuity.first_origin : UNKNOWN;
}

static int64_t begin_of(const struct run *head, bool by_date)
{
	return value_plus(head->continuity.begin, by_date ? head->continuity.first_origin : 0);
}

static bool has_uptime(const struct output *output)
{
	return run_has(head_of(output), TRAIT_UPTIME);
}

static bool has_dates(const struct output *output)
{
	return head_of(output)->continuity.decorators & HAS_DATE;
}

static bool is_full(const struct sample *sample)
{
	return sample->collections >= SAMPLED_COLLECTIONS || sample->count >= SAMPLED_SAFEPOINTS;
}

static void note_event(void *context, const struct run *run, const struct event *event)
{
	struct sample *sample = ((struct search *)context)->sample;
	bool is_collection = event->type == EVENT_PAUSE || event_hints(event, HINT(CYCLE));
	int64_t start = event->value[sample->by_date ? F_TIME : F_AT];
	if ((is_collection || event->type == EVENT_SAFEPOINT) && known(start) &&
	    start >= sample->from && text_same(run->source, sample->source) && !is_full(sample)) {
		APPEND(sample->moments, sample->count,
		       (struct moment){ event->type, start, value_sum(start, event->value[F_DURATION]),
		                        event->value[F_GC_ID], event->value[F_HEAP_BEFORE] });
		sample->collections += is_collection;
	}
}

static void take_sample(struct search *search, const struct output *output, struct sample *sample)
{
	struct reader *reader = search->reader;
	struct ordered_file *end = output->files + output->count;
	search->sample = sample;
	sample->source = head_of(output)->source;
	*reader->failure = (struct failure){ 0 };
	for (struct ordered_file *file = output->files; file < end && !is_full(sample); file++) {
		if (file + 1 < end && file[1].head &&
		    begin_of(file[1].head, sample->by_date) < sample->from) {
			continue;
		}
		struct opened opened;
		bool going = input_file_open(search->inputs, file->input, &opened, reader->failure);
		reader_begin_file(reader, file->input->name, file->family, file->input->number);
		while (going && !is_full(sample)) {
			going = reader_pull(reader, opened.bytes, SAMPLE_STEP) > 0;
		}
		input_file_close(&opened);
	}
	reader_abandon(reader);
	reader_forget_stretches(reader);
}

static bool agree(const struct moment *collection, const struct moment *other, bool by_safepoints)
{
	if (by_safepoints) {
		return collection->start >= other->start - STAMP_SLACK_NS &&
		       collection->end <= other->end + STAMP_SLACK_NS;
	}
	return collection->type == other->type && collection->id == other->id &&
	       collection->end == other->end &&
	       (collection->type != EVENT_PAUSE ||
	        (collection->start == other->start &&
	         sizes_may_agree(collection->heap_before, other->heap_before)));
}

/* True if the collections of `one` are also in `other`, or lie inside its safepoints. */
static bool shows_same_collections(const struct sample *one, const struct sample *other,
                                   size_t needed)
{
	bool by_safepoints = !other->collections;
	size_t tried = 0;
	size_t agreeing = 0;
	for (const struct moment *moment = one->moments;
	     other->count && moment != END_OF(one->moments, one->count); moment++) {
		if (moment->type == EVENT_SAFEPOINT || (by_safepoints && moment->type != EVENT_PAUSE) ||
		    moment->end > other->moments[other->count - 1].end) {
			continue;
		}
		bool found = false;
		for (size_t i = 0; i < other->count && !found; i++) {
			found = agree(moment, &other->moments[i], by_safepoints);
		}
		tried++;
		agreeing += found;
	}
	return agreeing >= needed && agreeing * 10 >= tried * AGREEING_OF_TEN;
}

/* Logs that are alike can only be pieces of one another, and those are read in turn. */
static bool differ_in_kind(const struct ordered_file *a, const struct ordered_file *b)
{
	int64_t traits = a->head->continuity.traits ^ b->head->continuity.traits;
	return a->head->continuity.decorators != b->head->continuity.decorators ||
	       traits & (TRAIT_PAUSES | TRAIT_SAFEPOINTS | TRAIT_WRAPPER_TIME) ||
	       a->detail > 2 * b->detail || b->detail > 2 * a->detail;
}

static bool begin_alike(const struct run *a, const struct run *b)
{
	return known(a->continuity.first_collection) &&
	       a->continuity.first_collection == b->continuity.first_collection;
}

static bool have_same_birth(const struct output *a, const struct output *b)
{
	return value_near(a->birth, b->birth, STAMP_SLACK_NS);
}

static bool were_written_together(struct search *search, const struct output *a,
                                  const struct output *b)
{
	const struct run *heads[] = { head_of(a), head_of(b) };
	bool by_date = !has_uptime(a) || !has_uptime(b);
	if (!heads[0]->continuity.decorators || !heads[1]->continuity.decorators ||
	    (by_date && !(has_dates(a) && has_dates(b))) ||
	    (known(a->birth) && known(b->birth) && !have_same_birth(a, b)) ||
	    !(differ_in_kind(a->files, b->files) || begin_alike(heads[0], heads[1]))) {
		return false;
	}
	int64_t from = value_max(begin_of(heads[0], by_date), begin_of(heads[1], by_date));
	struct sample samples[] = { { .by_date = by_date, from }, { .by_date = by_date, from } };
	take_sample(search, a, &samples[0]);
	take_sample(search, b, &samples[1]);
	size_t needed = by_date || have_same_birth(a, b) ? 1 : AGREEING_WITHOUT_DATES;
	bool together = shows_same_collections(&samples[0], &samples[1], needed) ||
	                shows_same_collections(&samples[1], &samples[0], needed);
	free(samples[0].moments);
	free(samples[1].moments);
	return together;
}

/* Outputs are merged by a clock that all of them have. */
static bool can_be_merged(const struct output *a, const struct output *b)
{
	const struct output *lists[] = { a->leader, b->leader };
	size_t count = 0;
	bool all_have_uptime = true;
	bool all_have_dates = true;
	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		for (const struct output *output = lists[i]; output; output = output->next) {
			count++;
			all_have_uptime &= has_uptime(output);
			all_have_dates &= has_dates(output);
		}
	}
	return count <= MOST_OUTPUTS && (all_have_uptime || all_have_dates);
}

static void unite(struct output *a, struct output *b, bool is_beside)
{
	struct output *leader = a->leader < b->leader ? a->leader : b->leader;
	struct output *other = a->leader < b->leader ? b->leader : a->leader;
	for (struct output *output = leader; output; output = output->next) {
		if (!output->next && output->leader == leader) {
			output->next = other;
			other = NULL;
		}
		output->leader = leader;
		output->is_beside = is_beside;
	}
}

static void try_beside(struct search *search, struct output *a, struct output *b)
{
	if (a->leader != b->leader && can_be_merged(a, b) && were_written_together(search, a, b)) {
		unite(a, b, true);
	}
}

/* Reading them in one batch does no harm if they turn out to be two JVMs'. */
static void try_in_turn(struct search *search, struct output *a, struct output *b)
{
	(void)search;
	bool are_starts = run_has(head_of(a), TRAIT_JVM_START) && run_has(head_of(b), TRAIT_JVM_START);
	if (a->leader != b->leader && !a->is_beside && !b->is_beside && have_same_birth(a, b) &&
	    (!are_starts || begin_alike(head_of(a), head_of(b)))) {
		unite(a, b, false);
	}
}

static void try_neighbours(struct search *search, struct output **list, size_t count,
                           void (*try)(struct search *, struct output *, struct output *))
{
	for (size_t i = 0; i < count; i++) {
		for (size_t n = i + 1; n < count && n - i <= NEIGHBOURS; n++) {
			try(search, list[i], list[n]);
		}
	}
}

static int by_birth(const void *left, const void *right)
{
	const struct output *a = *(const struct output *const *)left;
	const struct output *b = *(const struct output *const *)right;
	int order = value_compare(a->birth, b->birth);
	return order ? order : (a > b) - (a < b);
}

static void relate(struct output *outputs, size_t count, struct search *search)
{
	struct output **list = NULL;
	size_t listed = 0;
	for (size_t i = 0; i < count; i++) {
		outputs[i].leader = &outputs[i];
		if (head_of(&outputs[i])) {
			APPEND(list, listed, &outputs[i]);
		}
	}
	try_neighbours(search, list, listed, try_beside);
	memory_sort(list, listed, sizeof(struct output *), by_birth);
	size_t undated = 0;
	while (undated < listed && !known(list[undated]->birth)) {
		undated++;
	}
	if (undated < listed && listed > NEIGHBOURS) {
		try_neighbours(search, list + undated, listed - undated, try_beside);
	}
	try_neighbours(search, list, listed, try_in_turn);
	free(list);
}

static size_t list_outputs(const struct file_order *order, struct output **outputs)
{
	size_t count = 0;
	for (struct ordered_file *file = order->files; file < order->files + order->count; file++) {
		int64_t birth = birth_of(file->head);
		int64_t before = count ? (*outputs)[count - 1].birth : UNKNOWN;
		if (!count || file->begins_batch || file->family != file[-1].family ||
		    (known(birth) && known(before) && !value_near(birth, before, SECOND))) {
			APPEND(*outputs, count, (struct output){ .files = file, .birth = birth });
		}
		(*outputs)[count - 1].count++;
	}
	return count;
}

static int by_turn(const void *left, const void *right)
{
	const struct output *a = *(const struct output *const *)left;
	const struct output *b = *(const struct output *const *)right;
	int order =
	    a->is_beside
	        ? value_compare(run_has(head_of(b), TRAIT_PAUSES), run_has(head_of(a), TRAIT_PAUSES))
	        : value_compare(head_of(a)->continuity.begin, head_of(b)->continuity.begin);
	order = order || !a->is_beside ? order : value_compare(b->files->detail, a->files->detail);
	return order ? order : (a > b) - (a < b);
}

/* Appends the files of a leader and its followers. */
static struct ordered_file *place(struct output *leader, struct ordered_file *into)
{
	struct output **members = NULL;
	size_t count = 0;
	for (struct output *output = leader; output; output = output->next) {
		APPEND(members, count, output);
	}
	memory_sort(members, count, sizeof(struct output *), by_turn);
	for (size_t i = 0; i < count; i++) {
		for (size_t n = 0; n < members[i]->count; n++, into++) {
			*into = members[i]->files[n];
			into->output = leader->is_beside ? i + 1 : 0;
			into->begins_batch = !i && !n && (leader->files->begins_batch || leader->is_beside);
		}
	}
	free(members);
	return into;
}

void outputs_gather(struct file_order *order, const struct input_files *inputs,
                    const struct grammar *grammar)
{
	struct output *outputs = NULL;
	size_t count = list_outputs(order, &outputs);
	struct failure failure = { 0 };
	struct search search = { inputs };
	struct recording recording = {
		.sink = { .context = &search, .event = note_event, .takes_only_rows = true }
	};
	search.reader = reader_new(grammar, &recording, order->vocabularies, &failure);
	relate(outputs, count, &search);
	reader_free(search.reader);
	struct ordered_file *files = memory_zeroed(order->count, sizeof *files);
	struct ordered_file *next = files;
	for (struct output *output = outputs; output < outputs + count; output++) {
		bool follows_others = next > files && next[-1].output;
		if (output->leader == output) {
			output->files->begins_batch |= follows_others;
			next = place(output, next);
		}
	}
	free(order->files);
	order->files = files;
	free(outputs);
}
