/* The sentences and tables of `size`, which its forms and the reports share. */
#ifndef SIZE_SECTIONS_H
#define SIZE_SECTIONS_H
#include "check/heap_choice.h"
#include "report/grid.h"

/* Pairs of a label and a sentence, with no heading: the answer, then what it rests on. */
struct grid size_answer(const struct heap_choices *choices, const struct heap_choice *choice);
struct grid size_basis(const struct heap_choice *choice);
/* Its last column charts the time stopped. */
struct grid size_table(const struct heap_choice *choice);
struct grid size_fleet(const struct heap_choices *choices);
/* Pairs again: each obstacle that a fleet has, and what to do about it. */
struct grid size_fleet_obstacles(const struct heap_choices *choices);
/* The caller frees these. The recommendation, for a run that gives a basis: */
char *size_in_brief(const struct sizing *sizing);
/* The report's line on a heap that is far too large or too small; NULL if there is none. */
char *size_remark(const struct summary *summary);
/* Calls `write` for each caution. */
void size_each_note(const struct heap_choice *choice,
                    void (*write)(void *context, const char *text), void *context);
#endif
