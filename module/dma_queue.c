// SPDX-License-Identifier: GPL-2.0
/* Moves pieces along the ring. Whatever runs out, the oldest piece is finished to make room. */
#include "dma_quarantine.h"
#include "dma_queue.h"
#include "spin.h"

#define LEAST_ROOM 256U
/* A driver that refuses this little, with nothing in flight, will take nothing. */
#define SHORTEST_PIECE 512
/* Next to a piece this long, starting the engine for each costs nothing. */
#define ISSUE_AT_ONCE SZ_64K

int kaliper_dma_open(struct kaliper_job *job, const struct kaliper_dma_use *use,
		     struct kaliper_dma **opened)
{
	unsigned int room = roundup_pow_of_two(max(2 * use->channels * use->depth, LEAST_ROOM));
	struct kaliper_channels *channels;
	struct kaliper_dma *dma;

	kaliper_quarantine_review();
	channels = kaliper_channels_get(job, use);
	if (IS_ERR(channels))
		return PTR_ERR(channels);
	dma = kvzalloc(struct_size(dma, pieces, room), GFP_KERNEL);
	if (!dma) {
		kaliper_channels_release(channels);
		return -ENOMEM;
	}
	dma->job = job;
	dma->use = *use;
	dma->channels = channels;
	dma->room = room;
	dma->timeout = kaliper_ns_to_ticks(job->request.timeout_ms * NSEC_PER_MSEC);
	kaliper_alarm_start(dma);

	kaliper_fact_word(job, "driver", dev_driver_string(channels->at[0]->device->dev));
	kaliper_fact_bool(job, "software", channels->traits & KALIPER_SOFTWARE);
	kaliper_fact_bool(job, "iommu", kaliper_channel_iommu(channels->at[0]));
	kaliper_fact_bool(job, "bounced", false);
	*opened = dma;
	return 0;
}

u64 kaliper_dma_align(const struct kaliper_dma *dma)
{
	return dma->channels->align;
}

const char *kaliper_dma_name(const struct kaliper_dma *dma, unsigned int channel)
{
	return dma_chan_name(dma->channels->at[channel]);
}

void kaliper_dma_facts(const struct kaliper_dma *dma)
{
	kaliper_fact(dma->job, "depth_reached", DIV_ROUND_UP(dma->deepest, dma->use.channels));
	kaliper_fact(dma->job, "piece_size", dma->longest_piece);
}

static void called_back(void *arg, const struct dmaengine_result *result)
{
	struct kaliper_piece *piece = arg;

	piece->result = result ? result->result : DMA_TRANS_NOERROR;
	if (piece->last)
		atomic_dec(&piece->dma->in_flight);
	WRITE_ONCE(piece->called_back, arch_clock_unordered() ?: 1);
	complete(&piece->done);
}

/* Some drivers know only this form: shdma, and zynqmp_dma in 5.15. The rest prefer the other. */
static void called_back_plainly(void *arg)
{
	called_back(arg, NULL);
}

void kaliper_dma_issue(struct kaliper_dma *dma)
{
	for (; dma->unissued_channels; dma->unissued_channels &= dma->unissued_channels - 1)
		dma_async_issue_pending(dma->channels->at[__ffs64(dma->unissued_channels)]);
	dma->unissued = 0;
}

static struct dma_async_tx_descriptor *prepare(const struct kaliper_piece *piece)
{
	const unsigned long flags = DMA_PREP_INTERRUPT | DMA_CTRL_ACK;

	if (!piece->from.memory)
		return dmaengine_prep_dma_memset(piece->chan, piece->to.address,
						 KALIPER_FILL & U32_MAX, piece->bytes, flags);
	return dmaengine_prep_dma_memcpy(piece->chan, piece->to.address, piece->from.address,
					 piece->bytes, flags);
}

/* ioat returns from prep with a lock held, so nothing may come between that and this. */
static int submit(struct kaliper_lane *lane, struct kaliper_piece *piece,
		  struct dma_async_tx_descriptor *descriptor)
{
	struct kaliper_dma *dma = piece->dma;

	descriptor->callback = called_back_plainly;
	descriptor->callback_result = called_back;
	descriptor->callback_param = piece;
	if (piece->last)
		dma->deepest = max_t(int, dma->deepest, atomic_inc_return(&dma->in_flight));
	kaliper_dma_phase(lane, dma, KALIPER_DMA_SUBMIT);
	/* idxd starts here, and not when it is told to. */
	piece->transfer->submitted = piece->transfer->submitted ?: arch_clock();
	piece->cookie = dmaengine_submit(descriptor);
	if (dma_submit_error(piece->cookie))
		return kaliper_channel_fail(dma, piece->chan, -EIO,
					    "the driver refused a descriptor with error %d",
					    piece->cookie);
	dma->submitted++;
	dma->longest_piece = max(dma->longest_piece, piece->bytes);
	dma->unissued_channels |= BIT_ULL(piece->transfer->channel);
	dma->unissued++;
	return 0;
}

/* Short pieces go in batches, of which two fit the queue, so that one always runs. */
static bool ends_batch(const struct kaliper_dma *dma, const struct kaliper_piece *piece)
{
	return piece->bytes >= ISSUE_AT_ONCE || dma->channels->traits & KALIPER_ISSUES_ONE ||
	       2 * dma->unissued >= dma->use.channels * dma->use.depth;
}

/* -ENOSPC if the driver has no descriptor for it. */
static int send_piece(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	struct kaliper_piece *piece = kaliper_piece_at(dma, dma->submitted);
	struct dma_async_tx_descriptor *descriptor;
	int err;

	kaliper_dma_phase(lane, dma, KALIPER_DMA_PREPARE);
	piece->called_back = 0;
	init_completion(&piece->done);
	kaliper_alarm_arm(dma);
	descriptor = prepare(piece);
	err = descriptor ? submit(lane, piece, descriptor) : -ENOSPC;
	if (kaliper_alarm_disarm(dma) && err == -ENOSPC)
		return kaliper_channel_fail(dma, piece->chan, -ETIMEDOUT,
					    "timed out: no descriptor came free in %u ms",
					    dma->job->request.timeout_ms);

	if (!err && ends_batch(dma, piece))
		kaliper_dma_issue(dma);
	return err;
}

static void unmap_oldest(struct kaliper_dma *dma)
{
	struct kaliper_piece *piece = kaliper_piece_at(dma, dma->unmapped++);

	kaliper_piece_unmap(piece);
	if (piece->last)
		piece->transfer->ended = arch_clock();
}

static int finish_oldest(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	int err = dma->unmapped == dma->completed ? kaliper_piece_await(lane, dma) : 0;

	if (err)
		return err;
	kaliper_dma_phase(lane, dma, KALIPER_DMA_UNMAP);
	unmap_oldest(dma);
	kaliper_dma_phase(lane, dma, KALIPER_DMA_TRANSFER);
	return 0;
}

/* No driver tells its longest descriptor, so pieces are halved until it takes one. */
static int shorten(struct kaliper_dma *dma)
{
	const struct kaliper_piece *refused = kaliper_piece_at(dma, dma->submitted);

	if (refused->bytes <= max_t(u64, SHORTEST_PIECE, dma->channels->align))
		return kaliper_channel_fail(
			dma, refused->chan, -EIO,
			"the driver gives no descriptor for %u bytes, with none in flight",
			refused->bytes);
	dma->channels->longest = rounddown_pow_of_two(refused->bytes - 1);
	while (dma->mapped > dma->submitted) {
		struct kaliper_piece *piece = kaliper_piece_at(dma, --dma->mapped);

		piece->transfer->mapped -= piece->bytes;
		kaliper_piece_unmap(piece);
	}
	return 0;
}

static int send_when_possible(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	int err;

	while ((err = send_piece(lane, dma)) == -ENOSPC && dma->completed < dma->submitted) {
		err = kaliper_piece_await(lane, dma);
		if (err)
			return err;
	}
	if (err != -ENOSPC)
		return err;
	/* Drivers free a descriptor only after its callback has returned. */
	dmaengine_synchronize(kaliper_piece_at(dma, dma->submitted)->chan);
	err = send_piece(lane, dma);
	return err == -ENOSPC ? shorten(dma) : err;
}

int kaliper_dma_map(struct kaliper_lane *lane, struct kaliper_dma *dma,
		    struct kaliper_transfer *transfer)
{
	const struct kaliper_copy *copy = &transfer->copy;
	struct dma_chan *chan = dma->channels->at[transfer->channel];
	int err = 0;

	if (!IS_ALIGNED(copy->to_offset | copy->from_offset | copy->bytes, dma->channels->align))
		return kaliper_channel_fail(dma, chan, -EOPNOTSUPP,
					    "it moves only multiples of %llu bytes",
					    dma->channels->align);
	kaliper_dma_phase(lane, dma, KALIPER_DMA_MAP);
	transfer->began = transfer->began ?: arch_clock();
	while (!err && transfer->mapped < copy->bytes) {
		err = kaliper_piece_map(dma, transfer);
		if (!err && transfer->mapped < copy->bytes)
			err = kaliper_pause(lane);
	}
	if (err == -ENOSPC && dma->mapped == dma->unmapped)
		return kaliper_channel_fail(
			dma, chan, -ENOMEM,
			"no bounce buffer or IOMMU address is left to map with");
	return err == -ENOSPC ? 0 : err;
}

int kaliper_dma_start(struct kaliper_lane *lane, struct kaliper_dma *dma,
		      struct kaliper_transfer *transfer)
{
	int err = 0;

	while (!err && (transfer->mapped < transfer->copy.bytes || dma->submitted < dma->mapped)) {
		if (dma->submitted < dma->mapped) {
			err = send_when_possible(lane, dma);
			continue;
		}
		err = kaliper_dma_map(lane, dma, transfer);
		if (!err && dma->submitted == dma->mapped)
			err = finish_oldest(lane, dma);
	}
	kaliper_dma_phase(lane, dma, KALIPER_DMA_TRANSFER);
	return err;
}

int kaliper_dma_finish(struct kaliper_lane *lane, struct kaliper_dma *dma,
		       struct kaliper_transfer *transfer)
{
	int err = 0;

	while (!err && !transfer->ended)
		err = finish_oldest(lane, dma);
	return err;
}

int kaliper_dma_wait(struct kaliper_lane *lane, struct kaliper_dma *dma)
{
	int err = 0;

	while (!err && dma->completed < dma->submitted)
		err = kaliper_piece_await(lane, dma);
	return err;
}

void kaliper_dma_unmap(struct kaliper_dma *dma)
{
	while (dma->unmapped < dma->completed) {
		unmap_oldest(dma);
		cond_resched();
	}
}
