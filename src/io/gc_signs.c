#include "io/gc_signs.h"

#include "base/date.h"

enum { JVM_DATE = 28, MOST_DIGITS = 18 };

static bool follows(struct span text, const char *at, const char *word)
{
	size_t length = strlen(word);
	return (size_t)(at - text.text) >= length && memcmp(at - length, word, length) == 0;
}

/* Any point is passed over: stamps of one kind have as many decimals as each other. */
static int64_t digits_value(const char *at, const char *end)
{
	int64_t value = 0;
	for (int digits = 0; at < end && digits < MOST_DIGITS; at++) {
		if (is_digit(*at)) {
			value = value * 10 + *at - '0';
			digits++;
		}
	}
	return value;
}

static struct span process_after(const char *at, const char *end)
{
	while ((at = skip_word(at, end, "]["))) {
		const char *digits_end = skip_digits(at, end);
		if (digits_end > at && skip_word(skip_spaces(digits_end, end), end, "]")) {
			return span_between(at, digits_end);
		}
		at = memchr(at, ']', (size_t)(end - at));
		at = at ? at : end;
	}
	return (struct span){ "", 0 };
}

static struct gc_sign date_sign(struct span text, const char *at, struct date_layout layout)
{
	const char *after = at + layout.length;
	struct date_memo memo = { 0 };
	bool is_hotspots = layout.length == JVM_DATE && layout.fraction == 3 &&
	                   after < text.text + text.length && (*after == ']' || *after == ':');
	if (!is_hotspots && !follows(text, at, "\" timestamp=\"") &&
	    !follows(text, at, "\\\" timestamp=\\\"")) {
		return (struct gc_sign){ SIGN_NONE };
	}
	int64_t ns = date_read(at, layout, &memo).utc_ns;
	return (struct gc_sign){ known(ns) ? SIGN_DATE : SIGN_NONE, ns };
}

/* Other programs put durations in brackets too, but in the middle of a sentence. */
static const char *uptime_decorator_end(struct span text, const char *at, const char *unit)
{
	const char *end = text.text + text.length;
	const char *close = skip_word(unit + (unit < end && (*unit == 'm' || *unit == 'n')), end, "s]");
	return close && follows(text, at, "[") &&
	               (at - 1 == text.text || follows(text, at, "\"[") || skip_word(close, end, "[") ||
	                skip_word(close, end, " GC("))
	           ? close - 1
	           : NULL;
}

static struct gc_sign number_sign(struct span text, const char *at, const char *whole_end)
{
	const char *end = text.text + text.length;
	bool has_point = whole_end < end && (*whole_end == '.' || *whole_end == ',');
	const char *after = has_point ? skip_digits(whole_end + 1, end) : whole_end;
	const char *close = uptime_decorator_end(text, at, after);
	if (close) {
		return (struct gc_sign){ SIGN_UPTIME, digits_value(at, after), process_after(close, end) };
	}
	if (after - whole_end == 4 && skip_word(after, end, at == text.text ? ": " : ": [")) {
		return (struct gc_sign){ SIGN_UPTIME, digits_value(at, after) };
	}
	if (follows(text, at, "GC(") && skip_word(after, end, ") ")) {
		return (struct gc_sign){ SIGN_GC_ID, digits_value(at, after) };
	}
	return (struct gc_sign){ SIGN_NONE };
}

struct gc_sign gc_sign_in(struct span text)
{
	const char *end = text.text + text.length;
	for (const char *at = text.text; at < end; at++) {
		if (is_digit(*at)) {
			struct date_layout date = date_scan(at, end);
			const char *after = date.length ? at + date.length : skip_digits(at, end);
			struct gc_sign sign =
			    date.length ? date_sign(text, at, date) : number_sign(text, at, after);
			if (sign.kind) {
				return sign;
			}
			at = after - 1;
		}
	}
	if (text_find(text.text, end, "Server VM (")) {
		return (struct gc_sign){ SIGN_BANNER };
	}
	bool has_words = text_find(text.text, end, "[GC") || text_find(text.text, end, "[Full GC") ||
	                 text_find(text.text, end, "[Times: user=");
	return (struct gc_sign){ has_words ? SIGN_WORDS : SIGN_NONE };
}

#define HOTSPOT_FLAGS \
	"-Xlog:gc*:file=gc.log from JDK 9 on, or -Xloggc:gc.log -XX:+PrintGCDetails up to JDK 8"

static const struct {
	const char *clues[4];
	const char *description;
} lookalikes[] = {
	{ { "JvmGcMonitorService", "[monitor.jvm", "][o.e.n.Node" },
	  "Elasticsearch's or OpenSearch's own log, which mentions only slow collections; the JVM's "
	  "GC log is gc.log in the same logs folder" },
	{ { "GCInspector", "CassandraDaemon.java" },
	  "Cassandra's own log, which mentions only slow collections; the JVM's GC log is gc.log in "
	  "the same logs folder" },
	{ { "JvmPauseMonitor", "Detected pause in JVM or host machine", "' had collection(s): count=" },
	  "Hadoop's or HBase's own log, which mentions only long pauses; the JVM writes a GC log if "
	  "the options in hadoop-env.sh or hbase-env.sh have " HOTSPOT_FLAGS },
	{ { " YGC  " },
	  "jstat's output, which has totals but no single pauses; the JVM writes a GC log "
	  "with " HOTSPOT_FLAGS },
	{ { "\xca\xfe\xc0\xc0" },
	  "an hsperfdata file, which has the JVM's counters but no single pauses; the JVM writes a GC "
	  "log with " HOTSPOT_FLAGS },
	{ { "<gc-start ", "<gc-op ", "<gc-end ", "<mem-info " },
	  "a fragment of OpenJ9's XML without a whole pause, which runs from <exclusive-start> to "
	  "<exclusive-end>; give the file that -Xverbosegclog names" },
};

const char *gc_lookalike(struct span line)
{
	for (size_t i = 0; i < COUNT_OF(lookalikes); i++) {
		const char *const *clues = lookalikes[i].clues;
		for (size_t n = 0; n < COUNT_OF(lookalikes[i].clues) && clues[n]; n++) {
			if (text_find(line.text, line.text + line.length, clues[n])) {
				return lookalikes[i].description;
			}
		}
	}
	return NULL;
}
