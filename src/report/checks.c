/* The outcome of `check` as text, Markdown, JSON and JUnit XML. */
#include <stdlib.h>

#include "report/escape.h"
#include "report/render.h"
#include "report/sections.h"
#include "saved/saved.h"

static const char *const verdict_words[VERDICT_COUNT] = { "skipped", "ok", "cannot tell", "FAIL" };
static const char *const conclusions[VERDICT_COUNT] = { "", "Passed.", "Cannot tell.", "Failed." };

static struct quantity_text value_text(const struct check *check, double value)
{
	return check->metric < 0 ? (struct quantity_text){ "" }
	                         : unit_format(metrics[check->metric].unit, value);
}

struct quantity_text format_change(double percent)
{
	struct quantity_text text = { "" };
	if (!isnan(percent)) {
		snprintf(text.text, sizeof text.text, "%+.*f%%", fabs(percent) < 99.95, percent);
	}
	return text;
}

static char *sensitivity(const struct check *check)
{
	if (isnan(check->smallest_caught)) {
		return text_copy(span_of(""));
	}
	if (check->reference > 0 && metrics[check->metric].unit != UNIT_COUNT) {
		return text_format("%s",
		                   format_change(100 * check->smallest_caught / check->reference).text);
	}
	return text_format("+%s", value_text(check, check->smallest_caught).text);
}

static struct grid baseline_grid(const struct verdicts *verdicts)
{
	struct grid grid = { NULL, "lrrrrl" };
	GRID_ROW(&grid, "Metric", "baseline", "candidate", "change", "would catch", "verdict");
	struct span last_role = { "", 0 };
	for (const struct check *check = verdicts->checks;
	     check != END_OF(verdicts->checks, verdicts->count); check++) {
		if (check->type == CHECK_BASELINE) {
			struct span role = { check->name, check->role_length };
			if (role.length && !span_equal(role, last_role)) {
				grid_add_owned(&grid, text_copy((struct span){ role.text, role.length - 1 }));
				GRID_ROW(&grid, "", "", "", "", "");
			}
			last_role = role;
			GRID_ROW(&grid, check->name + role.length, value_text(check, check->reference).text,
			         value_text(check, check->value).text, format_change(check->change_pct).text);
			grid_add_owned(&grid, sensitivity(check));
			bool was_tested = !isnan(check->smallest_caught);
			grid_add(&grid, check->verdict == VERDICT_SKIPPED && was_tested
			                    ? "too noisy"
			                    : verdict_words[check->verdict]);
		}
	}
	return grid;
}

static struct grid budget_grid(const struct verdicts *verdicts)
{
	struct grid grid = { NULL, "lrl" };
	GRID_ROW(&grid, "Check", "actual", "verdict");
	for (const struct check *check = verdicts->checks;
	     check != END_OF(verdicts->checks, verdicts->count); check++) {
		if (check->type != CHECK_BASELINE) {
			GRID_ROW(&grid, check->name, value_text(check, check->value).text,
			         verdict_words[check->verdict]);
		}
	}
	return grid;
}

static char *describe_offender(const struct event_snapshot *snapshot)
{
	char *title = snapshot_title(snapshot);
	char *place = snapshot_place(snapshot);
	char *text = known(snapshot->value[SNAP_DURATION])
	                 ? text_format("%s, %s, at %s",
	                               format_time(snapshot->value[SNAP_DURATION]).text, title, place)
	                 : text_format("%s, at %s", title, place);
	free(title);
	free(place);
	return text;
}

static bool named_before(const struct verdicts *verdicts, const struct check *check)
{
	for (const struct check *other = verdicts->checks; other < check; other++) {
		if (other->offender_count == check->offender_count &&
		    memcmp(other->offenders, check->offenders, sizeof check->offenders) == 0) {
			return true;
		}
	}
	return false;
}

/* Calls `write` with each remark, at depth 0, and each offending event under it, at depth 1. It
 * takes over the text. */
static void each_remark(const struct verdicts *verdicts, const struct summary *summary,
                        void (*write)(FILE *, int, char *), FILE *out)
{
	for (const struct check *check = verdicts->checks;
	     check != END_OF(verdicts->checks, verdicts->count); check++) {
		size_t offenders = named_before(verdicts, check) ? 0 : check->offender_count;
		if (check->detail || offenders) {
			write(out, 0,
			      text_format("%s: %s", check->name,
			                  check->detail ? check->detail : "worst offenders"));
		}
		for (size_t i = 0; i < offenders; i++) {
			write(out, 1, describe_offender(check->offenders[i]));
		}
	}
	for (size_t i = 0; i < verdicts->warning_count; i++) {
		write(out, 0, text_format("Warning: %s", verdicts->warnings[i]));
	}
	if (verdicts->method) {
		write(out, 0, text_copy(span_of(verdicts->method)));
	}
	if (json_is_object(summary->window)) {
		write(out, 0, section_span(summary));
	}
}

static void write_text_remark(FILE *out, int depth, char *text)
{
	fputs(depth ? "  " : "", out);
	write_wrapped(out, 2 * (size_t)depth, 2 + 2 * (size_t)depth, text);
	free(text);
}

void check_write_text(const struct verdicts *verdicts, const struct summary *summary,
                      struct style style, FILE *out)
{
	static const enum tint tints[VERDICT_COUNT] = { TINT_BOLD, TINT_GREEN, TINT_YELLOW, TINT_RED };
	struct grid grids[] = { baseline_grid(verdicts), budget_grid(verdicts) };
	for (size_t i = 0; i < COUNT_OF(grids); i++) {
		bool has_rows = grids[i].count > strlen(grids[i].alignments);
		grid_write_text(&grids[i], out);
		fputs(has_rows ? "\n" : "", out);
	}
	each_remark(verdicts, summary, write_text_remark, out);
	write_tinted(out, style, tints[verdicts_overall(verdicts)],
	             conclusions[verdicts_overall(verdicts)]);
	fputc('\n', out);
}

static void write_markdown_remark(FILE *out, int depth, char *text)
{
	fputs(depth ? "  - " : "- ", out);
	write_markdown(out, text);
	fputc('\n', out);
	free(text);
}

void check_write_markdown(const struct verdicts *verdicts, const struct summary *summary,
                          struct style style, FILE *out)
{
	(void)style;
	struct grid grids[] = { baseline_grid(verdicts), budget_grid(verdicts) };
	fprintf(out, "## GC check: %s\n", conclusions[verdicts_overall(verdicts)]);
	for (size_t i = 0; i < COUNT_OF(grids); i++) {
		grid_write_markdown(&grids[i], out);
	}
	fputc('\n', out);
	each_remark(verdicts, summary, write_markdown_remark, out);
}

static json_t *check_to_json(const struct check *check)
{
	enum unit unit = check->metric < 0 ? UNIT_COUNT : metrics[check->metric].unit;
	const char *suffix = unit_suffix(unit);
	json_t *offenders = json_array();
	for (size_t i = 0; i < check->offender_count; i++) {
		json_array_append_new(offenders, saved_snapshot(check->offenders[i]));
	}
	bool is_budget = check->type == CHECK_BUDGET;
	return json_pack(
	    "{s:s s:s s:s s:s? s:s? s:o s:o s:o s:o s:o s:o s:s? s:o}", "type",
	    check_type_names[check->type], "name", check->name, "verdict",
	    verdict_names[check->verdict], "metric",
	    check->metric < 0 ? NULL : metrics[check->metric].name, "unit", *suffix ? suffix + 1 : NULL,
	    "limit", saved_number(unit, is_budget ? check->reference : NAN), "baseline",
	    saved_number(unit, is_budget ? NAN : check->reference), "candidate",
	    saved_number(unit, check->value), "change_pct", saved_number(UNIT_PCT, check->change_pct),
	    "smallest_detectable_rise", saved_number(unit, check->smallest_caught), "p_value",
	    saved_number(UNIT_PCT, check->p_value), "detail", check->detail, "offenders", offenders);
}

void check_write_json(const struct verdicts *verdicts, const struct summary *summary,
                      struct style style, FILE *out)
{
	(void)style;
	json_t *checks = json_array();
	json_t *warnings = json_array();
	for (size_t i = 0; i < verdicts->count; i++) {
		json_array_append_new(checks, check_to_json(&verdicts->checks[i]));
	}
	for (size_t i = 0; i < verdicts->warning_count; i++) {
		json_array_append_new(warnings, json_string(verdicts->warnings[i]));
	}
	write_json(json_pack("{s:s s:o s:o s:s? s:O s:O}", "verdict",
	                     verdict_names[verdicts_overall(verdicts)], "checks", checks, "warnings",
	                     warnings, "method", verdicts->method, "window", summary->window, "labels",
	                     summary->labels),
	           out);
}

static void write_junit_case(const struct check *check, FILE *out)
{
	static const char *const elements[VERDICT_COUNT] = { "skipped", NULL, "error", "failure" };
	fprintf(out, "    <testcase classname=\"gcsift.%s\" name=\"", check_type_names[check->type]);
	write_markup(out, check->name);
	if (check->verdict == VERDICT_PASS) {
		fputs("\"/>\n", out);
		return;
	}
	struct buffer message = { 0 };
	if (!isnan(check->value)) {
		buffer_format(&message, "%s against a %s of %s. ", value_text(check, check->value).text,
		              check->type == CHECK_BUDGET ? "limit" : "baseline",
		              value_text(check, check->reference).text);
	}
	buffer_format(&message, "%s", check->detail ? check->detail : "");
	fprintf(out, "\">\n      <%s message=\"", elements[check->verdict]);
	write_markup(out, message.text);
	fputs("\">", out);
	/* GitLab shows only the body. */
	write_markup(out, message.text);
	fputc('\n', out);
	for (size_t i = 0; i < check->offender_count; i++) {
		char *offender = describe_offender(check->offenders[i]);
		write_markup(out, offender);
		fputc('\n', out);
		free(offender);
	}
	fprintf(out, "</%s>\n    </testcase>\n", elements[check->verdict]);
	free(message.text);
}

void check_write_junit(const struct verdicts *verdicts, FILE *out)
{
	size_t counts[VERDICT_COUNT] = { 0 };
	for (size_t i = 0; i < verdicts->count; i++) {
		counts[verdicts->checks[i].verdict]++;
	}
	fprintf(out,
	        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
	        "  <testsuite name=\"gcsift\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
	        "skipped=\"%zu\">\n",
	        verdicts->count, counts[VERDICT_FAIL], counts[VERDICT_UNKNOWN],
	        counts[VERDICT_SKIPPED]);
	for (size_t i = 0; i < verdicts->count; i++) {
		write_junit_case(&verdicts->checks[i], out);
	}
	fputs("  </testsuite>\n</testsuites>\n", out);
}

void metrics_write_list(FILE *out)
{
	for (size_t id = 0; id < METRIC_COUNT; id++) {
		fprintf(out, "%-32s %-7s %s\n", metrics[id].name, unit_example(metrics[id].unit),
		        metrics[id].help);
	}
}
