#include "io/order/survey.h"

#include <stdlib.h>

#include "io/exports/record.h"

enum { SURE_STEPS = 8, SURE_OTHER_STEPS = 50, LONGEST_LOOK = 2000, BANNER_TIME = -1 };

/* Words of lines that a JVM writes one straight after the other, often within one millisecond. */
static const char *const successions[][2] = {
	{ "Pause ", " User=" },
	{ "Metaspace: ", "Pause " },
	{ "Eden regions", "Survivor regions" },
	{ "(Concurrent Start)", " Cycle" },
	{ "Pause Cleanup", " Cycle" },
	{ "Pause Full", "Pause Young" },
	{ "Pause Initial Mark", "Concurrent Mark" },
	{ "Pause Remark", "Concurrent Sweep" },
	{ "Pause Mark End", "Concurrent Mark Free" },
	{ " Load: ", " MMU: " },
	{ " Capacity: ", " Free: " },
	{ "Trigger", "Concurrent reset" },
	{ "Concurrent reset", "Pause Init Mark" },
	{ "Memory: ", "CommandLine flags" },
	{ "[Parallel Time", "[GC Worker Start" },
	{ "[Eden: ", "[Times: " },
	{ "Desired survivor", "- age " },
	{ "[ParNew", "Desired survivor" },
	{ "eden space", "from space" },
	{ "<exclusive-start", "<response-info" },
	{ "<gc-end", "<mem-info" },
};

static struct sighting sight(struct survey *survey, struct span line, struct span *text)
{
	struct unwrapped origin;
	wrapper_remove(&survey->wrapper, line, &origin);
	*text = origin.text;
	text->length = text->length < LONGEST_LOOK ? text->length : LONGEST_LOOK;
	struct sighting seen = { .time = { origin.stored_ns, UNKNOWN }, .sign = gc_sign_in(*text) };
	seen.sender = text_hash(origin.pod) + 3 * text_hash(origin.host) + 5 * text_hash(origin.pid);
	const char *id = text_find(text->text, text->text + text->length, "GC(");
	seen.gc_id = id && is_digit(id[3]) ? strtol(id + 3, NULL, 10) : UNKNOWN;
	if (seen.sign.kind >= SIGN_GC_ID) {
		seen.time[BY_JVM] = seen.sign.value;
	}
	return seen;
}

int64_t survey_time_of(struct survey *survey, struct span line, enum timing timing)
{
	struct span text;
	struct sighting seen = sight(survey, line, &text);
	/* JDK 8's banner has no stamp, but is no part of the record beside it. */
	return timing == BY_JVM && seen.sign.kind == SIGN_BANNER ? BANNER_TIME : seen.time[timing];
}

static void vote(struct votes *votes, int direction)
{
	votes->forward += direction > 0;
	votes->backward += direction < 0;
}

/* Times are compared only within a track: one sender's, on one clock. */
static void follow_track(struct survey *survey, struct trend *trend, uint64_t key, int64_t time)
{
	struct track *track = survey->tracks;
	while (track < survey->tracks + survey->track_count && track->key != key) {
		track++;
	}
	if (track == survey->tracks + SURVEY_TRACKS || !known(time)) {
		return;
	}
	if (track == survey->tracks + survey->track_count) {
		*track = (struct track){ key, time, time, time };
		survey->track_count++;
	}
	vote(&trend->steps, value_compare(time, track->last));
	vote(&trend->extremes, (time > track->latest) - (time < track->earliest));
	*track = (struct track){ key, time, value_min(track->earliest, time),
		                     value_max(track->latest, time) };
}

static bool has_words(struct span text, const char *words)
{
	return text.length && text_find(text.text, text.text + text.length, words);
}

static bool are_in_succession(struct span first, struct span second)
{
	bool are = false;
	for (size_t i = 0; i < COUNT_OF(successions) && !are; i++) {
		are = has_words(first, successions[i][0]) && has_words(second, successions[i][1]);
	}
	return are;
}

/* Positive if the JVM wrote `a` before `b`, negative if after, and 0 if nothing shows it. */
static int written_order(const struct sighting *a, const struct sighting *b)
{
	if (a->sign.kind == b->sign.kind && a->time[BY_JVM] != b->time[BY_JVM]) {
		return value_compare(b->time[BY_JVM], a->time[BY_JVM]);
	}
	return are_in_succession(a->text, b->text) - are_in_succession(b->text, a->text);
}

/* True if a step back in the JVM's stamps is no restart, and no change of the clock. */
static bool is_plainly_earlier(const struct sighting *seen, const struct sighting *previous)
{
	if (seen->sign.kind != previous->sign.kind || seen->time[BY_JVM] >= previous->time[BY_JVM]) {
		return false;
	}
	int64_t id_step = value_minus(previous->gc_id, seen->gc_id);
	return seen->sign.kind == SIGN_DATE ? !known(id_step) || id_step > 0
	                                    : id_step == 1 && seen->gc_id > 0;
}

static void compare_neighbours(struct survey *survey, const struct sighting *seen)
{
	const struct sighting *previous = &survey->previous;
	int direction = previous->sender == seen->sender ? written_order(previous, seen) : 0;
	survey->plain_steps_back += direction && is_plainly_earlier(seen, previous);
	for (int timing = 0; timing < TIMING_COUNT; timing++) {
		if (!known(previous->time[timing]) || !known(seen->time[timing])) {
			vote(&survey->trends[timing].untimed, direction);
		} else if (previous->time[timing] == seen->time[timing]) {
			vote(&survey->trends[timing].ties, direction);
		}
	}
}

static void follow_other_dates(struct survey *survey, int64_t time, struct span text)
{
	const char *start = text.text + (text.length && *text.text == '[');
	struct date_layout layout = date_scan(start, text.text + text.length);
	if (!known(time) && layout.has_seconds) {
		time = date_read(start, layout, &survey->wrapper.dates).utc_ns;
	}
	if (known(time)) {
		vote(&survey->other_steps, value_compare(time, survey->other_last));
		survey->other_last = time;
	}
}

/* The first line of GC output shows whether it is still inside something that was not recognised.
 */
static void check_for_quoting(struct survey *survey, struct span line, struct span text)
{
	const char *end = line.text + line.length - (line.text[line.length - 1] == '\r');
	const char *start = skip_spaces(line.text, end);
	if (text.text != line.text) {
		return;
	}
	survey->is_inside_json = (*start == '"' && text_find(start, end, "\": \"")) ||
	                         text_find(start, end, "},{\"") || text_find(start, end, "\"],[\"");
	if (end[-1] == '"' && !survey->resembles) {
		survey->resembles = "GC output in quotes; keep a table's header row, or give jq its -r";
	}
}

void survey_take(struct survey *survey, struct span line)
{
	struct span text;
	if (!survey->resembles && (!survey->gc_lines || memchr(line.text, '<', line.length))) {
		survey->resembles = gc_lookalike(line);
	}
	if (record_line_continues(line)) {
		return;
	}
	struct sighting seen = sight(survey, line, &text);
	if (seen.sign.kind) {
		uint64_t own_key = seen.sender + 7 * text_hash(seen.sign.process) + seen.sign.kind;
		if (!survey->gc_lines++) {
			check_for_quoting(survey, line, text);
		}
		survey->has_store_times |= known(seen.time[BY_STORE]);
		follow_track(survey, &survey->trends[BY_STORE], seen.sender, seen.time[BY_STORE]);
		follow_track(survey, &survey->trends[BY_JVM], own_key, seen.time[BY_JVM]);
	}
	follow_other_dates(survey, seen.time[BY_STORE], text);
	if (survey->gc_lines) {
		seen.text = text;
		compare_neighbours(survey, &seen);
		survey->previous_text.length = 0;
		buffer_add(&survey->previous_text, text);
		seen.text = buffer_span(&survey->previous_text);
	}
	survey->previous = seen;
}

static bool has_steps(const struct trend *trend)
{
	return trend->steps.forward + trend->steps.backward > 0;
}

static enum timing deciding_timing(const struct survey *survey)
{
	return has_steps(&survey->trends[BY_STORE]) ? BY_STORE : BY_JVM;
}

bool survey_is_sure_of_forward(const struct survey *survey)
{
	/* Within one of the store's ticks the JVM's stamps may rise, although the ticks fall. */
	const struct trend *trend = &survey->trends[survey->has_store_times ? BY_STORE : BY_JVM];
	return trend->extremes.forward >= SURE_STEPS && trend->steps.forward > trend->steps.backward;
}

/* Rotated files, newest first, reach ever earlier times, but mostly step forward. Interleaved JVMs
 * may mostly step back, but reach ever later times. One step back in uptime is a restart. */
bool survey_finds_backward(const struct survey *survey)
{
	enum timing timing = deciding_timing(survey);
	const struct trend *trend = &survey->trends[timing];
	if (trend->steps.forward + trend->steps.backward < (timing == BY_STORE ? 1 : 2)) {
		int forward = trend->steps.forward + trend->ties.forward + trend->untimed.forward;
		int backward = trend->steps.backward + trend->ties.backward + trend->untimed.backward;
		return (backward + survey->plain_steps_back >= 2 && !forward) ||
		       (survey->other_steps.backward >= SURE_OTHER_STEPS &&
		        survey->other_steps.backward > 4 * survey->other_steps.forward);
	}
	return trend->steps.backward > trend->steps.forward &&
	       trend->extremes.backward > 2 * trend->extremes.forward;
}

struct reversal survey_reversal(const struct survey *survey)
{
	enum timing timing = deciding_timing(survey);
	const struct trend *trend = &survey->trends[timing];
	bool keeps_ties = trend->ties.forward > trend->ties.backward;
	return (struct reversal){ timing, keeps_ties,
		                      keeps_ties || trend->untimed.forward > trend->untimed.backward };
}

void survey_free(struct survey *survey)
{
	wrapper_free(&survey->wrapper);
	free(survey->previous_text.text);
}
