// SPDX-License-Identifier: GPL-2.0
/* A process has no dmaengine channels. As opening fails, nothing reaches the rest. */
#include "dma.h"

int kaliper_dma_describe(struct kaliper_channel *request)
{
	return -ENOENT;
}

int kaliper_dma_open(struct kaliper_job *job, const struct kaliper_dma_use *use,
		     struct kaliper_dma **dma)
{
	return kaliper_refuse(job, use->engine_param, -1, "DMA channels need kernel mode");
}

u64 kaliper_dma_align(const struct kaliper_dma *dma)
{
	return 1;
}

int kaliper_dma_map(struct kaliper_lane *lane, struct kaliper_dma *dma,
		    struct kaliper_transfer *transfer)
{
	return -ENODEV;
}

int kaliper_dma_start(struct kaliper_lane *lane, struct kaliper_dma *dma,
		      struct kaliper_transfer *transfer)
{
	return -ENODEV;
}

int kaliper_dma_finish(struct kaliper_lane *lane, struct kaliper_dma *dma,
		       struct kaliper_transfer *transfer)
{
	return -ENODEV;
}

int kaliper_dma_wait(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	return -ENODEV;
}

void kaliper_dma_unmap(struct kaliper_dma *dma)
{
}

const char *kaliper_dma_name(const struct kaliper_dma *dma, unsigned int channel)
{
	return "";
}

void kaliper_dma_facts(const struct kaliper_dma *dma)
{
}

void kaliper_dma_close(struct kaliper_dma *dma)
{
}
