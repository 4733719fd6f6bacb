/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_STATS_H
#define KALIPER_STATS_H

#include <stddef.h>

/*
 * With fewer values than this, even their extremes hold the median less than 95
 * times in 100, and an interval has to assume that they are normally distributed.
 */
#define FEWEST_RANKED 6

/* Any of these is NAN where there are too few values to know it. */
struct interval {
	double median, low, high;
};

/* For qsort(): -1, 0 or 1. */
static inline int number_order(double first, double second)
{
	return (first > second) - (first < second);
}

/* Both reorder @values, and pass over those that are NAN. */
double stats_median(double *values, size_t count);

/* The median of independent values, with its 95% confidence interval. */
struct interval stats_interval(double *values, size_t count);

/* The wider side of an interval, as a fraction of its median. */
double stats_margin(struct interval interval);

#endif
