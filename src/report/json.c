/* The JSON report, whose keys come from the metric table. */
#include <stdlib.h>

#include "base/memory.h"
#include "report/render.h"
#include "saved/saved.h"

/* With 15 digits, 0.1 does not print as 0.10000000000000001. */
#define PRECISION JSON_REAL_PRECISION(15)

void write_json(json_t *document, FILE *out)
{
	json_dumpf(document, out, JSON_INDENT(2) | PRECISION);
	fputc('\n', out);
	json_decref(document);
}

enum { PATH_SIZE = 128 };

/* Makes the objects along a dotted path as needed. Below a JSON null, the value is dropped. */
static void set_at(json_t *object, const char *path, const char *suffix, json_t *value)
{
	char keys[PATH_SIZE];
	char *key = keys;
	snprintf(keys, sizeof keys, "%s%s", path, suffix);
	for (char *dot = NULL; json_is_object(object) && (dot = strchr(key, '.')); key = dot + 1) {
		*dot = '\0';
		json_t *child = json_object_get(object, key);
		if (!child) {
			json_object_set_new(object, key, child = json_object());
		}
		object = child;
	}
	json_object_set_new(object, key, value);
}

static void add_metrics(json_t *object, const struct figures *figures)
{
	for (int id = 0; id < METRIC_COUNT; id++) {
		const struct metric *metric = &metrics[id];
		double value = figures->value[id];
		if (metric->subject == ABOUT_REASONS) {
			continue;
		}
		/* Where the log does not show a series at all, the whole group is null. */
		if (isnan(value) && metric->statistic == STATISTIC_COUNT && !metric->kind) {
			char group[PATH_SIZE];
			snprintf(group, sizeof group, "%.*s", (int)strcspn(metric->name, "."), metric->name);
			json_object_set_new(object, group, json_null());
		}
		set_at(object, metric->name, unit_suffix(metric->unit), saved_number(metric->unit, value));
	}
}

static json_t *reasons_to_json(const struct figures *figures, bool long_only)
{
	struct reason_time ranked[REASON_COUNT];
	size_t count = stopped_time_rank(&figures->stopped, long_only, ranked);
	json_t *array = figures->stopped.is_known ? json_array() : json_null();
	for (const struct reason_time *row = ranked; row < ranked + count; row++) {
		json_t *object = json_pack("{s:s}", "id", reason_names[row->reason]);
		saved_set(object, "total", UNIT_MS, row->total_ns);
		json_object_set_new(object, "share_pct", saved_number(UNIT_PCT, row->share_pct));
		saved_set(object, "count", UNIT_COUNT, row->count);
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *flags_to_json(const char *flags)
{
	json_t *array = json_array();
	for (const char *at = flags; at && *at; at += *at == ' ') {
		size_t length = strcspn(at, " ");
		json_array_append_new(array, json_stringn(at, length));
		at += length;
	}
	return array;
}

static void set_date_at(json_t *object, const char *key, const struct period *period, int64_t at)
{
	struct clock_setting setting = period_setting(period, at);
	saved_set_date(object, key, value_plus(setting.origin, at), setting.zone);
}

static json_t *episodes_to_json(const struct finding *finding)
{
	const struct period period = period_of(finding->run);
	json_t *array = json_array();
	for (size_t i = 0; i < finding->episode_count; i++) {
		const struct episode *episode = &finding->episodes[i];
		bool has_uptime = period.is_uptime;
		json_t *object = json_object();
		set_date_at(object, "start_time", &period, episode->from);
		set_date_at(object, "end_time", &period, episode->to);
		saved_set(object, "start_uptime", UNIT_S, has_uptime ? episode->from : UNKNOWN);
		saved_set(object, "end_uptime", UNIT_S, has_uptime ? episode->to : UNKNOWN);
		saved_set(object, "count", UNIT_COUNT, episode->count);
		saved_set(object, "total", UNIT_MS, episode->total_ns);
		json_array_append_new(array, object);
	}
	return array;
}

static json_t *finding_to_json(const struct finding *finding)
{
	json_t *object = json_pack(
	    "{s:s s:s s:s s:s s:s? s:I s:I}", "id", finding_names[finding->id], "severity",
	    severity_names[finding->severity], "message", finding->message, "advice", finding->advice,
	    "caused_by", finding->cause < FINDING_COUNT ? finding_names[finding->cause] : NULL, "run",
	    (json_int_t)finding->run->number, "run_count", (json_int_t)finding->run_count);
	saved_set(object, "count", UNIT_COUNT, finding->count);
	saved_set(object, "total", UNIT_MS, finding->cost_ns);
	json_object_set_new(object, "reason", saved_text(reason_names[finding->reason]));
	json_object_set_new(object, "flags", flags_to_json(finding->flags));
	saved_set(object, "max_saving", UNIT_MS, finding->saving_ns);
	json_object_set_new(object, "episodes", episodes_to_json(finding));
	json_object_set_new(object, "worst",
	                    finding->worst ? saved_snapshot(finding->worst) : json_null());
	if (finding->id == FINDING_HEAP_LEAK) {
		saved_set(object, "growth", UNIT_BYTES_PER_S, finding->growth_bytes_per_s);
		saved_set(object, "time_left", UNIT_S, finding->time_left_ns);
	}
	return object;
}

static json_t *quality_of(double total, enum quality quality)
{
	return saved_text(isnan(total) ? NULL : quality_names[quality]);
}

static void add_figures(json_t *object, const struct analysed_run *analysed)
{
	const struct run *run = analysed->run;
	const struct figures *figures = &analysed->figures;
	json_object_set_new(object, "collector", saved_text(figures->collector->name));
	saved_set_date(object, "start_time", figures->period.begin_time, figures->period.zone);
	saved_set_date(object, "end_time", figures->period.end_time, figures->period.zone);
	add_metrics(object, figures);
	set_at(object, "allocation.quality", "",
	       quality_of(figures->value[METRIC_ALLOCATED], figures->allocation_quality));
	set_at(object, "promotion.quality", "",
	       quality_of(figures->value[METRIC_PROMOTED], figures->promotion_quality));
	set_at(object, "live_set.quality", "",
	       saved_text(known(figures->live_quality) ? quality_names[figures->live_quality] : NULL));
	set_at(object, "live_set.startup_only", "",
	       isnan(figures->value[METRIC_LIVE_MAX]) ? json_null()
	                                              : json_boolean(figures->live_is_startup_only));
	set_at(object, "jvm.version", "", saved_text(figures->version));
	json_t *ages = json_array();
	for (int age = 0; age < EVENT_AGES; age++) {
		if (known(totals_mean_age_bytes(&run->totals, age))) {
			json_array_append_new(ages,
			                      json_pack("{s:i s:I}", "age", age, "mean_bytes",
			                                (json_int_t)totals_mean_age_bytes(&run->totals, age)));
		}
	}
	set_at(object, "tenuring.ages", "", ages);
	json_object_set_new(object, "reasons", reasons_to_json(figures, false));
	json_object_set_new(object, "long_stop_reasons", reasons_to_json(figures, true));
	json_object_set_new(object, "cadence", saved_text(analysed->cadence));
	json_t *findings = json_array();
	for (size_t i = 0; i < analysed->findings.count; i++) {
		json_array_append_new(findings, finding_to_json(&analysed->findings.items[i]));
	}
	json_object_set_new(object, "findings", findings);
	saved_add_tables(object, &run->totals);
}

static void add_wholeness(json_t *object, const struct figures *figures)
{
	/* Only unified logs number every collection. */
	saved_set(object, "missing_gc_ids", UNIT_COUNT, figures->missing_ids);
	saved_set(object, "gaps", UNIT_COUNT, figures->gaps);
	json_object_set_new(object, "complete", json_boolean(figures->is_complete));
}

static void add_caveats(json_t *object, const struct summary *summary)
{
	const struct caveats *caveats = &summary->caveats;
	json_t *unknowns = json_array();
	json_t *notes = json_array();
	for (size_t i = 0; i < caveats->unknown_count; i++) {
		json_array_append_new(unknowns, json_pack("{s:s s:s?}", "what", caveats->unknowns[i].what,
		                                          "flag", caveats->unknowns[i].flag));
	}
	for (size_t i = 0; i < caveats->note_count; i++) {
		json_array_append_new(notes, json_string(caveats->notes[i]));
	}
	json_object_set_new(object, "not_logged", unknowns);
	json_object_set_new(object, "notes", notes);
	const struct incident_view *view = &summary->incident;
	json_object_set_new(object, "incident",
	                    view->blame ? json_pack("{s:s s:s s:s?}", "was_it_the_jvm",
	                                            blame_names[view->blame], "explanation",
	                                            view->explanation, "usual_level", view->usual)
	                                : json_null());
}

static void write_run(const struct analysed_run *analysed, FILE *out)
{
	const struct run *run = analysed->run;
	const struct period *period = &analysed->figures.period;
	const char *clock = period->has_wrapper_dates ? "wrapper" : "jvm";
	json_t *object =
	    json_pack("{s:I s:s? s:s? s:s?}", "run", (json_int_t)run->number, "source", run->source,
	              "file", run->file, "dates_from", known(period->begin_time) ? clock : NULL);
	add_wholeness(object, &analysed->figures);
	add_figures(object, analysed);
	saved_write_run(object, run, PRECISION, out);
	json_decref(object);
}

/* Runs are written one to a line, one at a time: there may be thousands, with long histograms. */
void report_write_json(const struct summary *summary, struct style style, FILE *out)
{
	(void)style;
	json_t *top = json_pack("{s:i}", "schema", REPORT_SCHEMA);
	json_t *input = saved_input_counts(summary->counts);
	add_figures(top, &summary->total);
	add_wholeness(input, &summary->total.figures);
	json_object_set(input, "ended_before_skip", summary->skipped_whole);
	json_object_set_new(top, "input", input);
	add_caveats(top, summary);
	json_object_set(top, "window", summary->window);
	json_object_set(top, "labels", summary->labels);
	char *text = memory_checked(json_dumps(top, JSON_INDENT(2) | PRECISION));
	fprintf(out, "%.*s,\n  \"runs\": [", (int)(strlen(text) - strlen("\n}")), text);
	free(text);
	json_decref(top);
	for (size_t i = 0; i < summary->count; i++) {
		fputs(i ? ",\n    " : "\n    ", out);
		write_run(&summary->runs[i], out);
	}
	fputs("\n  ]\n}\n", out);
}
