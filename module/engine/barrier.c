// SPDX-License-Identifier: GPL-2.0
/*
 * Flags hold the number of the round and only grow, so nothing is ever reset and
 * a lane that runs a round ahead does no harm. Each algorithm is a script for
 * each lane, of steps that raise one flag and then await another.
 */
#include "barrier.h"
#include "spin.h"

#define TREE_FAN_IN 4
#define MAX_STEPS 12

static_assert(BIT(MAX_STEPS) >= KALIPER_MAX_LANES);

struct barrier_flag {
	u64 round;
} __aligned(KALIPER_APART);

/* Private to one lane. */
struct barrier_seat {
	u64 round;
	unsigned int step, steps;
	struct barrier_step {
		u64 *raise;
		const u64 *await;
	} script[MAX_STEPS];
} __aligned(KALIPER_APART);

static size_t flag_count(enum kaliper_barrier_algo algo, unsigned int lanes)
{
	if (algo == KALIPER_DISSEMINATION)
		return (size_t)lanes * order_base_2(lanes);
	return algo == KALIPER_TREE ? lanes : 1;
}

size_t kaliper_barrier_size(enum kaliper_barrier_algo algo, unsigned int lanes)
{
	return lanes * sizeof(struct barrier_seat) +
	       flag_count(algo, lanes) * sizeof(struct barrier_flag);
}

static void add_step(struct barrier_seat *seat, struct barrier_flag *raise,
		     const struct barrier_flag *await)
{
	seat->script[seat->steps].raise = raise ? &raise->round : NULL;
	seat->script[seat->steps++].await = await ? &await->round : NULL;
}

static void write_script(struct kaliper_barrier *barrier, unsigned int lane)
{
	struct barrier_seat *seat = &barrier->seats[lane];
	struct barrier_flag *flags = barrier->flags;
	unsigned int lanes = barrier->lanes, child = lane * TREE_FAN_IN + 1;

	switch (barrier->algo) {
	case KALIPER_CENTRAL:
		add_step(seat, NULL, flags);
		break;
	case KALIPER_DISSEMINATION:
		for (unsigned int hop = 1; hop < lanes; hop *= 2, flags += lanes)
			add_step(seat, &flags[(lane + hop) % lanes], &flags[lane]);
		break;
	case KALIPER_TREE:
		for (unsigned int i = 0; i < TREE_FAN_IN && child + i < lanes; i++)
			add_step(seat, NULL, &flags[child + i]);
		/* The root's own flag says that all have come, and releases them. */
		add_step(seat, &flags[lane], lane ? &flags[0] : NULL);
		break;
	}
}

void kaliper_barrier_init(struct kaliper_barrier *barrier, enum kaliper_barrier_algo algo,
			  unsigned int lanes, void *memory)
{
	memset(memory, 0, kaliper_barrier_size(algo, lanes));
	barrier->algo = algo;
	barrier->lanes = lanes;
	barrier->seats = memory;
	barrier->flags = (void *)(barrier->seats + lanes);
	for (unsigned int lane = 0; lane < lanes; lane++)
		write_script(barrier, lane);
}

static __always_inline void enter_step(struct barrier_seat *seat, unsigned int step)
{
	seat->step = step;
	if (step < seat->steps && seat->script[step].raise) {
		/* Release: passes on this lane's writes, and those it has acquired. */
		smp_store_release(seat->script[step].raise, seat->round);
	}
}

static __always_inline void arrive(const struct kaliper_barrier *barrier, struct barrier_seat *seat)
{
	if (barrier->algo == KALIPER_CENTRAL) {
		/* The one flag counts arrivals. Release, as in enter_step(). */
		kaliper_increment_release(&barrier->flags->round);
		seat->round += barrier->lanes;
	} else {
		seat->round++;
	}
	enter_step(seat, 0);
}

static __always_inline int depart(struct barrier_seat *seat, struct kaliper_lane *lane)
{
	while (seat->step < seat->steps) {
		const u64 *await = seat->script[seat->step].await;
		int err = await ? kaliper_spin_until(lane, await, seat->round) : 0;

		if (err)
			return err;
		enter_step(seat, seat->step + 1);
	}
	return 0;
}

bool kaliper_barrier_poll(const struct kaliper_barrier *barrier, struct kaliper_lane *lane)
{
	struct barrier_seat *seat = &barrier->seats[lane->index];

	while (seat->step < seat->steps) {
		const u64 *await = seat->script[seat->step].await;

		if (await && !kaliper_reached(await, seat->round))
			return false;
		enter_step(seat, seat->step + 1);
	}
	return true;
}

void kaliper_barrier_notify(const struct kaliper_barrier *barrier, struct kaliper_lane *lane)
{
	arrive(barrier, &barrier->seats[lane->index]);
	/* In a tree, an arrival is announced only once the children's are. */
	if (barrier->algo == KALIPER_TREE)
		kaliper_barrier_poll(barrier, lane);
}

int kaliper_barrier_wait(const struct kaliper_barrier *barrier, struct kaliper_lane *lane)
{
	return depart(&barrier->seats[lane->index], lane);
}

int kaliper_barrier_meet(const struct kaliper_barrier *barrier, struct kaliper_lane *lane)
{
	struct barrier_seat *seat = &barrier->seats[lane->index];

	arrive(barrier, seat);
	return depart(seat, lane);
}
