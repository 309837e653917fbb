/* The outcome of `size`: a heap for each run, and the table that it was chosen from. */
#ifndef HEAP_CHOICE_H
#define HEAP_CHOICE_H
#include "check/verdicts.h"

/* A zeroed one asks for the recommended heap, and a table of the sizes around it. */
struct heap_request {
	const int64_t *heaps;
	size_t heap_count;
	const struct budget *budgets;
	size_t budget_count;
};

enum { MOST_HEAP_FLAGS = 3 };

/* Sizes are unknown, and the lists empty, where the run's sizing has an obstacle. */
struct heap_choice {
	const struct analysed_run *analysed;
	struct prediction chosen; /* its heap is unknown too if none meets the budgets */
	struct prediction pinned; /* see sizing_pinned */
	int64_t saving;           /* negative if the heap should grow */
	int64_t metaspace, container;
	struct quantity_text flags[MOST_HEAP_FLAGS];
	size_t flag_count;
	struct prediction *rows; /* smallest heap first */
	size_t row_count;
};

/* The most memory to be saved first. Borrows the summary and the request. */
struct heap_choices {
	const struct summary *summary;
	const struct heap_request *request;
	struct heap_choice *items;
	size_t count;
	size_t sized,
	    unmet; /* runs that give a basis; those among them where no heap meets the budgets */
};

/* Fails unless the budget is on a figure that the model predicts, and more memory helps it. */
bool heap_budget_is_usable(const struct budget *budget, struct failure *failure);
struct heap_choices heap_choices_of(const struct summary *summary,
                                    const struct heap_request *request);
void heap_choices_free(struct heap_choices *choices);
#endif
