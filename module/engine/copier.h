/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Repeats one copy or memset on the CPU, of any length and alignment. It runs
 * masked, so a step is a line, and a long copy goes on in the next window.
 */
#ifndef KALIPER_COPIER_H
#define KALIPER_COPIER_H

#include "dma.h"
#include "stream.h"

struct kaliper_copier {
	const struct loop_stream *stream;
	struct kaliper_copy copy;
	bool device;
	u64 first_line, line;
	u64 steps; /* so far */
	u64 ticks; /* of the copy in progress, or 0 if it began before the job */
};

static inline u64 kaliper_copier_steps(u64 bytes)
{
	return DIV_ROUND_UP(bytes, LOOP_LINE);
}

/* Once @slot's regions hold the pattern. */
void kaliper_copier_prepare(struct kaliper_job *job, struct kaliper_copier *copier,
			    struct kaliper_copy slot);

/* Adds the bytes that it writes to the counter @payload, and records trips. */
int kaliper_copier_run(struct kaliper_lane *lane, struct kaliper_copier *copier, u64 steps,
		       unsigned int payload);

int kaliper_copier_verify(struct kaliper_lane *lane, const struct kaliper_copier *copier,
			  const char *engine);

#endif
