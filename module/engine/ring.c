// SPDX-License-Identifier: GPL-2.0
#include "ring.h"

#define REPORTS_PER_LAP 4

static u64 report_gap(const struct kaliper_ring_end *end)
{
	return DIV_ROUND_UP(end->slots, REPORTS_PER_LAP);
}

u64 kaliper_ring_size(const struct kaliper_job *job, u64 slots)
{
	return round_up(slots * job->request.line_size, KALIPER_APART) + KALIPER_APART;
}

void kaliper_ring_reset(const struct kaliper_job *job, const struct kaliper_view *view, u64 slots,
			bool paced, struct kaliper_ring_end *sender,
			struct kaliper_ring_end *receiver)
{
	*sender = (struct kaliper_ring_end){
		.slot = view->memory,
		.first = view->memory,
		.end = view->memory + slots * job->request.line_size,
		.received = view->memory + kaliper_ring_size(job, slots) - KALIPER_APART,
		.slot_size = job->request.line_size,
		.slots = slots,
		.due = paced ? U64_MAX : slots,
		.device = view->region->device,
	};
	*receiver = *sender;
	receiver->due = paced ? U64_MAX : report_gap(receiver);

	for (void *slot = sender->first; slot < sender->end; slot += sender->slot_size)
		WRITE_ONCE(((struct kaliper_slot *)slot)->sequence, 0);
	WRITE_ONCE(*sender->received, 0);
	arch_fence();
}

int kaliper_ring_await_room(struct kaliper_lane *lane, struct kaliper_ring_end *end)
{
	u64 received;
	int err = kaliper_spin_until(lane, end->received, end->sequence - end->slots + 1);

	/* Acquire: the receiver has finished with every slot that this count frees. */
	received = smp_load_acquire(end->received);
	if (!err && (received > end->sequence || received + end->slots <= end->sequence))
		return kaliper_ring_out_of_order(lane, end);
	end->due = received + end->slots;
	return err;
}

int kaliper_ring_await_batch(struct kaliper_lane *lane, struct kaliper_ring_end *end, u64 coming)
{
	u64 batch = min(coming, report_gap(end));
	const struct kaliper_slot *last = kaliper_ring_slot(end, batch - 1);
	int err;

	end->arrived = end->sequence + batch;
	err = kaliper_spin_until(lane, &last->sequence, end->arrived);
	for (u64 i = 0; i < batch && i <= KALIPER_RING_AHEAD && !end->device; i++)
		__builtin_prefetch(kaliper_ring_slot(end, i));
	return err;
}

void kaliper_ring_report(struct kaliper_ring_end *end)
{
	/* Release: the slots are read before the sender may write them again. */
	smp_store_release(end->received, end->sequence);
	if (end->device)
		arch_fence();
	end->due += report_gap(end);
}
