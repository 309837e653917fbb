#include "diagnose/rules/evidence.h"

#include <inttypes.h>

#include "base/memory.h"

struct buffer *spaced(struct buffer *text)
{
	if (text->length) {
		buffer_add(text, span_of(" "));
	}
	return text;
}

int64_t episode_gap(const struct run *run)
{
	return value_max(value_min(value_or(run->totals.span, 0) / 20, 5 * MINUTE), SECOND / 10);
}

bool take_occurrences(struct evidence *evidence, size_t topic)
{
	const struct occurrences *seen = evidence->totals->marked[topic];
	struct finding *finding = evidence->finding;
	if (!seen) {
		return false;
	}
	finding->count = seen->count;
	finding->cost_ns = seen->total_ns;
	finding->worst = &seen->worst;
	struct episode joined[MOST_EPISODES];
	size_t count = episodes_join(&seen->episodes, episode_gap(evidence->run), joined);
	finding->episode_count = 0;
	for (size_t i = 0; i < count; i++) {
		APPEND(finding->episodes, finding->episode_count, joined[i]);
	}
	return true;
}

void say_how_often(struct evidence *evidence, const char *what)
{
	const struct finding *finding = evidence->finding;
	if (finding->count == 1) {
		say(evidence, "%s (once", what);
	} else {
		say(evidence, "%s (%" PRId64 " times", what, finding->count);
	}
	if (known(finding->cost_ns)) {
		buffer_format(&evidence->message, ", costing %s", format_time(finding->cost_ns).text);
	}
	buffer_format(&evidence->message, ").");
}

bool cite(struct evidence *evidence, size_t topic, const char *what)
{
	bool found = take_occurrences(evidence, topic);
	if (found) {
		say_how_often(evidence, what);
	}
	return found;
}

void cite_reason(struct evidence *evidence, const char *what)
{
	const struct stopped_time *stopped = &evidence->figures->stopped;
	struct finding *finding = evidence->finding;
	take_occurrences(evidence, topic_of(finding->reason));
	finding->cost_ns = stopped->by_reason[finding->reason].total_ns;
	say(evidence, "%s took %s, which is %.0f%% of the time stopped.", what,
	    format_time(finding->cost_ns).text,
	    100 * (double)finding->cost_ns / fmax(1, (double)stopped->total_ns));
}

enum severity cite_failure(struct evidence *evidence, enum mark mark, const char *what)
{
	if (!cite(evidence, mark, what)) {
		return SEVERITY_NONE;
	}
	return evidence->finding->worst->value[SNAP_DURATION] >= CRITICAL_STOP_NS ? SEVERITY_CRITICAL
	                                                                          : SEVERITY_WARNING;
}

void link_cause(struct evidence *evidence, const struct finding *cause, int64_t linked_count)
{
	struct finding *effect = evidence->finding;
	int64_t apart = value_minus(effect->count, linked_count);
	if (!cause || linked_count <= 0 || effect->cause != FINDING_COUNT) {
		return;
	}
	if (apart <= effect->count / 5) {
		effect->cause = cause->id;
	}
	if (apart > 0) {
		/* One full collection may follow either of two kinds. */
		bool is_failure = cause->reason == REASON_HEAP_FULL && cause->id != FINDING_HEAP_EXHAUSTION;
		say(evidence, "%" PRId64 " of these came with %s, and %" PRId64 " did not.", linked_count,
		    is_failure ? "a failure" : finding_names[cause->id], apart);
	}
}

double share_of_run(const struct evidence *evidence, int64_t cost_ns)
{
	int64_t span = evidence->totals->span;
	return span >= SECOND && cost_ns > 0 ? 100 * (double)cost_ns / (double)span : 0;
}

enum severity weigh_reason(const struct evidence *evidence, enum reason reason)
{
	const struct stopped_time *stopped = &evidence->figures->stopped;
	const struct reason_time *time = &stopped->by_reason[reason];
	const struct occurrences *led = evidence->totals->marked[topic_of(reason)];
	double share = share_of_run(evidence, time->total_ns);
	if (led && led->worst.value[SNAP_DURATION] >= CRITICAL_STOP_NS) {
		return SEVERITY_CRITICAL;
	}
	if (time->long_count > 0 || share >= 5) {
		return SEVERITY_WARNING;
	}
	return share >= 1 && time->total_ns >= stopped->total_ns / 5 ? SEVERITY_INFO : SEVERITY_NONE;
}

int jdk_of(const struct run *run)
{
	const char *version = run->settings.version ? run->settings.version : "";
	long major = strtol(version + (strncmp(version, "1.", 2) == 0 ? 2 : 0), NULL, 10);
	if (major > 0 && major < 1000) {
		return (int)major;
	}
	if (!run_has(run, TRAIT_LEGACY)) {
		return 9;
	}
	/* Of legacy logs, only those with PermGen give a capacity for class metadata. */
	return known(run->totals.metaspace_peak) && !known(run->totals.metaspace_capacity) ? 8 : 7;
}
