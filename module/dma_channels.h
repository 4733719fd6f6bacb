/* SPDX-License-Identifier: GPL-2.0 */
/* Finding and holding dmaengine channels, and what is known of their drivers. */
#ifndef KALIPER_DMA_CHANNELS_H
#define KALIPER_DMA_CHANNELS_H

#include <linux/dmaengine.h>
#include <linux/sizes.h>

#include "dma.h"

/* What a driver's source shows and dmaengine has no way to say. */
enum kaliper_trait {
	KALIPER_TERMINATE_STOPS = BIT(0), /* the engine, and not only the driver's books */
	KALIPER_PREPARE_BLOCKS = BIT(1), /* until a descriptor is free or a signal comes */
	KALIPER_STATUS_HARMS = BIT(2), /* it races with the interrupt, or floods the log */
	KALIPER_WHOLE_WORDS = BIT(3), /* it needs an alignment of 4, and does not declare it */
	KALIPER_UP_TO_2M = BIT(4), /* a queue's default limit, which prep does not check */
	KALIPER_ISSUES_ONE = BIT(5), /* each call starts one descriptor, and nothing else does */
	KALIPER_SOFTWARE = BIT(6),
};

/* Channels of one driver, held together. */
struct kaliper_channels {
	unsigned int traits;
	bool fill; /* chosen for memsets */
	u64 align;
	u64 longest; /* for one descriptor; it shrinks as the driver refuses */
	unsigned int count;
	struct dma_chan *at[];
};

/* The domain that translates @chan's addresses, or NULL. */
struct iommu_domain *kaliper_channel_iommu(struct dma_chan *chan);

/* The channel that the job names and others like it, or an ERR_PTR(). */
struct kaliper_channels *kaliper_channels_get(struct kaliper_job *job,
					      const struct kaliper_dma_use *use);

/* Takes NULL too. */
void kaliper_channels_release(struct kaliper_channels *channels);

/*
 * Keeps idle channels for the next job, in place of any that are kept already.
 * A sweep is hundreds of jobs, and ioat builds a ring of 65536 for each request.
 */
void kaliper_channels_park(struct kaliper_channels *channels);
void kaliper_channels_unpark(void);

#endif
