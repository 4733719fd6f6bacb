/* SPDX-License-Identifier: GPL-2.0 */
/* Finds and keeps the number of steps that fills a window. */
#ifndef KALIPER_PACE_H
#define KALIPER_PACE_H

#include "job.h"

struct kaliper_pace {
	u64 steps;
	u64 min_steps, max_steps;
	u64 target; /* ticks */
	enum kaliper_quiet quiet; /* for the next window */
	enum kaliper_quiet wanted;
	unsigned int pilots; /* unmasked windows still to try before giving up on masking */
	u64 pilot_span; /* of the last one */
	unsigned int discarded; /* in a row */
	bool uneven, settled;
};

void kaliper_pace_init(struct kaliper_pace *pace, const struct kaliper_job *job);

/* Learns from a window that did @steps in @span; false if it was only calibration. */
bool kaliper_pace_learn(struct kaliper_pace *pace, u64 steps, u64 span);

/* After a window was given up. */
void kaliper_pace_back_off(struct kaliper_pace *pace);

#endif
