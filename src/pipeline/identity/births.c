#include "pipeline/identity/births.h"

#include "base/memory.h"
#include "pipeline/jvm_demux.h"

/* Some systems' dates move in ticks of 16 ms, and drift against uptime. */
#define JITTER_NS (20 * MILLISECOND)
/* JVMs born closer than that are looked for only while they are young. */
#define YOUTH_NS MINUTE
/* Dates further back than this are another piece of the log, not another JVM's next line. */
#define LATEST_LINE_NS MINUTE
enum { MOST_WAITING_BYTES = 1 << 18, MOST_BIRTHS = 256 };
/* A thread that is held up between its two stamps shows a false birth, but seldom the same one. */
enum { VISITS_NEEDED = 3, RAREST_SHARE = 50, STEADY_NEEDED = 16, STEADY_TO_UNSTEADY = 9 };

struct birth {
	int64_t at, latest; /* as first seen, and as last */
	int64_t last_uptime;
	int64_t first_line, last_line, lines, visits;
	bool is_distinct; /* a banner, or uptime going back, shows that it is no change of the clock */
	struct jvm_stream *stream;
};

struct routing {
	struct jvm_demux *demux;
	struct jvm_stream *first;
};

void births_start(struct births *births, struct jvm_stream *stream)
{
	*births = (struct births){ .current = stream,
		                       .stream_count = 1,
		                       .is_plain = true,
		                       .usual = UNKNOWN,
		                       .last_uptime = UNKNOWN,
		                       .last_date = UNKNOWN };
}

static int64_t distance(int64_t a, int64_t b)
{
	return value_or(value_max(value_minus(a, b), value_minus(b, a)), INT64_MAX);
}

static int64_t tolerance(const struct fingerprint *print)
{
	return print->at < YOUTH_NS ? SAME_BIRTH_NS : JITTER_NS;
}

static struct birth *nearest(const struct births *births, int64_t at, bool with_stream)
{
	struct birth *best = NULL;
	for (struct birth *birth = births->all; birth != END_OF(births->all, births->count); birth++) {
		if ((birth->stream || !with_stream) &&
		    (!best || distance(birth->at, at) < distance(best->at, at))) {
			best = birth;
		}
	}
	return best;
}

static struct birth *birth_of(const struct births *births, const struct fingerprint *print)
{
	struct birth *birth = known(print->birth) ? nearest(births, print->birth, false) : NULL;
	return birth && distance(birth->at, print->birth) <= tolerance(print) ? birth : NULL;
}

/* Past the limit, the one that has been silent longest gives up its place, and its stream. */
static struct birth *add_birth(struct births *births, int64_t at)
{
	if (births->count < MOST_BIRTHS) {
		APPEND(births->all, births->count, (struct birth){ 0 });
	}
	struct birth *birth = &births->all[births->count - 1];
	for (size_t i = 0; birth->lines && i < births->count; i++) {
		birth = births->all[i].last_line < birth->last_line ? &births->all[i] : birth;
	}
	*birth =
	    (struct birth){ at, at, UNKNOWN, births->lines, births->lines, 1, .stream = birth->stream };
	return birth;
}

static bool is_rare(const struct births *births, const struct birth *birth)
{
	return birth->lines * RAREST_SHARE < births->lines - birth->first_line;
}

/* A false birth lies near the true one, so that is the one whose uptime it has to contradict. */
static void look_for_contradiction(struct births *births, struct birth *birth, int64_t uptime)
{
	struct birth *other = NULL;
	for (struct birth *next = births->all; next < births->all + births->count; next++) {
		if (next != birth &&
		    (!other || distance(next->at, birth->at) < distance(other->at, birth->at))) {
			other = next;
		}
	}
	if (other && value_minus(other->last_uptime, uptime) > JITTER_NS) {
		birth->is_distinct = other->is_distinct = true;
	}
}

static void note(struct births *births, const struct fingerprint *print, enum role role)
{
	struct birth *birth = birth_of(births, print);
	birth = birth ? birth : add_birth(births, print->birth);
	struct birth *before = &births->all[births->noted];
	int64_t date = value_plus(print->at, print->birth);
	if (birth != before) {
		if (!birth->stream && !birth->is_distinct && is_rare(births, birth)) {
			birth->first_line = births->lines;
			birth->visits = birth->lines = 0;
		}
		birth->visits += !birth->visits || value_minus(births->last_date, date) < LATEST_LINE_NS;
		before->last_uptime = births->last_uptime;
		look_for_contradiction(births, birth, print->at);
		if (role == ROLE_BANNER) {
			birth->is_distinct = before->is_distinct = true;
		}
	}
	bool is_steady = distance(birth->latest, print->birth) <= MILLISECOND;
	births->steady += is_steady;
	births->unsteady += !is_steady;
	birth->lines++;
	birth->last_line = ++births->lines;
	birth->latest = print->birth;
	birth->at = print->at < YOUTH_NS || !birth->stream ? birth->at : print->birth;
	births->noted = (size_t)(birth - births->all);
	births->last_uptime = print->at;
	births->last_date = date;
}

static bool are_two_jvms(const struct births *births, const struct birth *a, const struct birth *b)
{
	if (a->is_distinct && b->is_distinct && (a->visits > 1 || b->visits > 1)) {
		return true;
	}
	bool are_exact =
	    births->steady >= STEADY_NEEDED && births->steady >= STEADY_TO_UNSTEADY * births->unsteady;
	return a->visits >= VISITS_NEEDED && b->visits >= VISITS_NEEDED && !is_rare(births, b) &&
	       (are_exact || distance(a->at, b->at) > JITTER_NS);
}

static bool needs_own_stream(const struct births *births, const struct birth *birth)
{
	const struct birth *rival = nearest(births, birth->at, true);
	return rival &&
	       (are_two_jvms(births, rival, birth) || (births->stream_count > 1 && birth->is_distinct));
}

static struct jvm_stream *stream_for(const struct routing *routing, struct birth *birth)
{
	struct births *births = &routing->first->births;
	if (birth->stream) {
		return birth->stream;
	}
	if (needs_own_stream(births, birth)) {
		births->stream_count++;
		return birth->stream = jvm_demux_add_beside(routing->demux, routing->first);
	}
	struct birth *rival = nearest(births, birth->at, true);
	if (rival && births->stream_count > 1) {
		return rival->stream;
	}
	if (rival) {
		rival->stream = NULL;
	}
	return birth->stream = births->current;
}

static void pass_kept(void *context, const struct line *line, const struct lexed *lexed)
{
	struct jvm_stream *stream = context;
	struct fingerprint print = fingerprint_of(line, lexed);
	repeats_take(&stream->repeats, line, lexed, &print);
}

static void pass_header(const struct routing *routing)
{
	struct births *births = &routing->first->births;
	EACH_KEPT_LINE (line, &births->header) {
		lexer_visit_kept(routing->demux->lexer, line, false, pass_kept, births->current);
	}
	births->header.bytes.length = 0;
}

/* The lexer does not read the date of a line that says nothing, since few need it. */
static int64_t birth_from_text(const struct line *line, const struct lexed *lexed, int64_t uptime)
{
	const char *text = line->text + 1;
	struct date_layout layout = date_scan(text, line->text + line->length);
	return lexed->dialect == DIALECT_UNIFIED && layout.length
	           ? value_minus(date_read(text, layout, &(struct date_memo){ 0 }).utc_ns, uptime)
	           : UNKNOWN;
}

static struct fingerprint dated_print(const struct line *line, const struct lexed *lexed)
{
	struct fingerprint print = fingerprint_of(line, lexed);
	if (!known(print.birth) && known(print.at) && lexed->decorators & HAS_DATE) {
		print.birth = birth_from_text(line, lexed, print.at);
	}
	return print;
}

static bool is_loose_header(const struct births *births, const struct lexed *lexed)
{
	return lexed->dialect == DIALECT_LEGACY && known(births->usual) &&
	       (lexed->print.role == ROLE_BANNER || lexed->print.role == ROLE_SETTING);
}

/* Lines from a JDK 8 file's rotation to its header, or its first stamp, are the same JVM's. */
static bool keeps_as_header(const struct routing *routing, const struct line *line,
                            const struct lexed *lexed)
{
	struct births *births = &routing->first->births;
	if (lexed->print.role == ROLE_BANNER ? births->after_rotation : !births->header.bytes.length) {
		return false;
	}
	struct kept_lines copy = { 0 };
	kept_lines_add(&copy, line_to_keep(line, lexed), line->text);
	if (lexed->print.role == ROLE_BANNER) {
		pass_header(routing);
	}
	buffer_add(&births->header.bytes, buffer_span(&copy.bytes));
	kept_lines_free(&copy);
	return true;
}

static void route(void *context, const struct line *line, const struct lexed *lexed)
{
	const struct routing *routing = context;
	struct births *births = &routing->first->births;
	if (is_loose_header(births, lexed) && keeps_as_header(routing, line, lexed)) {
		return;
	}
	births->after_rotation = lexed->print.role == ROLE_FILE_OPENED;
	struct fingerprint print = dated_print(line, lexed);
	struct birth *birth = birth_of(births, &print);
	bool is_newcomer = birth && !birth->stream;
	birth = birth || !known(print.birth) ? birth : nearest(births, print.birth, true);
	if (birth) {
		births->current = stream_for(routing, birth);
		births->usual = birth->at;
	}
	bool goes_back = value_minus(births->current->repeats.seen.open.latest, print.at) > JITTER_NS;
	if (births->header.bytes.length && (is_newcomer || goes_back)) {
		kept_lines_add(&births->header, line_to_keep(line, lexed), line->text);
		pass_header(routing);
	} else {
		pass_kept(births->current, line, lexed);
	}
}

static void settle(struct births *births)
{
	births->is_plain =
	    births->stream_count == 1 && !births->waiting.bytes.length && !births->header.bytes.length;
}

void births_flush(struct jvm_demux *demux, struct jvm_stream *first)
{
	struct births *births = &first->births;
	EACH_KEPT_LINE (line, &births->waiting) {
		lexer_visit_kept(demux->lexer, line, false, route, &(struct routing){ demux, first });
	}
	kept_lines_free(&births->waiting);
	settle(births);
}

static void take_doubtful(struct jvm_demux *demux, struct jvm_stream *first,
                          const struct line *line, const struct lexed *lexed)
{
	struct births *births = &first->births;
	struct fingerprint print = dated_print(line, lexed);
	bool is_first = !births->count;
	if (known(print.birth) && (lexed->print.is_ordered || is_first)) {
		note(births, &print, lexed->print.role);
	}
	const struct birth *birth = birth_of(births, &print);
	if (line->torn || (!births->waiting.bytes.length &&
	                   (is_first || !known(print.birth) || (birth && birth->stream)))) {
		route(&(struct routing){ demux, first }, line, lexed);
	} else {
		kept_lines_add(&births->waiting, line_to_keep(line, lexed), line->text);
	}
	if (births->waiting.bytes.length > MOST_WAITING_BYTES) {
		births_flush(demux, first);
	}
	settle(births);
}

static bool is_usual(struct births *births, const struct jvm_stream *stream,
                     const struct line *line, const struct lexed *lexed,
                     const struct fingerprint *print)
{
	if (!known(print->birth)) {
		bool goes_back = !print->hash && print->at < stream->repeats.seen.open.latest;
		return goes_back ? !known(dated_print(line, lexed).birth) : !is_loose_header(births, lexed);
	}
	if (!value_near(print->birth, births->usual, SAME_BIRTH_NS)) {
		return false;
	}
	if (lexed->print.is_ordered) {
		births->lines++;
		births->last_uptime = print->at;
		births->last_date = value_plus(print->at, print->birth);
	}
	return true;
}

void births_take(struct jvm_demux *demux, struct jvm_stream *first, const struct line *line,
                 const struct lexed *lexed)
{
	struct births *births = &first->births;
	struct fingerprint print = fingerprint_of(line, lexed);
	demux->stamped_lines += known(print.at);
	if (births->is_plain && is_usual(births, first, line, lexed, &print)) {
		births->after_rotation = lexed->print.role == ROLE_FILE_OPENED;
		repeats_take(&first->repeats, line, lexed, &print);
	} else {
		take_doubtful(demux, first, line, lexed);
	}
}

void births_close(struct jvm_demux *demux, struct jvm_stream *first)
{
	struct births *births = &first->births;
	births_flush(demux, first);
	pass_header(&(struct routing){ demux, first });
	kept_lines_free(&births->header);
	free(births->all);
}
