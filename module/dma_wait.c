// SPDX-License-Identifier: GPL-2.0
/* The three ways to wait. Each ends on the callback, as only that frees a piece for reuse. */
#include "dma_queue.h"
#include "spin.h"
#include "window.h"

/* How long a sleeper may miss the end of its job. */
#define NAP_MS 10

/* Notes the time of each transfer that has landed, oldest first. */
static void glance(struct kaliper_dma *dma)
{
	for (; dma->watched < dma->submitted; dma->watched++) {
		const struct kaliper_piece *piece = kaliper_piece_at(dma, dma->watched);

		if (!piece->last)
			continue;
		if (!READ_ONCE(piece->called_back) && !kaliper_piece_landed(piece))
			return;
		piece->transfer->landed = arch_clock();
	}
}

static bool oldest_has_landed(void *arg)
{
	struct kaliper_dma *dma = arg;

	glance(dma);
	return dma->watched > dma->completed;
}

/* Earlier pieces are not watched: many engines start on the next only from an interrupt. */
static bool watch(struct kaliper_lane *lane, struct kaliper_dma *dma, struct kaliper_piece *piece)
{
	/* One look in each window, at least, gives the sample its evidence. */
	if (piece->last && (dma->watched <= dma->completed || !lane->sample.held)) {
		kaliper_dma_phase(lane, dma, KALIPER_DMA_LAND);
		if (!kaliper_window_watch(lane, oldest_has_landed, dma))
			return false;
		kaliper_dma_phase(lane, dma, KALIPER_DMA_COMPLETE);
	}
	glance(dma);
	return try_wait_for_completion(&piece->done);
}

static bool poll(const struct kaliper_dma *dma, struct kaliper_piece *piece)
{
	/* Some drivers run their callbacks from here, ahead of the interrupt. */
	if (!(dma->channels->traits & KALIPER_STATUS_HARMS) && !READ_ONCE(piece->called_back))
		dmaengine_tx_status(piece->chan, piece->cookie, NULL);
	return try_wait_for_completion(&piece->done);
}

static bool has_completed(struct kaliper_lane *lane, struct kaliper_dma *dma,
			  struct kaliper_piece *piece)
{
	if (dma->use.wait == KALIPER_DMA_WATCH)
		return watch(lane, dma, piece);
	if (dma->use.wait == KALIPER_DMA_POLL)
		return poll(dma, piece);
	return wait_for_completion_timeout(&piece->done, msecs_to_jiffies(NAP_MS));
}

static int time_out(struct kaliper_dma *dma, const struct kaliper_piece *piece)
{
	bool landed = dma->use.wait == KALIPER_DMA_WATCH && piece->last && piece->transfer->landed;

	return kaliper_channel_fail(dma, piece->chan, -ETIMEDOUT,
				    "timed out: a transfer did not complete in %u ms%s",
				    dma->job->request.timeout_ms,
				    landed ? ", though its data landed" : "");
}

static int wait_for(struct kaliper_lane *lane, struct kaliper_dma *dma, struct kaliper_piece *piece,
		    u64 then)
{
	u64 waited = 0;

	while (!has_completed(lane, dma, piece)) {
		u64 now = arch_clock();
		int err = kaliper_pause(lane);

		if (err)
			return err;
		if (waited > dma->timeout)
			return time_out(dma, piece);
		waited += min(now - then, kaliper_ns_to_ticks(KALIPER_STALL_NS));
		then = now;
	}
	return 0;
}

/* A sleeper is at work again from the callback on, which may have run on another CPU's clock. */
static u64 idle_since(const struct kaliper_dma *dma, const struct kaliper_piece *piece, u64 start)
{
	s64 all = arch_clock() - start;

	if (dma->use.wait != KALIPER_DMA_SLEEP)
		return all;
	return clamp_t(s64, piece->called_back - start, 0, all);
}

static const char *result_text(enum dmaengine_tx_result result)
{
	if (result == DMA_TRANS_READ_FAILED)
		return "a failed read";
	return result == DMA_TRANS_WRITE_FAILED ? "a failed write" : "an aborted transfer";
}

int kaliper_piece_await(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	struct kaliper_piece *piece = kaliper_piece_at(dma, dma->completed);
	u64 start;
	int err;

	if (dma->unissued && !READ_ONCE(piece->called_back)) {
		kaliper_dma_phase(lane, dma, KALIPER_DMA_SUBMIT);
		kaliper_dma_issue(dma);
	}
	kaliper_dma_phase(lane, dma, KALIPER_DMA_COMPLETE);
	start = arch_clock();
	err = wait_for(lane, dma, piece, start);
	if (err)
		return err;
	dma->completed++;
	if (dma->use.counters)
		kaliper_count(lane, KALIPER_DMA_WAITED, idle_since(dma, piece, start));

	if (piece->result != DMA_TRANS_NOERROR)
		return kaliper_channel_fail(dma, piece->chan, -EIO, "the driver reported %s",
					    result_text(piece->result));
	kaliper_dma_phase(lane, dma, KALIPER_DMA_TRANSFER);
	return kaliper_pause(lane);
}
