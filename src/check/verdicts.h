/* The outcome of `check`: one row for each thing that was checked. */
#ifndef VERDICTS_H
#define VERDICTS_H
#include "base/failure.h"
#include "diagnose/summary.h"

/* Of several, the last in this list decides. A baseline's metric is also skipped where its runs are
 * too noisy to pass or fail it. */
enum verdict { VERDICT_SKIPPED, VERDICT_PASS, VERDICT_UNKNOWN, VERDICT_FAIL, VERDICT_COUNT };
extern const char *const verdict_names[VERDICT_COUNT];

enum check_type { CHECK_BUDGET, CHECK_BASELINE, CHECK_FINDINGS, CHECK_INPUT, CHECK_TYPES };
extern const char *const check_type_names[CHECK_TYPES];

enum { OFFENDERS_SHOWN = 3 };

/* Values are in nanoseconds, bytes, counts or percent; NaN where they do not apply. */
struct check {
	enum check_type type;
	enum verdict verdict;
	char *name;
	size_t role_length;   /* of the "JVM: " that the name begins with; 0 if there is none */
	int metric;           /* -1 if there is none */
	double reference;     /* the budget's limit, or the baseline's median */
	const char *relation; /* of a budget */
	double value;
	double change_pct, p_value;
	double smallest_caught; /* the least rise over the baseline that would have failed */
	char *detail;           /* may be NULL */
	const struct event_snapshot *offenders[OFFENDERS_SHOWN];
	size_t offender_count;
};

/* A zeroed one is empty. */
struct verdicts {
	struct check *checks;
	size_t count;
	char **warnings;
	size_t warning_count;
	char *method; /* how baseline and candidate were compared; may be NULL */
};

/* The pointer holds until the next check is added. Takes over `name`. */
struct check *verdicts_add(struct verdicts *verdicts, enum check_type type, char *name, int metric);
/* Adds an unknown verdict. Takes over `name` and `detail`. */
void verdicts_add_doubt(struct verdicts *verdicts, enum check_type type, char *name, char *detail);
/* The JVM flag with which the log would give the metric; NULL if none would help. */
const char *flag_for_metric(const struct run *run, int metric);
/* Adds an unknown verdict if some run has no collection, has lost pauses, or ends inside one. */
void verdicts_check_input(struct verdicts *verdicts, const struct summary *summary,
                          const char *side);
void verdicts_check_findings(struct verdicts *verdicts, const struct summary *summary,
                             enum severity least);
/* Names the run's longest events of the metric's kind that are over `above`. */
void check_name_offenders(struct check *check, const struct run *run, double above);
enum verdict verdicts_overall(const struct verdicts *verdicts);
void verdicts_free(struct verdicts *verdicts);

enum relation { LESS_OR_EQUAL, GREATER_OR_EQUAL, EQUAL, NOT_EQUAL, LESS, GREATER, RELATION_COUNT };

struct budget {
	int metric;
	enum relation relation;
	double limit;
	char text[128];
};

bool budget_parse(struct span expression, struct budget *budget, struct failure *failure);
bool budget_holds(const struct budget *budget, double value);
bool budget_is_ceiling(const struct budget *budget);
bool budget_is_floor(const struct budget *budget);
/* A budget has to hold for every run. */
void verdicts_check_budget(struct verdicts *verdicts, const struct summary *summary,
                           const struct budget *budget);
#endif
