/* The caption, scale and rules that every chart of the HTML report has. */
#ifndef FRAME_H
#define FRAME_H
#include <stdio.h>

#include "base/units.h"

/* The drawing's own units; the browser stretches them. page.js knows the width. */
enum { FRAME_WIDTH = 10000, FRAME_HEIGHT = 1000 };

/* Opens a figure and its svg, and returns the value at the top edge. If there is nothing to draw,
 * it writes nothing and returns 0. `legend` is pairs of a class and its meaning, up to a NULL. */
double frame_open(FILE *out, const char *title, enum unit unit, double most,
                  const char *const *legend);
int frame_y(double top, double value);
#endif
