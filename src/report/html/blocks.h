/* The parts of the HTML report that serve for all of the input and for one run of a fleet. */
#ifndef BLOCKS_H
#define BLOCKS_H
#include "report/sections.h"

/* How much of a run's history a page holds. */
struct detail {
	size_t slices;
	bool is_drawn; /* its charts show without the script too */
};

/* The verdict, and the main finding beside the reasons. */
void block_answer(const struct summary *summary, FILE *out);
void block_other_findings(const struct summary *summary, FILE *out);
/* Writes the pairs of a definition list, and frees them. */
void block_facts(struct grid facts, FILE *out);
/* Writes nothing for a run without a clock. `inputs` are as for chart_data_write. */
void block_timeline(const struct analysed_run *run, struct detail detail, const char *inputs,
                    FILE *out);
#endif
