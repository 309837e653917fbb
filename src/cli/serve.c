#include "base/memory.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "serve/fleet.h"
#include "serve/http_server.h"

struct service {
	const struct options *options;
	struct reading reading;
	struct follower follower;
	struct fleet fleet;
};

static void add_metrics(void *context, struct buffer *out)
{
	fleet_add_metrics(&((struct service *)context)->fleet, out);
}

static void add_health(void *context, struct buffer *out)
{
	(void)context;
	buffer_add(out, span_of("ok\n"));
}

static bool write_report(const struct service *service,
                         void (*write)(const struct summary *, struct style, FILE *), FILE *out)
{
	struct run_list stretches = { 0 };
	struct input_counts counts = { 0 };
	struct loaded so_far = { 0 };
	follower_collect(&service->follower, &stretches, &counts);
	bool has_runs = load_so_far(&so_far, &stretches, &counts, &service->reading);
	if (has_runs) {
		struct summary summary;
		summary_build(&summary, &so_far.runs, &so_far.counts, so_far.window,
		              service->options->labels, 1);
		write(&summary, (struct style){ 0 }, out);
		summary_free(&summary);
	} else {
		fputs("no GC log has been found yet\n", out);
	}
	loaded_free(&so_far);
	free(stretches.runs);
	return has_runs;
}

static bool write_html(void *context, FILE *out)
{
	return write_report(context, report_write_html, out);
}

static bool write_saved(void *context, FILE *out)
{
	return write_report(context, report_write_json, out);
}

static const struct page pages[] = {
	{ "/metrics", "text/plain; version=0.0.4; charset=utf-8", add_metrics },
	{ "/healthz", "text/plain; charset=utf-8", add_health },
	{ "/report.json", "application/json", .write_slowly = write_saved },
	{ "/", "text/html; charset=utf-8", .write_slowly = write_html },
};

static bool options_suit(const struct options *options, struct failure *failure)
{
	static const char *const taken[] = { "log",    "source",  "kind",    "le",
		                                 "reason", "finding", "severity" };
	for (size_t i = 0; i < COUNT_OF(taken); i++) {
		if (json_object_get(options->labels, taken[i])) {
			return fail(failure, "--label %s: the series use that label themselves", taken[i]);
		}
	}
	if (options->output) {
		return fail(failure, "serve writes no file, so it takes no --output");
	}
	return options->inputs.count ||
	       fail(failure, "serve needs the folders, files or quoted globs in which to find GC logs");
}

static void serve(struct service *service, struct http_server *server)
{
	const volatile sig_atomic_t *stop = terminal_catch_interrupt();
	if (!follower_start(&service->follower)) {
		return;
	}
	reading_note(&service->reading, "serving http://%s/ and /metrics", service->options->listen);
	while (!*stop && !service->follower.failure->failed) {
		int wait_ms = follower_step(&service->follower);
		if (service->follower.has_ticked) {
			fleet_tick(&service->fleet);
		}
		http_server_run(server, wait_ms);
	}
}

enum status command_serve(const struct invocation *invocation)
{
	const struct options *options = invocation->options;
	struct failure *failure = invocation->failure;
	struct words paths = { 0 };
	bool is_ready =
	    options_suit(options, failure) && paths_of_inputs(&paths, invocation, options->inputs);
	struct service service = {
		options,
		{ .grammar = invocation->grammar,
		  .recording = { .window.zone = invocation->options->window.zone, .follows = true },
		  .note = terminal_note },
		{ { paths.items, paths.count, &service.reading }, .failure = failure },
		{ options->silence_ns, options->recent_ns },
	};
	struct http_server *server =
	    is_ready ? http_server_open(options->listen, pages, COUNT_OF(pages), &service, failure)
	             : NULL;
	if (server) {
		fleet_open(&service.fleet, &service.follower, &service.reading.recording.sink,
		           options->labels);
		serve(&service, server);
		http_server_close(server);
		follower_finish(&service.follower);
		fleet_close(&service.fleet);
	}
	paths_free(&paths);
	return STATUS_DONE;
}
