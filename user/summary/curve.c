// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "message.h"
#include "platform.h"
#include "summary/curve.h"

/* A plateau rises by less than this across a doubling of x. */
#define FLAT 1.15
/* Plateaus closer than this are one level: the step between them is a TLB's. */
#define DISTINCT 1.7
/* A size still fits a level while less than this share of its loads go to the next. */
#define MISS_SHARE 0.4
#define JUMP 1.3

/* Noise only ever adds time, so each point is held to the least of those after it. */
static double *lower_envelope(const struct curve_point *points, size_t count)
{
	double *y = must(calloc(count, sizeof(*y)));

	for (size_t i = count; i--;)
		y[i] = i + 1 < count ? fmin(points[i].y, y[i + 1]) : points[i].y;
	return y;
}

/* Where the plateau that starts at @first ends, if it lasts for most of a doubling; else @first. */
static size_t plateau_end(const struct curve_point *points, const double *y, size_t count,
			  size_t first)
{
	size_t last = first;

	while (last + 1 < count && y[last + 1] <= FLAT * y[first])
		last++;
	return points[last].x >= 1.9 * points[first].x ? last : first;
}

size_t curve_levels(const struct curve_point *points, size_t count, struct level levels[MAX_LEVELS])
{
	double *y = lower_envelope(points, count), floors[MAX_LEVELS];
	size_t found = 0;

	for (size_t first = 0; first < count; first++) {
		size_t last = plateau_end(points, y, count, first);
		/* A curve may end while it is still climbing to its last level. */
		bool ends = found && first + 1 == count;

		if (last == first && !ends)
			continue;
		if (found && y[first] < DISTINCT * y[levels[found - 1].last]) {
			levels[found - 1].last = last;
		} else if (found < MAX_LEVELS) {
			floors[found] = y[first];
			levels[found++] = (struct level){ (first + last + 1) / 2, last, ends };
		}
		first = last;
	}

	for (size_t i = 0; i + 1 < found; i++) {
		size_t *last = &levels[i].last;
		double limit = y[*last] + MISS_SHARE * (floors[i + 1] - y[*last]);

		while (y[*last + 1] <= limit)
			++*last;
	}
	free(y);
	return found;
}

size_t curve_knee(const struct curve_point *points, size_t count)
{
	double *y = lower_envelope(points, count);
	size_t next = 1;

	while (next < count && y[next] < JUMP * y[0])
		next++;
	free(y);
	return next < count ? next - 1 : count;
}

double curve_reach(const struct curve_point *points, size_t count, double limit)
{
	const struct curve_point *above = points + count, *below;

	while (above > points && above[-1].y >= limit)
		above--;
	if (above == points + count)
		return NAN;
	if (above == points)
		return above->x;
	below = above - 1;
	return below->x + (above->x - below->x) * (limit - below->y) / (above->y - below->y);
}
