// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "measure/histogram.h"
#include "message.h"

/* Buckets for each doubling; values below twice this have one each. */
#define BITS 6
#define STEPS (1U << BITS)

static size_t bucket_of(u64 value)
{
	unsigned int shift = value < 2 * STEPS ? 0 : 63 - __builtin_clzll(value) - BITS;

	return (size_t)shift * STEPS + (value >> shift);
}

static double middle_of(size_t bucket)
{
	int shift = bucket < 2 * STEPS ? 0 : (int)(bucket / STEPS) - 1;

	return ldexp((double)(bucket - (size_t)shift * STEPS) + 0.5, shift) - 0.5;
}

void histogram_add(struct histogram *histogram, u64 value)
{
	size_t bucket = bucket_of(value);

	if (bucket >= histogram->size) {
		size_t size = bucket + STEPS;

		histogram->buckets = must(reallocarray(histogram->buckets, size, sizeof(u32)));
		memset(histogram->buckets + histogram->size, 0,
		       (size - histogram->size) * sizeof(u32));
		histogram->size = size;
	}
	histogram->buckets[bucket]++;
	histogram->count++;
	histogram->max = max(histogram->max, value);
}

double histogram_percentile(const struct histogram *histogram, double share)
{
	u64 rank = (u64)ceil(share * (double)histogram->count - 1e-9), seen = 0;
	size_t bucket = 0;

	if (!histogram->count || (rank == histogram->count && share > 0.5))
		return NAN;
	while ((seen += histogram->buckets[bucket]) < rank)
		bucket++;
	return fmin(middle_of(bucket), (double)histogram->max);
}
