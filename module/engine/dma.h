/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A queue of transfers on dmaengine channels, which only the module has. All of
 * it may sleep, needs interrupts on, and is for one thread at a time. A failure
 * ends the job, with the channel's name in the text, and leaves only closing.
 */
#ifndef KALIPER_DMA_H
#define KALIPER_DMA_H

#include "job.h"

#define KALIPER_DMA_MAX_CHANNELS 64

/* What a memset writes. Drivers take the low byte or the whole int, so all are alike. */
#define KALIPER_FILL 0x5a5a5a5a5a5a5a5aULL

struct kaliper_dma;

struct kaliper_copy {
	const struct kaliper_view *to, *from; /* no @from for a memset */
	u64 to_offset, from_offset, bytes;
};

enum kaliper_dma_wait {
	KALIPER_DMA_WATCH, /* masked until the last byte changes, then spin on the callback */
	KALIPER_DMA_POLL,
	KALIPER_DMA_SLEEP,
};

/* The first counters of a probe that asks for them. */
enum kaliper_dma_counter {
	KALIPER_DMA_TRANSFER, /* the root of the next six */
	KALIPER_DMA_MAP,
	KALIPER_DMA_PREPARE,
	KALIPER_DMA_SUBMIT,
	KALIPER_DMA_LAND,
	KALIPER_DMA_COMPLETE,
	KALIPER_DMA_UNMAP,
	KALIPER_DMA_WAITED,
	KALIPER_DMA_COUNTERS,
};

struct kaliper_dma_use {
	int engine_param; /* its argument names the first channel */
	int op_param, channels_param; /* to blame for a refusal, or -1 */
	unsigned int channels, depth;
	enum kaliper_dma_wait wait;
	bool fill; /* memsets, not copies */
	bool counters;
};

struct kaliper_transfer {
	struct kaliper_copy copy;
	unsigned int channel;
	u8 last_byte; /* for KALIPER_DMA_WATCH: what the destination does not end with yet */

	/* The queue's to write; all start as zero. */
	u64 mapped; /* bytes */
	u64 began, submitted, landed, ended; /* ticks */
};

/* Answers KALIPER_CHANNEL. */
int kaliper_dma_describe(struct kaliper_channel *request);

int kaliper_dma_open(struct kaliper_job *job, const struct kaliper_dma_use *use,
		     struct kaliper_dma **dma);

/* Offsets and lengths must be multiples of this. */
u64 kaliper_dma_align(const struct kaliper_dma *dma);

/*
 * A transfer's steps. Starting maps what is not mapped yet, and may first finish
 * older transfers to make room. Transfers finish in the order in which they
 * started, and none may be mapped before the one before it has started.
 */
int kaliper_dma_map(struct kaliper_lane *lane, struct kaliper_dma *dma,
		    struct kaliper_transfer *transfer);
int kaliper_dma_start(struct kaliper_lane *lane, struct kaliper_dma *dma,
		      struct kaliper_transfer *transfer);
int kaliper_dma_finish(struct kaliper_lane *lane, struct kaliper_dma *dma,
		       struct kaliper_transfer *transfer);

/* The two halves of finishing, for all that was started. */
int kaliper_dma_wait(struct kaliper_lane *lane, struct kaliper_dma *dma);
void kaliper_dma_unmap(struct kaliper_dma *dma);

const char *kaliper_dma_name(const struct kaliper_dma *dma, unsigned int channel);

/* States how the transfers so far were queued. */
void kaliper_dma_facts(const struct kaliper_dma *dma);

/* Takes NULL too. What the engine may still write to is marked lost, and kept until it is done. */
void kaliper_dma_close(struct kaliper_dma *dma);

#endif
