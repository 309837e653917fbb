/* The caption, scale and rules that every chart of the HTML report has. */
#ifndef FRAME_H
#define FRAME_H
#include <stdio.h>

#include "base/units.h"

/* The drawing's own units; the browser stretches them. plot.js has the same. */
enum { FRAME_WIDTH = 10000, FRAME_HEIGHT = 1000 };

/* Opens a figure and its svg, and returns the value at the top edge. If there is nothing to draw,
 * it writes nothing and returns 0. `legend` is pairs of a class and its meaning, up to a NULL. */
double frame_open(FILE *out, const char *title, enum unit unit, double most,
                  const char *const *legend);
/* A scale from 10 to the power of `top` down. */
struct decades {
	int top, count;
};
/* The same for durations, on a scale that shows both of these. The second must be the greater. */
struct decades frame_open_logarithmic(FILE *out, const char *title, double typical_ns,
                                      double most_ns, const char *const *legend);
int frame_y(double top, double value);
#endif
