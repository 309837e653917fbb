#include "size/workload.h"

#include <stdlib.h>

#include "model/figures/live_set.h"
#include "model/figures/stopped_time.h"

static double or_zero(int64_t value)
{
	return (double)value_or(value, 0);
}

static struct pauses of_kind(const struct totals *totals, enum kind kind)
{
	const struct histogram *pauses = totals_pauses(totals, kind);
	return (struct pauses){ (double)pauses->count, (double)pauses->total_ns };
}

static struct pauses of_mark(const struct totals *totals, enum mark mark)
{
	const struct occurrences *seen = totals->marked[mark];
	return (struct pauses){ seen ? (double)seen->count : 0, seen ? or_zero(seen->total_ns) : 0 };
}

static struct pauses plus(struct pauses a, struct pauses b)
{
	return (struct pauses){ a.count + b.count, a.ns + b.ns };
}

static struct pauses minus(struct pauses a, struct pauses b)
{
	return (struct pauses){ fmax(0, a.count - b.count), fmax(0, a.ns - b.ns) };
}

/* In G1, each young pause that was asked for begins a cycle, which any heap would have too. */
static void keep_asked_cycles_constant(struct workload *work, double asked, struct pauses cycles)
{
	double share = fmin(1, asked / work->old_collections);
	struct pauses theirs = { share * cycles.count, share * cycles.ns };
	work->old = minus(work->old, theirs);
	work->constant = plus(work->constant, theirs);
	work->old_collections *= 1 - share;
}

static void sort_pauses(struct workload *work, const struct totals *totals)
{
	struct pauses full = of_kind(totals, KIND_FULL);
	struct pauses forced = of_mark(totals, MARK_FORCED_FULL);
	struct pauses mixed = of_kind(totals, KIND_MIXED);
	struct pauses young = of_kind(totals, KIND_YOUNG);
	struct pauses cycles = plus(of_kind(totals, KIND_CYCLE), of_kind(totals, KIND_DEGENERATED));
	struct pauses asked = plus(of_mark(totals, MARK_EXPLICIT), of_mark(totals, MARK_METASPACE));
	work->constant = minus(full, forced);
	/* The rest of those are young pauses: Parallel's before a full one, G1's to start a cycle. */
	work->young = minus(young, minus(asked, work->constant));
	work->constant = plus(work->constant, minus(young, work->young));
	work->old = plus(forced, cycles);
	if (work->young.count > 0) {
		double as_young = fmin(mixed.ns, mixed.count * work->young.ns / work->young.count);
		work->young = plus(work->young, (struct pauses){ mixed.count, as_young });
		work->old.ns += mixed.ns - as_young;
	}
	bool has_cycles = work->collector->full_is_last_resort || work->collector->is_concurrent;
	work->old_collections = has_cycles ? or_zero(totals->cycles) : forced.count;
	if (work->collector->has_regions && work->old_collections > 0) {
		keep_asked_cycles_constant(work, young.count + mixed.count - work->young.count, cycles);
	}
	work->scanning_ns =
	    fmin(work->young.ns, (double)totals->account.rows[REASON_ROOTS].total +
	                             (double)totals->account.rows[REASON_REMEMBERED_SET].total);
	work->shortest_young_ns = (double)totals_pauses(totals, KIND_YOUNG)->min_ns;
	work->full_ns_per_byte =
	    full.count > 0 ? full.ns / full.count / real_of(totals->live_max) : NAN;
	work->stalled_ns = (double)totals->histograms[D_STALLS].total_ns;
	work->paced_ns = of_mark(totals, MARK_PACING).ns;
	bool is_paced = work->paced_ns > work->span / 100;
	bool has_failed = work->stalled_ns > 0 || is_paced || totals->marked[MARK_EVACUATION_FAILURE] ||
	                  of_kind(totals, KIND_DEGENERATED).count > 0 ||
	                  (work->collector->full_is_last_resort && forced.count > 0);
	work->fell_behind =
	    has_failed && (work->collector->is_concurrent || work->heap > 0.9 * work->heap_max);
}

/* Generational ZGC runs its old cycles beside the young ones, which are those that free room. */
static void measure_cycles(struct workload *work, const struct totals *totals)
{
	const struct tally *phases = &totals->tables[T_CONCURRENT];
	double sum = 0;
	double young = NAN;
	for (const struct tally_row *row = phases->rows; row != END_OF(phases->rows, phases->count);
	     row++) {
		if (text_same(row->name, "Young Generation")) {
			young = real_of(row->total_ns) / (double)row->count;
		}
		if (skip_word(row->name, row->name + strlen(row->name), "Concurrent ")) {
			sum += or_zero(row->total_ns);
		}
	}
	work->cycle_work_ns = sum > 0 && totals->cycles > 0 ? sum / (double)totals->cycles : young;
	work->cycle_ns = isnan(young) ? work->cycle_work_ns : young;
}

/* What the series shows of the heap after collections. */
struct course {
	double at_quarter, at_end;         /* of the way through the allocation */
	double most_before, most_since;    /* the last reading of the live set */
	double rises;                      /* the sum of them, which is about what was promoted */
	double survivors, least_committed; /* NaN if not logged */
	double young_peak;                 /* its mean; NaN if not logged */
	double at_young_peak;              /* the share of pauses near the largest young generation */
};

/* The pauses of a cycle, of which two come in a row, show eden's contents too. */
static double settled_level(const struct series *series, size_t point)
{
	double level = NAN;
	for (size_t i = point; i < series->count && i <= point + 2; i++) {
		level = fmin(level, real_of(series->points[i].value[S_HEAP_AFTER]));
	}
	return level;
}

static struct course course_of(const struct totals *totals, const struct series *series)
{
	int64_t last_reading =
	    totals->live.count ? totals->live.points[totals->live.count - 1].at : UNKNOWN;
	struct course course = { .at_quarter = NAN, .at_end = NAN, .least_committed = NAN };
	double allocated = 0;
	double pauses = 0;
	double level = 0;
	for (size_t i = 0; i < series->count; i++) {
		const int64_t *value = series->points[i].value;
		double after = real_of(value[S_HEAP_AFTER]);
		allocated += or_zero(value[S_ALLOCATED]);
		if (isnan(after)) {
			continue;
		}
		if (isnan(course.at_quarter) && allocated >= real_of(totals->allocated) / 4) {
			course.at_quarter = after;
		}
		bool is_before = value_plus(value[S_AT], series->width_ns) <= last_reading;
		double *most = is_before ? &course.most_before : &course.most_since;
		*most = fmax(*most, after);
		double next_level =
		    totals_pauses(totals, KIND_CYCLE)->count ? settled_level(series, i) : after;
		course.rises += fmax(0, next_level - level);
		level = next_level;
		course.at_end = after;
		course.least_committed = fmin(course.least_committed, real_of(value[S_HEAP_CAPACITY]));
		double count = known(value[S_YOUNG_PEAK]) ? or_zero(value[S_PAUSE_COUNT]) : 0;
		pauses += count;
		course.survivors += count * or_zero(value[S_YOUNG_AFTER]);
		course.young_peak += count * or_zero(value[S_YOUNG_PEAK]);
		course.at_young_peak +=
		    count * (real_of(value[S_YOUNG_PEAK]) > 0.9 * real_of(totals->young_peak));
	}
	course.survivors /= pauses;
	course.young_peak /= pauses;
	course.at_young_peak /= pauses;
	return course;
}

static void find_live_set(struct workload *work, const struct run *run, const struct course *course)
{
	const struct totals *totals = &run->totals;
	double bound = real_of(totals->heap_most_after);
	/* A steady climb is taken for promoted garbage, and traced back to the start. */
	double before_climb = course->at_quarter - fmax(0, course->at_end - course->at_quarter) / 3;
	if (!known(totals->live_max) || live_set_is_startup_only(run)) {
		work->live_basis = LIVE_UPPER_BOUND;
		work->live_most = bound;
		work->live_likely = fmax(fmax(before_climb, bound / 2.5), real_of(totals->live_max));
		return;
	}
	double exact = NAN;
	for (size_t i = 0; i < totals->live.count; i++) {
		exact = totals->live.points[i].exact ? fmax(exact, real_of(totals->live.points[i].bytes))
		                                     : exact;
	}
	work->live_most = real_of(totals->live_max);
	work->live_likely = fmin(real_of(live_set_typical(run)), work->live_most);
	work->live_basis = exact >= work->live_most || (totals->cycles <= 0 && !isnan(exact))
	                       ? LIVE_FROM_FULL
	                       : LIVE_FROM_CYCLES;
	if (work->collector->is_concurrent && totals->live_quality == QUALITY_UPPER_BOUND) {
		/* These readings include much of what was allocated during their cycle. */
		double during = work->allocated / work->span * work->cycle_ns;
		work->live_likely -= fmin(during, work->live_likely) / 2;
	}
	/* What has piled up since the last reading, beyond any level that an old collection has been
	 * seen to clear, may all be alive. */
	double unseen = course->most_since - fmax(course->most_before, work->live_most);
	if (!work->collector->is_concurrent && unseen > work->live_most / 4) {
		work->live_basis = LIVE_UPPER_BOUND;
		work->live_most += unseen;
	}
}

/* By itself G1 holds it steady only at its bounds: 5% and 60% of the heap. */
static double fixed_young_regions(const struct workload *work, const struct totals *totals,
                                  const struct course *course)
{
	double young = real_of(totals->young_peak);
	double share = young / work->heap;
	bool is_bound = fabs(share - 0.05) < 0.005 || fabs(share - 0.6) < 0.03;
	bool is_steady =
	    course->at_young_peak > 0.9 && work->allocated / work->young.count > 0.8 * young;
	return is_steady && !is_bound && work->humongous_share == 0 ? young : 0;
}

/* Its logged capacity leaves out a survivor space. In a terse log, only eden can be inferred. */
static double young_generation(const struct workload *work, const struct totals *totals)
{
	return known(totals->young_capacity)
	           ? real_of(totals->young_capacity) / 0.9
	           : work->allocated / (work->young.count + work->constant.count) / 0.8;
}

/* No unified log states -Xmn, but the generations show it. */
static double fixed_young_generation(const struct workload *work, const struct totals *totals,
                                     const struct course *course)
{
	double young = young_generation(work, totals);
	double old = real_of(totals->old_capacity);
	double heap = work->heap_max;
	if (workload_heap_grew(work) && !(work->is_max_stated && old > 0.69 * heap)) {
		bool is_steady = course->at_young_peak > 0.9 && work->heap > 1.5 * work->heap_initial;
		return is_steady || (work->is_max_stated && young > 0.42 * heap) ? young : 0;
	}
	if (isnan(old)) {
		/* Collections that were asked for come before eden is full. */
		bool is_usual = young > 0.15 * heap && young < 0.42 * heap;
		return is_usual || work->constant.count > work->young.count / 5 ? 0 : young;
	}
	if (work->is_max_stated) {
		return fabs(old / heap - 2.0 / 3) > 0.025 ? heap - old : 0;
	}
	return young > 0.36 * old && young < 0.58 * old ? 0 : young;
}

static void find_generations(struct workload *work, const struct run *run,
                             const struct course *course)
{
	const struct totals *totals = &run->totals;
	/* JDK 8 logs this flag, and for CMS even where it is the default. */
	double stated = real_of(run->settings.max_young);
	if (stated > 0 && stated < work->heap_max && fabs(stated / work->heap_max - 1.0 / 3) > 0.01 &&
	    !work->collector->is_concurrent) {
		work->fixed_young = stated;
	} else if (work->collector->has_regions) {
		work->fixed_young = fixed_young_regions(work, totals, course);
	} else if (!work->collector->is_concurrent) {
		work->fixed_young = fixed_young_generation(work, totals, course);
		if (work->fixed_young == 0 && workload_heap_grew(work)) {
			/* Each generation grows by itself, and a young one of this size takes such a heap. */
			double heap = fmax(work->heap, 2.7 * young_generation(work, totals));
			work->heap_max = work->is_max_stated ? work->heap_max : heap;
			work->heap = fmin(heap, work->heap_max);
		}
	}
}

/* Without a count of regions, they may be all that the heap held. */
static double find_humongous(const struct run *run, double live)
{
	const struct totals *totals = &run->totals;
	int64_t bytes = value_times(totals->humongous_peak, settings_region_size(&run->settings));
	if (known(bytes) || !totals->marked[MARK_HUMONGOUS]) {
		return or_zero(bytes);
	}
	return fmax(0, real_of(totals->heap_peak) - live);
}

/* What the young generation does not account for. If such objects set off many of the collections,
 * they are taken for at least half. */
static double find_humongous_share(const struct workload *work, const struct totals *totals,
                                   const struct course *course)
{
	double share = 1 - course->young_peak * work->young.count / work->allocated;
	share = work->humongous > 0 && share > 0.1 ? fmin(share, 0.95) : 0;
	bool sets_off_many = of_mark(totals, MARK_HUMONGOUS).count > work->young.count / 3;
	return sets_off_many ? fmax(share, 0.5) : share;
}

int64_t workload_heap_max(const struct run *run)
{
	return value_or(run_heap_limit(run), run->totals.heap_peak);
}

struct workload workload_of(const struct run *run)
{
	const struct totals *totals = &run->totals;
	const struct settings *settings = &run->settings;
	const struct series *series = &totals->series;
	const struct course course = course_of(totals, series);
	struct workload work = {
		.collector = run_collector(run),
		.span = real_of(totals->span),
		.allocated = real_of(totals->allocated),
		.promoted = known(totals->promoted) ? real_of(totals->promoted) : course.rises,
		.from_start = run_has(run, TRAIT_JVM_START) && totals->begin <= run->continuity.begin,
		.survivors = course.survivors,
		.is_max_stated = known(settings->heap_max) || known(settings->inferred_heap_max),
	};
	work.heap_max = real_of(workload_heap_max(run));
	work.heap_initial =
	    settings->heap_initial > 0 ? real_of(settings->heap_initial) : course.least_committed;
	work.heap_initial = fmin(work.heap_initial, work.heap_max);
	work.heap = workload_heap_grew(&work) ? fmin(real_of(totals->heap_capacity), work.heap_max)
	                                      : work.heap_max;
	sort_pauses(&work, totals);
	measure_cycles(&work, totals);
	find_live_set(&work, run, &course);
	/* A terse log rounds down to whole MiB. */
	work.live_most = fmax(work.live_most, MIB);
	work.live_likely = fmax(work.live_likely, MIB);
	work.humongous = find_humongous(run, work.live_most);
	work.humongous_share = find_humongous_share(&work, totals, &course);
	find_generations(&work, run, &course);
	work.busiest = busiest_of(totals, series, fmin(fmax(MINUTE, work.span / 24), 15 * MINUTE));
	work.burst_rate = busiest_of(totals, series, fmax(SECOND, 3 * work.cycle_ns)).rate;
	return work;
}
