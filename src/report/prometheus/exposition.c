#include "report/prometheus/exposition.h"

#include <inttypes.h>
#include <stdlib.h>

#include "report/escape.h"
#include "report/render.h"

const int64_t pause_bucket_ns[PAUSE_BUCKETS] = {
	100 * MICROSECOND,
	250 * MICROSECOND,
	500 * MICROSECOND,
	MILLISECOND,
	2500 * MICROSECOND,
	5 * MILLISECOND,
	10 * MILLISECOND,
	25 * MILLISECOND,
	50 * MILLISECOND,
	100 * MILLISECOND,
	250 * MILLISECOND,
	500 * MILLISECOND,
	SECOND,
	2500 * MILLISECOND,
	5 * SECOND,
	10 * SECOND,
	30 * SECOND,
	60 * SECOND,
};

/* The series that are not metrics. */
enum { UNREAD_LINES = METRIC_COUNT, LIVE_IS_BOUND, LIVE_IS_STARTUP_ONLY };

/* A counter's samples end in _total. */
static const struct {
	const char *name;
	int metric;
	bool is_counter;
	const char *help; /* NULL for the metric's own */
} scalars[SCALAR_SERIES] = {
	[LOG_SECONDS_SERIES] = { "log_seconds", METRIC_DURATION, true },
	{ "safepoints", METRIC_SAFEPOINTS_COUNT, true },
	{ "safepoint_seconds", METRIC_SAFEPOINTS_TOTAL, true },
	{ "time_to_safepoint_seconds", METRIC_REACH_TOTAL, true },
	{ "allocation_stalls", METRIC_STALLS_COUNT, true },
	{ "allocation_stall_seconds", METRIC_STALLS_TOTAL, true },
	{ "cycles", METRIC_CYCLES, true },
	{ "allocated_bytes", METRIC_ALLOCATED, true },
	{ "promoted_bytes", METRIC_PROMOTED, true },
	{ "cpu_user_seconds", METRIC_USER, true },
	{ "cpu_sys_seconds", METRIC_SYS, true },
	{ "heap_used_bytes", METRIC_HEAP_LAST, false },
	{ "heap_committed_bytes", METRIC_HEAP_LAST_COMMITTED, false },
	{ "heap_max_used_bytes", METRIC_HEAP_USED, false },
	{ "live_set_bytes", METRIC_LIVE_LAST, false },
	{ "live_set_max_bytes", METRIC_LIVE_MAX, false },
	{ "live_set_typical_bytes", METRIC_LIVE_TYPICAL, false },
	{ "live_set_is_upper_bound", LIVE_IS_BOUND, false, "1 if the live set may include garbage" },
	{ "live_set_is_startup_only", LIVE_IS_STARTUP_ONLY, false,
	  "1 if the live set has not been read since start-up" },
	{ "metaspace_max_used_bytes", METRIC_METASPACE_USED, false },
	[UNREAD_LINES_SERIES] = { "unread_lines", UNREAD_LINES, true,
	                          "lines that look like GC output and could not be read" },
};

static double scalar_of(const struct figures *figures, int metric, int64_t unread_lines)
{
	switch (metric) {
	case UNREAD_LINES:
		return real_of(unread_lines);
	case LIVE_IS_BOUND:
		return known(figures->live_quality) ? (double)(figures->live_quality == QUALITY_UPPER_BOUND)
		                                    : NAN;
	case LIVE_IS_STARTUP_ONLY:
		return isnan(figures->value[METRIC_LIVE_MAX]) ? NAN : (double)figures->live_is_startup_only;
	default:
		return figures->value[metric];
	}
}

void readings_take(struct readings *readings, const struct run *run, int64_t unread_lines)
{
	struct figures figures;
	figures_compute_totals(run, &figures);
	EACH_KIND (kind) {
		readings->pauses[kind].count = figures.value[metric_of_pauses(kind, STATISTIC_COUNT)];
		readings->pauses[kind].sum_ns = figures.value[metric_of_pauses(kind, STATISTIC_TOTAL)];
	}
	for (size_t i = 0; i < SCALAR_SERIES; i++) {
		readings->scalars[i] = scalar_of(&figures, scalars[i].metric, unread_lines);
	}
	/* Hindsight moves time between reasons, and a counter must never fall; so it is left out. */
	EACH_REASON (reason) {
		int64_t total = run->totals.account.rows[reason].total;
		bool is_shown = known(run->totals.charged_stops) || total;
		readings->stopped_ns[reason] = is_shown ? (double)total : NAN;
	}
}

void readings_zero(struct readings *readings)
{
	EACH_KIND (kind) {
		readings->pauses[kind] =
		    (struct pause_readings){ .count = 0 * readings->pauses[kind].count };
	}
	for (size_t i = 0; i < SCALAR_SERIES; i++) {
		readings->scalars[i] *= scalars[i].is_counter ? 0 : NAN;
	}
	EACH_REASON (reason) {
		readings->stopped_ns[reason] *= 0;
	}
}

static void carry(double *value, double earlier)
{
	if (!isnan(earlier)) {
		*value = isnan(*value) ? earlier : *value + earlier;
	}
}

void readings_carry(struct readings *readings, const struct readings *earlier)
{
	EACH_KIND (kind) {
		carry(&readings->pauses[kind].count, earlier->pauses[kind].count);
		carry(&readings->pauses[kind].sum_ns, earlier->pauses[kind].sum_ns);
		for (size_t i = 0; i < PAUSE_BUCKETS; i++) {
			carry(&readings->pauses[kind].up_to[i], earlier->pauses[kind].up_to[i]);
		}
	}
	for (size_t i = 0; i < SCALAR_SERIES; i++) {
		if (scalars[i].is_counter) {
			carry(&readings->scalars[i], earlier->scalars[i]);
		}
	}
	EACH_REASON (reason) {
		carry(&readings->stopped_ns[reason], earlier->stopped_ns[reason]);
	}
}

int exposition_members_end(size_t family)
{
	if (family == REASONS_FAMILY) {
		return REASON_COUNT;
	}
	return family ? 2 : KIND_COUNT;
}

bool exposition_has(const struct readings *readings, size_t family)
{
	if (family == REASONS_FAMILY) {
		return !isnan(readings->stopped_ns[REASON_UNKNOWN]);
	}
	return !isnan(family ? readings->scalars[family - 1] : readings->pauses[KIND_YOUNG].count);
}

void exposition_write_heading(FILE *out, size_t family, bool openmetrics)
{
	const char *name = "pause_seconds";
	const char *help = "duration of stop-the-world GC pauses";
	const char *type = "histogram";
	const char *suffix = "";
	if (family == REASONS_FAMILY) {
		name = "stopped_seconds";
		help = "time for which the application was stopped, by reason";
		type = "counter";
		suffix = openmetrics ? "" : "_total";
	} else if (family) {
		int metric = scalars[family - 1].metric;
		name = scalars[family - 1].name;
		help = scalars[family - 1].help ? scalars[family - 1].help : metrics[metric].help;
		type = scalars[family - 1].is_counter ? "counter" : "gauge";
		suffix = scalars[family - 1].is_counter && !openmetrics ? "_total" : "";
	}
	fprintf(out, "# HELP gcsift_%s%s %s\n# TYPE gcsift_%s%s %s\n", name, suffix, help, name, suffix,
	        type);
}

static void end_sample(FILE *out, double value, int64_t time_ns)
{
	if (value == floor(value) && value < 1e18) {
		fprintf(out, " %" PRId64, (int64_t)value);
	} else {
		fprintf(out, " %.15g", value);
	}
	if (known(time_ns)) {
		fprintf(out, " %" PRId64 ".%03d", time_ns / SECOND, (int)(time_ns % SECOND / MILLISECOND));
	}
	fputc('\n', out);
}

static void write_histogram(FILE *out, enum kind kind, const struct readings *readings,
                            const char *labels)
{
	const struct pause_readings *pauses = &readings->pauses[kind];
	char *own = text_format("{%s%skind=\"%s\"", labels, *labels ? "," : "", kinds[kind].name);
	for (size_t i = 0; i <= PAUSE_BUCKETS; i++) {
		fprintf(out, "gcsift_pause_seconds_bucket%s,le=\"", own);
		if (i < PAUSE_BUCKETS) {
			fprintf(out, pause_bucket_ns[i] % SECOND ? "%g\"}" : "%.1f\"}",
			        unit_express(UNIT_S, (double)pause_bucket_ns[i]));
		} else {
			fputs("+Inf\"}", out);
		}
		end_sample(out, i < PAUSE_BUCKETS ? pauses->up_to[i] : pauses->count, readings->time_ns);
	}
	fprintf(out, "gcsift_pause_seconds_count%s}", own);
	end_sample(out, pauses->count, readings->time_ns);
	fprintf(out, "gcsift_pause_seconds_sum%s}", own);
	end_sample(out, unit_express(UNIT_S, pauses->sum_ns), readings->time_ns);
	free(own);
}

void exposition_write(FILE *out, size_t family, int member, const struct readings *readings,
                      const char *labels)
{
	if (!exposition_has(readings, family)) {
		return;
	}
	if (!family) {
		write_histogram(out, (enum kind)member, readings, labels);
		return;
	}
	if (family == REASONS_FAMILY) {
		fprintf(out, "gcsift_stopped_seconds_total{%s%sreason=\"%s\"}", labels, *labels ? "," : "",
		        reason_names[member]);
		end_sample(out, unit_express(UNIT_S, readings->stopped_ns[member]), readings->time_ns);
		return;
	}
	size_t i = family - 1;
	bool is_time = text_ends_with(scalars[i].name, "_seconds");
	fprintf(out, "gcsift_%s%s%s%s%s", scalars[i].name, scalars[i].is_counter ? "_total" : "",
	        *labels ? "{" : "", labels, *labels ? "}" : "");
	end_sample(out, unit_express(is_time ? UNIT_S : UNIT_COUNT, readings->scalars[i]),
	           readings->time_ns);
}

struct buffer exposition_labels(json_t *labels)
{
	struct buffer text = { 0 };
	buffer_add(&text, span_of(""));
	for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
		char *value = text_printable(span_of(json_string_value(json_object_iter_value(at))));
		buffer_format(&text, "%s%s=", text.length ? "," : "", json_object_iter_key(at));
		buffer_add_label_value(&text, value);
		free(value);
	}
	return text;
}

void report_write_prometheus(const struct summary *summary, struct style style, FILE *out)
{
	(void)style;
	const struct run *run = summary->total.run;
	struct buffer labels = exposition_labels(summary->labels);
	struct readings readings = { .time_ns = UNKNOWN };
	readings_take(&readings, run, summary->counts->unread_lines);
	EACH_KIND (kind) {
		for (size_t i = 0; i < PAUSE_BUCKETS; i++) {
			readings.pauses[kind].up_to[i] = (double)histogram_count_up_to(
			    totals_pauses(&run->totals, kind), pause_bucket_ns[i]);
		}
	}
	for (size_t family = 0; family < FAMILY_COUNT; family++) {
		if (exposition_has(&readings, family)) {
			exposition_write_heading(out, family, false);
		}
		for (int member = 1; member < exposition_members_end(family); member++) {
			exposition_write(out, family, member, &readings, labels.text);
		}
	}
	free(labels.text);
}
