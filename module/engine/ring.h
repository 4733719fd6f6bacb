/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A one-way ring of messages between two lanes. Each slot is a line that holds
 * the payload and its own sequence number, so a message costs one line transfer
 * and no index is shared. The receiver reports its progress four times a lap.
 */
#ifndef KALIPER_RING_H
#define KALIPER_RING_H

#include "spin.h"

#define KALIPER_RING_WORDS 7
/* A core's own look-ahead keeps only a few slots' lines on their way between two caches. */
#define KALIPER_RING_AHEAD 32

struct kaliper_slot {
	u64 words[KALIPER_RING_WORDS];
	u64 sequence;
};

/* The sender's or the receiver's private state. */
struct kaliper_ring_end {
	void *slot, *first, *end;
	u64 *received; /* shared: how many messages the receiver is done with */
	u64 slot_size, slots;
	u64 sequence; /* of the last message */
	u64 due; /* the sequence after which to look at, or to update, @received */
	u64 arrived; /* the last message of the receiver's batch */
	bool device;
};

u64 kaliper_ring_size(const struct kaliper_job *job, u64 slots);

/*
 * Empties the ring in @view and opens both its ends. If replies keep the sender
 * from ever being @slots ahead, say that it is @paced, and nothing is reported.
 */
void kaliper_ring_reset(const struct kaliper_job *job, const struct kaliper_view *view, u64 slots,
			bool paced, struct kaliper_ring_end *sender,
			struct kaliper_ring_end *receiver);

int kaliper_ring_await_room(struct kaliper_lane *lane, struct kaliper_ring_end *end);
int kaliper_ring_await_batch(struct kaliper_lane *lane, struct kaliper_ring_end *end, u64 coming);
void kaliper_ring_report(struct kaliper_ring_end *end);

static inline int kaliper_ring_out_of_order(struct kaliper_lane *lane,
					    const struct kaliper_ring_end *end)
{
	return kaliper_fail(lane->job, -EIO, NULL,
			    "verification failed: the ring is out of order at message %llu",
			    end->sequence);
}

/* The slot @count further on, which is at most a lap. */
static __always_inline void *kaliper_ring_slot(const struct kaliper_ring_end *end, u64 count)
{
	void *slot = end->slot + count * end->slot_size;

	return slot < end->end ? slot : slot - (end->end - end->first);
}

/* Before each send of a stream that is not paced: asks for a line that the receiver is done with. */
static __always_inline void kaliper_ring_claim_ahead(const struct kaliper_ring_end *end)
{
	if (end->sequence + KALIPER_RING_AHEAD < end->due && !end->device)
		arch_prefetch_write(kaliper_ring_slot(end, KALIPER_RING_AHEAD));
}

/*
 * Before each receive of a stream with @coming messages still due. It lets the sender
 * get a batch ahead, since following at its heels takes each line from it twice.
 */
static __always_inline int kaliper_ring_fetch_ahead(struct kaliper_lane *lane,
						    struct kaliper_ring_end *end, u64 coming)
{
	if (unlikely(end->sequence >= end->arrived))
		return kaliper_ring_await_batch(lane, end, coming);
	if (end->sequence + KALIPER_RING_AHEAD < end->arrived && !end->device)
		__builtin_prefetch(kaliper_ring_slot(end, KALIPER_RING_AHEAD));
	return 0;
}

static __always_inline int kaliper_ring_send(struct kaliper_lane *lane,
					     struct kaliper_ring_end *end, const u64 *words,
					     unsigned int count)
{
	struct kaliper_slot *slot = end->slot;

	if (unlikely(end->sequence == end->due)) {
		int err = kaliper_ring_await_room(lane, end);

		if (err)
			return err;
	}
#pragma GCC unroll 7
	for (unsigned int i = 0; i < count; i++)
		WRITE_ONCE(slot->words[i], words[i]);
	/* Write-combining memory neither keeps stores in order nor hurries them. */
	if (unlikely(end->device))
		arch_fence();
	/* Release: the payload, and any buffer that it names, come before the number. */
	smp_store_release(&slot->sequence, ++end->sequence);
	if (unlikely(end->device))
		arch_fence();
	end->slot = kaliper_ring_slot(end, 1);
	return 0;
}

static __always_inline int kaliper_ring_receive(struct kaliper_lane *lane,
						struct kaliper_ring_end *end, u64 *words,
						unsigned int count)
{
	const struct kaliper_slot *slot = end->slot;
	int err = kaliper_spin_until(lane, &slot->sequence, ++end->sequence);

	if (unlikely(err))
		return err;
	if (unlikely(end->device))
		arch_fence();
#pragma GCC unroll 7
	for (unsigned int i = 0; i < count; i++)
		words[i] = READ_ONCE(slot->words[i]);
	if (unlikely(READ_ONCE(slot->sequence) != end->sequence))
		return kaliper_ring_out_of_order(lane, end);
	if (unlikely(end->sequence == end->due))
		kaliper_ring_report(end);
	end->slot = kaliper_ring_slot(end, 1);
	return 0;
}

#endif
