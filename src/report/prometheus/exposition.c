#include "report/prometheus/exposition.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/digits.h"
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

void readings_forget(struct readings *readings)
{
	*readings = (struct readings){ .time_ns = UNKNOWN };
	EACH_KIND (kind) {
		readings->pauses[kind].count = readings->pauses[kind].sum_ns = NAN;
	}
	for (size_t i = 0; i < SCALAR_SERIES; i++) {
		readings->scalars[i] = NAN;
	}
	EACH_REASON (reason) {
		readings->stopped_ns[reason] = NAN;
	}
}

void pause_readings_add(struct pause_readings *pauses, const struct event *event)
{
	for (size_t i = 0; event->type == EVENT_PAUSE && i < PAUSE_BUCKETS; i++) {
		pauses[event->meaning.kind].up_to[i] += event->value[F_DURATION] <= pause_bucket_ns[i];
	}
}

static void combine_counters(struct readings *readings, const struct readings *other,
                             double (*combine)(double, double))
{
	EACH_KIND (kind) {
		struct pause_readings *pauses = &readings->pauses[kind];
		pauses->count = combine(pauses->count, other->pauses[kind].count);
		pauses->sum_ns = combine(pauses->sum_ns, other->pauses[kind].sum_ns);
		for (size_t i = 0; i < PAUSE_BUCKETS; i++) {
			pauses->up_to[i] = combine(pauses->up_to[i], other->pauses[kind].up_to[i]);
		}
	}
	for (size_t i = 0; i < SCALAR_SERIES; i++) {
		if (scalars[i].is_counter) {
			readings->scalars[i] = combine(readings->scalars[i], other->scalars[i]);
		}
	}
	EACH_REASON (reason) {
		readings->stopped_ns[reason] =
		    combine(readings->stopped_ns[reason], other->stopped_ns[reason]);
	}
}

static double sum_of_known(double a, double b)
{
	return isnan(a) || isnan(b) ? fmax(a, b) : a + b;
}

static double rise_over(double value, double earlier)
{
	return isnan(earlier) ? value : fdim(value, earlier);
}

void readings_carry(struct readings *readings, const struct readings *earlier)
{
	combine_counters(readings, earlier, sum_of_known);
}

void readings_rise(struct readings *rise, struct readings *seen, const struct readings *now)
{
	*rise = *now;
	combine_counters(rise, seen, rise_over);
	combine_counters(seen, now, fmax);
}

bool exposition_is_gauge(size_t family)
{
	return family && family != REASONS_FAMILY && !scalars[family - 1].is_counter;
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

void exposition_add_own_heading(struct buffer *out, const char *name, const char *suffix,
                                const char *type, const char *help)
{
	buffer_format(out, "# HELP gcsift_%s%s %s\n# TYPE gcsift_%s%s %s\n", name, suffix, help, name,
	              suffix, type);
}

void exposition_add_heading(struct buffer *out, size_t family, bool openmetrics)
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
	exposition_add_own_heading(out, name, suffix, type, help);
}

static void add(struct buffer *out, const char *text)
{
	buffer_add(out, span_of(text));
}

static void add_whole(struct buffer *out, uint64_t value, bool is_ns)
{
	char digits[32];
	uint64_t fraction = is_ns ? value % SECOND : 0;
	char *end = digits_put(digits, is_ns ? value / SECOND : value);
	if (fraction) {
		*end++ = '.';
		end = digits_put_padded(end, (uint32_t)(fraction / DIGITS_WORD_LIMIT), 1);
		end = fraction % DIGITS_WORD_LIMIT
		          ? digits_put_fraction(end, (uint32_t)(fraction % DIGITS_WORD_LIMIT))
		          : end;
	}
	buffer_add(out, span_between(digits, end));
}

static void end_sample(struct buffer *out, double value, bool is_ns, int64_t time_ns)
{
	add(out, " ");
	if (value >= 0 && value < 1e18 && value == floor(value)) {
		add_whole(out, (uint64_t)value, is_ns);
	} else {
		buffer_format(out, "%.15g", unit_express(is_ns ? UNIT_S : UNIT_COUNT, value));
	}
	if (known(time_ns)) {
		buffer_format(out, " %" PRId64 ".%03d", time_ns / SECOND,
		              (int)(time_ns % SECOND / MILLISECOND));
	}
	add(out, "\n");
}

/* Leaves the braces open. */
static void begin_sample(struct buffer *out, const char *name, const char *labels, const char *key,
                         const char *value)
{
	const char *const parts[] = { name, "{", labels, *labels ? "," : "", key, "=\"", value, "\"" };
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		add(out, parts[i]);
	}
}

static void add_histogram(struct buffer *out, enum kind kind, const struct readings *readings,
                          const char *labels)
{
	const struct pause_readings *pauses = &readings->pauses[kind];
	struct buffer lead = { 0 };
	begin_sample(&lead, "gcsift_pause_seconds_bucket", labels, "kind", kinds[kind].name);
	add(&lead, ",le=\"");
	for (size_t i = 0; i < PAUSE_BUCKETS; i++) {
		buffer_add(out, buffer_span(&lead));
		add_whole(out, (uint64_t)pause_bucket_ns[i], true);
		add(out, pause_bucket_ns[i] % SECOND ? "\"}" : ".0\"}");
		end_sample(out, pauses->up_to[i], false, readings->time_ns);
	}
	buffer_add(out, buffer_span(&lead));
	add(out, "+Inf\"}");
	end_sample(out, pauses->count, false, readings->time_ns);
	begin_sample(out, "gcsift_pause_seconds_count", labels, "kind", kinds[kind].name);
	add(out, "}");
	end_sample(out, pauses->count, false, readings->time_ns);
	begin_sample(out, "gcsift_pause_seconds_sum", labels, "kind", kinds[kind].name);
	add(out, "}");
	end_sample(out, pauses->sum_ns, true, readings->time_ns);
	free(lead.text);
}

void exposition_add(struct buffer *out, size_t family, int member, const struct readings *readings,
                    const char *labels)
{
	if (!exposition_has(readings, family)) {
		return;
	}
	if (!family) {
		add_histogram(out, (enum kind)member, readings, labels);
		return;
	}
	if (family == REASONS_FAMILY) {
		begin_sample(out, "gcsift_stopped_seconds_total", labels, "reason", reason_names[member]);
		add(out, "}");
		end_sample(out, readings->stopped_ns[member], true, readings->time_ns);
		return;
	}
	size_t i = family - 1;
	const char *const parts[] = {
		"gcsift_",          scalars[i].name, scalars[i].is_counter ? "_total" : "",
		*labels ? "{" : "", labels,          *labels ? "}" : ""
	};
	for (size_t n = 0; n < COUNT_OF(parts); n++) {
		add(out, parts[n]);
	}
	end_sample(out, readings->scalars[i], text_ends_with(scalars[i].name, "_seconds"),
	           readings->time_ns);
}

void exposition_add_family(struct buffer *out, size_t family, const struct readings *readings,
                           const char *labels)
{
	for (int member = 1; member < exposition_members_end(family); member++) {
		exposition_add(out, family, member, readings, labels);
	}
}

void exposition_flush(struct buffer *text, FILE *out)
{
	fwrite(buffer_span(text).text, 1, text->length, out);
	text->length = 0;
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
	struct buffer text = { 0 };
	for (size_t family = 0; family < FAMILY_COUNT; family++) {
		if (exposition_has(&readings, family)) {
			exposition_add_heading(&text, family, false);
			exposition_add_family(&text, family, &readings, labels.text);
		}
	}
	exposition_flush(&text, out);
	free(text.text);
	free(labels.text);
}
