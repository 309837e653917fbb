#include "check/roles.h"

#include "base/memory.h"

struct span role_of_file(const char *file)
{
	const char *slash = file ? strrchr(file, '/') : NULL;
	const char *mark = file ? strstr(slash ? slash : file, ROLE_MARK) : NULL;
	const char *name = mark ? mark + strlen(ROLE_MARK) : "";
	return (struct span){ name, strcspn(name, ".") };
}

struct jvm_role *role_named(const struct roles *roles, struct span name)
{
	for (size_t i = 0; i < roles->count; i++) {
		if (span_equal(roles->items[i].name, name)) {
			return &roles->items[i];
		}
	}
	return NULL;
}

struct roles roles_of(const struct summary *summary, const struct run_list *runs)
{
	struct roles roles = { 0 };
	for (size_t i = 0; i < runs->count; i++) {
		struct span name = role_of_file(runs->runs[i]->file);
		if (!role_named(&roles, name)) {
			APPEND(roles.items, roles.count, (struct jvm_role){ name, summary });
		}
		run_list_add(&role_named(&roles, name)->runs, runs->runs[i]);
	}
	for (size_t i = 0; roles.count > 1 && i < roles.count; i++) {
		struct jvm_role *role = &roles.items[i];
		summary_build(&role->own, &role->runs, summary->counts, summary->window, summary->labels,
		              1);
		role->summary = &role->own;
	}
	return roles;
}

void roles_pair(struct roles *first, struct roles *second)
{
	for (size_t i = 0; i < second->count; i++) {
		second->items[i].partner = role_named(first, second->items[i].name);
	}
	for (size_t i = 0; i < first->count; i++) {
		first->items[i].partner = role_named(second, first->items[i].name);
	}
	struct jvm_role *other = second->items;
	for (size_t i = 0; first->count == second->count && i < first->count; i++) {
		if (!first->items[i].partner) {
			while (other->partner) {
				other++;
			}
			first->items[i].partner = other;
			other->partner = &first->items[i];
		}
	}
}

static bool is_busy(const struct jvm_role *role)
{
	enum { FEWEST_PAUSES = 10, LEAST_PAUSED_MS = 100 };
	bool busy = false;
	for (size_t i = 0; i < role->runs.count; i++) {
		const struct run *run = role->runs.runs[i];
		busy |= totals_pause_count(&run->totals) >= FEWEST_PAUSES ||
		        totals_pause_time(&run->totals) >= LEAST_PAUSED_MS * MILLISECOND ||
		        !run_shows_pauses(run);
	}
	return busy;
}

bool role_matters(const struct roles *roles, const struct jvm_role *role)
{
	bool any_is_busy = false;
	for (size_t i = 0; i < roles->count; i++) {
		any_is_busy |= is_busy(&roles->items[i]);
	}
	return role && (any_is_busy ? is_busy(role) : run_has_collected(role->summary->total.run));
}

void roles_free(struct roles *roles)
{
	for (size_t i = 0; i < roles->count; i++) {
		summary_free(&roles->items[i].own);
		free(roles->items[i].runs.runs);
	}
	free(roles->items);
}
