/* SPDX-License-Identifier: GPL-2.0 */
/*
 * dmaengine channels, which only the module has. Everything here may sleep and
 * needs interrupts on. Failures end the job, with the channel's name in the text.
 */
#ifndef KALIPER_DMA_H
#define KALIPER_DMA_H

#include "job.h"

struct kaliper_dma;

struct kaliper_copy {
	const struct kaliper_view *to, *from;
	u64 to_offset, from_offset, bytes;
};

/* Answers KALIPER_CHANNEL. */
int kaliper_dma_describe(struct kaliper_channel *request);

/* Takes the channel that the argument of @param names. */
int kaliper_dma_open(struct kaliper_job *job, int param, struct kaliper_dma **dma);

/* Addresses and lengths must be multiples of this. */
u64 kaliper_dma_align(const struct kaliper_dma *dma);

/* One copy: map it, run it to its end, and unmap it. */
int kaliper_dma_map(struct kaliper_lane *lane, struct kaliper_dma *dma,
		    const struct kaliper_copy *copy);
int kaliper_dma_run(struct kaliper_lane *lane, struct kaliper_dma *dma);
void kaliper_dma_unmap(struct kaliper_dma *dma);

/* Takes NULL too. What the engine may still write to is marked lost, and kept until it is done. */
void kaliper_dma_close(struct kaliper_dma *dma);

#endif
