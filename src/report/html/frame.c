#include "report/html/frame.h"

/* The unit that a round number is a multiple of. */
static double base_of(enum unit unit, double value)
{
	if (unit == UNIT_BYTES || unit == UNIT_BYTES_PER_S) {
		return pow(KIB, floor(log(value) / log(KIB)));
	}
	bool is_time = unit == UNIT_MS || unit == UNIT_S;
	return !is_time || value <= 100.0 * SECOND ? 1
	       : value <= 100.0 * MINUTE           ? (double)MINUTE
	                                           : (double)HOUR;
}

/* The least round number, in the unit that it prints in, that is not below `value`. */
static double round_top(enum unit unit, double value)
{
	static const double mantissas[] = { 1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10 };
	double base = base_of(unit, value);
	double decade = pow(10, floor(log10(value / base)));
	size_t i = 0;
	while (i + 1 < COUNT_OF(mantissas) && mantissas[i] * decade * base < value) {
		i++;
	}
	double top = mantissas[i] * decade;
	if ((unit == UNIT_BYTES || unit == UNIT_BYTES_PER_S) && top >= 1000) {
		return KIB * base;
	}
	return top * base;
}

/* Without the zeros that end a fraction. */
static void write_label(FILE *out, enum unit unit, double value)
{
	struct quantity_text label = unit_format(unit, value);
	int end = (int)strspn(label.text, "0123456789.");
	int kept = end;
	while (memchr(label.text, '.', (size_t)kept) && strchr("0.", label.text[kept - 1])) {
		kept--;
	}
	fprintf(out, "<span>%.*s%s</span>", kept, label.text, value > 0 ? label.text + end : "");
}

static void open_figure(FILE *out, const char *title, const char *const *legend)
{
	fprintf(out, "<figure><figcaption><b>%s</b>", title);
	for (; *legend; legend += 2) {
		fprintf(out, " <span class=\"%s\">%s</span>", legend[0], legend[1]);
	}
	fputs("</figcaption><div class=\"scale\">", out);
}

static void open_drawing(FILE *out, const char *title, int bands)
{
	fprintf(out,
	        "</div><svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" "
	        "aria-label=\"%s\" width=\"100%%\" height=\"120\"><path class=\"rule\" d=\"",
	        FRAME_WIDTH, FRAME_HEIGHT, title);
	for (int i = 0; i <= bands; i++) {
		fprintf(out, "M0 %dH%d", frame_y(bands, i), FRAME_WIDTH);
	}
	fputs("\"/>\n", out);
}

double frame_open(FILE *out, const char *title, enum unit unit, double most,
                  const char *const *legend)
{
	if (!(most > 0)) {
		return 0;
	}
	double top = round_top(unit, most);
	open_figure(out, title, legend);
	for (int i = 2; i >= 0; i--) {
		write_label(out, unit, top * i / 2);
	}
	open_drawing(out, title, 2);
	return top;
}

struct decades frame_open_logarithmic(FILE *out, const char *title, double typical_ns,
                                      double most_ns, const char *const *legend)
{
	enum { MOST_DECADES = 6 };
	struct decades decades = { .top = (int)ceil(log10(most_ns)) };
	decades.count = (int)fmin(MOST_DECADES, decades.top - floor(log10(fmax(1, typical_ns) / 10)));
	open_figure(out, title, legend);
	for (int i = 0; i <= decades.count; i++) {
		double ns = pow(10, decades.top - i);
		if (ns >= SECOND) {
			fprintf(out, "<span>%.0f s</span>", ns / SECOND);
		} else {
			write_label(out, UNIT_MS, ns);
		}
	}
	open_drawing(out, title, decades.count);
	return decades;
}

int frame_y(double top, double value)
{
	return (int)fmax(0, fmin(FRAME_HEIGHT, FRAME_HEIGHT - value / top * FRAME_HEIGHT));
}
