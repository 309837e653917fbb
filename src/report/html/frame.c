#include "report/html/frame.h"

/* The least round number, in the unit that it prints in, that is not below `value`. */
static double round_top(enum unit unit, double value)
{
	static const double mantissas[] = { 1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10 };
	double base =
	    unit == UNIT_BYTES || unit == UNIT_BYTES_PER_S ? pow(KIB, floor(log(value) / log(KIB))) : 1;
	base *= pow(10, floor(log10(value / base)));
	size_t i = 0;
	while (i + 1 < COUNT_OF(mantissas) && mantissas[i] * base < value) {
		i++;
	}
	return mantissas[i] * base;
}

double frame_open(FILE *out, const char *title, enum unit unit, double most,
                  const char *const *legend)
{
	if (!(most > 0)) {
		return 0;
	}
	double top = round_top(unit, most);
	fprintf(out, "<figure><figcaption><b>%s</b>", title);
	for (; *legend; legend += 2) {
		fprintf(out, "<span class=\"%s\">%s</span>", legend[0], legend[1]);
	}
	fprintf(out,
	        "</figcaption><div class=\"scale\"><span>%s</span><span>%s</span><span>0</span></div>"
	        "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" role=\"img\" "
	        "aria-label=\"%s\" width=\"100%%\" height=\"120\">"
	        "<path class=\"rule\" d=\"M0 0H%dM0 %dH%dM0 %dH%d\"/>\n",
	        unit_format(unit, top).text, unit_format(unit, top / 2).text, FRAME_WIDTH, FRAME_HEIGHT,
	        title, FRAME_WIDTH, FRAME_HEIGHT / 2, FRAME_WIDTH, FRAME_HEIGHT, FRAME_WIDTH);
	return top;
}

int frame_y(double top, double value)
{
	return (int)fmax(0, fmin(FRAME_HEIGHT, FRAME_HEIGHT - value / top * FRAME_HEIGHT));
}
