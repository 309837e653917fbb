/* libFuzzer's entry point. FUZZ_TARGET picks what the bytes are taken for; see scripts/fuzz.sh. */
#include <unistd.h>

#include "base/memory.h"
#include "diagnose/summary.h"
#include "pipeline/load.h"
#include "report/render.h"
#include "report/rows/event_rows.h"
#include "report/rows/step_rows.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct outputs {
	struct event_rows events;
	struct rows steps;
};

static void take_event(void *context, const struct run *run, const struct event *event)
{
	struct outputs *outputs = context;
	event_rows_write(&outputs->events,
	                 (struct run_in_rows){ run->number, run->source, run_lacks_zone(run) }, event);
}

static void take_step(void *context, const struct run *run, const struct step *step)
{
	step_rows_write(&((struct outputs *)context)->steps, run, step);
}

/* A dialect's target begins with a line of that dialect, so that mutations stay within it. */
static const char *opening(void)
{
	static const char *const openings[][2] = {
		{ "legacy", "0.100: [GC 9K->1K(30K), 0.0020000 secs]\n" },
		{ "unified", "[0.004s][info][gc] Using G1\n" },
		{ "openj9", "<initialized id=\"1\" timestamp=\"2026-05-01T10:00:00.000\">\n" },
	};
	for (size_t i = 0; i < COUNT_OF(openings); i++) {
		if (text_same(openings[i][0], FUZZ_TARGET)) {
			return openings[i][1];
		}
	}
	return "";
}

static void render(const struct loaded *loaded, FILE *out)
{
	struct summary summary;
	json_t *labels = json_object();
	summary_build(&summary, &loaded->runs, &loaded->counts, loaded->window, labels, 1);
	report_write_text(&summary, (struct style){ .details = true }, out);
	report_write_json(&summary, (struct style){ 0 }, out);
	report_write_html(&summary, (struct style){ 0 }, out);
	report_write_prometheus(&summary, (struct style){ 0 }, out);
	summary_free(&summary);
	json_decref(labels);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct grammar *grammar;
	static FILE *out;
	struct failure failure = { 0 };
	if (!grammar) {
		grammar = memory_checked(grammar_load(NULL, 0, &failure));
		out = memory_checked(fopen("/dev/null", "w"));
	}
	FILE *input = memory_checked(tmpfile());
	fputs(opening(), input);
	fwrite(data, 1, size, input);
	fflush(input);
	dup2(fileno(input), STDIN_FILENO);
	lseek(STDIN_FILENO, 0, SEEK_SET);

	struct outputs outputs;
	event_rows_open(&outputs.events, ROWS_NDJSON, out);
	step_rows_open(&outputs.steps, ROWS_CSV, out);
	rows_add_labels(&outputs.events.rows, NULL, &failure);
	rows_add_labels(&outputs.steps, NULL, &failure);
	struct input_files inputs = { .failure = &failure };
	struct loaded loaded = { 0 };
	struct reading reading = { .grammar = grammar,
		                       .takes_reports = true,
		                       .recording = {
		                           .sink = { &outputs, take_event, take_step, 30 * DAY } } };
	if (input_files_add(&inputs, "-") && load_files(&loaded, &inputs, &reading, &failure) &&
	    loaded.runs.count) {
		render(&loaded, out);
	}
	event_rows_close(&outputs.events, true);
	rows_close(&outputs.steps, true);
	loaded_free(&loaded);
	input_files_free(&inputs);
	fclose(input);
	return 0;
}
