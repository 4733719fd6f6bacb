/* SPDX-License-Identifier: GPL-2.0 */
/* Times of single operations, to within 1 part in 128, in bounded memory. */
#ifndef KALIPER_HISTOGRAM_H
#define KALIPER_HISTOGRAM_H

#include "platform.h"

struct histogram {
	u32 *buckets; /* the owner frees them */
	size_t size;
	u64 count, max;
};

void histogram_add(struct histogram *histogram, u64 value);

/* The value that @share of all are at or below; NAN if too few lie above to tell. */
double histogram_percentile(const struct histogram *histogram, double share);

#endif
