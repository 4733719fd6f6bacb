// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "measure/stats.h"

static int ascending(const void *a, const void *b)
{
	return number_order(*(const double *)a, *(const double *)b);
}

static size_t sort_known(double *values, size_t count)
{
	size_t known = 0;

	for (size_t i = 0; i < count; i++) {
		if (!isnan(values[i]))
			values[known++] = values[i];
	}
	if (known)
		qsort(values, known, sizeof(*values), ascending);
	return known;
}

/* Between two values it is geometric, so that a rate's median matches that of its time. */
static double middle(const double *sorted, size_t count)
{
	double below = count ? sorted[(count - 1) / 2] : NAN,
	       above = count ? sorted[count / 2] : NAN;

	return below > 0 && below < above ? sqrt(below * above) : (below + above) / 2;
}

double stats_median(double *values, size_t count)
{
	return middle(values, sort_known(values, count));
}

/* How many values may lie outside on each side: the binomial tail that stays within 2.5%. */
static size_t outer_ranks(size_t count)
{
	double tail = 0, n = (double)count;

	for (size_t rank = 0;; rank++) {
		double k = (double)rank;

		tail += exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
		if (tail > 0.025)
			return rank - 1;
	}
}

/* Student's interval for the mean, of logarithms where it can be, and holding the median too. */
static struct interval normal_interval(const double *sorted, size_t count)
{
	static const double t[FEWEST_RANKED] = { NAN, NAN, 12.706, 4.303, 3.182, 2.776 };
	double median = middle(sorted, count), mean = 0, squares = 0, n = (double)count, half;
	bool positive = count && sorted[0] > 0;
	double values[FEWEST_RANKED];

	if (count < 2)
		return (struct interval){ median, NAN, NAN };
	for (size_t i = 0; i < count; i++) {
		values[i] = positive ? log(sorted[i]) : sorted[i];
		mean += values[i] / n;
	}
	for (size_t i = 0; i < count; i++)
		squares += (values[i] - mean) * (values[i] - mean);
	half = t[count] * sqrt(squares / (n - 1) / n);
	return (struct interval){ median, fmin(positive ? exp(mean - half) : mean - half, median),
				  fmax(positive ? exp(mean + half) : mean + half, median) };
}

struct interval stats_interval(double *values, size_t count)
{
	size_t outside;

	count = sort_known(values, count);
	if (count < FEWEST_RANKED)
		return normal_interval(values, count);
	outside = outer_ranks(count);
	return (struct interval){ middle(values, count), values[outside],
				  values[count - 1 - outside] };
}

double stats_margin(struct interval interval)
{
	return fmax(interval.high - interval.median, interval.median - interval.low) /
	       fabs(interval.median);
}
