/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A transfer is cut into pieces, each one descriptor, that are contiguous at both
 * ends and short enough for the driver. The pieces of all channels share a ring,
 * and pass its four cursors in order.
 */
#ifndef KALIPER_DMA_QUEUE_H
#define KALIPER_DMA_QUEUE_H

#include <linux/workqueue.h>

#include "dma_channels.h"
#include "memory.h"

struct kaliper_mapping {
	struct host_memory *memory; /* NULL for a memset's source */
	dma_addr_t address;
};

struct kaliper_piece {
	struct kaliper_dma *dma;
	struct kaliper_transfer *transfer; /* goes with the job */
	struct dma_chan *chan;
	struct kaliper_mapping to, from;
	u32 bytes;
	dma_cookie_t cookie;
	bool last; /* of its transfer */
	bool needs_sync;

	/* The callback's; it touches nothing once @done is complete. */
	enum dmaengine_tx_result result;
	u64 called_back; /* ticks */
	struct completion done;
};

/* Wakes a thread that a driver keeps waiting for a descriptor. */
struct kaliper_alarm {
	struct delayed_work work;
	spinlock_t lock; /* for @sleeper and @since */
	struct task_struct *sleeper;
	unsigned long since;
};

struct kaliper_dma {
	struct kaliper_job *job; /* NULL in quarantine */
	struct kaliper_dma_use use;
	struct kaliper_channels *channels;
	struct list_head in_quarantine;
	struct kaliper_alarm alarm;

	u64 mapped, submitted, completed, unmapped; /* the cursors */
	u64 watched; /* pieces before this one are known to have landed */
	u64 mapped_bytes;
	u64 timeout; /* ticks */
	u64 unissued_channels; /* a mask */
	unsigned int unissued; /* pieces */
	atomic_t in_flight; /* transfers */
	unsigned int deepest;
	u32 longest_piece;
	bool bounced;

	unsigned int room; /* a power of two */
	struct kaliper_piece pieces[];
};

static inline struct kaliper_piece *kaliper_piece_at(struct kaliper_dma *dma, u64 cursor)
{
	return &dma->pieces[cursor & (dma->room - 1)];
}

static inline void kaliper_dma_phase(struct kaliper_lane *lane, const struct kaliper_dma *dma,
				     enum kaliper_dma_counter phase)
{
	if (dma->use.counters)
		kaliper_phase(lane, phase);
}

#define kaliper_channel_fail(dma, chan, code, format, ...) \
	kaliper_fail((dma)->job, code, NULL, "%s: " format, dma_chan_name(chan), ##__VA_ARGS__)

/* Maps the next piece of @transfer. -ENOSPC if there is no room for it now. */
int kaliper_piece_map(struct kaliper_dma *dma, struct kaliper_transfer *transfer);
void kaliper_piece_unmap(struct kaliper_piece *piece);

/* Whether the last byte of @piece's transfer is there. It may be called masked. */
bool kaliper_piece_landed(const struct kaliper_piece *piece);

/* Tells the drivers to start on all that was submitted. */
void kaliper_dma_issue(struct kaliper_dma *dma);

/* Waits for the oldest piece that has not completed. */
int kaliper_piece_await(struct kaliper_lane *lane, struct kaliper_dma *dma);

/* Between arming and disarming, the alarm may signal the calling thread. */
void kaliper_alarm_start(struct kaliper_dma *dma);
void kaliper_alarm_stop(struct kaliper_dma *dma);
void kaliper_alarm_arm(struct kaliper_dma *dma);
bool kaliper_alarm_disarm(struct kaliper_dma *dma); /* whether it rang */

#endif
