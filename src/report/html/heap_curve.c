#include "report/html/heap_curve.h"

#include "report/escape.h"
#include "report/html/frame.h"
#include "report/size/size_sections.h"

enum { STEPS = 48, TICKS = 5 };

/* Heap sizes lie on a logarithmic axis. */
struct curve {
	struct prediction points[STEPS + 1];
	double least, most; /* heap */
	double top;         /* time stopped */
};

static int x_of(const struct curve *curve, int64_t heap)
{
	return (int)(FRAME_WIDTH * log((double)heap / curve->least) / log(curve->most / curve->least));
}

static int64_t heap_at(const struct curve *curve, double share)
{
	return llround(curve->least * pow(curve->most / curve->least, share));
}

static void add_point(const struct curve *curve, int64_t heap, double ns, bool *is_first, FILE *out)
{
	if (!isnan(ns)) {
		fprintf(out, "%c%d %d", *is_first ? 'M' : 'L', x_of(curve, heap), frame_y(curve->top, ns));
		*is_first = false;
	}
}

static void draw(const struct curve *curve, FILE *out)
{
	const struct prediction *points = curve->points;
	bool is_first = true;
	fputs("<path class=\"area after\" fill=\"lightblue\" d=\"", out);
	for (int i = 0; i <= STEPS; i++) {
		add_point(curve, points[i].heap, points[i].stopped_high_ns, &is_first, out);
	}
	for (int i = STEPS; i >= 0; i--) {
		add_point(curve, points[i].heap, points[i].stopped_low_ns, &is_first, out);
	}
	fputs("\"/>\n<path class=\"line young\" fill=\"none\" stroke=\"blue\" d=\"", out);
	is_first = true;
	for (int i = 0; i <= STEPS; i++) {
		add_point(curve, points[i].heap, points[i].stopped_ns, &is_first, out);
	}
	fputs("\"/>\n", out);
}

static void mark(const struct curve *curve, int64_t heap, const char *class, FILE *out)
{
	fprintf(out,
	        "<path class=\"stems %s\" stroke=\"gray\" d=\"M%d 0V%d\"><title>%s</title></path>\n",
	        class, x_of(curve, heap), FRAME_HEIGHT, format_size(heap).text);
}

void heap_curve_write(const struct analysed_run *run, bool names_run, FILE *out)
{
	static const char *const legend[] = { "young",    "predicted", "after", "interval",
		                                  "full",     "least ok",  "clear", "recommended",
		                                  "capacity", "now",       NULL };
	const struct sizing *sizing = &run->sizing;
	if (sizing->obstacle) {
		return;
	}
	struct curve curve = { .least = 0.8 * (double)value_min(sizing->least_ok, sizing->heap),
		                   .most =
		                       fmax(3 * (double)sizing->recommended, 1.25 * (double)sizing->heap) };
	for (int i = 0; i <= STEPS; i++) {
		curve.points[i] = sizing_predict(sizing, heap_at(&curve, (double)i / STEPS));
		/* The cost of a heap that thrashes would flatten the rest. */
		if (curve.points[i].fit == FIT_OK) {
			curve.top = fmax(curve.top, curve.points[i].stopped_high_ns);
		}
	}
	write_escaped(
	    out, write_markup, "<h2>",
	    text_format("Heap size%s%s", names_run ? ": " : "", names_run ? run_title(run->run) : ""),
	    "</h2>\n");
	write_escaped(out, write_markup, "<p>", size_in_brief(sizing), "</p>\n<section>");
	curve.top = frame_open(out, "Time stopped, by heap size", UNIT_MS, curve.top, legend);
	if (curve.top > 0) {
		draw(&curve, out);
		mark(&curve, sizing->heap, "capacity", out);
		mark(&curve, sizing->least_ok, "full", out);
		mark(&curve, sizing->recommended, "clear", out);
		fputs("</svg></figure>\n<div class=\"axis\">", out);
		for (int i = 0; i < TICKS; i++) {
			fprintf(out, "<span>%s</span>",
			        format_size(heap_at(&curve, (double)i / (TICKS - 1))).text);
		}
		fputs("</div>", out);
	}
	fputs("</section>\n", out);
}
