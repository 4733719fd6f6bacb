/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The data that buffers hold: word N of a region is N + 1 times an odd number.
 * No word is zero and no two are alike, and any run of them, or sum of runs, is
 * an arithmetic series, which can be checked without a second copy.
 */
#ifndef KALIPER_PATTERN_H
#define KALIPER_PATTERN_H

#include "job.h"
#include "random.h"

struct kaliper_series {
	u64 first, step;
};

/* The pattern from @offset in @view on. */
static inline struct kaliper_series kaliper_pattern(const struct kaliper_view *view, u64 offset)
{
	return (struct kaliper_series){ ((view->offset + offset) / 8 + 1) * KALIPER_GOLDEN,
					KALIPER_GOLDEN };
}

u64 kaliper_series_sum(struct kaliper_series series, u64 words);

/* Writes @series over @bytes, a multiple of 8. Untimed, like the rest. */
int kaliper_series_write(struct kaliper_lane *lane, void *memory, u64 bytes,
			 struct kaliper_series series);

/* Makes @view hold the pattern, writing only what the last job did not leave. */
int kaliper_pattern_fill(struct kaliper_lane *lane, struct kaliper_view *view);

/* Fails the job unless @bytes from @offset hold @expected, and puts the pattern back there. */
int kaliper_pattern_check(struct kaliper_lane *lane, const struct kaliper_view *view, u64 offset,
			  u64 bytes, struct kaliper_series expected);

#endif
