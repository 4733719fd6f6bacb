// SPDX-License-Identifier: GPL-2.0
#include "mover.h"

int kaliper_mover_plan(struct kaliper_job *job, int param)
{
	const struct loop_stream *stream;

	if (job->arg[param] != KALIPER_OTHER)
		return kaliper_stream_plan(job, param, LOOP_COPY, -1, &stream);
	job->quiet = KALIPER_QUIET_NONE;
	return 0;
}

int kaliper_mover_open(struct kaliper_job *job, int param, struct kaliper_mover *mover)
{
	const struct kaliper_dma_use use = { .engine_param = param,
					     .op_param = -1,
					     .channels_param = -1,
					     .channels = 1,
					     .depth = 1,
					     .wait = KALIPER_DMA_POLL };

	if (job->arg[param] == KALIPER_OTHER)
		return kaliper_dma_open(job, &use, &mover->dma);
	return kaliper_stream_setup(job, param, LOOP_COPY, &mover->stream);
}

void kaliper_mover_close(struct kaliper_mover *mover)
{
	kaliper_dma_close(mover->dma);
	mover->dma = NULL;
}

u64 kaliper_mover_align(const struct kaliper_mover *mover)
{
	return mover->dma ? kaliper_dma_align(mover->dma) : 1;
}

int kaliper_mover_map(struct kaliper_lane *lane, struct kaliper_mover *mover,
		      const struct kaliper_copy *copy)
{
	if (!mover->dma)
		return 0;
	mover->transfer = (struct kaliper_transfer){ .copy = *copy };
	return kaliper_dma_map(lane, mover->dma, &mover->transfer);
}

int kaliper_mover_run(struct kaliper_lane *lane, struct kaliper_mover *mover,
		      const struct kaliper_copy *copy)
{
	bool device = copy->to->region->device || copy->from->region->device;
	int err;

	if (mover->dma)
		return kaliper_dma_start(lane, mover->dma, &mover->transfer) ?:
			       kaliper_dma_wait(lane, mover->dma);
	err = kaliper_stream_copy(lane, mover->stream, copy->to->memory + copy->to_offset,
				  copy->from->memory + copy->from_offset, copy->bytes, device);
	if (device)
		arch_fence();
	return err;
}

void kaliper_mover_unmap(struct kaliper_mover *mover)
{
	if (mover->dma)
		kaliper_dma_unmap(mover->dma);
}

int kaliper_mover_copy(struct kaliper_lane *lane, struct kaliper_mover *mover,
		       const struct kaliper_copy *copy)
{
	int err = kaliper_mover_map(lane, mover, copy) ?: kaliper_mover_run(lane, mover, copy);

	/* After a failure the engine may still be writing; closing sorts that out. */
	if (!err)
		kaliper_mover_unmap(mover);
	return err;
}
