/* Restores what a run keeps of its reasons and marks. */
#include "base/memory.h"
#include "saved/restorer.h"

void restore_occurrences(const struct restorer *restorer, const json_t *object,
                         struct totals *totals, size_t topic)
{
	if (!object) {
		return;
	}
	const json_t *array = json_object_get(object, "episodes");
	struct episode items[MOST_EPISODES];
	struct occurrences seen = { restore_amount(restorer, object, "count", LARGEST_COUNT),
		                        restore_quantity(restorer, object, "total_ns", UNIT_COUNT),
		                        restore_snapshot(restorer, json_object_get(object, "worst")),
		                        { items } };
	if (array) {
		seen.episodes.width_bits = (uint8_t)restore_amount(restorer, object, "episode_bits", 60);
	}
	for (size_t i = 0; i < json_array_size(array); i += 4) {
		struct episode episode = { restore_item(restorer, array, i),
			                       restore_item(restorer, array, i + 1),
			                       restore_item(restorer, array, i + 2),
			                       restore_item(restorer, array, i + 3) };
		if (seen.episodes.count == MOST_EPISODES || !known(episode.from) || episode.count <= 0 ||
		    episode.count > LARGEST_COUNT) {
			restore_damaged(restorer, "episodes");
			return;
		}
		items[seen.episodes.count++] = episode;
	}
	if (seen.count) {
		totals_add_occurrences(totals, topic, &seen);
	}
}

static void read_orphan(const struct restorer *restorer, const json_t *object,
                        struct account *account)
{
	struct orphan orphan = {
		{ .is_long = json_is_true(json_object_get(object, "is_long")),
		  .is_pooled = json_is_true(json_object_get(object, "is_pooled")) },
		restore_snapshot(restorer, json_object_get(object, "pause")),
		restore_quantity(restorer, object, "place", UNIT_COUNT),
	};
	const json_t *charges = restore_member(restorer, object, "charges", JSON_ARRAY);
	for (size_t i = 0; i < json_array_size(charges); i += 2) {
		enum reason reason = reason_named(json_string_value(json_array_get(charges, i)));
		charges_add(&orphan.charges, reason ? reason : REASON_UNKNOWN,
		            restore_item(restorer, charges, i + 1));
	}
	APPEND(account->orphans, account->orphan_count, orphan);
}

void restore_account(const struct restorer *restorer, const json_t *object, struct totals *totals)
{
	struct account *account = &totals->account;
	EACH_REASON (reason) {
		const json_t *row =
		    json_object_get(json_object_get(object, "reasons"), reason_names[reason]);
		for (const struct member *member = account_row_members; row && member->key; member++) {
			*member_in(&account->rows[reason], member) =
			    restore_amount(restorer, row, member->key, INT64_MAX / 64);
		}
		restore_occurrences(restorer, json_object_get(row, "led"), totals, topic_of(reason));
	}
	const json_t *orphans = json_object_get(object, "orphans");
	for (size_t i = 0; i < json_array_size(orphans) && i < MOST_ORPHANS; i++) {
		read_orphan(restorer, json_array_get(orphans, i), account);
	}
	const json_t *sizes = json_object_get(object, "full_by_heap_size");
	for (size_t i = 0; i < json_array_size(sizes); i += 4) {
		account_add_size(account,
		                 (struct size_class){ value_max(0, restore_item(restorer, sizes, i)),
		                                      restore_item(restorer, sizes, i + 1),
		                                      restore_item(restorer, sizes, i + 2),
		                                      restore_item(restorer, sizes, i + 3) });
	}
}
