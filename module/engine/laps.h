/* SPDX-License-Identifier: GPL-2.0 */
/* Goes round and round a buffer, across windows, in as few calls of a loop as possible. */
#ifndef KALIPER_LAPS_H
#define KALIPER_LAPS_H

#include "host.h"

struct kaliper_laps {
	u64 length, position; /* in steps */
};

/* @passes times over @count steps from @first. */
struct kaliper_leg {
	u64 first, count, passes;
};

/* Takes the next leg out of *@steps, which is left at 0 after whole laps. */
static inline struct kaliper_leg kaliper_next_leg(struct kaliper_laps *laps, u64 *steps)
{
	struct kaliper_leg leg = { laps->position, min(*steps, laps->length - laps->position), 1 };

	if (leg.count == laps->length) {
		leg.passes = *steps / laps->length;
		*steps = 0;
	} else {
		laps->position = leg.first + leg.count == laps->length ? 0 : leg.first + leg.count;
		*steps -= leg.count;
	}
	return leg;
}

#endif
