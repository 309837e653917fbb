#include "track/join.h"

#include "base/memory.h"

static bool may_be_one_jvm(const struct run *a, const struct run *b)
{
	int64_t one = a->value[R_COLLECTOR];
	int64_t other = b->value[R_COLLECTOR];
	/* A stretch of a CMS log may show only its young collector. */
	bool collectors = one == other || !one || !other || value_max(one, other) == COLLECTOR_CMS;
	bool clocks = !known(a->value[R_LOG_END]) || !known(b->value[R_LOG_END]) ||
	              run_has(a, TRAIT_UPTIME) == run_has(b, TRAIT_UPTIME);
	int64_t dialects = (a->value[R_TRAITS] | b->value[R_TRAITS]) & (TRAIT_LEGACY | TRAIT_UNIFIED);
	return collectors && clocks && dialects != (TRAIT_LEGACY | TRAIT_UNIFIED) &&
	       text_same(a->source, b->source) &&
	       (!a->version || !b->version || text_same(a->version, b->version));
}

static bool same_family(const struct run *a, const struct run *b)
{
	return a->value[R_FAMILY] == b->value[R_FAMILY];
}

/* The date minus the uptime is when the JVM started. */
static bool start_is_known(const struct run *run)
{
	return run_has(run, TRAIT_UPTIME) && !run_has(run, TRAIT_WRAPPER_TIME) &&
	       known(run->value[R_LAST_ORIGIN]);
}

bool join_same_start(const struct run *a, const struct run *b)
{
	return may_be_one_jvm(a, b) && start_is_known(a) && start_is_known(b) &&
	       value_near(a->value[R_LAST_ORIGIN], b->value[R_FIRST_ORIGIN],
	                  same_family(a, b) ? SECOND / 2 : 10 * MILLISECOND);
}

bool join_rotation_follows(const struct run *earlier, int64_t opened_time, int64_t opened_number)
{
	int64_t step = value_minus(opened_number, earlier->value[R_CLOSED_NUMBER]);
	return value_near(earlier->value[R_CLOSED_TIME], opened_time, 2 * SECOND) &&
	       (!known(step) || step == 1 || opened_number == 0);
}

enum answer { NO, UNSURE, YES };

static enum answer answer_of(bool yes)
{
	return yes ? YES : NO;
}

static int64_t id_step(const struct run *a, const struct run *b)
{
	int64_t last = value_or(a->value[R_LAST_ID], run_has(a, TRAIT_JVM_START) ? -1 : UNKNOWN);
	return value_minus(b->value[R_FIRST_ID], last);
}

/* What the JVM's own marks say: GC ids, or JDK 8's rotation lines. */
static enum answer marks_follow(const struct run *a, const struct run *b)
{
	if (known(id_step(a, b))) {
		return answer_of(id_step(a, b) <= 1);
	}
	if (known(b->value[R_OPENED_TIME]) || known(a->value[R_CLOSED_TIME])) {
		if (!known(b->value[R_OPENED_TIME])) {
			return UNSURE;
		}
		return answer_of(
		    join_rotation_follows(a, b->value[R_OPENED_TIME], b->value[R_OPENED_NUMBER]));
	}
	return UNSURE;
}

static enum answer file_numbers_follow(const struct run *a, const struct run *b)
{
	int64_t step = value_minus(b->value[R_FIRST_FILE], a->value[R_LAST_FILE]);
	if (!same_family(a, b) || !known(step) || step == 0) {
		return UNSURE;
	}
	if (step == 1 || step == -1) {
		return YES;
	}
	return b->value[R_FIRST_FILE] <= 1 ? UNSURE : NO; /* a ring may have wrapped */
}

/* Whether the log is often this quiet. */
static enum answer silence_is_usual(const struct run *a, const struct run *b, int64_t silence)
{
	int64_t usual = value_max(a->value[R_LONGEST_SILENCE], b->value[R_LONGEST_SILENCE]);
	if (!known(usual) || !known(silence)) {
		return UNSURE;
	}
	return answer_of(silence / 2 <= usual);
}

static bool comes_after(const struct run *a, const struct run *b, enum answer marks)
{
	const int64_t *first = a->value;
	const int64_t *second = b->value;
	int64_t latest = value_or(first[R_LAST_PAUSE], first[R_LOG_BEGIN]);
	return !run_has(b, TRAIT_JVM_START) && value_or(id_step(a, b), 0) >= -1 &&
	       value_minus(latest, second[R_LOG_BEGIN]) <= 2 * MILLISECOND &&
	       (marks == YES ||
	        value_minus(first[R_LOG_END], second[R_LOG_BEGIN]) <= 100 * MILLISECOND) &&
	       value_minus(first[R_CLOSED_TIME], second[R_OPENED_TIME]) <= 0;
}

enum link join_link(const struct run *earlier, const struct run *later, bool read_in_order)
{
	enum answer marks = marks_follow(earlier, later);
	if (!comes_after(earlier, later, marks) || !may_be_one_jvm(earlier, later)) {
		return LINK_NONE;
	}
	int64_t silence = value_minus(later->value[R_LOG_BEGIN], earlier->value[R_LOG_END]);
	enum answer quiet = silence_is_usual(earlier, later, silence);
	enum answer direct = marks != UNSURE ? marks : file_numbers_follow(earlier, later);
	direct = direct != UNSURE ? direct : quiet;
	bool family = same_family(earlier, later);
	bool related = join_same_start(earlier, later);
	if (start_is_known(earlier) && start_is_known(later)) {
		related |= family && marks == YES; /* the wall clock stepped */
	} else if (family) {
		related = read_in_order || direct == YES;
	} else {
		related = direct == YES && quiet == YES;
	}
	if (!related) {
		return LINK_NONE;
	}
	return direct == NO ? LINK_ACROSS_GAP : LINK_DIRECT;
}

static void close_seam(struct run *run, const struct run *later)
{
	int64_t *value = run->value;
	int64_t between = value_minus(later->value[R_BEGIN], value[R_END]);
	int64_t allocated =
	    value_not_negative(value_minus(later->value[R_HEAD_USED], value[R_TAIL_USED]));
	int64_t interval = value_not_negative(value_minus(later->value[R_HEAD_AT], value[R_TAIL_AT]));
	if (known(allocated) && run_has(run, TRAIT_IN_WINDOW) && run_has(later, TRAIT_IN_WINDOW)) {
		value[R_ALLOCATED] = value_sum(value[R_ALLOCATED], allocated);
		value[R_ALLOCATION_SPAN] = value_sum(value[R_ALLOCATION_SPAN], interval);
		value[R_TIMED_ALLOCATED] =
		    value_sum(value[R_TIMED_ALLOCATED], known(interval) ? allocated : UNKNOWN);
	}
	value[R_SPAN] = value_sum(value[R_SPAN], between);
}

static void leave_gap(struct run *run, const struct run *later)
{
	int64_t *value = run->value;
	int64_t between = value_minus(later->value[R_BEGIN], value[R_END]);
	value[R_MISSING_IDS] = value_sum(value[R_MISSING_IDS], value_minus(id_step(run, later), 1));
	/* A log filtered down to a few lines is all gaps; without them it would be all pause. */
	bool filtered = !run_has(later, TRAIT_FILE_START) && run_pause_count(later) < 2;
	if (filtered || between <= 0) {
		value[R_SPAN] = value_sum(value[R_SPAN], between);
	} else {
		value[R_GAP_TIME] = value_sum(value[R_GAP_TIME], between);
		struct step gap;
		step_reset(&gap, value[R_END]);
		gap.value[S_GAP_FROM] = value[R_END];
		gap.value[S_GAP_TO] = later->value[R_BEGIN];
		series_append(&run->series, &gap, 0);
	}
	value[R_GAPS] = value_sum(value[R_GAPS], 1);
	value[R_LOST_IN_WINDOW] = value_sum(value[R_LOST_IN_WINDOW], known(between));
}

static void append(struct run *run, struct run *later, enum link link)
{
	if (link == LINK_DIRECT) {
		close_seam(run, later);
	} else {
		leave_gap(run, later);
	}
	if (run->marked[MARK_UNFINISHED]) {
		/* The JVM lived on. Only a unified pause can be read from its last line alone. */
		free(run->marked[MARK_UNFINISHED]);
		run->marked[MARK_UNFINISHED] = NULL;
		run->value[R_LOST] = value_sum(run->value[R_LOST], !run_has(run, TRAIT_UNIFIED));
	}
	later->value[R_OPENED_TIME] = later->value[R_OPENED_NUMBER] = later->value[R_FIRST_FILE] =
	    UNKNOWN;
	run->value[R_CLOSED_TIME] = run->value[R_CLOSED_NUMBER] = run->value[R_LAST_FILE] = UNKNOWN;
	run_append(run, later);
}

struct piece {
	struct run *run;
	size_t order;
	struct piece *next;
	enum link link_to_next;
	bool follows;
};

static int compare_identity(const struct run *a, const struct run *b)
{
	static const enum run_value keys[] = { R_LOG_BEGIN, R_FIRST_ID, R_LOG_END, R_FIRST_ORIGIN,
		                                   R_HEAP_PEAK };
	int order = strcmp(a->source ? a->source : "", b->source ? b->source : "");
	for (size_t i = 0; !order && i < COUNT_OF(keys); i++) {
		order = value_compare(a->value[keys[i]], b->value[keys[i]]);
	}
	return order;
}

static int by_source_and_time(const void *left, const void *right)
{
	const struct piece *a = *(const struct piece *const *)left;
	const struct piece *b = *(const struct piece *const *)right;
	int order = compare_identity(a->run, b->run);
	if (!order && (known(a->run->value[R_LOG_BEGIN]) || a->run->saved || b->run->saved)) {
		order = value_compare(run_pause_total(a->run), run_pause_total(b->run));
	}
	return order ? order : value_compare((int64_t)a->order, (int64_t)b->order);
}

static bool is_copy(const struct run *a, const struct run *b)
{
	return (a->saved || b->saved) && compare_identity(a, b) == 0 &&
	       run_pause_total(a) == run_pause_total(b);
}

/* Gives each piece the nearest predecessor that is linked to it in the wanted way. */
static void link_pieces(struct piece **sorted, size_t count, enum link wanted)
{
	for (size_t i = 1; i < count; i++) {
		struct piece *piece = sorted[i];
		if (run_has(piece->run, TRAIT_JVM_START)) {
			continue;
		}
		for (size_t j = i; !piece->follows && j-- > 0;) {
			struct piece *earlier = sorted[j];
			if (!text_same(earlier->run->source, piece->run->source)) {
				break;
			}
			if (!earlier->next &&
			    join_link(earlier->run, piece->run, earlier->order < piece->order) == wanted) {
				earlier->next = piece;
				earlier->link_to_next = wanted;
				piece->follows = true;
			}
		}
	}
}

/* Merges a chain, and leaves the run with whichever of its pieces was read first. */
static void merge_chain(struct piece *head)
{
	struct run *run = head->run;
	struct piece *first_read = head;
	head->run = NULL;
	for (struct piece *piece = head; piece->next; piece = piece->next) {
		append(run, piece->next->run, piece->link_to_next);
		piece->next->run = NULL;
		first_read = piece->next->order < first_read->order ? piece->next : first_read;
	}
	first_read->run = run;
}

size_t join_stretches(struct run_list *list)
{
	size_t total = list->count;
	struct piece *pieces = memory_zeroed(total, sizeof *pieces);
	struct piece **sorted = memory_zeroed(total, sizeof(struct piece *));
	for (size_t i = 0; i < total; i++) {
		pieces[i] = (struct piece){ .run = list->runs[i], .order = i };
		sorted[i] = &pieces[i];
	}
	memory_sort(sorted, total, sizeof(struct piece *), by_source_and_time);
	size_t count = 0;
	for (size_t i = 0; i < total; i++) {
		if (count && is_copy(sorted[count - 1]->run, sorted[i]->run)) {
			run_free(sorted[i]->run);
			sorted[i]->run = NULL;
		} else {
			sorted[count++] = sorted[i];
		}
	}
	link_pieces(sorted, count, LINK_DIRECT);
	link_pieces(sorted, count, LINK_ACROSS_GAP);
	for (size_t i = 0; i < count; i++) {
		if (!sorted[i]->follows) {
			merge_chain(sorted[i]);
		}
	}
	list->count = 0;
	for (size_t i = 0; i < total; i++) {
		if (pieces[i].run) {
			list->runs[list->count++] = pieces[i].run;
			pieces[i].run->number = (int64_t)list->count;
		}
	}
	free(sorted);
	free(pieces);
	return total - count;
}
