#include "pipeline/identity/seen_lines.h"

#include "base/memory.h"

#define PIECE_BITS ((uint64_t)SEEN_PIECES - 1)
#define BIRTH_SLACK_NS (2 * MILLISECOND)
/* No thread that has stamped a line is kept from writing it for longer. */
#define MOST_DISORDER_NS (10 * SECOND)
enum { MOST_SAMPLED = 4096, JUST_HAD = 32 };
enum { SIEVE_FROM = 64, SIEVE_WORDS = 4096, SIEVE_RENEWED_EVERY = 4096 };

static void open_piece(struct seen_lines *seen, bool follows)
{
	seen->open = (struct piece_seen){ .first_at = UNKNOWN,
		                              .latest = UNKNOWN,
		                              .longest_step = follows ? seen->open.longest_step : 0,
		                              .least_birth = UNKNOWN,
		                              .most_birth = UNKNOWN,
		                              .follows = follows };
	seen->next_first = seen->closed_count ? -INT64_MAX : INT64_MAX;
}

void seen_lines_start(struct seen_lines *seen)
{
	*seen = (struct seen_lines){ .stride = 1, .last_unique_at = UNKNOWN };
	open_piece(seen, false);
}

void seen_lines_free(struct seen_lines *seen)
{
	free(seen->closed);
	free(seen->recent);
	free(seen->sample);
	free(seen->sieve);
}

static void close_piece(struct seen_lines *seen, bool next_follows)
{
	if (seen->closed_count + 1 == SEEN_PIECES) {
		seen_lines_free(seen);
		seen_lines_start(seen);
		return;
	}
	APPEND(seen->closed, seen->closed_count, seen->open);
	open_piece(seen, next_follows);
}

void seen_lines_break(struct seen_lines *seen)
{
	if (known(seen->open.latest) || seen->open.last_unique) {
		close_piece(seen, false);
	}
}

void seen_lines_step(struct seen_lines *seen, const struct fingerprint *print, bool is_ordered)
{
	struct piece_seen *piece = &seen->open;
	int64_t step = value_or(value_minus(print->at, piece->latest), 0);
	if (step < -(is_ordered ? USUAL_DISORDER_NS : MOST_DISORDER_NS)) {
		close_piece(seen, false);
	} else if (step / 2 > piece->longest_step) {
		piece->longest_step = step;
		close_piece(seen, true);
	}
	if (!known(piece->first_at)) {
		piece->first_at = print->at;
		piece->first_hash = print->hash;
	}
}

static void add_to_sample(struct seen_lines *seen, uint64_t entry)
{
	if (seen->sample_count == MOST_SAMPLED) {
		seen->sample_count /= 2;
		seen->stride *= 2;
		for (size_t i = 0; i < seen->sample_count; i++) {
			seen->sample[i] = seen->sample[2 * i];
		}
	}
	APPEND(seen->sample, seen->sample_count, entry);
}

static uint64_t *sieve_word(const struct seen_lines *seen, uint64_t hash)
{
	return &seen->sieve[(hash >> 52) % SIEVE_WORDS];
}

static uint64_t sieve_bits(uint64_t hash)
{
	return UINT64_C(1) << (hash >> 46 & 63) | UINT64_C(1) << (hash >> 40 & 63);
}

/* Without a clock to show a step back, every line has to be looked up. */
static void add_to_sieve(struct seen_lines *seen, uint64_t entry)
{
	if (seen->sieve && seen->unique_count % SIEVE_RENEWED_EVERY) {
		*sieve_word(seen, entry) |= sieve_bits(entry);
		return;
	}
	free(seen->sieve);
	seen->sieve = memory_zeroed(SIEVE_WORDS, sizeof *seen->sieve);
	size_t recent = seen->unique_count < SEEN_RECENT ? seen->unique_count : SEEN_RECENT;
	for (size_t i = 0; i < recent + seen->sample_count; i++) {
		entry = i < recent ? seen->recent[i] : seen->sample[i - recent];
		*sieve_word(seen, entry) |= sieve_bits(entry);
	}
}

void seen_lines_remember(struct seen_lines *seen, const struct fingerprint *print)
{
	struct piece_seen *piece = &seen->open;
	uint64_t entry = (print->hash & ~PIECE_BITS) | seen->closed_count;
	if (!(seen->unique_count & (seen->stride - 1))) {
		add_to_sample(seen, entry);
	}
	if (seen->unique_count < SEEN_RECENT) {
		APPEND(seen->recent, seen->unique_count, entry);
	} else {
		seen->recent[seen->unique_count++ % SEEN_RECENT] = entry;
	}
	if (seen->sieve || (!known(piece->latest) && seen->unique_count > SIEVE_FROM)) {
		add_to_sieve(seen, entry);
	}
	seen->unique_then = print->at == seen->last_unique_at ? seen->unique_then + 1 : 1;
	seen->last_unique_at = print->at;
	piece->last_unique = print->hash;
	piece->lines_after = 0;
	piece->sum_after = 0;
	piece->least_birth = value_min(piece->least_birth, print->birth);
	piece->most_birth = value_max(piece->most_birth, print->birth);
}

bool piece_has_birth(const struct piece_seen *piece, const struct fingerprint *print)
{
	return known(print->birth) && known(piece->most_birth) &&
	       value_minus(piece->least_birth, print->birth) <= BIRTH_SLACK_NS &&
	       value_minus(print->birth, piece->most_birth) <= BIRTH_SLACK_NS;
}

static bool may_have_birth(const struct piece_seen *piece, const struct fingerprint *print)
{
	return !known(print->birth) || !known(piece->most_birth) || piece_has_birth(piece, print);
}

static bool matches(const struct seen_lines *seen, uint64_t entry, const struct fingerprint *print)
{
	return !((entry ^ print->hash) & ~PIECE_BITS) &&
	       may_have_birth(seen_piece(seen, entry & PIECE_BITS), print);
}

static struct sighted find_recent(const struct seen_lines *seen, const struct fingerprint *print,
                                  size_t how_many)
{
	for (size_t age = 1; age <= how_many && age <= seen->unique_count; age++) {
		size_t place = seen->unique_count - age;
		uint64_t entry = seen->recent[place % SEEN_RECENT];
		if (matches(seen, entry, print)) {
			return (struct sighted){ (int64_t)(entry & PIECE_BITS), (int64_t)place };
		}
	}
	return (struct sighted){ UNKNOWN, UNKNOWN };
}

bool seen_lines_just_had(const struct seen_lines *seen, const struct fingerprint *print)
{
	bool is_latest = print->at == seen->last_unique_at && seen->unique_then < JUST_HAD;
	return known(find_recent(seen, print, is_latest ? seen->unique_then : JUST_HAD).piece);
}

struct sighted seen_lines_find(const struct seen_lines *seen, const struct fingerprint *print)
{
	uint64_t bits = sieve_bits(print->hash);
	if (seen->sieve && (*sieve_word(seen, print->hash) & bits) != bits) {
		return (struct sighted){ UNKNOWN, UNKNOWN };
	}
	struct sighted found = find_recent(seen, print, SEEN_RECENT);
	for (size_t i = 0; i < seen->sample_count && !known(found.piece); i++) {
		if (matches(seen, seen->sample[i], print)) {
			found = (struct sighted){ (int64_t)(seen->sample[i] & PIECE_BITS),
				                      (int64_t)(i * seen->stride) };
		}
	}
	for (size_t i = 0; i < seen->closed_count && !known(found.piece); i++) {
		if (seen->closed[i].last_unique == print->hash && may_have_birth(&seen->closed[i], print)) {
			found.piece = (int64_t)i;
		}
	}
	return found;
}

bool seen_lines_compare(const struct seen_lines *seen, int64_t place,
                        const struct fingerprint *print, struct sighted *sighted)
{
	size_t index = (size_t)place;
	bool is_recent = index + SEEN_RECENT >= seen->unique_count;
	*sighted = (struct sighted){ UNKNOWN, UNKNOWN };
	if (index >= seen->unique_count || (!is_recent && index % seen->stride)) {
		return index >= seen->unique_count;
	}
	uint64_t entry =
	    is_recent ? seen->recent[index % SEEN_RECENT] : seen->sample[index / seen->stride];
	if (matches(seen, entry, print)) {
		*sighted = (struct sighted){ (int64_t)(entry & PIECE_BITS), place };
	}
	return true;
}

bool seen_lines_cover(const struct seen_lines *seen, const struct fingerprint *print)
{
	for (size_t i = seen->closed_count + 1; i-- > 0;) {
		const struct piece_seen *piece = seen_piece(seen, i);
		if (value_minus(piece->first_at, print->at) <= USUAL_DISORDER_NS &&
		    print->at <= piece->latest && may_have_birth(piece, print)) {
			return true;
		}
	}
	return false;
}

bool seen_lines_reach(struct seen_lines *seen, const struct fingerprint *print)
{
	bool began_one = false;
	seen->next_first = INT64_MAX;
	for (size_t i = 0; i < seen->closed_count; i++) {
		const struct piece_seen *piece = &seen->closed[i];
		if (piece->first_at >= print->at) {
			seen->next_first = value_min(seen->next_first, piece->first_at);
			began_one |= piece->first_at == print->at && piece->first_hash == print->hash &&
			             may_have_birth(piece, print);
		}
	}
	return began_one;
}
