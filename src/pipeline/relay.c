#include "pipeline/relay.h"

#include <pthread.h>

#include "base/limits.h"
#include "base/memory.h"

/* A crate is large enough that waking a thread costs little beside it. */
enum { CRATES = 4, CRATE_WORDS = 1 << 14, CRATE_TEXT = 1 << 18 };

/* Every byte that one core writes and another reads is dear, so a parcel is packed small. It is
 * followed by its values, and then by its origin if that is not the same as the last one's. */
struct packed {
	const struct lexed *lexed;
	uint32_t lines_on; /* from the parcel before, modulo 2^32 */
	uint16_t length;
	bool torn, has_origin;
};

struct origin {
	struct sender *sender;
	struct date wrapper_date;
};

#define WORDS(type) ((sizeof(type) + sizeof(int64_t) - 1) / sizeof(int64_t))

struct crate {
	struct parcel start; /* what the first parcel is packed against */
	size_t word_count;
	int64_t words[CRATE_WORDS];
	char text[CRATE_TEXT];
};

struct relay {
	bool (*take)(void *context, const struct parcel *parcel);
	void *context;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	size_t sent, taken; /* crates; these and the next two are guarded by the lock */
	bool refused, stopping;
	struct crate crates[CRATES];
	/* Words gather here and cross in one copy, which is many times faster than store by store. */
	struct crate *filling;
	size_t word_count, text_used;
	int64_t line_number;
	struct origin origin;
	int64_t words[CRATE_WORDS];
};

static bool unpack(const struct relay *relay, const struct crate *crate)
{
	struct parcel parcel = crate->start;
	const char *text = crate->text;
	const int64_t *end = crate->words + crate->word_count;
	for (const int64_t *word = crate->words; word < end;) {
		struct packed packed;
		memcpy(&packed, word, sizeof packed);
		parcel.lexed = packed.lexed;
		parcel.line.number += (int32_t)packed.lines_on;
		parcel.line.torn = packed.torn;
		parcel.line.text = text;
		parcel.line.length = packed.length;
		parcel.line.values = word + WORDS(struct packed);
		text += packed.length;
		word = parcel.line.values + packed.lexed->value_count;
		if (packed.has_origin) {
			struct origin origin;
			memcpy(&origin, word, sizeof origin);
			parcel.sender = origin.sender;
			parcel.line.wrapper_date = origin.wrapper_date;
			word += WORDS(struct origin);
		}
		if (!relay->take(relay->context, &parcel)) {
			return false;
		}
	}
	return true;
}

static void *take_crates(void *context)
{
	struct relay *relay = context;
	bool going = true;
	pthread_mutex_lock(&relay->lock);
	while (relay->taken < relay->sent || !relay->stopping) {
		if (relay->taken == relay->sent) {
			pthread_cond_wait(&relay->changed, &relay->lock);
			continue;
		}
		const struct crate *crate = &relay->crates[relay->taken % CRATES];
		pthread_mutex_unlock(&relay->lock);
		going = going && unpack(relay, crate);
		pthread_mutex_lock(&relay->lock);
		relay->taken++;
		relay->refused = !going;
		pthread_cond_broadcast(&relay->changed);
	}
	pthread_mutex_unlock(&relay->lock);
	return NULL;
}

struct relay *relay_start(bool (*take)(void *context, const struct parcel *parcel), void *context)
{
	struct relay *relay = memory_zeroed(1, sizeof *relay);
	relay->take = take;
	relay->context = context;
	relay->filling = relay->crates;
	pthread_mutex_init(&relay->lock, NULL);
	pthread_cond_init(&relay->changed, NULL);
	if (pthread_create(&relay->thread, NULL, take_crates, relay) != 0) {
		free(relay);
		return NULL;
	}
	return relay;
}

/* Sends the open crate, and waits until no more than `most_ahead` are left to take. */
static bool ship(struct relay *relay, size_t most_ahead)
{
	memcpy(relay->filling->words, relay->words, relay->word_count * sizeof *relay->words);
	relay->filling->word_count = relay->word_count;
	pthread_mutex_lock(&relay->lock);
	relay->sent += relay->word_count > 0;
	pthread_cond_broadcast(&relay->changed);
	while (relay->sent - relay->taken > most_ahead) {
		pthread_cond_wait(&relay->changed, &relay->lock);
	}
	bool refused = relay->refused;
	relay->filling = &relay->crates[relay->sent % CRATES];
	pthread_mutex_unlock(&relay->lock);
	relay->word_count = relay->text_used = 0;
	return !refused;
}

int64_t *relay_values(struct relay *relay)
{
	return relay->words + relay->word_count + WORDS(struct packed);
}

bool relay_send(struct relay *relay, const struct parcel *parcel)
{
	const struct line *line = &parcel->line;
	struct origin origin = { parcel->sender, line->wrapper_date };
	if (!relay->word_count) {
		relay->filling->start = *parcel;
		relay->line_number = line->number;
		relay->origin = origin;
	}
	bool has_origin = origin.sender != relay->origin.sender ||
	                  origin.wrapper_date.utc_ns != relay->origin.wrapper_date.utc_ns;
	struct packed packed = { parcel->lexed, (uint32_t)(line->number - relay->line_number),
		                     (uint16_t)line->length, line->torn, has_origin };
	memcpy(relay->words + relay->word_count, &packed, sizeof packed);
	relay->word_count += WORDS(struct packed) + parcel->lexed->value_count;
	relay->line_number = line->number;
	if (has_origin) {
		relay->origin = origin;
		memcpy(relay->words + relay->word_count, &origin, sizeof origin);
		relay->word_count += WORDS(struct origin);
	}
	memcpy(relay->filling->text + relay->text_used, line->text, line->length);
	relay->text_used += line->length;
	bool has_room =
	    relay->word_count + WORDS(struct packed) + LINE_MOST_VALUES + WORDS(struct origin) <=
	        CRATE_WORDS &&
	    relay->text_used + LIMIT_LINE_BYTES <= CRATE_TEXT;
	return has_room || ship(relay, CRATES - 1);
}

void relay_drain(struct relay *relay)
{
	ship(relay, 0);
}

void relay_stop(struct relay *relay)
{
	relay_drain(relay);
	pthread_mutex_lock(&relay->lock);
	relay->stopping = true;
	pthread_cond_broadcast(&relay->changed);
	pthread_mutex_unlock(&relay->lock);
	pthread_join(relay->thread, NULL);
	pthread_cond_destroy(&relay->changed);
	pthread_mutex_destroy(&relay->lock);
	free(relay);
}
