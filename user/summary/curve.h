/* SPDX-License-Identifier: GPL-2.0 */
/* Features of a curve whose points are in ascending order of x. */
#ifndef KALIPER_CURVE_H
#define KALIPER_CURVE_H

#include <stdbool.h>
#include <stddef.h>

struct curve_point {
	double x, y;
	const void *row;
};

#define MAX_LEVELS 8

struct level {
	size_t typical; /* the point that stands for the plateau */
	size_t last; /* the last point that fits the level; for the final level, the curve's end */
	bool climbing; /* the curve ended on the way to it, before any plateau */
};

/* The plateaus of a latency curve, lowest first. Returns how many. */
size_t curve_levels(const struct curve_point *points, size_t count,
		    struct level levels[MAX_LEVELS]);

/* The last point before y first jumps and stays up, or @count if it never does. */
size_t curve_knee(const struct curve_point *points, size_t count);

/* The x from which y stays at @limit or above: the first, or between two points, or NAN for never. */
double curve_reach(const struct curve_point *points, size_t count, double limit);

#endif
