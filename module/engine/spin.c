// SPDX-License-Identifier: GPL-2.0
#include "spin.h"

#define DELAY_PIECE_NS NSEC_PER_MSEC

static void renew_deadline(struct kaliper_lane *lane, u64 now)
{
	lane->deadline = now + kaliper_ns_to_ticks(lane->job->request.timeout_ms * NSEC_PER_MSEC);
	lane->last_check = now;
}

static int check_masked(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;

	if (!READ_ONCE(job->window_lost) && (s64)(arch_clock() - lane->deadline) < 0)
		return 0;
	WRITE_ONCE(job->window_lost, true);
	return KALIPER_WINDOW_LOST;
}

static int check_unmasked(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	u64 progress = READ_ONCE(job->progress), now;

	/* The peer may need this very CPU. */
	if (job->lanes_per_cpu > 1)
		yield();
	else
		cond_resched();

	now = arch_clock();
	if (progress != lane->seen_progress) {
		lane->seen_progress = progress;
		renew_deadline(lane, now);
	} else if (now - lane->last_check > kaliper_ns_to_ticks(KALIPER_STALL_NS)) {
		/* A stopped process or a paused machine is not the peer's fault. */
		lane->deadline += now - lane->last_check - kaliper_ns_to_ticks(KALIPER_STALL_NS);
	}
	lane->last_check = now;

	if ((s64)(now - lane->deadline) < 0)
		return 0;
	return kaliper_fail(job, -ETIMEDOUT, NULL,
			    "CPU %u timed out after %u ms of waiting for a peer", lane->cpu,
			    job->request.timeout_ms);
}

int kaliper_spin_again(struct kaliper_lane *lane)
{
	int status = READ_ONCE(lane->job->status);

	if (status)
		return status;
	return lane->quiet == KALIPER_QUIET_NONE ? check_unmasked(lane) : check_masked(lane);
}

int kaliper_pause(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;

	if (lane->quiet != KALIPER_QUIET_NONE)
		return kaliper_spin_again(lane);

	cond_resched();
	renew_deadline(lane, arch_clock());
	WRITE_ONCE(job->progress, lane->last_check);
	return READ_ONCE(job->status);
}

int kaliper_spin_slowly(struct kaliper_lane *lane, const u64 *flag, u64 value)
{
	int err;

	do {
		err = kaliper_spin_again(lane);
	} while (!err && !arch_poll(flag, value, lane->polls, true));
	return err;
}

int kaliper_delay(struct kaliper_lane *lane, u64 ticks, u64 *spent)
{
	u64 start = arch_clock(), now = start, paused = start;
	u64 piece = kaliper_ns_to_ticks(DELAY_PIECE_NS);
	int err = 0;

	/* Half of the first reading and half of the last fall outside the two values. */
	while (!err && now - start + kaliper_clock.cost < ticks) {
		if (now - paused > piece) {
			err = kaliper_pause(lane);
			paused = now;
		}
		now = arch_clock();
	}
	*spent += now - start + kaliper_clock.cost;
	return err;
}
