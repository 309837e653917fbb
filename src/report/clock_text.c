#include "report/clock_text.h"

#include <stdio.h>

int64_t clock_reading(const struct period *period, int64_t at)
{
	if (known(period->begin_time)) {
		struct clock_setting setting = period_setting(period, at);
		return value_sum(value_plus(at, setting.origin), setting.zone);
	}
	return period->is_uptime ? at : value_minus(at, period->begin);
}

/* In the form that --since takes. */
static struct quantity_text elapsed_label(int64_t ns, int64_t step_ns)
{
	struct quantity_text text = { "" };
	int decimals = (step_ns < SECOND) + (step_ns < SECOND / 10) + (step_ns < SECOND / 100);
	int64_t ms = value_max(ns, 0) / MILLISECOND;
	int minutes = (int)(ms / 60000 % 60);
	char *end = stpcpy(text.text, "+");
	if (ns >= HOUR) {
		end += snprintf(end, sizeof "2562047h", "%dh", (int)(ns / HOUR));
	}
	if (ns >= MINUTE && (step_ns < HOUR || ns < HOUR)) {
		end += snprintf(end, sizeof "59m", ns >= HOUR ? "%02dm" : "%dm", minutes);
	}
	if (step_ns < MINUTE || ns < MINUTE) {
		end += snprintf(end, sizeof "59", ns >= MINUTE ? "%02d" : "%d", (int)(ms / 1000 % 60));
		snprintf(end, sizeof ".999", ".%03d", (int)(ms % 1000));
		stpcpy(end + (decimals ? decimals + 1 : 0), "s");
	}
	return text;
}

struct quantity_text clock_label(const struct period *period, int64_t at, int64_t step_ns)
{
	int64_t reading = clock_reading(period, at);
	if (!known(period->begin_time) || !known(reading)) {
		return elapsed_label(reading, step_ns);
	}
	struct quantity_text text = { "" };
	size_t from = strlen(value_minus(period->end, period->begin) >= DAY ? "2026-" : "2026-05-01 ");
	size_t to = strlen(step_ns >= MINUTE   ? "2026-05-01 10:00"
	                   : step_ns >= SECOND ? "2026-05-01 10:00:02"
	                                       : "2026-05-01 10:00:02.994");
	memcpy(text.text, date_local(reading, UNKNOWN).text + from, to - from);
	return text;
}

struct quantity_text clock_text(const struct period *period, int64_t at)
{
	return clock_label(period, at,
	                   period->span >= DAY          ? MINUTE
	                   : period->span < 20 * SECOND ? SECOND / 100
	                                                : SECOND);
}
