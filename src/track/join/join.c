#include "track/join/join.h"

#include "base/memory.h"
#include "track/clock.h"
#include "track/join/edge_keeper.h"

/* Of the stretches that share some clue with a later one, only the nearest few are tried. */
enum { CANDIDATES_TRIED = 64 };

/* Each piece of a wrapped log dates its JVM's start anew, a little differently. */
static void align_dates(const struct run *run, struct run *later)
{
	struct continuity *log = &later->continuity;
	int64_t lag = value_minus(run->continuity.last_origin, log->first_origin);
	if (later->edges && run_has(later, TRAIT_WRAPPER_TIME) && run_has(later, TRAIT_UPTIME) &&
	    log->first_origin == log->last_origin && value_near(lag, 0, WRAPPER_LAG_NS) && lag) {
		run_shift(later, (struct shift_by){ .date_ns = lag });
		log->first_origin = log->last_origin = run->continuity.last_origin;
	}
}

static void append_continuity(struct continuity *log, struct continuity later)
{
	later.opened_time = later.opened_number = later.first_file = later.cut_at = UNKNOWN;
	later.traits &=
	    ~(TRAIT_FILE_START |
	      (continuity_has(log, TRAIT_PAUSES | TRAIT_JVM_START) ? TRAIT_UNNAMED_SAFEPOINTS : 0));
	log->closed_time = log->closed_number = log->last_file = UNKNOWN;
	members_merge(log, &later, continuity_members);
}

/* The joined stretch ends as `later` does. */
static void take_end(struct run *run, struct run *later)
{
	struct edges none = { 0 };
	struct edges *from = later->edges ? later->edges : &none;
	if (!run->edges && !later->edges) {
		return;
	}
	run->edges = run->edges ? run->edges : memory_zeroed(1, sizeof *run->edges);
	struct edges old = *run->edges;
	run->edges->tail = from->tail;
	run->edges->torn_line = from->torn_line;
	run->edges->closing = from->closing;
	run->edges->holds_pause = from->holds_pause;
	run->edges->ends_with_rotation = from->ends_with_rotation;
	from->tail = old.tail;
	from->torn_line = old.torn_line;
	from->closing = old.closing;
	kept_lines_free(&none.tail);
	kept_lines_free(&none.torn_line);
	totals_discard(&none.closing);
}

/* Without the lines on both sides, the records that were left open stay as they were closed. */
static void give_up_edge(struct run *run)
{
	edges_drop_head(run);
	if (run->edges && run->edges->closing) {
		totals_append(&run->totals, run->edges->closing, run_collector(run));
	}
	/* The JVM lived on. Only a unified pause can be read from its last line alone. */
	if (totals_take_unfinished(&run->totals) && !run_has(run, TRAIT_UNIFIED)) {
		totals_add_losses(&run->totals, (struct losses){ UNKNOWN, 1, UNKNOWN, UNKNOWN });
	}
}

static void append_rest(struct run *run, struct run *later, bool with_opening)
{
	settings_append(&run->settings, &later->settings);
	if (with_opening && later->edges && later->edges->opening) {
		totals_append(&run->totals, later->edges->opening, run_collector(run));
	}
	totals_append(&run->totals, &later->totals, run_collector(run));
	take_end(run, later);
}

bool join_directly(struct run *run, struct run *later, struct mender mender)
{
	run_unsettle(run);
	run_unsettle(later);
	align_dates(run, later);
	const struct edges *edges = later->edges;
	bool is_mended = run->edges && edges && (edges->opening || edges->head_weight);
	bool carries_on = is_mended && mender.mend(mender.context, run, later);
	if (!is_mended) {
		give_up_edge(run);
	}
	if (!is_mended || edges->opening) {
		append_rest(run, later, !is_mended);
	} else {
		settings_append(&run->settings, &later->settings);
		/* All of it has been read again, and better. */
		later->continuity.last_pause = later->continuity.first_collection = UNKNOWN;
		later->continuity.last_collection = later->continuity.longest_silence = UNKNOWN;
	}
	struct continuity *log = &run->continuity;
	int64_t silence = value_minus(later->continuity.first_collection, log->last_collection);
	log->longest_silence = value_max(log->longest_silence, silence > 0 ? silence : UNKNOWN);
	append_continuity(log, later->continuity);
	run_free(later);
	return carries_on;
}

/* `later` has to be settled. */
static void join_across_gap(struct run *run, struct run *later)
{
	int64_t resumes = later->totals.begin;
	/* A log filtered down to a few lines is all gaps; without them it would be all pause. */
	bool filtered = !run_has(later, TRAIT_FILE_START) && totals_pause_count(&later->totals) < 2;
	run_unsettle(run);
	run_unsettle(later);
	give_up_edge(run);
	int64_t missing = value_minus(link_id_step(run, later), 1);
	totals_add_losses(&run->totals, (struct losses){ missing, UNKNOWN, UNKNOWN, UNKNOWN });
	totals_leave_gap(&run->totals, resumes, filtered);
	append_rest(run, later, true);
	append_continuity(&run->continuity, later->continuity);
	run_free(later);
}

/* What two stretches of one JVM are likely to have in common. */
enum clue { CLUE_SOURCE, CLUE_FAMILY, CLUE_BIRTH, CLUE_ID, CLUE_COUNT };

struct piece {
	struct run *run;
	size_t order, rank; /* as read, and by time */
	struct piece *next;
	enum link link_to_next;
	bool follows;
	struct piece *alike[CLUE_COUNT]; /* the one before it in time that shares each clue */
};

static int compare_identity(const struct run *a, const struct run *b)
{
	const int64_t keys[][2] = {
		{ a->continuity.begin, b->continuity.begin },
		{ a->continuity.first_id, b->continuity.first_id },
		{ a->continuity.end, b->continuity.end },
		{ a->continuity.first_origin, b->continuity.first_origin },
		{ a->totals.heap_peak, b->totals.heap_peak },
	};
	int order = strcmp(a->source ? a->source : "", b->source ? b->source : "");
	for (size_t i = 0; !order && i < COUNT_OF(keys); i++) {
		order = value_compare(keys[i][0], keys[i][1]);
	}
	return order;
}

static int by_source_and_time(const void *left, const void *right)
{
	const struct piece *a = *(const struct piece *const *)left;
	const struct piece *b = *(const struct piece *const *)right;
	int order = compare_identity(a->run, b->run);
	if (!order && (known(a->run->continuity.begin) || a->run->saved || b->run->saved)) {
		order =
		    value_compare(totals_pause_time(&a->run->totals), totals_pause_time(&b->run->totals));
	}
	return order ? order : value_compare((int64_t)a->order, (int64_t)b->order);
}

bool join_finds_copy(const struct run *a, const struct run *b)
{
	return (a->saved || b->saved) && compare_identity(a, b) == 0 &&
	       totals_pause_time(&a->totals) == totals_pause_time(&b->totals);
}

/* The clue at the stretch's start or at its end; unknown if it has none. */
static int64_t clue_of(const struct run *run, enum clue clue, bool at_end)
{
	const struct continuity *log = &run->continuity;
	int64_t origin = at_end ? log->last_origin : log->first_origin;
	switch (clue) {
	case CLUE_FAMILY:
		return log->family;
	case CLUE_BIRTH:
		return known(origin) ? origin / SECOND : UNKNOWN;
	case CLUE_ID:
		return at_end ? log->last_id : log->first_id;
	default:
		return 0;
	}
}

/* The latest piece so far with this clue. */
static struct piece **latest_with(struct map *index, enum clue clue, int64_t value)
{
	const int64_t key[] = { clue, value };
	struct span bytes = { (const char *)key, sizeof key };
	struct piece **latest = map_get(index, bytes);
	if (!latest) {
		latest = memory_zeroed(1, sizeof(struct piece *));
		map_put(index, bytes, latest);
	}
	return latest;
}

static struct piece *nearer_link(struct piece **list, enum clue clue, const struct piece *piece,
                                 enum link wanted, struct piece *best)
{
	for (int tried = 0; *list && tried < CANDIDATES_TRIED;) {
		struct piece *earlier = *list;
		if (earlier->next) {
			*list = earlier->alike[clue];
			continue;
		}
		if (best && earlier->rank <= best->rank) {
			break;
		}
		if (link_between(earlier->run, piece->run, earlier->order < piece->order) == wanted) {
			return earlier;
		}
		list = &earlier->alike[clue];
		tried++;
	}
	return best;
}

/* Gives each piece the nearest predecessor that is linked to it in the wanted way. */
static void link_pieces(struct piece **sorted, size_t count, enum link wanted)
{
	struct map index = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct piece *piece = sorted[i];
		struct piece *best = NULL;
		if (i && !text_same(sorted[i - 1]->run->source, piece->run->source)) {
			map_clear(&index, free);
		}
		bool seeks = !piece->follows && !run_has(piece->run, TRAIT_JVM_START);
		for (enum clue clue = 0; seeks && clue < CLUE_COUNT; clue++) {
			int64_t value = clue_of(piece->run, clue, false);
			int near = clue == CLUE_BIRTH || clue == CLUE_ID;
			for (int step = -near; known(value) && step <= near; step++) {
				best =
				    nearer_link(latest_with(&index, clue, value + step), clue, piece, wanted, best);
			}
		}
		if (best) {
			best->next = piece;
			best->link_to_next = wanted;
			piece->follows = true;
		}
		for (enum clue clue = 0; clue < CLUE_COUNT; clue++) {
			struct piece **latest = latest_with(&index, clue, clue_of(piece->run, clue, true));
			piece->alike[clue] = *latest;
			*latest = piece;
		}
	}
	map_clear(&index, free);
}

/* Merges a chain, and leaves the run with whichever of its pieces was read first. */
static void merge_chain(struct piece *head, struct mender mender)
{
	struct run *run = head->run;
	struct piece *first_read = head;
	head->run = NULL;
	for (struct piece *piece = head; piece->next; piece = piece->next) {
		if (piece->link_to_next == LINK_DIRECT) {
			join_directly(run, piece->next->run, mender);
		} else {
			join_across_gap(run, piece->next->run);
		}
		piece->next->run = NULL;
		first_read = piece->next->order < first_read->order ? piece->next : first_read;
	}
	run_settle(run);
	first_read->run = run;
}

static bool share_a_stream(const struct run *a, const struct run *b)
{
	return !a->saved && !b->saved && a->continuity.family == b->continuity.family &&
	       text_same(a->source, b->source);
}

/* Where JVMs were interleaved, the stream's stretches are only scraps of them: it becomes one run,
 * with its events but without their sequence. */
static void pool_interleaved(struct run_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct run *marked = list->runs[i];
		if (!run_has(marked, TRAIT_INTERLEAVED) || marked->saved) {
			continue;
		}
		const struct run stream = *marked;
		struct run *pool = NULL;
		size_t kept = 0;
		for (size_t n = 0; n < list->count; n++) {
			struct run *run = list->runs[n];
			bool belongs = share_a_stream(&stream, run);
			if (belongs) {
				run_drop_edges(run);
			}
			if (belongs && pool) {
				join_across_gap(pool, run);
				continue;
			}
			i = belongs ? kept : i;
			pool = belongs ? run : pool;
			list->runs[kept++] = run;
		}
		list->count = kept;
		if (pool) {
			totals_forget_sequence(&pool->totals);
			pool->continuity.begin = pool->continuity.end = pool->continuity.last_id = UNKNOWN;
		}
	}
}

size_t join_stretches(struct run_list *list, struct mender mender)
{
	pool_interleaved(list);
	size_t total = list->count;
	struct piece *pieces = memory_zeroed(total, sizeof *pieces);
	struct piece **sorted = memory_zeroed(total, sizeof(struct piece *));
	for (size_t i = 0; i < total; i++) {
		run_settle(list->runs[i]);
		pieces[i] = (struct piece){ .run = list->runs[i], .order = i };
		sorted[i] = &pieces[i];
	}
	memory_sort(sorted, total, sizeof(struct piece *), by_source_and_time);
	size_t count = 0;
	for (size_t i = 0; i < total; i++) {
		if (count && join_finds_copy(sorted[count - 1]->run, sorted[i]->run)) {
			run_free(sorted[i]->run);
			sorted[i]->run = NULL;
		} else {
			sorted[i]->rank = count;
			sorted[count++] = sorted[i];
		}
	}
	link_pieces(sorted, count, LINK_DIRECT);
	link_pieces(sorted, count, LINK_ACROSS_GAP);
	for (size_t i = 0; i < count; i++) {
		if (!sorted[i]->follows) {
			merge_chain(sorted[i], mender);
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
