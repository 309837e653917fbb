/* The answer to /metrics. */
#include <inttypes.h>

#include "serve/fleet.h"

static bool has_log(const struct jvm_series *series)
{
	const struct followed_log *log = series->latest ? series->latest->log : NULL;
	return log && log->tail.descriptor >= 0 && !log->reads_history;
}

static bool is_live(const struct fleet *fleet, const struct jvm_series *series, int64_t now)
{
	return has_log(series) && now - series->latest->last_seen < fleet->silence_ns;
}

static void add_readings(const struct fleet *fleet, int64_t now, struct buffer *out)
{
	for (size_t family = 0; family < FAMILY_COUNT; family++) {
		exposition_add_heading(out, family, false);
		for (size_t i = 0; i < fleet->series_count; i++) {
			const struct jvm_series *series = fleet->series[i];
			if (!exposition_is_gauge(family) || is_live(fleet, series, now)) {
				exposition_add_family(out, family, &series->readings, series->name);
			}
		}
	}
}

static void add_findings(const struct fleet *fleet, struct buffer *out)
{
	exposition_add_own_heading(out, "finding", "", "gauge",
	                           "1 for each finding in the JVM's recent events");
	for (size_t i = 0; i < fleet->series_count; i++) {
		const struct jvm_series *series = fleet->series[i];
		for (size_t id = 0; id < FINDING_COUNT && has_log(series); id++) {
			if (series->findings[id]) {
				buffer_format(out, "gcsift_finding{%s,finding=\"%s\",severity=\"%s\"} 1\n",
				              series->name, finding_names[id],
				              severity_names[series->findings[id]]);
			}
		}
	}
}

void fleet_add_metrics(const struct fleet *fleet, struct buffer *out)
{
	int64_t now = date_now();
	size_t live = 0;
	add_readings(fleet, now, out);
	exposition_add_own_heading(out, "restarts", "_total", "counter",
	                           "times that a new JVM took over the log");
	for (size_t i = 0; i < fleet->series_count; i++) {
		buffer_format(out, "gcsift_restarts_total{%s} %" PRId64 "\n", fleet->series[i]->name,
		              fleet->series[i]->restarts);
	}
	exposition_add_own_heading(out, "heap_limit_bytes", "", "gauge", "the -Xmx setting");
	for (size_t i = 0; i < fleet->series_count; i++) {
		const struct jvm_series *series = fleet->series[i];
		live += is_live(fleet, series, now);
		if (is_live(fleet, series, now) && known(series->heap_limit)) {
			buffer_format(out, "gcsift_heap_limit_bytes{%s} %" PRId64 "\n", series->name,
			              series->heap_limit);
		}
	}
	exposition_add_own_heading(out, "last_event_timestamp_seconds", "", "gauge",
	                           "when the JVM last logged an event, or started");
	for (size_t i = 0; i < fleet->series_count; i++) {
		const struct jvm_series *series = fleet->series[i];
		if (has_log(series)) {
			buffer_format(out, "gcsift_last_event_timestamp_seconds{%s} %.3f\n", series->name,
			              unit_express(UNIT_S, (double)series->tenure.last_time));
		}
	}
	add_findings(fleet, out);
	exposition_add_own_heading(out, "jvms", "", "gauge",
	                           "JVMs whose logs are followed and not silent");
	buffer_format(out, "gcsift_jvms %zu\n", live);
}
