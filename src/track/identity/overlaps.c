#include "track/identity/overlaps.h"

#include "base/memory.h"
#include "track/clock.h"
#include "track/join/join.h"

/* Runs are sorted by birth, and each is compared with this many of those that follow it. */
enum { NEIGHBOURS = 16, STOPS_TRIED = 8 };
/* One output may have dates and the other none, so they need not be neighbours by birth. */
enum { OUTPUT_PAIRS_TRIED = 1 << 18 };
/* Among many runs of one program, a pause or two do agree to the microsecond by chance. */
enum { SHARED_WITHOUT_DATES = 3, SHARED_WITHOUT_CLOCK = 5, SHARED_WITH_SIZES = 2 };

static bool has_stop(const struct stop_list *list, struct stop stop)
{
	size_t low = 0;
	for (size_t high = list->count; low < high;) {
		size_t middle = (low + high) / 2;
		if (list->stops[middle].start < stop.start) {
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return low < list->count && list->stops[low].start == stop.start &&
	       list->stops[low].length == stop.length;
}

/* A saved piece has its stops only in its inner part. */
static const struct stop_windows *stops_of(const struct run *run)
{
	const struct totals *inner = run->edges ? run->edges->inner : NULL;
	return inner && !run->totals.pause_windows.recent.count ? &inner->pause_windows
	                                                        : &run->totals.pause_windows;
}

/* How many of the last stops of `a` are in the first or the last minute of `b`. */
static int shared_last_stops(const struct stop_windows *a, const struct stop_windows *b)
{
	const struct stop_list *last = &a->recent;
	int shared = 0;
	for (size_t i = last->count; i-- > 0 && last->count - i <= STOPS_TRIED;) {
		shared += has_stop(&b->first, last->stops[i]) || has_stop(&b->recent, last->stops[i]);
	}
	return shared;
}

static bool share_last_stops(const struct run *a, const struct run *b, int needed)
{
	struct stop_windows own;
	struct stop_windows other;
	stop_windows_copy(&own, stops_of(a));
	stop_windows_copy(&other, stops_of(b));
	bool share =
	    shared_last_stops(&own, &other) >= needed || shared_last_stops(&other, &own) >= needed;
	stop_windows_free(&own);
	stop_windows_free(&other);
	return share;
}

/* How many of the longest pauses of `a` are those of `b`, whose clock is `offset` ahead. */
static int shared_worst(const struct worst *a, const struct worst *b, int64_t offset, int64_t slack)
{
	int shared = 0;
	for (size_t i = 0; i < a->count; i++) {
		const int64_t *one = a->snapshots[i].value;
		bool is_shared = false;
		for (size_t n = 0; n < b->count; n++) {
			const int64_t *other = b->snapshots[n].value;
			is_shared |=
			    one[SNAP_DURATION] == other[SNAP_DURATION] &&
			    (known(offset) ? value_near(value_plus(one[SNAP_AT], offset), other[SNAP_AT], slack)
			                   : one[SNAP_DURATION] >= MILLISECOND);
		}
		shared += is_shared;
	}
	return shared;
}

/* Any two pauses of one length may show how the clocks lie. */
static bool share_worst_by_other_clocks(const struct worst *a, const struct worst *b)
{
	for (size_t i = 0; i < a->count * b->count; i++) {
		const int64_t *one = a->snapshots[i / b->count].value;
		const int64_t *other = b->snapshots[i % b->count].value;
		if (one[SNAP_DURATION] == other[SNAP_DURATION] &&
		    shared_worst(a, b, value_minus(other[SNAP_AT], one[SNAP_AT]), 2 * MILLISECOND) >=
		        SHARED_WITHOUT_CLOCK) {
			return true;
		}
	}
	return false;
}

static int shared_worst_with_sizes(const struct worst *a, const struct worst *b)
{
	int shared = 0;
	for (size_t i = 0; i < a->count * b->count; i++) {
		const int64_t *one = a->snapshots[i / b->count].value;
		const int64_t *other = b->snapshots[i % b->count].value;
		shared += one[SNAP_DURATION] == other[SNAP_DURATION] && one[SNAP_DURATION] >= MILLISECOND &&
		          known(one[SNAP_HEAP_AFTER]) && one[SNAP_HEAP_AFTER] == other[SNAP_HEAP_AFTER] &&
		          one[SNAP_HEAP_BEFORE] == other[SNAP_HEAP_BEFORE];
	}
	return shared;
}

/* True if far more durations agree between the two than agree by chance within either. */
static bool share_durations(const struct histogram *a, const struct histogram *b)
{
	enum { BEYOND_CHANCE = 4 };
	double m = (double)a->count;
	double n = (double)b->count;
	double alike_within = histogram_pairs_alike(a, a) - m + histogram_pairs_alike(b, b) - n;
	double chance = (alike_within + 2) / (m * (m - 1) + n * (n - 1) + 2);
	return histogram_pairs_alike(a, b) > SHARED_WITHOUT_CLOCK + BEYOND_CHANCE * chance * m * n;
}

static bool differ_in_sizes(const struct worst *a, const struct worst *b)
{
	return a->count && b->count && a->snapshots->value[SNAP_AT] == b->snapshots->value[SNAP_AT] &&
	       !sizes_may_agree(a->snapshots->value[SNAP_HEAP_BEFORE],
	                        b->snapshots->value[SNAP_HEAP_BEFORE]);
}

/* True if `b` covers one of the longest pauses of `a`, and plainly lacks it. */
static bool lacks_a_worst_pause(const struct run *a, const struct run *b)
{
	const struct worst *own = &a->totals.worst[W_PAUSES];
	const struct worst *other = &b->totals.worst[W_PAUSES];
	for (size_t i = 0; i < own->count && run_is_complete(b); i++) {
		const int64_t *pause = own->snapshots[i].value;
		if (pause[SNAP_AT] > b->continuity.first_collection &&
		    pause[SNAP_AT] < value_min(b->continuity.last_pause, b->totals.end) &&
		    pause[SNAP_AT] > b->totals.begin && worst_admits(other, pause[SNAP_DURATION]) &&
		    !shared_worst(&(struct worst){ &own->snapshots[i], 1 }, other, 0, 0)) {
			return true;
		}
	}
	return false;
}

/* The time paused in the points before `end`, from `*next` on, or else their peak use of the heap.
 */
static int64_t digest_until(const struct series *series, size_t *next, int64_t end)
{
	int64_t paused = 0;
	int64_t peak = 0;
	for (; *next < series->count && series->points[*next].value[S_AT] < end; ++*next) {
		paused = value_sum(paused, series->points[*next].value[S_PAUSE_TOTAL]);
		peak = value_max(peak, series->points[*next].value[S_HEAP_PEAK]);
	}
	return paused ? paused : peak;
}

/* How many slices of the time that both cover have events; 0 unless they agree on every one. */
static int shared_slices(const struct totals *a, const struct totals *b)
{
	int64_t width = value_max(a->series.width_ns, b->series.width_ns);
	int64_t last = value_minus(value_min(a->end, b->end), width);
	int64_t end = value_plus(value_floor(value_max(a->begin, b->begin), width), width);
	size_t next[2] = { 0 };
	int shared = 0;
	struct series own = series_unpacked(&a->series);
	struct series other = series_unpacked(&b->series);
	digest_until(&own, &next[0], end);
	digest_until(&other, &next[1], end);
	while (next[0] < own.count && own.points[next[0]].value[S_AT] <= last - width) {
		end = value_floor(own.points[next[0]].value[S_AT], width) + width;
		int64_t digest = digest_until(&own, &next[0], end);
		if (digest != digest_until(&other, &next[1], end)) {
			shared = 0;
			break;
		}
		shared += digest > 0;
	}
	free(own.points);
	free(other.points);
	return shared;
}

static int64_t birth_of(const struct run *run)
{
	return link_start_is_known(run) ? run->continuity.first_origin : UNKNOWN;
}

static bool overlap_in_time(const struct run *a, const struct run *b)
{
	return known(a->totals.span) && known(b->totals.span) && a->totals.begin < b->totals.end &&
	       b->totals.begin < a->totals.end;
}

/* As with the decorator uptimenanos, whose stamps are not those of `uptime`. */
static bool has_fine_stamps(const struct run *run)
{
	return run_has(run, TRAIT_UNIFIED) && known(run->continuity.end) &&
	       run->continuity.end % MILLISECOND;
}

static bool share_pauses(const struct run *a, const struct run *b)
{
	const struct worst *worst[] = { &a->totals.worst[W_PAUSES], &b->totals.worst[W_PAUSES] };
	if ((a->continuity.traits ^ b->continuity.traits) & CLOCK_TRAITS) {
		return share_worst_by_other_clocks(worst[0], worst[1]);
	}
	if (!run_has(a, CLOCK_TRAITS)) {
		return shared_worst_with_sizes(worst[0], worst[1]) >= SHARED_WITH_SIZES ||
		       share_durations(totals_pauses(&a->totals, KIND_YOUNG),
		                       totals_pauses(&b->totals, KIND_YOUNG));
	}
	bool is_dated = known(birth_of(a)) && known(birth_of(b));
	if (!overlap_in_time(a, b) || (is_dated && !link_same_start(a, b))) {
		return false;
	}
	/* `uptime` is rounded, `uptimemillis` cut short, and `uptimenanos` neither. */
	bool clocks_may_differ = has_fine_stamps(a) != has_fine_stamps(b) ||
	                         a->continuity.decorators != b->continuity.decorators ||
	                         shared_worst(worst[0], worst[1], 0, 0);
	if (clocks_may_differ && !differ_in_sizes(worst[0], worst[1]) &&
	    shared_worst(worst[0], worst[1], 0, MILLISECOND) >= SHARED_WITHOUT_CLOCK) {
		return true;
	}
	if (lacks_a_worst_pause(a, b) || lacks_a_worst_pause(b, a) ||
	    differ_in_sizes(worst[0], worst[1])) {
		return false;
	}
	int needed = is_dated || run_has(a, TRAIT_WALL_CLOCK) ? 1 : SHARED_WITHOUT_DATES;
	return share_last_stops(a, b, needed) || shared_worst(worst[0], worst[1], 0, 0) >= needed ||
	       shared_slices(&a->totals, &b->totals) >= needed;
}

static bool holds_safepoints_of(const struct run *a, const struct run *b)
{
	return run_has(a, TRAIT_SAFEPOINTS) && !run_has(a, TRAIT_PAUSES | TRAIT_JVM_START) &&
	       run_has(b, TRAIT_PAUSES) && !run_has(b, TRAIT_SAFEPOINTS) && overlap_in_time(a, b) &&
	       value_near(birth_of(a), birth_of(b), MILLISECOND);
}

static bool differ_in_source(const struct run *a, const struct run *b)
{
	return a->source && b->source && !text_same(a->source, b->source);
}

static bool are_apart(const struct run *a, const struct run *b, struct failure *failure)
{
	if (differ_in_source(a, b) || join_finds_copy(a, b)) {
		return true;
	}
	const char *first = run_file_name(a);
	const char *second = run_file_name(b);
	if (a->continuity.family == b->continuity.family &&
	    (holds_safepoints_of(a, b) || holds_safepoints_of(b, a))) {
		return fail(failure, "%s: %s", first, TWO_OUTPUTS_IN_TURN);
	}
	if (!share_pauses(a, b)) {
		return true;
	}
	if (a->saved || b->saved) {
		return fail(failure,
		            "%s and %s overlap: they hold some of the same pauses, which a saved report "
		            "cannot give back; give the logs instead",
		            a->saved ? a->saved : first, b->saved ? b->saved : second);
	}
	return fail(failure,
	            "%s and %s overlap: they hold some of the same pauses, in lines that could not be "
	            "matched up; leave one out, or log with the decorators time,uptime",
	            first, second);
}

static int by_birth(const void *left, const void *right)
{
	const struct run *a = *(const struct run *const *)left;
	const struct run *b = *(const struct run *const *)right;
	int order = value_compare(birth_of(a), birth_of(b));
	order = order ? order : strcmp(a->source ? a->source : "", b->source ? b->source : "");
	order = order ? order
	              : value_compare(a->continuity.first_collection, b->continuity.first_collection);
	return order ? order : strcmp(a->file ? a->file : "", b->file ? b->file : "");
}

static struct run **settled_by_birth(const struct run_list *list)
{
	struct run **sorted = memory_zeroed(list->count, sizeof(struct run *));
	for (size_t i = 0; i < list->count; i++) {
		sorted[i] = list->runs[i];
		run_settle(sorted[i]);
	}
	memory_sort(sorted, list->count, sizeof(struct run *), by_birth);
	return sorted;
}

bool runs_are_apart(const struct run_list *list, struct failure *failure)
{
	struct run **sorted = settled_by_birth(list);
	bool apart = true;
	for (size_t i = 0; i < list->count && apart; i++) {
		for (size_t n = i + 1; n < list->count && n - i <= NEIGHBOURS && apart; n++) {
			apart = are_apart(sorted[i], sorted[n], failure);
		}
	}
	free(sorted);
	return apart;
}

static bool are_outputs_of_one_jvm(const struct run *a, const struct run *b)
{
	return a->continuity.family != b->continuity.family && !differ_in_source(a, b) &&
	       (holds_safepoints_of(a, b) || holds_safepoints_of(b, a) || share_pauses(a, b));
}

static bool is_fuller(const struct run *a, const struct run *b)
{
	const int64_t measures[][2] = {
		{ totals_pause_count(&a->totals), totals_pause_count(&b->totals) },
		{ run_has(a, TRAIT_PAUSES), run_has(b, TRAIT_PAUSES) },
		{ known(a->totals.user), known(b->totals.user) },
		{ run_has(a, TRAIT_SAFEPOINTS), run_has(b, TRAIT_SAFEPOINTS) },
		{ known(birth_of(a)), known(birth_of(b)) },
	};
	int order = 0;
	for (size_t i = 0; i < COUNT_OF(measures) && !order; i++) {
		order = value_compare(measures[i][0], measures[i][1]);
	}
	return order > 0;
}

static bool has_all_pauses_of(const struct run *fuller, const struct run *lesser)
{
	const struct continuity *own = &fuller->continuity;
	const struct continuity *other = &lesser->continuity;
	if (run_has(lesser, TRAIT_OUTPUT_LEFT_OUT)) {
		return false;
	}
	if (!run_has(lesser, TRAIT_PAUSES) ||
	    (run_has(fuller, TRAIT_JVM_START) && run_has(lesser, TRAIT_JVM_START))) {
		return true;
	}
	if ((own->traits ^ other->traits) & CLOCK_TRAITS || !run_has(fuller, CLOCK_TRAITS)) {
		return known(own->first_id) && known(other->first_id) && own->first_id <= other->first_id &&
		       own->last_id >= other->last_id;
	}
	int64_t slack = has_fine_stamps(fuller) != has_fine_stamps(lesser) ? MILLISECOND : 0;
	return value_minus(own->first_collection, other->first_collection) <= slack &&
	       value_minus(other->last_pause, own->last_pause) <= slack;
}

static void remove_run(struct run_list *list, struct run *run)
{
	size_t kept = 0;
	for (size_t i = 0; i < list->count; i++) {
		if (list->runs[i] != run) {
			list->runs[kept++] = list->runs[i];
		}
	}
	list->count = kept;
	run_free(run);
}

void runs_keep_fuller_outputs(struct run_list *list, output_left_out *tell, void *context)
{
	struct run **sorted = settled_by_birth(list);
	size_t count = list->count;
	size_t reach = NEIGHBOURS + OUTPUT_PAIRS_TRIED / (count + 1);
	for (size_t i = 0; i < count; i++) {
		for (size_t n = i + 1; n < count && n - i <= reach && sorted[i]; n++) {
			if (!sorted[n] || !are_outputs_of_one_jvm(sorted[i], sorted[n])) {
				continue;
			}
			size_t lesser = is_fuller(sorted[n], sorted[i]) ? i : n;
			struct run *fuller = sorted[i + n - lesser];
			if (!has_all_pauses_of(fuller, sorted[lesser])) {
				fuller->continuity.traits |= TRAIT_OUTPUT_LEFT_OUT;
			}
			tell(context, fuller, sorted[lesser]);
			remove_run(list, sorted[lesser]);
			sorted[lesser] = NULL;
		}
	}
	free(sorted);
}
