#include "check/explanation.h"

#include "base/memory.h"

/* A lesser change in the length or the frequency of pauses is not worth a mention. */
#define WORTH_SAYING 1.05

char *explain_ratio(double ratio, const char *more, const char *plain)
{
	return ratio < 1.95 ? text_format("%.0f%% %s", 100 * (ratio - 1), more)
	                    : text_format("%.*f times as %s", ratio < 9.95, ratio, plain);
}

static double gain(const struct sides *sides, int metric)
{
	return sides_median(sides, 1, measure_per_length, metric) -
	       sides_median(sides, 0, measure_per_length, metric);
}

char *explain_effect(const struct sides *sides)
{
	enum kind kind = KIND_NONE;
	double most = 0;
	for (int id = 0; id < METRIC_COUNT; id++) {
		if (metrics[id].kind && metrics[id].statistic == STATISTIC_TOTAL &&
		    gain(sides, id) > most) {
			most = gain(sides, id);
			kind = metrics[id].kind;
		}
	}
	if (!kind) {
		return NULL;
	}
	int mean = metric_of_pauses(kind, STATISTIC_MEAN);
	double longer = sides_ratio(sides, measure_metric, mean);
	double oftener = sides_ratio(sides, measure_per_length, (int)metrics[mean].count);
	if (isnan(oftener)) {
		return text_format("there are new %s pauses of %s", kinds[kind].name,
		                   unit_format(UNIT_MS, sides_median(sides, 1, measure_metric, mean)).text);
	}
	char *length = explain_ratio(longer, "longer", "long");
	char *frequency = explain_ratio(oftener, "more frequent", "frequent");
	bool both = longer >= WORTH_SAYING && oftener >= WORTH_SAYING;
	char *text = text_format("%s pauses are %s%s%s", kinds[kind].name,
	                         both || longer > oftener ? length : frequency, both ? " and " : "",
	                         both ? frequency : "");
	free(length);
	free(frequency);
	return text;
}

enum reason explain_reason(const struct sides *sides)
{
	enum reason leader = REASON_NONE;
	double most = 0;
	double all = 0;
	EACH_REASON (reason) {
		double gained = fmax(0, gain(sides, metric_of_reason(reason)));
		all += gained;
		if (gained > most) {
			most = gained;
			leader = reason;
		}
	}
	/* The total may not have risen at all. */
	double least = (WORTH_SAYING - 1) * sides_median(sides, 0, measure_metric, METRIC_PAUSES_TOTAL);
	return most > fmax(all / 2, reason_is_trigger(leader) ? 0 : least) && leader != REASON_UNKNOWN
	           ? leader
	           : REASON_NONE;
}

char *explain_machine(const struct sides *sides)
{
	if (sides->cpu_says == CPU_SAYS_WAITING) {
		return text_format("the pauses spent most of their extra time off the processor");
	}
	char *ratio = explain_ratio(sides->slowness, "longer", "long");
	char *text =
	    text_format("the application itself took %s for each byte that it allocated", ratio);
	free(ratio);
	return text;
}

static void add_work(struct buffer *text, const char *link, const struct sides *sides,
                     enum work work)
{
	static const struct {
		const char *before, *more, *plain, *after;
	} wordings[WORK_COUNT] = {
		[WORK_SURVIVED] = { "", "more", "much", " survives each collection" },
		[WORK_PROMOTED] = { "each collection moves ", "more", "much", " to the old generation" },
		[WORK_KEPT] = { "", "more", "much", " stays in the heap after a collection" },
		[WORK_ALLOCATED] = { "the application allocates ", "more", "much", "" },
		[WORK_COLLECTIONS] = { "the collector runs ", "more often", "often", "" },
		[WORK_STOPPING] = { "there seem to be more threads: stopping and restarting them takes ",
		                    "longer", "long", "" },
	};
	if (work == WORK_THREADS) {
		buffer_format(text, "%sthere are %.0f threads to scan, up from %.0f", link,
		              sides->threads[1], sides->threads[0]);
		return;
	}
	if (work == WORK_REFERENCES) {
		buffer_format(
		    text, "%seach collection finds %.0f weak, soft or finalizer references, up from %.0f",
		    link, sides->references[1], sides->references[0]);
		return;
	}
	bool is_total = work == WORK_ALLOCATED || work == WORK_COLLECTIONS;
	bool is_scaled = is_total && (sides->is_timed || length_is_unusual(sides->length));
	double rise = sides->work[work];
	if (is_total && !is_scaled) {
		double as_logged = sides_ratio(
		    sides, measure_metric, work == WORK_ALLOCATED ? METRIC_ALLOCATED : METRIC_PAUSES_COUNT);
		rise = as_logged > 1 ? as_logged : rise;
	}
	char *ratio = explain_ratio(rise, wordings[work].more, wordings[work].plain);
	buffer_format(text, "%s%s%s%s%s", link, wordings[work].before, ratio, wordings[work].after,
	              is_scaled ? " for the time that it runs" : "");
	free(ratio);
}

char *explain_cause(const struct sides *sides, bool with_frequency)
{
	struct buffer text = { 0 };
	enum work work = sides_most_work(sides, with_frequency);
	enum reason reason = explain_reason(sides);
	bool is_slower = sides_machine_was_slower(sides);
	if (reason_is_trigger(reason)) {
		return text_format(" because of %s", reason_words[reason]);
	}
	/* Another heap or collector changes the work, so that the work is then no cause by itself. */
	struct texts settings = { 0 };
	explain_settings(&settings, sides);
	const char *link = settings.count ? " under other JVM settings, and " : " because ";
	if (work != WORK_COUNT) {
		add_work(&text, link, sides, work);
		reason = work == WORK_STOPPING ? REASON_NONE : reason;
	} else if (sides->swollen_phase) {
		char *ratio = explain_ratio(
		    sides_ratio(sides, measure_per_length, metric_of_reason(sides->swollen_phase)), "more",
		    "much");
		buffer_format(&text, "%s%s time goes to %s", link, ratio,
		              reason_words[sides->swollen_phase]);
		free(ratio);
		reason = REASON_NONE;
	} else if (sides->cpu_says == CPU_SAYS_WORKING) {
		char *ratio = explain_ratio(sides->cpu_per_pause, "more", "much");
		buffer_format(&text, "%seach pause takes %s CPU time", link, ratio);
		free(ratio);
	} else if (settings.count) {
		buffer_format(&text, " under other JVM settings");
	} else if (!is_slower && !isnan(sides->slowness)) {
		buffer_format(&text, ", although the application ran no slower and the sizes in the log "
		                     "show no cause");
	} else {
		buffer_format(&text, ", and the sizes in the log show no cause");
	}
	if (reason && !(reason == REASON_WAITING && sides->cpu_says == CPU_SAYS_WAITING)) {
		buffer_format(&text, "; most of the extra time goes to %s", reason_words[reason]);
	}
	if (is_slower) {
		char *machine = explain_machine(sides);
		buffer_format(&text, "; also, %s", machine);
		free(machine);
	}
	texts_free(&settings);
	return text.text;
}

static struct quantity_text flag_text(enum flag_type type, int64_t value)
{
	struct quantity_text text = { "not set" };
	if (known(value) && type == FLAG_SIZE) {
		text = format_size(value);
	} else if (known(value) && type == FLAG_SWITCH) {
		snprintf(text.text, sizeof text.text, "%s", value ? "on" : "off");
	} else if (known(value)) {
		snprintf(text.text, sizeof text.text, "%lld", (long long)value);
	}
	return text;
}

static void add_difference(struct texts *texts, const char *prefix, const char *name,
                           const char *before, const char *after)
{
	if (before && after && !text_same(before, after)) {
		APPEND(texts->items, texts->count,
		       text_format("%s%s: %s against %s", prefix, name, before, after));
	}
}

/* A log that is split just before a restart has the old JVM on both sides. */
static const struct analysed_run *with_settings(const struct sides *sides, int side)
{
	const struct summary *summary = sides->of[side];
	return sides->is_timed ? &summary->runs[summary->count - 1] : &summary->total;
}

void explain_settings(struct texts *texts, const struct sides *sides)
{
	static const struct {
		enum metric_id metric;
		const char *name;
	} stated[] = {
		{ METRIC_HEAP_MAX, "-Xmx" },
		{ METRIC_HEAP_INITIAL, "-Xms" },
		{ METRIC_REGION_SIZE, "the region size" },
		{ METRIC_PARALLEL_WORKERS, "-XX:ParallelGCThreads" },
		{ METRIC_PAUSE_GOAL, "-XX:MaxGCPauseMillis" },
		{ METRIC_CPUS, "the number of processors" },
	};
	const struct figures *before = &with_settings(sides, 0)->figures;
	const struct figures *after = &with_settings(sides, 1)->figures;
	const struct settings *first = &with_settings(sides, 0)->run->settings;
	const struct settings *second = &with_settings(sides, 1)->run->settings;
	if (first->collector && second->collector) {
		add_difference(texts, "", "the collector", before->collector->name, after->collector->name);
	}
	add_difference(texts, "", "the JVM's version", before->version, after->version);
	for (size_t i = 0; i < COUNT_OF(stated); i++) {
		int metric = (int)stated[i].metric;
		if (!isnan(before->value[metric]) && !isnan(after->value[metric])) {
			add_difference(texts, "", stated[i].name, figure_text(before, metric).text,
			               figure_text(after, metric).text);
		}
	}
	if (settings_show_flags(first) && settings_show_flags(second)) {
#define X(member, name, type) \
	add_difference(texts, "-XX:", name, flag_text(type, first->member).text, \
	               flag_text(type, second->member).text);
		FLAG_SETTINGS(X)
#undef X
	}
}

void texts_free(struct texts *texts)
{
	for (size_t i = 0; i < texts->count; i++) {
		free(texts->items[i]);
	}
	free(texts->items);
}
