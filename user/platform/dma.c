// SPDX-License-Identifier: GPL-2.0
/* A process has no DMA channels; as none opens, nothing past kaliper_dma_open() is reached. */
#include "dma.h"

int kaliper_dma_describe(struct kaliper_channel *request)
{
	return -ENOENT;
}

int kaliper_dma_open(struct kaliper_job *job, int param, struct kaliper_dma **dma)
{
	return kaliper_refuse(job, param, -1, "DMA channels need kernel mode");
}

u64 kaliper_dma_align(const struct kaliper_dma *dma)
{
	return 1;
}

int kaliper_dma_map(struct kaliper_lane *lane, struct kaliper_dma *dma,
		    const struct kaliper_copy *copy)
{
	return -ENODEV;
}

int kaliper_dma_run(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	return -ENODEV;
}

void kaliper_dma_unmap(struct kaliper_dma *dma)
{
}

void kaliper_dma_close(struct kaliper_dma *dma)
{
}
